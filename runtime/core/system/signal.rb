Primitive.declares :rare

module Signal
  module_function

  def list
    names = %w[EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT
               CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS]
    names.each_with_index.to_h.except("STKFLT").update("IOT" => 6, "CLD" => 17, "POLL" => 29)
  end

  def signame(number) = Signal.list.key(Core.to_long(number))

  def trap(signal, command = undefined, &block)
    Primitive.declares :interrupts
    number = Core.trappable_signal(signal)
    if Primitive.undefined?(command)
      command = block or Kernel.raise ArgumentError, "tried to create Proc object without a block"
    end
    Core.install_trap(number, Primitive.symbol?(command) ? command.to_s : command)
  end
end

module Kernel
  def trap(...) = Signal.trap(...)

  module_function :trap
end

module Core
  # Commands, by signal number.
  def self.traps = @traps ||= {}
  def self.expects_signals? = @traps && !@traps.empty?

  def self.signal_number(name)
    short = name.to_s.delete_prefix("SIG")
    Signal.list[short] or raise ArgumentError, "unsupported signal 'SIG#{short}'"
  end

  def self.signal_operand(signal)
    return signal if Primitive.integer?(signal)

    name = Primitive.symbol?(signal) ? signal.name : try_convert(signal, String, :to_str)
    raise ArgumentError, "bad signal type #{class_name(signal)}" unless name

    name.start_with?("-") ? -signal_number(name[1..]) : signal_number(name)
  end

  def self.trappable_signal(signal)
    number = signal_operand(signal)
    raise ArgumentError, "negative signal name: #{signal}" if number < 0 && !(Integer === signal)
    raise ArgumentError, "invalid signal number (#{number})" unless number.between?(0, 64)

    name = Signal.signame(number)
    if %w[SEGV BUS ILL FPE VTALRM].include?(name)
      raise ArgumentError, "can't trap reserved signal: SIG#{name}"
    end

    number
  end

  # Whether Ruby's own default for the signal is an exception.
  def self.raises_by_default?(number)
    %w[INT HUP QUIT ALRM TERM USR1 USR2].include?(Signal.signame(number))
  end

  def self.install_trap(number, command)
    command = "IGNORE" if "" == command || "SIG_IGN" == command
    command = "DEFAULT" if "SIG_DFL" == command
    if number > 0
      result = Primitive.set_signal_action(number, signal_action(number, command))
      checked(result, "SIG#{Signal.signame(number)}")
    end
    initial = number == 0 || raises_by_default?(number) ? "DEFAULT" : "SYSTEM_DEFAULT"
    previous = traps.fetch(number, initial)
    traps[number] = command
    previous
  end

  def self.signal_action(number, command)
    return 1 if command.nil? || "IGNORE" == command
    return 0 if "SYSTEM_DEFAULT" == command
    return 2 unless "DEFAULT" == command

    raises_by_default?(number) ? 3 : 0
  end

  def self.run_signal_handlers
    while (number = Primitive.take_signal) > 0
      @traps ? run_trap(number, @traps.fetch(number, "DEFAULT")) : raise_signal(number)
    end
    true
  end

  def self.run_trap(number, command)
    return command&.call(number) unless Primitive.string?(command)
    return Kernel.exit if command == "EXIT"

    raise_signal(number) if command == "DEFAULT" && number > 0
  end

  def self.raise_signal(number)
    raise number == 2 ? Interrupt.new("") : SignalException.new(number)
  end

  def self.run_exit_trap
    command = @traps&.delete(0)
    add_exit_handler(-> { run_trap(0, command) }) if command
  end
end
