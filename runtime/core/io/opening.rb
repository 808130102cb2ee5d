# The class methods of IO, which open streams or use whole files.
Primitive.declares :rare

class IO
  class << self
    def for_fd(...)
      stream = Primitive.allocate(self)
      Primitive.call_callee(Primitive.find_method(IO, :initialize), stream, ...)
      stream
    end

    def new(*args, **options)
      Core.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
      super(*args, **options, &nil)
    end

    def open(*args, **options)
      stream = new(*args, **options)
      block_given? ? Core.closing(stream) { yield stream } : stream
    end

    def try_convert(object) = Core.try_convert(object, IO, :to_io)

    def sysopen(path, mode = nil, permissions = nil)
      Core.open_descriptor(Core.to_path(path), Core::OpenMode.new(mode, {}).flags, permissions)
    end

    def pipe(external = nil, internal = nil, **options)
      fds = Core.checked(Core.with_descriptors { Primitive.fd_pipe })
      reader, writer = fds.zip([RDONLY, WRONLY]).map do |fd, access|
        Primitive.allocate(self).tap { |stream| stream.initialize(fd, access) }
      end
      writer.sync = true
      writer.__set_encodings(nil, "-")
      [reader, writer].each(&:binmode) if options[:binmode]
      reader.set_encoding(external, internal, **options) if external
      return [reader, writer] unless block_given?

      Core.closing(reader) { Core.closing(writer) { yield [reader, writer] } }
    end

    def read(path, length = nil, offset = nil, **options)
      offset = offset.nil? ? 0 : Core.to_long(offset)
      raise ArgumentError, "negative offset #{offset} given" if offset < 0

      __open_path(path, "r", options) do |file|
        file.seek(offset) if offset > 0
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      File.open(Core.to_path(path), "rb") do |file|
        file.seek(offset) if offset
        file.read(length)
      end
    end

    def write(path, object, offset = nil, **options)
      __write_file(path, object, offset, options) { |file| file }
    end

    def binwrite(path, object, offset = nil, **options)
      __write_file(path, object, offset, options, &:binmode)
    end

    def readlines(path, *args, chomp: false, **options)
      __open_path(path, "r", options) { |file| file.readlines(*args, chomp: chomp) }
    end

    def foreach(path, *args, chomp: false, **options)
      return to_enum(:foreach, path, *args, chomp: chomp, **options) unless block_given?

      __open_path(path, "r", options) do |file|
        file.__each_line(args, chomp, :foreach) { |line| yield line }
      end
      $_ = nil
    end

    def copy_stream(source, target, length = nil, offset = nil)
      __as_stream(source, "rb", :readpartial, :read) do |reader|
        __as_stream(target, "wb", :write) do |writer|
          __copy(reader, writer, length && Core.to_long(length), offset && Core.to_long(offset))
        end
      end
    end

    def select(readers, writers = nil, others = nil, timeout = nil)
      timeout = Core.interval(timeout) unless timeout.nil?
      groups = [readers, writers, others].map { |group| Core.check_type(group || [], Array) }
      waits = groups.zip([READABLE, WRITABLE, PRIORITY]).flat_map do |group, events|
        group.flat_map { |object| [Core.to_io(object).fileno, events] }
      end
      buffered = groups.first.select { |object| Core.to_io(object).__buffered > 0 }
      events = Core.await_events(waits, buffered.empty? ? timeout : 0)
      return if events.nil? && buffered.empty?

      ready = groups.map { |group| group.select { events&.shift&.positive? } }
      [ready[0] | buffered, ready[1], ready[2].select { Core.to_io(it).wait(PRIORITY, 0) }]
    end

    def popen(*args, **options)
      environment = Primitive.hash?(args.first) ? [args.shift] : []
      options = args.pop.merge(options) if args.size > 1 && Primitive.hash?(args.last)
      Core.check_arity(args.size, 1, 2)
      spawn_options = options.slice(*options.keys.reject { Core.stream_option?(it) })
      mode = Core::OpenMode.new(args[1], options.except(*spawn_options.keys))
      command = Core.try_convert(args[0], Array, :to_ary)&.dup || Core.to_str(args[0])
      stream = __start_child(environment, command, mode, spawn_options)
      return stream unless block_given?

      stream ? Core.closing(stream) { yield stream } : Core.run_child { yield nil }
    end

    def __start_child(environment, command, mode, options)
      reader, options[:out] = pipe if mode.readable?
      options[:in], writer = pipe if mode.writable?
      child_ends = [(options[:in] if writer), (options[:out] if reader)]
      pid = command == "-" ? Process.fork : __spawn(environment, command, options)
      return __become_child(child_ends, [reader, writer]) unless pid

      stream = (reader || writer).__configure(mode)
      Primitive.set(stream, :pid, pid)
      Primitive.set(stream, :writer, writer) if reader && writer
      Primitive.set(stream, :writable, mode.writable?)
      stream
    ensure
      child_ends&.each { |child_end| child_end&.close }
    end

    def __spawn(environment, command, options)
      return Process.spawn(*environment, command, options) unless Primitive.array?(command)

      options = options.merge(command.pop) if Primitive.hash?(command.last)
      environment = [command.shift] if Primitive.hash?(command.first)
      program = command.shift
      program = [program, program] unless Primitive.array?(program)
      Process.spawn(*environment, program, *command, options)
    end

    def __become_child(child_ends, parent_ends)
      STDOUT.sync = true
      [STDIN, STDOUT].zip(child_ends) { |standard, stream| standard.reopen(stream) if stream }
      parent_ends.each { |stream| stream&.close }
      nil
    end

    def __open_path(path, default_mode, options, &)
      path = Core.to_path(path)
      args = options[:open_args] && Core.to_ary(options[:open_args]).dup
      return File.open(path, options[:mode] ? nil : default_mode, **options, &) unless args

      options = Primitive.hash?(args.last) ? args.pop : {}
      File.open(path, *args, **options, &)
    end

    def __write_file(path, object, offset, options)
      __open_path(path, WRONLY | CREAT | (offset ? 0 : TRUNC), options) do |file|
        file.seek(offset) if offset
        (yield file).write(object)
      end
    end

    def __as_stream(object, mode, *protocol, &)
      return yield object if Primitive.kind_of?(object, IO)

      is_stream = protocol.any? { |name| Core.responds?(object, name) }
      return yield object if is_stream && !Core.responds?(object, :to_path)

      stream = try_convert(object)
      stream ? yield(stream) : File.open(Core.to_path(object), mode, &)
    end

    def __copy(reader, writer, length, offset)
      if offset && !Primitive.kind_of?(reader, IO)
        raise ArgumentError, "cannot specify src_offset for non-IO"
      end

      writer.__check_writable if Primitive.kind_of?(writer, IO)
      copied = 0
      while length.nil? || copied < length
        size = length ? [length - copied, 16_384].min : 16_384
        chunk = __next_chunk(reader, size, offset && (offset + copied)) or break
        writer.write(chunk)
        writer.flush if Primitive.kind_of?(writer, IO)
        copied += chunk.bytesize
      end
      copied
    end

    def __next_chunk(reader, size, offset)
      return reader.pread(size, offset) if offset

      chunk = "".b
      reading = Core.responds?(reader, :readpartial) ? :readpartial : :read
      chunk if Primitive.send(reader, reading, size, chunk)
    rescue EOFError
      nil
    end
  end
end

module Core
  def self.closing(stream)
    yield
  ensure
    begin
      is_closed = call_if_possible(stream, :closed?)
      call_if_possible(stream, :close) if Primitive.undefined?(is_closed) || !is_closed
    rescue IOError => error
      raise unless error.message == "closed stream"
    end
  end

  def self.open_descriptor(path, flags, permissions)
    permissions = permissions.nil? ? 0o666 : to_long(permissions)
    return open_fifo(path, flags) if !Scheduler.alone? && File.pipe?(path)

    checked(with_descriptors { Primitive.fd_open(path, flags, permissions) }, path, "rb_sysopen")
  end

  # Another thread may be about to open the other end, so this one must not block them all.
  def self.open_fifo(path, flags)
    until (fd = Primitive.fd_open(path, flags | File::NONBLOCK, 0)) != -Errno::ENXIO::Errno
      flags.anybits?(File::NONBLOCK) ? break : Kernel.sleep(0.001)
    end
    checked(fd, path, "rb_sysopen")
  end

  def self.stream_option?(key)
    %i[mode flags encoding external_encoding internal_encoding binmode textmode newline
       invalid undef replace].include?(key)
  end
end
