Primitive.declares :rare

module Core
  # The arguments of spawn or exec, checked, and the steps that carry them out.
  class Command
    SHELL_CHARACTERS = "*?{}[]<>()~&|\\\\$;'`\"\n#"
    SHELL_WORDS = "! . : alias case cd eval exec exit export for if read set trap ulimit umask " \
                  "unset until wait while"

    def initialize(args)
      options = args.size > 1 && Core.try_convert(args.last, Hash, :to_hash)
      args = args[0...-1] if options
      environment = Core.try_convert(args.first, Hash, :to_hash)
      args = args.drop(1) if environment
      Core.check_arity(args.size, 1, nil)
      @environment = (environment || {}).to_h { |name, value| variable(name, value) }
      read_command(args)
      @options = {}
      @redirections = []
      options.each { |key, value| read_option(key, value) } if options
    end

    def exec
      IO.__flush_all
      prepare
      failure = Primitive.process_exec(@program, @arguments)
      is_unfound = -failure == Errno::EACCES::Errno && !@program.include?("/")
      is_unfound ? raise(Errno::ENOENT, @program) : Core.checked(failure, @program)
    end

    # The child reports a failure through a pipe that a successful exec closes.
    def spawn
      IO.pipe do |reader, writer|
        IO.__flush_all
        pid = Core.checked(Primitive.process_fork, "fork(2)")
        run_child(writer) if pid == 0
        writer.close
        errno, detail = reader.read.split(" ", 2)
        next pid unless errno

        Process.wait(pid)
        raise SystemCallError.new(detail, errno.to_i)
      end
    end

    def run_child(failures)
      Scheduler.keep_only(Thread.current)
      failures = IO.for_fd(failures.fcntl(F_DUPFD_CLOEXEC, free_descriptor))
      exec
    rescue SystemCallError => error
      failures.syswrite("#{error.errno} #{error.message.partition(" - ").last}")
    ensure
      Primitive.exit_now(127)
    end

    def text(value)
      string = Core.to_str(value)
      string.b.include?("\0") ? raise(ArgumentError, "string contains null byte") : string
    end

    def variable(name, value)
      name = text(name)
      raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")

      [name, value.nil? ? nil : text(value)]
    end

    def read_command(args)
      pair = Core.try_convert(args.first, Array, :to_ary)
      raise ArgumentError, "wrong first argument" if pair && pair.size != 2

      @program = Core.to_path(pair ? pair[0] : args.first)
      @arguments = [pair ? text(pair[1]) : @program, *args.drop(1).map { |word| text(word) }]
      return if pair || args.size > 1

      @arguments = needs_shell?(@program) ? ["sh", "-c", @program] : @program.split
      @program = needs_shell?(@program) ? "/bin/sh" : @arguments.first || ""
    end

    def needs_shell?(line)
      word = line.b.split.first || ""
      line.b.count(SHELL_CHARACTERS) > 0 || word.include?("=") || SHELL_WORDS.split.include?(word)
    end

    def read_option(key, value)
      case key
      when :chdir then @options[key] = Core.to_path(value)
      when :umask then @options[key] = Core.file_mode(value)
      when :pgroup then @options[key] = process_group(value)
      when :unsetenv_others, :close_others
        @options[key] = value && Core.check_boolean(value, key)
      when String then raise ArgumentError, "wrong exec option"
      else
        is_limit = Primitive.symbol?(key) && key.start_with?("rlimit_")
        is_limit ? @options[key] = value : read_redirection(key, value)
      end
    end

    def process_group(value)
      return unless value

      group = Primitive.same?(value, true) ? 0 : Core.to_long(value)
      group < 0 ? raise(ArgumentError, "negative process group ID : #{group}") : group
    end

    def read_redirection(key, source)
      if Primitive.symbol?(key) && !%i[in out err].include?(key)
        raise ArgumentError, "wrong exec option symbol: #{key}"
      end

      targets = (Primitive.array?(key) ? key : [key]).map { |target| descriptor(target) }
      source = [source, (targets - [1, 2]).empty? ? "w" : "r"] if Primitive.string?(source)
      source = descriptor(source) unless Primitive.array?(source) || source == :close
      @redirections << [targets, source]
    end

    def descriptor(stream)
      return stream if Primitive.fixnum?(stream)

      %i[in out err].index(stream) || IO.try_convert(stream)&.fileno ||
        raise(ArgumentError, "wrong exec redirect")
    end

    def free_descriptor = (@redirections.flat_map(&:first) << 2).max + 1

    def prepare
      Process.setpgid(0, @options[:pgroup]) if @options[:pgroup]
      @options.each do |key, limits|
        Process.setrlimit(key[7..].upcase, *limits) if key.start_with?("rlimit_")
      end
      ENV.clear if @options[:unsetenv_others]
      ENV.update(@environment)
      File.umask(@options[:umask]) if @options[:umask]
      close_others if @options[:close_others]
      redirect
      Dir.chdir(@options[:chdir]) if @options[:chdir]
    end

    def close_others
      Dir.children("/proc/self/fd").map(&:to_i).each do |fd|
        Primitive.fd_control(fd, F_SETFD, 1) if fd > 2
      end
    end

    # Every source is copied out of the way first, because it may be another's target.
    def redirect
      within, outer = @redirections.partition do |_, source|
        Primitive.array?(source) && source[0] == :child
      end
      outer.map { |targets, source| [targets, safe_copy(source)] }.each do |targets, fd|
        targets.each { |target| fd ? connect(fd, target) : Primitive.fd_close(target) }
      end
      within.each { |targets, (_, source)| targets.each { connect(descriptor(source), it) } }
    end

    def safe_copy(source)
      return if source == :close

      source = IO.sysopen(source[0], source[1], source[2] || 0o644) if Primitive.array?(source)
      Core.checked(Primitive.fd_control(source, F_DUPFD_CLOEXEC, free_descriptor + 1))
    end

    # Other programs expect their standard streams to block.
    def connect(fd, target)
      Core.checked(Primitive.fd_duplicate_onto(fd, target))
      return if target > 2

      flags = Primitive.fd_control(target, F_GETFL, 0)
      Primitive.fd_control(target, F_SETFL, flags & ~File::NONBLOCK)
    end
  end
end
