# The constants have Linux's values.
Primitive.declares :rare

module Process
  WNOHANG = 1
  WUNTRACED = 2
  PRIO_PROCESS = 0
  PRIO_PGRP = 1
  PRIO_USER = 2
  CLOCK_REALTIME = 0
  CLOCK_MONOTONIC = 1
  CLOCK_PROCESS_CPUTIME_ID = 2
  CLOCK_THREAD_CPUTIME_ID = 3
  CLOCK_MONOTONIC_RAW = 4
  CLOCK_REALTIME_COARSE = 5
  CLOCK_MONOTONIC_COARSE = 6
  CLOCK_BOOTTIME = 7
  CLOCK_REALTIME_ALARM = 8
  CLOCK_BOOTTIME_ALARM = 9
  CLOCK_TAI = 11
  RLIMIT_CPU = 0
  RLIMIT_FSIZE = 1
  RLIMIT_DATA = 2
  RLIMIT_STACK = 3
  RLIMIT_CORE = 4
  RLIMIT_RSS = 5
  RLIMIT_NPROC = 6
  RLIMIT_NOFILE = 7
  RLIMIT_MEMLOCK = 8
  RLIMIT_AS = 9
  RLIMIT_SIGPENDING = 11
  RLIMIT_MSGQUEUE = 12
  RLIMIT_NICE = 13
  RLIMIT_RTPRIO = 14
  RLIMIT_RTTIME = 15
  RLIM_INFINITY = 0xffff_ffff_ffff_ffff
  RLIM_SAVED_CUR = RLIM_INFINITY
  RLIM_SAVED_MAX = RLIM_INFINITY

  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  class Status
    class << self
      undef new

      def wait(pid = -1, flags = 0)
        Core.wait_for_child(pid, flags)
      rescue Errno::ECHILD
        __make(-1, 0)
      end

      def __make(pid, status)
        made = Primitive.allocate(self)
        Primitive.set(made, :pid, pid)
        Primitive.set(made, :status, status)
        made
      end
    end

    def pid = @pid
    def to_i = @status
    def ==(other) = @status == (Primitive.kind_of?(other, Status) ? other.to_i : other)
    def exited? = @status & 0x7f == 0
    def stopped? = @status & 0xff == 0x7f
    def signaled? = !exited? && !stopped?
    def coredump? = signaled? && @status.anybits?(0x80)
    def exitstatus = exited? ? (@status >> 8) & 0xff : nil
    def termsig = signaled? ? @status & 0x7f : nil
    def stopsig = stopped? ? (@status >> 8) & 0xff : nil
    def success? = exited? ? exitstatus == 0 : nil
    def inspect = "#<Process::Status: #{self}>"

    def to_s
      return "pid #{@pid} exit #{exitstatus}" if exited?

      signal = termsig || stopsig
      "pid #{@pid} #{"stopped " if stopped?}SIG#{Signal.signame(signal)} (signal #{signal})"
    end
  end

  class Waiter < Thread
    def pid = self[:pid]
  end

  class << self
    def pid = Primitive.process_ids[0]
    def ppid = Primitive.process_ids[1]
    def getpgrp = getpgid(0)
    def getpgid(pid) = Core.checked(Primitive.process_group(Core.to_long(pid)))
    def getsid(pid = nil) = Core.checked(Primitive.process_session(Core.to_long(pid || 0)))
    def setsid = Core.checked(Primitive.process_new_session)
    def setpgrp = setpgid(0, 0)
    def times = Tms.new(*Primitive.process_times)
    def argv0 = @argv0 ||= Primitive.program_file_path(0).freeze
    def last_status = Primitive.get(Thread.current, :last_status)
    def exit(status = true) = Kernel.exit(status)
    def exit!(status = false) = Kernel.exit!(status)
    def abort(...) = Kernel.abort(...)
    def warmup = GC.start.nil?

    def setpgid(pid, group)
      Core.checked(Primitive.process_set_group(Core.to_long(pid), Core.to_long(group)))
    end

    def getpriority(which, who)
      Core.checked(Primitive.process_priority(Core.to_long(which), Core.to_long(who))) - 20
    end

    def setpriority(which, who, priority)
      priority = Core.to_long(priority) + 20
      Core.checked(Primitive.process_set_priority(Core.to_long(which), Core.to_long(who), priority))
    end

    def getrlimit(resource)
      limits = Core.checked(Primitive.process_limit(Core.resource_number(resource)), "getrlimit")
      limits.map { |limit| limit & RLIM_INFINITY }
    end

    def setrlimit(resource, soft, hard = soft)
      soft, hard = [soft, hard].map { |limit| Core.to_int(limit) }.map do |limit|
        Primitive.fixnum?(limit) ? limit : -1
      end
      result = Primitive.process_set_limit(Core.resource_number(resource), soft, hard)
      Core.checked(result, "setrlimit")
      nil
    end

    def clock_gettime(clock, unit = nil)
      nanoseconds = Primitive.clock_nanoseconds(Core.clock_number(clock))
      Core.in_time_unit(Core.checked(nanoseconds, "clock_gettime"), unit)
    end

    def clock_getres(clock, unit = nil)
      nanoseconds = Primitive.clock_resolution(Core.clock_number(clock))
      Core.in_time_unit(Core.checked(nanoseconds, "clock_getres"), unit)
    end

    def kill(signal, *pids)
      Core.check_arity(pids.size + 1, 2, nil)
      number = Core.signal_operand(signal)
      pids.map { |pid| Core.to_long(pid) }.each do |target|
        Core.checked(Primitive.process_kill(number < 0 ? -target : target, number.abs))
      end
      Core.interrupted if Primitive.signal_pending?
      pids.size
    end

    def wait(pid = -1, flags = 0)
      Primitive.set(Thread.current, :last_status, Core.wait_for_child(pid, flags))&.pid
    end
    alias waitpid wait

    def wait2(pid = -1, flags = 0) = wait(pid, flags)&.then { |ended| [ended, last_status] }
    alias waitpid2 wait2

    def waitall
      ended = []
      Kernel.loop { ended << wait2 }
    rescue Errno::ECHILD
      ended
    end

    def detach(pid)
      pid = Core.to_long(pid)
      waiter = Waiter.start { Status.wait(pid) }
      waiter[:pid] = pid
      waiter
    end

    def _fork
      IO.__flush_all
      pid = Core.checked(Primitive.process_fork, "fork(2)")
      Core::Scheduler.keep_only(Thread.current) if pid == 0
      pid
    end

    def fork(&block)
      pid = Core.to_long(_fork)
      return pid unless pid == 0

      Core.run_child(&block) if block
    end

    def daemon(keeps_directory = nil, keeps_streams = nil)
      Core.check_boolean(keeps_directory || false, "nochdir")
      Core.check_boolean(keeps_streams || false, "noclose")
      exit!(0) unless _fork == 0
      setsid
      exit!(0) unless _fork == 0
      Dir.chdir("/") unless keeps_directory
      [STDIN, STDOUT, STDERR].each { |stream| stream.reopen(File::NULL) } unless keeps_streams
      0
    end

    def setproctitle(title)
      Primitive.process_set_title(Core.to_str(title))
      title
    end

    def spawn(*args) = Core::Command.new(args).spawn
    def exec(*args) = Core::Command.new(args).exec
  end
