require "stringio/output"

# A StringIO's String and its place in it. Copies of the StringIO share one.
class Core::StringCursor
  def initialize(string, encoding, appends)
    @string = string
    @encoding = encoding
    @appends = appends
    @offset = 0
    @line_number = 0
  end

  def string = @string
  def offset = @offset
  def line_number = @line_number
  def size = @string ? @string.bytesize : 0
  def remaining = size > @offset ? size - @offset : 0
  def encoding = @encoding || @string&.encoding

  def string=(string)
    @string = string
  end

  def offset=(offset)
    @offset = offset
  end

  def line_number=(number)
    @line_number = number
  end

  def encoding=(encoding)
    @encoding = encoding
  end

  # The String as it is read.
  def text
    if @encoding.nil? || @encoding == @string.encoding
      @string
    else
      @string.__relabelled(@encoding.__index)
    end
  end

  # Takes at most `count` bytes.
  def take(count)
    count = remaining if count > remaining
    piece = count > 0 ? Primitive.string_piece(@string, @offset, count) : +""
    @offset += count
    Primitive.string_set_encoding(piece, encoding.__index) if encoding
    piece
  end

  def write(bytes)
    @offset = size if @appends
    if @offset == size
      # An empty or ASCII String takes on the encoding of what it is given.
      is_binary = @string.encoding == Encoding::BINARY || bytes.encoding == Encoding::BINARY
      appended = !is_binary && Primitive.string_try_append(@string, bytes)
      Primitive.string_append_bytes(@string, bytes) unless appended
    else
      overwrite(@offset, bytes.bytesize, bytes)
    end
    @offset += bytes.bytesize
  end

  def unread(bytes)
    start = @offset > bytes.bytesize ? @offset - bytes.bytesize : 0
    overwrite(start, @offset - start, bytes)
    @offset = start
  end

  # Replaces up to `count` bytes, filling any gap before them with NULs.
  def overwrite(start, count, bytes)
    resize(start) if start > size
    count = size - start if count > size - start
    Primitive.string_splice(@string, start, count, bytes.__relabelled(@string.encoding.__index))
  end

  def resize(count)
    return Primitive.string_keep(@string, 0, count) if count <= size

    Primitive.string_append_bytes(@string, "\0" * (count - size))
  end

  # The limit is negative if there is none.
  def next_line(separator, limit, chomp)
    return if remaining == 0

    line = separator&.empty? ? next_paragraph(limit, chomp) : next_record(separator, limit, chomp)
    @line_number += 1 if line
    line
  end

  def next_record(separator, limit, chomp)
    stop = limit >= 0 && limit < remaining ? char_end(@offset + limit) : size
    found = separator && Primitive.string_find_bytes(@string, separator, @offset, stop)
    return take(stop - @offset) unless found

    line = take(found + separator.bytesize - @offset)
    chomp ? line.byteslice(0, chomped_size(line, separator)) : line
  end

  def chomped_size(line, separator)
    separator == "\n" ? Primitive.string_chomped_size(line) : line.bytesize - separator.bytesize
  end

  # A paragraph keeps all the newlines after it.
  def next_paragraph(limit, chomp)
    @offset += 1 while @string.getbyte(@offset) == 10
    return if remaining == 0

    stop = limit >= 0 && limit < remaining ? char_end(@offset + limit) : size
    gap = /\r?\n(?:\r?\n)+/.__search(@string.byteslice(@offset, stop - @offset).b, 0)
    return take(stop - @offset) unless gap

    line = take(gap.byteend(0))
    chomp ? line.byteslice(0, gap.bytebegin(0)) : line
  end

  # The first character boundary at or after an offset.
  def char_end(offset)
    start = Primitive.string_char_start(text, offset)
    start == offset ? offset : start + Primitive.string_char_size(text, start)
  end
end

