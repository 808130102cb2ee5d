class StringIO
  def read(count = nil, target = nil)
    cursor = __reader
    target = Core.read_target(target)
    return __deliver(cursor.take(cursor.remaining), target, false) if count.nil?

    count = Core.read_length(count)
    bytes = __deliver(cursor.take(count).force_encoding(Encoding::BINARY), target, true)
    bytes unless bytes.empty? && count > 0
  end

  def __deliver(text, target, keeps_encoding)
    return text unless target

    target.replace(keeps_encoding ? text.force_encoding(target.encoding) : text)
  end

  def sysread(count = nil, target = nil)
    read(count, target) || __raise_end
  end
  alias readpartial sysread

  def read_nonblock(count, target = nil, exception: true)
    read(count, target) || (__raise_end if exception)
  end

  def pread(count, offset, target = nil)
    count = Core.to_long(count)
    raise ArgumentError, "negative string size (or size too big): #{count}" if count < 0
    return target || "".b if count == 0

    offset = Core.to_long(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0

    __raise_end if offset >= __reader.size
    __deliver(string.byteslice(offset, count).b, Core.read_target(target), true)
  end

  def __raise_end = raise(EOFError, "end of file reached")

  def getbyte
    cursor = __reader
    return if cursor.remaining == 0

    cursor.offset += 1
    Primitive.string_byte(cursor.string, cursor.offset - 1)
  end

  def getc
    cursor = __reader
    cursor.take(Primitive.string_char_size(cursor.text, cursor.offset)) if cursor.remaining > 0
  end

  def readbyte = getbyte || __raise_end
  def readchar = getc || __raise_end

  def ungetbyte(bytes)
    __unread(Primitive.integer?(bytes) ? (bytes & 0xff).chr : bytes) { |text| text }
  end

  def ungetc(char)
    char = char.chr(external_encoding) if Primitive.integer?(char)
    __unread(char) { |text| __converted(text, external_encoding) }
  end

  def __unread(text)
    cursor = __modifiable(__reader)
    cursor.unread(yield(Core.to_str(text))) unless text.nil? || cursor.string.nil?
    nil
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (char = getc)
      yield char
    end
    self
  end

  def each_codepoint
    block_given? ? each_char { |char| yield char.ord } : to_enum(:each_codepoint)
  end

  def gets(separator = undefined, limit = undefined, chomp: false, **)
    cursor = __reader
    separator, limit = Core.line_arguments(separator, limit)
    return cursor.take(0) if limit == 0

    $_ = cursor.next_line(separator, limit, chomp)
  end

  def readline(...)
    Primitive.pass_frame
    gets(...) || __raise_end
  end

  def each_line(*arguments, chomp: false, **, &block)
    return to_enum(:each_line, *arguments, chomp:) unless block_given?

    __each_line(arguments, chomp, "each_line", &block)
    self
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    lines = []
    __each_line(arguments, chomp, "readlines") { |line| lines << line }
    lines
  end

  def __each_line(arguments, chomp, name)
    separator, limit = Core.line_arguments(*arguments)
    raise ArgumentError, "invalid limit: 0 for #{name}" if limit == 0

    while (line = __reader.next_line(separator, limit, chomp))
      yield line
    end
  end
end
