# Writing. The runtime buffers descriptor 1; any other stream keeps its own bytes in @pending.
class IO
  # The streams that have pending bytes. They stay alive until those are written.
  @unflushed = []

  def self.__unflushed = Primitive.get(IO, :unflushed)
  def self.__flush_stdout = Primitive.stdout_flush

  def self.__flush_all
    __flush_stdout
    Primitive.array_copy(__unflushed).each do |stream|
      stream.__flush_writes
    rescue SystemCallError, IOError => error
      Core.warn("#{stream.inspect} could not be written: #{error.message}")
    end
  end

  def write(*objects)
    return __write(Core.as_string(objects[0])) if objects.size == 1

    objects.sum { |object| __write(Core.as_string(object)) }
  end

  def <<(object)
    Core.write_to(self, object)
    self
  end

  def print(*objects)
    objects = [$_] if objects.empty?
    objects.each_with_index do |object, index|
      write($,) if index > 0 && $,
      Core.write_to(self, object)
    end
    write($\) if $\
    nil
  end

  def puts(*objects)
    objects.empty? ? write("\n") : objects.each { |object| Core.put_line(self, object) }
    nil
  end

  def putc(char)
    write(Primitive.string?(char) ? char[0, 1] : (Core.to_long(char) & 255).chr)
    char
  end

  def printf(*args)
    write(Kernel.format(*args)) unless args.empty?
    nil
  end

  def flush
    @writer&.flush
    __flush_writes
    __give_back_read_ahead
    self
  end

  def syswrite(object)
    return @writer.syswrite(object) if @writer

    text = Core.as_string(object)
    Core.warn("syswrite for buffered IO") if __check_writable && @pending
    __give_back_read_ahead
    IO.__flush_stdout
    __write_chunk(text, 0)
  end

  def write_nonblock(object, exception: true)
    return @writer.write_nonblock(object, exception: exception) if @writer

    Core.check_boolean(exception, "exception")
    text = Core.as_string(object)
    __check_writable
    flush.fcntl(Core::F_SETFL, fcntl(Core::F_GETFL) | NONBLOCK)
    count = Primitive.fd_write(@fd, text, 0, -1)
    return Core.checked(count, @path) unless count == Core::EAGAIN

    exception ? raise(EAGAINWaitWritable, "write would block") : :wait_writable
  end

  def pwrite(object, offset)
    text = Core.as_string(object)
    offset = Core.to_long(offset)
    raise Errno::EINVAL, @path if __check_writable && offset < 0

    Core.checked(Primitive.fd_write(flush.fileno, text, 0, offset), @path)
  end

  def __write(text)
    return @writer.__write(text) if @writer
    return 0 if Primitive.same?(Primitive.string_bytesize(text), 0)

    fd = @fd
    __check_writable unless fd && @writable
    text = __encode(text) if @external || @newline
    if Primitive.same?(fd, 1)
      result = Primitive.stdout_write(text)
      __check_stdout(result) unless Primitive.same?(result, 0)
    else
      __buffer(text)
    end
    __flush_writes if @sync || @is_terminal
    Primitive.string_bytesize(text)
  end

  def __encode(text)
    text = text.gsub("\n", "\r\n") if @newline == :crlf
    text = text.tr("\n", "\r") if @newline == :cr
    return text if @external.nil? || @external == Encoding::BINARY

    text.encode(@external, **(@conversion || {}))
  end

  def __buffer(text)
    __give_back_read_ahead
    IO.__unflushed << self unless @pending
    Primitive.string_append_bytes(@pending ||= "".b, text)
    __flush_writes if @pending.bytesize >= 8192
  end

  def __flush_writes
    __check_stdout(Primitive.stdout_flush) if __fd == 1
    bytes = @pending or return
    __drop_pending
    written = 0
    written += __write_chunk(bytes, written) while written < bytes.bytesize
  ensure
    is_short = bytes && written < bytes.bytesize
    __keep_unwritten(bytes.byteslice(written, bytes.bytesize)) if is_short && !@sync
  end

  # After a failure, the next flush tries again, and so cannot succeed with bytes lost.
  def __keep_unwritten(bytes)
    return unless @fd

    IO.__unflushed << self unless @pending
    @pending = bytes << (@pending || "")
  end

  def __drop_pending
    IO.__unflushed.delete_at(IO.__unflushed.rindex { |stream| equal?(stream) })
    @pending = nil
  end

  def __write_chunk(bytes, start)
    while (count = Primitive.fd_write(__fd, bytes, start, -1)) < 0
      Core.checked(count, @path) unless count == Core::EAGAIN || count == Core::EINTR
      __await(WRITABLE)
    end
    count
  end

  # A program whose reader has gone ends quietly, as if SIGPIPE had killed it.
  def __check_stdout(result)
    return result if Primitive.same?(result, 0)
    return Core.checked(result, @path) unless result == Core::EPIPE

    error = Errno::EPIPE.new
    Primitive.set(error, :is_from_stdout, true)
    raise error
  end

  # A stream that cannot seek keeps what it has read ahead.
  def __give_back_read_ahead
    return if __buffered == 0 || Primitive.fd_seek(@fd, -__buffered, SEEK_CUR) < 0

    @offset = @buffer.bytesize
  end
end

module Core
  def self.put_line(stream, object)
    is_plain = Primitive.string?(object) || Primitive.immediate?(object)
    items = try_convert(object, Array, :to_ary) unless is_plain
    return put_text(stream, as_string(object)) unless items

    guard_recursion(:puts, items) do |recursive|
      recursive ? put_text(stream, "[...]") : items.each { |item| put_line(stream, item) }
    end
  end

  def self.put_text(stream, text)
    return write_to(stream, "\n") if text.empty?

    text.getbyte(-1) == 10 ? write_to(stream, text) : write_line(stream, text)
  end

  # A `write` that can take the text and the newline together is given both.
  def self.write_line(stream, text)
    if writes_directly?(stream)
      stream.__write(text)
      stream.__write("\n")
    elsif takes_one?(stream, :write)
      stream.write(text)
      stream.write("\n")
    else
      stream.write(text, "\n")
    end
  end

  def self.write_to(stream, object)
    writes_directly?(stream) ? stream.__write(as_string(object)) : stream.write(object)
  end

  def self.writes_directly?(stream)
    Primitive.core_method?(stream, :write) && Primitive.kind_of?(stream, IO)
  end
end