class StringIO
  include Enumerable
  include Core::TextOutput

  VERSION = "3.2.0"
  MAX_LENGTH = 0x7fff_ffff_ffff_ffff

  def self.open(*arguments, **options)
    stream = new(*arguments, **options)
    return stream unless block_given?

    begin
      yield stream
    ensure
      stream.__release
    end
  end

  def initialize(string = undefined, mode = nil, **options)
    string = Primitive.undefined?(string) ? String.new(encoding: Encoding.default_external) : string
    string = Core.to_str(string) unless string.nil?
    mode = Core::OpenMode.new(mode, options)
    __allow(mode.readable?, mode.given? ? mode.writable? : !string&.frozen?)
    raise Errno::EACCES if @writable && string&.frozen?

    string&.clear if mode.flags.anybits?(File::TRUNC)
    @cursor = Core::StringCursor.new(string, nil, mode.flags.anybits?(File::APPEND))
    __choose_encoding(mode.encodings&.first || (Encoding::BINARY if mode.binary?))
    self
  end

  def __allow(reading, writing)
    @readable = @may_read = reading
    @writable = @may_write = writing
  end

  def __choose_encoding(name)
    return if name.nil?
    return @cursor.encoding = Encoding.find(name) unless Primitive.string?(name)

    name = name.split(":").first
    marked = name.downcase.start_with?("bom|")
    @cursor.encoding = Encoding.find(marked ? name[4..] : name)
    set_encoding_by_bom if marked
  end

  def initialize_copy(other)
    other = Core.convert(other, StringIO, :to_strio)
    @cursor = other.__cursor
    __allow(!other.closed_read?, !other.closed_write?)
    self
  end

  def reopen(*arguments, **options)
    Core.check_frozen(self)
    if arguments.size == 1 && !Primitive.string?(arguments[0])
      initialize_copy(arguments[0])
    elsif arguments.empty?
      __allow(true, true)
    else
      initialize(*arguments, **options)
    end
    rewind
    self
  end

  def __cursor = @cursor || raise(IOError, "not opened")
  def __reader = @readable ? @cursor : raise(IOError, "not opened for reading")

  def __writer
    raise IOError, "not opened for writing" unless @writable

    __modifiable(@cursor)
  end

  def __modifiable(cursor)
    cursor.string && cursor.string.frozen? ? raise(IOError, "not modifiable string") : cursor
  end

  def __release
    close
    @cursor.string = nil
  end

  def string = __cursor.string

  def string=(string)
    __cursor.string = string = string.nil? ? nil : Core.to_str(string)
    __allow(true, !string&.frozen?)
    rewind
  end

  def lineno = __cursor.line_number

  def lineno=(number)
    __cursor.line_number = Core.to_long(number)
  end

  def pos = __cursor.offset
  alias tell pos

  def pos=(offset)
    offset = Core.to_long(offset)
    raise Errno::EINVAL if offset < 0

    __cursor.offset = offset
  end

  def rewind = __cursor.offset = __cursor.line_number = 0

  def seek(amount, whence = IO::SEEK_SET)
    amount = Core.to_long(amount)
    raise IOError, "closed stream" if closed?

    whence = whence.nil? ? 0 : Core.to_long(whence)
    raise Errno::EINVAL, "Invalid whence" unless whence.between?(0, 2)

    self.pos = amount + [0, pos, size][whence]
    0
  end

  def size = __cursor.size
  alias length size

  def eof? = __reader.remaining == 0
  alias eof eof?

  def close
    @readable = @writable = false
    nil
  end

  def close_read
    raise IOError, "closing non-duplex IO for reading" unless @may_read

    @readable = false
    nil
  end

  def close_write
    raise IOError, "closing non-duplex IO for writing" unless @may_write

    @writable = false
    nil
  end

  def closed? = !@readable && !@writable
  def closed_read? = !@readable
  def closed_write? = !@writable

  def tty? = false
  alias isatty tty?

  def pid = nil
  def fileno = nil
  def flush = self
  def fsync = 0
  def sync = true
  def inspect = Core.any_to_s(self)
  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")

  def sync=(value)
    value
  end

  def external_encoding = __cursor.encoding
  def internal_encoding = nil
  def binmode = set_encoding(Encoding::BINARY)

  def set_encoding(external, _internal = nil, _options = nil, **)
    external = external.split(":").first if Primitive.string?(external)
    __cursor.encoding = encoding = Encoding.find(external || Encoding.default_external)
    string.force_encoding(encoding) if @writable && string && !string.frozen?
    self
  end

  def set_encoding_by_bom
    Core.check_frozen(self)
    return unless @readable && string && pos == 0

    start = string.byteslice(0, 4).b
    marks = %w[UTF-8 UTF-32LE UTF-32BE UTF-16LE UTF-16BE].map { |name| 0xfeff.chr(name) }
    mark = marks.find { |candidate| start.start_with?(candidate.b) } or return
    @cursor.offset = mark.bytesize
    @cursor.encoding = mark.encoding
  end

  def write(first = undefined, *others)
    return __writer && 0 if Primitive.undefined?(first)

    others.empty? ? __write(first) : __write(first) + others.sum { |object| __write(object) }
  end

  def syswrite(object) = write(object)
  def write_nonblock(object, **) = write(object)

  def __write(object)
    cursor = __writer
    text = Core.as_string(object)
    return 0 if cursor.string.nil?

    text = __converted(text, cursor.encoding) unless text.encoding.equal?(cursor.encoding)
    cursor.write(text) unless text.empty?
    text.bytesize
  end

  def __converted(text, encoding)
    return text if encoding == Encoding::BINARY || encoding == Encoding::US_ASCII
    return text if text.encoding == Encoding::BINARY || text.encoding == Encoding::US_ASCII

    Core.quietly { text.encode(encoding) } ||
      text.tap { Primitive.string_check_compatible(string, text) }
  end

  def truncate(count)
    cursor = __writer
    count = Core.to_long(count)
    raise Errno::EINVAL, "negative length" if count < 0

    cursor.resize(count) if cursor.string
    0
  end
end

require "stringio/reading"
