# A stream's state: its descriptor, position and encodings.
class IO
  def initialize(fd, mode = nil, **options)
    fd = Core.to_long(fd)
    mode = Core::OpenMode.new(mode, options)
    actual = Core::OpenMode.new(Core.checked(Primitive.fd_control(fd, Core::F_GETFL, 0)), {})
    access = mode.given? ? mode : actual
    if (access.readable? && !actual.readable?) || (access.writable? && !actual.writable?)
      raise Errno::EINVAL
    end

    __attach(fd, access.readable?, access.writable?)
    @path = Core.to_str(options[:path]).dup unless options[:path].nil?
    self.autoclose = options.fetch(:autoclose, true)
    __configure(mode)
  end

  def initialize_copy(source)
    source = Core.to_io(source).flush
    fd = Core.checked(Primitive.fd_control(source.fileno, Core::F_DUPFD_CLOEXEC, 3))
    @guard = nil
    __attach(fd, @readable, @writable)
    @writer = @writer.dup if @writer
    self.autoclose = true
    self
  end

  def fileno = __fd
  alias to_i fileno

  def path = @path&.dup
  alias to_path path

  def to_io = self
  def pid = __fd && @pid
  def stat = File::Stat.__of(__fd)
  def timeout = @timeout
  def binmode? = __fd && @binary ? true : false
  def sync = __fd && @sync ? true : false
  def autoclose? = __fd && @guard ? true : false
  def close_on_exec? = fcntl(Core::F_GETFD).odd?

  def isatty = Primitive.fd_terminal?(__fd)
  alias tty? isatty

  def inspect
    return super unless @buffer
    return "#<#{self.class}:#{@path}#{" " if @path}(closed)>" unless @fd

    "#<#{self.class}:#{@path || "fd #{@fd}"}>"
  end

  def timeout=(seconds)
    Core.interval(seconds) unless seconds.nil?
    @timeout = seconds
  end

  def sync=(enabled)
    __fd
    @sync = enabled
  end

  def autoclose=(enabled)
    Primitive.fd_disarm_guard(@guard) if __fd && @guard
    @guard = enabled ? Primitive.fd_guard(@fd > 2 ? @fd : -1) : nil
  end

  def close_on_exec=(enabled)
    fcntl(Core::F_SETFD, enabled ? 1 : 0)
  end

  def fcntl(command, argument = 0)
    argument = Primitive.same?(argument, true) ? 1 : Core.to_long(argument || 0)
    Core.checked(Primitive.fd_control(__fd, Core.to_long(command), argument), @path)
  end

  def ioctl(request, argument = 0)
    request = Core.to_long(request)
    argument = Core.try_convert(argument, String, :to_str) || Core.to_long(argument || 0)
    return Core.checked(Primitive.fd_ioctl(__fd, request, argument), @path) if Integer === argument

    result = Core.checked(Primitive.fd_ioctl(__fd, request, bytes = argument.b.ljust(256, "\0")))
    argument.replace(bytes.force_encoding(argument.encoding))
    result
  end

  def advise(advice, offset = 0, length = 0)
    Core.check_type(advice, Symbol)
    [offset, length].each { |number| Core.to_long(number) }
    __fd
    return if %i[normal sequential random willneed dontneed noreuse].include?(advice)

    raise NotImplementedError, "Unsupported advice: #{advice.inspect}"
  end

  def fsync
    flush
    Core.checked(Primitive.fd_sync(@fd), @path)
  end
  alias fdatasync fsync

  def pos
    __flush_writes
    Core.checked(Primitive.fd_seek(__fd, 0, SEEK_CUR), @path) - __buffered
  end
  alias tell pos

  def pos=(offset)
    __seek(offset, SEEK_SET)
  end

  def seek(offset, whence = SEEK_SET)
    __seek(offset, whence)
    0
  end

  def sysseek(offset, whence = SEEK_SET)
    raise IOError, "sysseek for buffered IO" if __fd && __buffered > 0

    Core.warn("sysseek for buffered IO") if @pending
    __seek(offset, whence)
  end

  def rewind
    __seek(0, SEEK_SET)
    @lineno = 0
  end

  def closed?
    raise IOError, "uninitialized stream" unless @buffer

    @fd.nil?
  end

  def close
    return if closed?

    begin
      @writer&.close
      __flush_writes
    ensure
      __release
    end
    Process.wait(@pid) if @pid
    nil
  end

  def close_read
    return if closed? || (@pid && !@readable)
    raise IOError, "closing non-duplex IO for reading" if @writable && !@writer
    return close unless @writer

    writer = @writer
    __release
    writer.autoclose = false
    @writer = nil
    __attach(writer.fileno, false, true)
    self.autoclose = true
    nil
  end

  def close_write
    return if closed? || (@pid && !@writable)
    raise IOError, "closing non-duplex IO for writing" if @readable && !@writer
    return close unless @writer

    @writer.close
    @writable = false
    @writer = nil
  end

  def reopen(target, mode = nil, **options)
    Core.check_frozen(self)
    source = Core.try_convert(target, IO, :to_io) if mode.nil? && options.empty?
    return __become(source) if source

    mode ||= __default_mode unless options[:mode]
    File.open(Core.to_path(target), mode, **options) do |file|
      @fd ? __become(file) : initialize_copy(__adopt_settings(file))
    end
    self
  end

  def external_encoding = @external || (Encoding.default_external unless @writable)
  def internal_encoding = @internal

  def binmode
    __fd
    @binary = true
    @external = Encoding::BINARY
    @internal = @newline = nil
    self
  end

  def set_encoding(external, internal = nil, **options)
    mode = Core::OpenMode.new(nil, options.merge(binmode: @binary))
    raise TypeError, "no implicit conversion of nil into String" if external.nil? && internal

    __set_encodings(external, internal)
    @conversion = mode.conversion
    @newline = mode.newline
    __check_encodings
  end

  def set_encoding_by_bom
    Core.check_frozen(self)
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless binmode?
    raise ArgumentError, "encoding conversion is set" if @internal
    unless @external == Encoding::BINARY
      raise ArgumentError, "encoding is set to #{@external} already"
    end

    __take_byte_order_mark
  end

  def wait_readable(timeout = nil) = __check_readable && wait(READABLE, timeout) && self
  def wait_writable(timeout = nil) = __check_writable && wait(WRITABLE, timeout) && self
  def wait_priority(timeout = nil) = __check_readable && wait(PRIORITY, timeout) && self

  def wait(*args)
    return __wait_for_modes(args) unless args.size == 2 && args.none?(Symbol)

    events = Core.to_long(args[0])
    raise ArgumentError, "Events must be positive integer!" unless events > 0
    return READABLE if __fd && events.anybits?(READABLE) && __buffered > 0

    __wait_for(events, args[1] && Core.interval(args[1]))
  end

  # Gives the events that are ready, or nil if time runs out.
  def __wait_for(events, timeout)
    return Core.fiber_scheduler.io_wait(self, events, timeout) || nil if Core.fiber_scheduler

    ready = Core.await_events([__fd, events], timeout)&.first
    ready && (ready.anybits?(events) ? ready & events : events)
  end

  def __wait_for_modes(args)
    modes, timeouts = args.partition { |argument| Primitive.symbol?(argument) }
    raise ArgumentError, "timeout given more than once" if timeouts.size > 1

    events = modes.map { |mode| Core.wait_events(mode) }.inject(:|)
    wait(events || READABLE, timeouts.first) && self
  end

  def __attach(fd, readable, writable)
    @fd = fd
    @readable = readable
    @writable = writable
    @buffer = ""
    @offset = 0
    @lineno = 0
    self
  end

  def __configure(mode)
    @binary = mode.binary?
    @conversion = mode.conversion
    @newline = mode.newline
    mode.encodings ? __set_encodings(*mode.encodings) : __set_encodings(@binary ? "BINARY" : nil)
    __take_byte_order_mark if @has_mark
    __check_encodings
  end

  def __check_encodings
    if @readable && !@binary && !@internal && @external && !@external.ascii_compatible?
      raise ArgumentError, "ASCII incompatible encoding needs binmode"
    end

    self
  end

  # Either may be nil, an Encoding or a name. An internal "-" means none.
  def __set_encodings(external, internal = nil)
    if external && internal.nil? && !Primitive.kind_of?(external, Encoding)
      names = Core.to_str(external)
      raise ArgumentError, "invalid encoding name (non ASCII)" unless names.ascii_only?

      external, internal = names.split(":", 2)
      external = nil unless external && __known_encoding?(external.split("|").last)
    end
    @has_mark = Primitive.string?(external) && external.downcase.start_with?("bom|")
    @external = external && Encoding.find(@has_mark ? external[4..] : external)
    __set_internal(internal)
  end

  def __known_encoding?(name)
    Encoding.find(name)
  rescue ArgumentError
    Core.warn("Unsupported encoding #{name} ignored")
    false
  end

  def __set_internal(internal)
    internal = Core.to_str(internal) unless internal.nil? || Primitive.kind_of?(internal, Encoding)
    internal ||= Encoding.default_internal
    @internal = internal.nil? || internal == "-" ? nil : Encoding.find(internal)
    @internal = nil if (@external || Encoding.default_external) == Encoding::BINARY
    @external ||= Encoding.default_external if @internal
    @internal = nil if @internal == @external
  end

  def __take_byte_order_mark
    return unless @readable

    nil while __buffered < 4 && __fill
    start = @buffer.byteslice(@offset, 4).b
    name = %w[UTF-8 UTF-32LE UTF-32BE UTF-16LE UTF-16BE].find do |candidate|
      start.start_with?("\uFEFF".encode(candidate).b)
    end
    return unless name

    @offset += "\uFEFF".encode(name).bytesize
    @external = Encoding.find(name)
  end

  def __fd = @fd || raise(IOError, @buffer ? "closed stream" : "uninitialized stream")

  def __check_readable
    raise IOError, "not opened for reading" unless __fd && @readable

    __flush_writes if @pending
    true
  end

  def __check_writable = (__fd && @writable) || raise(IOError, "not opened for writing")

  def __seek(offset, whence)
    offset = Core.to_long(offset)
    whence = { SET: 0, CUR: 1, END: 2, DATA: 3, HOLE: 4 }[whence] || Core.to_long(whence)
    __flush_writes
    offset -= __buffered if whence == SEEK_CUR
    position = Core.checked(Primitive.fd_seek(__fd, offset, whence), @path)
    @offset = @buffer.bytesize
    position
  end

  def __release
    __drop_pending if @pending
    Primitive.fd_disarm_guard(@guard) if @guard
    fd = @fd
    @fd = nil
    @blocked&.each { |thread| thread.__interrupt(IOError.new("stream closed in another thread")) }
    Core.checked(Primitive.fd_close(fd), @path) if fd > 2 && @guard
  end

  def __default_mode
    return "r" unless @writable
    return @readable ? "a+" : "a" if @fd && fcntl(Core::F_GETFL).anybits?(APPEND)

    @readable ? "r+" : "w"
  end

  def __adopt_settings(source)
    %i[readable writable path binary external internal conversion newline lineno pid].each do |name|
      Primitive.variable_put(self, name, Primitive.variable_get(source, name))
    end
    source
  end

  def __become(source)
    flush
    source.flush
    Core.checked(Primitive.fd_duplicate_onto(source.fileno, @fd))
    self.close_on_exec = true if @fd > 2
    @offset = @buffer.bytesize
    __adopt_settings(source)
    self
  end

  # Lets other threads run until the descriptor is ready.
  def __await(events)
    (@blocked ||= []) << Thread.current if Core.has_fibers?
    ready = __wait_for(events, @timeout&.to_f)
    raise TimeoutError, "Blocking operation timed out!" unless ready
  ensure
    @blocked&.delete(Thread.current)
  end
end

module Core
  # Gives the events of each descriptor once any has some, or nil if time runs out.
  def self.await_events(waits, timeout)
    deadline = Scheduler.deadline_after(timeout)
    until (events = Primitive.poll(waits, 0.0)).any?(&:positive?)
      return if deadline && Scheduler.now >= deadline

      Scheduler.block(deadline, waits)
    end
    events
  end

  def self.wait_events(mode)
    case mode
    when :r, :read, :readable then IO::READABLE
    when :w, :write, :writable then IO::WRITABLE
    when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end
end