end

module Core
  def self.in_time_unit(nanoseconds, unit)
    case unit
    when nil, :float_second then nanoseconds / 1e9
    when :float_millisecond then nanoseconds / 1e6
    when :float_microsecond then nanoseconds / 1e3
    when :second then nanoseconds / 1_000_000_000
    when :millisecond then nanoseconds / 1_000_000
    when :microsecond then nanoseconds / 1000
    when :nanosecond then nanoseconds
    else raise ArgumentError, "unexpected unit: #{unit}"
    end
  end

  # A Symbol ends with the name of the clock that it stands for.
  def self.clock_number(clock)
    return to_long(clock) unless Primitive.symbol?(clock)

    name = Process.constants.grep(/\ACLOCK_/).find { |known| clock.end_with?(known.name) }
    name ? Process.const_get(name) : raise(Errno::EINVAL, "clock_gettime(#{clock.inspect})")
  end

  def self.resource_number(resource)
    name = Primitive.symbol?(resource) ? resource : try_convert(resource, String, :to_str)
    return to_long(resource) unless name

    constant = :"RLIMIT_#{name}"
    return Process.const_get(constant) if Primitive.constant_owner(Process, constant, false)

    raise ArgumentError, "invalid resource name: #{name}"
  end

  # Gives a Process::Status, or nil if the flags say not to wait.
  def self.wait_for_child(pid, flags)
    pid = to_long(pid)
    flags = to_long(flags || 0)
    while true
      result = Primitive.process_wait(pid, Scheduler.alone? ? flags : flags | Process::WNOHANG)
      ended, status = Primitive.same?(result, EINTR) ? 0 : checked(result)
      return Process::Status.__make(ended, status) if ended > 0
      return if flags.anybits?(Process::WNOHANG)

      Scheduler.block(Scheduler.deadline_after(0.002))
    end
  end

  # Runs the block as the whole of a forked process.
  def self.run_child
    yield
  rescue Exception => error
    nil
  ensure
    Primitive.exit_now(finish_program(error))
  end
end

module Kernel
  module_function

  def fork(&) = Process.fork(&)
  def spawn(*args) = Process.spawn(*args)
  def exec(*args) = Process.exec(*args)
  def `(command) = IO.popen(Core.to_str(command), &:read)

  def system(*args, exception: false, **options)
    Core.check_boolean(exception || false, "exception")
    Process.wait(Process.spawn(*args, options))
    status = Process.last_status
    return status.success? || false if status.success? || !exception

    Kernel.raise "Command failed with #{status.to_s.split(" ", 3).last}: #{args.grep(String).first}"
  rescue SystemCallError
    Kernel.raise if exception
  end
end
