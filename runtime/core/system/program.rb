# The program's identity, its special variables, and its end.
Primitive.declares :rare

RUBY_ENGINE = "spinel"
RUBY_ENGINE_VERSION = Primitive.program_version.freeze
RUBY_VERSION = "4.0.6"
RUBY_PATCHLEVEL = 0
RUBY_PLATFORM = Primitive.platform_name.freeze
RUBY_RELEASE_DATE = "2027-01-01"
RUBY_REVISION = RUBY_ENGINE_VERSION
RUBY_COPYRIGHT = "spinel - Copyright (C) the Spinel contributors"
RUBY_DESCRIPTION =
  "spinel #{RUBY_ENGINE_VERSION} (like ruby #{RUBY_VERSION}) [#{RUBY_PLATFORM}]".freeze
ARGV = Primitive.program_arguments

module Ruby
  ENGINE = RUBY_ENGINE
  ENGINE_VERSION = RUBY_ENGINE_VERSION
  VERSION = RUBY_VERSION
  PATCHLEVEL = RUBY_PATCHLEVEL
  PLATFORM = RUBY_PLATFORM
  RELEASE_DATE = RUBY_RELEASE_DATE
  REVISION = RUBY_REVISION
  COPYRIGHT = RUBY_COPYRIGHT
  DESCRIPTION = RUBY_DESCRIPTION
end

module Core
  def self.checked_separator(value, name)
    return if value.nil?
    raise TypeError, "value of #{name} must be String" unless Primitive.string?(value)

    warn_deprecated("non-nil '#{name}' is deprecated")
    value
  end

  def self.checked_field_separator(value)
    return if value.nil?

    pattern = Primitive.kind_of?(value, Regexp) ? value : try_convert(value, String, :to_str)
    raise TypeError, "value of $; must be String or Regexp" unless pattern

    warn_deprecated("non-nil '$;' is deprecated")
    pattern
  end

  def self.assign_error_backtrace(backtrace)
    raise ArgumentError, "$! not set" unless $!

    $!.set_backtrace(backtrace)
  end

  define_global(:$/, ascii("\n").freeze) { |value, name| checked_separator(value, name)&.-@ }
  define_global(:$\, nil) { |value, name| checked_separator(value, name) }
  define_global(:$,, nil) { |value, name| checked_separator(value, name) }
  define_global(:$;, nil) { |value, _| checked_field_separator(value) }
  define_global(:$., 0) { |value, _| to_long(value) }
  define_global(:$VERBOSE, false) { |value, _| value && true }
  define_global(:$DEBUG, false)
  define_global(:$0, Primitive.program_file_path(0)) do |value, _|
    Process.setproctitle(to_str(value).dup)
  end
  define_read_only_global(:$*, ARGV)
  define_read_only_global(:$-a, false)
  define_read_only_global(:$-l, false)
  define_read_only_global(:$-p, false)
  define_virtual_global(:$-W, -> { { nil => 0, false => 1, true => 2 }[$VERBOSE] })
  define_virtual_global(:$!, -> { Primitive.current_error })
  define_virtual_global(:$@, -> { $!&.backtrace }, ->(value, _) { assign_error_backtrace(value) })
  define_virtual_global(:$$, -> { Process.pid })
  define_virtual_global(:$?, -> { Process.last_status })

  @exit_handlers = []

  def self.add_exit_handler(handler) = @exit_handlers.push(handler).last

  # Runs what is due at exit, reports the error that ended the program, and gives the status.
  def self.finish_program(error)
    close_fiber_scheduler if @fiber
    run_exit_trap
    last_error = run_exit_handlers(error)
    stop_other_threads if @fiber
    report_unless_quiet(error) if error
    run_finalizers
    IO.__flush_all
    last_error.nil? ? 0 : status_after(last_error)
  end

  def self.run_exit_handlers(error)
    until @exit_handlers.empty?
      Primitive.set_current_error(error)
      begin
        @exit_handlers.pop.call
      rescue Exception => error
        report_unless_quiet(error)
      end
    end
    error
  end

  def self.stop_other_threads
    (Scheduler.living - [current_thread]).each do |thread|
      thread.kill.join
    rescue Exception # The thread has reported it.
      next
    end
  end

  def self.report_unless_quiet(error)
    return if Primitive.kind_of?(error, SystemExit) || error.instance_of?(SignalException)

    report_error(error) unless Primitive.get(error, :is_from_stdout)
  end

  def self.status_after(error)
    return error.status if Primitive.kind_of?(error, SystemExit)

    Primitive.die_by_signal(error.signo) if Primitive.kind_of?(error, SignalException)
    Primitive.die_by_signal(Signal.list["PIPE"]) if Primitive.get(error, :is_from_stdout)
    1
  end

  def self.report_error(error)
    $stderr.write(ErrorReport.new(Exception.to_tty?).top_first(error))
  rescue Exception # The error's own methods, or $stderr, may be broken.
    STDERR.write("#{$0}: #{class_name(error)}\n") unless STDERR.closed?
  end

  def self.exit_status(status)
    return 0 if Primitive.same?(status, true)

    Primitive.same?(status, false) ? 1 : to_long(status)
  end
end

alias $PROGRAM_NAME $0
alias $-0 $/
alias $-F $;
alias $-v $VERBOSE
alias $-w $VERBOSE
alias $-d $DEBUG

module Kernel
  module_function

  def at_exit(&handler)
    Kernel.raise ArgumentError, "called without a block" unless handler

    Core.add_exit_handler(handler)
  end

  def exit(status = true) = Kernel.raise(SystemExit.new(Core.exit_status(status), "exit"))
  def exit!(status = false) = Primitive.exit_now(Core.exit_status(status))

  def abort(message = undefined)
    if Primitive.undefined?(message)
      Core.report_error($!) if $!
      Kernel.exit(false)
    end
    message = Core.to_str(message)
    $stderr.puts(message)
    Kernel.raise SystemExit.new(1, message)
  end
end
