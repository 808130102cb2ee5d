# Reading. What has been read ahead is in @buffer, from byte @offset on.
class IO
  def lineno = __check_readable && @lineno

  def lineno=(number)
    __check_readable
    number = Core.to_long(number)
    raise RangeError, "integer #{number} too big to convert to 'int'" if number.bit_length > 31

    @lineno = number
  end

  def eof? = __check_readable && __buffered == 0 && !__fill
  alias eof eof?

  def read(length = nil, target = nil)
    target = Core.read_target(target)
    return __deliver(__read_all, target, true) if length.nil?

    length = Core.read_length(length)
    __check_readable
    nil while __buffered < length && __fill(length - __buffered)
    bytes = __deliver(__take(length), target)
    bytes unless bytes.empty? && length > 0
  end

  def readpartial(length, target = nil)
    length = Core.read_length(length)
    target = Core.read_target(target)
    at_end = __check_readable && length > 0 && __buffered == 0 && !__fill(length)
    bytes = __deliver(__take(length), target)
    at_end ? __raise_end : bytes
  end

  def read_nonblock(length, target = nil, exception: true)
    Core.check_boolean(exception, "exception")
    length = Core.read_length(length)
    __check_readable
    fcntl(Core::F_SETFL, fcntl(Core::F_GETFL) | NONBLOCK)
    if length > 0 && !wait_readable(0)
      return exception ? raise(EAGAINWaitReadable, "read would block") : :wait_readable
    end
    return readpartial(length, target) if exception || length == 0 || !eof?

    __deliver("", Core.read_target(target))
    nil
  end

  def sysread(length, target = nil)
    length = Core.read_length(length)
    target = Core.read_target(target)
    return target || "".b if length == 0
    raise IOError, "sysread for buffered IO" if __check_readable && __buffered > 0

    bytes = __deliver(__read_chunk(length), target)
    bytes.empty? ? __raise_end : bytes
  end

  def pread(length, offset, target = nil)
    length = Core.to_long(length)
    offset = Core.to_long(offset)
    raise ArgumentError, "negative string size (or size too big)" if length < 0

    target = Core.read_target(target)
    return target || "".b if length == 0
    raise Errno::EINVAL, @path if __check_readable && offset < 0

    bytes = "".b
    while bytes.bytesize < length
      chunk = Core.checked(Primitive.fd_read(@fd, length - bytes.bytesize, offset + bytes.bytesize))
      chunk.empty? ? break : bytes << chunk
    end
    bytes.empty? ? __raise_end : __deliver(bytes, target)
  end

  def getbyte
    return if eof?

    @offset += 1
    @buffer.getbyte(@offset - 1)
  end

  def getc
    return if eof?

    is_ascii = @buffer.getbyte(@offset) < 128 && __read_encoding.ascii_compatible?
    return __decode(__take(1)) if is_ascii

    size = 1
    size += 1 while size < 4 && __cut_short?(size) && (size < __buffered || __fill)
    __decode(__take(__text(size).valid_encoding? ? size : 1))
  end

  def readbyte = getbyte || __raise_end
  def readchar = getc || __raise_end

  def ungetbyte(byte)
    __check_readable
    __unread(Primitive.integer?(byte) ? (byte & 255).chr : Core.to_str(byte)) unless byte.nil?
  end

  def ungetc(char)
    __check_readable
    __unread(Primitive.integer?(char) ? char.chr(__read_encoding) : Core.to_str(char))
  end

  def gets(separator = undefined, limit = undefined, chomp: false)
    return $_ = __next_line($/, -1, chomp) if Primitive.undefined?(separator)

    separator, limit = Core.line_arguments(separator, limit)
    $_ = __next_line(separator, limit, chomp)
  end

  def readline(separator = undefined, limit = undefined, chomp: false)
    separator, limit = Core.line_arguments(separator, limit)
    ($_ = __next_line(separator, limit, chomp)) || __raise_end
  end

  def each_line(*args, chomp: false, **)
    return to_enum(:each_line, *args, chomp: chomp) unless block_given?

    __each_line(args, chomp, :each_line) { |line| yield line }
  end
  alias each each_line

  def readlines(*args, chomp: false, **)
    lines = []
    __each_line(args, chomp, :readlines) { |line| lines << line }
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    yield getbyte until eof?
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    yield getc until eof?
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    each_char { |char| yield char.ord }
  end

  def __buffered = @buffer.bytesize - @offset
  def __read_encoding = @external || Encoding.default_external
  def __raise_end = raise(EOFError, "end of file reached")
  def __text(size) = @buffer.byteslice(@offset, size).force_encoding(__read_encoding)

  # Whether the first `size` buffered bytes end inside a character.
  def __cut_short?(size)
    text = __text(size)
    return false if text.valid_encoding?

    start = Primitive.string_valid_size(text, 0)
    Primitive.string_cut_short?(text, start)
  end

  # Empty at the end.
  def __read_chunk(most)
    IO.__flush_stdout if @fd == 0
    __await(READABLE) unless Core::Scheduler.alone?
    until Primitive.string?(chunk = Primitive.fd_read(__fd, most, -1))
      Core.checked(chunk, @path, "io_fread") unless chunk == Core::EAGAIN || chunk == Core::EINTR
      __await(READABLE)
    end
    chunk
  end

  # Reads further ahead, and says whether there was more.
  def __fill(most = 65_536)
    chunk = __read_chunk(most)
    return false if chunk.empty?

    if __buffered == 0
      @buffer = chunk
    else
      @buffer = @buffer.byteslice(@offset, __buffered) if @offset > 0
      @buffer << chunk
    end
    @offset = 0
    true
  end

  # Up to `size` buffered bytes, as a binary String.
  def __take(size)
    size = __buffered if size > __buffered
    @offset += size
    size == 0 ? "".b : Primitive.string_piece(@buffer, @offset - size, size)
  end

  def __unread(text)
    @buffer = text.b << __take(__buffered)
    @offset = 0
    nil
  end

  def __read_all
    __check_readable
    nil while __fill
    text = __decode(__take(__buffered))
    @buffer = ""
    @offset = 0
    text
  end

  def __decode(bytes)
    text = bytes
    Primitive.string_set_encoding(text, __read_encoding.__index)
    text = text.encode(@internal, **(@conversion || {})) if @internal
    @newline == :universal ? text.gsub("\r\n", "\n").tr("\r", "\n") : text
  end

  def __deliver(text, target, sets_encoding = false)
    return text unless target

    encoding = sets_encoding ? text.encoding : target.encoding
    target.replace(text).force_encoding(encoding)
  end

  def __each_line(args, chomp, caller_name)
    Core.check_arity(args.size, 0, 2)
    separator, limit = Core.line_arguments(*args)
    raise ArgumentError, "invalid limit: 0 for #{caller_name}" if limit == 0

    while (line = __next_line(separator, limit, chomp))
      yield line
    end
    self
  end

  # The separator may be nil, and the limit is negative if there is none.
  def __next_line(separator, limit, chomp)
    is_plain = limit < 0 && separator == "\n" && !@internal && !@newline && !@pending && @fd
    (is_plain && __buffered_line(chomp)) || __general_line(separator, limit, chomp)
  end

  # The usual case: a whole line is in the buffer, and needs no conversion.
  def __buffered_line(chomp)
    encoding = __read_encoding.__index
    ending = Primitive.string_find(@buffer, "\n", @offset)
    return unless ending && @readable && Primitive.encoding_ascii_compatible?(encoding)

    line = __take(ending + 1 - @offset)
    Primitive.string_set_encoding(line, encoding)
    Primitive.string_keep(line, 0, Primitive.string_chomped_size(line)) if chomp
    Primitive.store_global(:$., @lineno += 1)
    line
  end

  def __general_line(separator, limit, chomp)
    return __check_readable && __decode("".b) if limit == 0

    is_paragraph = separator&.empty?
    __skip_newlines if is_paragraph
    return if eof?

    ending = separator && __encoded_separator(is_paragraph ? "\n\n" : separator)
    line = __take(__line_size(ending, limit))
    is_whole = ending && line.end_with?(ending)
    __skip_newlines if is_paragraph
    $. = @lineno += 1 if is_whole || limit < 0 || line.bytesize < limit
    line = ending == "\n" ? line.chomp : line.delete_suffix(ending) if chomp && is_whole
    __decode(line)
  end

  def __encoded_separator(separator)
    return separator if separator.ascii_only? && (!@external || @external.ascii_compatible?)

    (@internal || separator.ascii_only? ? separator.encode(__read_encoding) : separator).b
  end

  def __line_size(ending, limit)
    searched = 0
    while true
      found = ending && Primitive.string_find(@buffer, ending, @offset + searched)
      size = found && (found - @offset + ending.bytesize)
      return size if size && (limit < 0 || size <= limit)
      return __whole_characters(limit) if limit > 0 && __buffered >= limit

      searched = [__buffered - ending.bytesize + 1, 0].max if ending
      return __buffered unless __fill
    end
  end

  def __whole_characters(limit)
    size = limit
    size += 1 while size < limit + 16 && __cut_short?(size) && (size < __buffered || __fill)
    size
  end

  def __skip_newlines
    @offset += 1 while !eof? && @buffer.getbyte(@offset) == 10
  end
end

module Core
  def self.read_length(length)
    length = to_long(length)
    length < 0 ? raise(ArgumentError, "negative length #{length} given") : length
  end

  def self.read_target(target)
    return if target.nil?

    target = to_str(target)
    check_frozen(target)
    target
  end

  # The separator, and the limit or -1. A lone argument may be either.
  def self.line_arguments(first = undefined, second = undefined)
    return [$/, -1] if Primitive.undefined?(first)
    unless Primitive.undefined?(second)
      return [first.nil? ? nil : to_str(first), second.nil? ? -1 : to_long(second)]
    end

    separator = try_convert(first, String, :to_str) unless first.nil?
    separator || first.nil? ? [separator, -1] : [$/, to_long(first)]
  end
end
