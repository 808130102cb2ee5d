class NoMemoryError < Exception; end
class SecurityError < Exception; end
class SystemStackError < Exception; end
class ScriptError < Exception; end
class NotImplementedError < ScriptError; end
class StandardError < Exception; end
class ArgumentError < StandardError; end
class EncodingError < StandardError; end
class FiberError < StandardError; end
class IOError < StandardError; end
class EOFError < IOError; end
class IndexError < StandardError; end
class RangeError < StandardError; end
class FloatDomainError < RangeError; end
class RegexpError < StandardError; end
class RuntimeError < StandardError; end
class ThreadError < StandardError; end
class TypeError < StandardError; end
class ZeroDivisionError < StandardError; end
class NoMatchingPatternError < StandardError; end

module Core
  # A detail of an exception that its maker may have left out.
  def self.error_detail(error, name, description = name)
    return Primitive.variable_get(error, name) if Primitive.ivar_defined?(error, name)

    raise ArgumentError, "no #{description} is available"
  end
end

class LoadError < ScriptError
  def path = Primitive.variable_get(self, :@path)
end

class SyntaxError < ScriptError
  def initialize(message = "compile error") = super
  def path = @path
end

class SystemExit < Exception
  def initialize(*args)
    first = args.first
    @status = 0
    if Primitive.integer?(first)
      @status = args.shift
    elsif Primitive.same?(first, true) || Primitive.same?(first, false)
      @status = args.shift ? 0 : 1
    end
    super(*args)
  end

  def status = @status
  def success? = @status == 0
end

class SignalException < Exception
  Primitive.declares :interrupts

  def initialize(signal, name = undefined)
    @signo = Core.try_convert(signal, Integer, :to_int)
    if @signo
      raise ArgumentError, "invalid signal number (#{@signo})" unless @signo.between?(0, 64)

      name = "SIG#{Signal.signame(@signo) || @signo}" if Primitive.undefined?(name)
    else
      Core.check_arity(2, 1, 1) unless Primitive.undefined?(name)
      @signo = Core.signal_operand(signal)
      name = "SIG#{signal.to_s.delete_prefix("SIG")}"
    end
    super(name)
  end

  def signo = @signo
  def signm = message
end

class Interrupt < SignalException
  Primitive.declares :interrupts

  def initialize(message = "Interrupt") = super(2, message)
end

class KeyError < IndexError
  def initialize(message = nil, receiver: undefined, key: undefined)
    super(message)
    @receiver = receiver unless Primitive.undefined?(receiver)
    @key = key unless Primitive.undefined?(key)
  end

  def receiver = Core.error_detail(self, :receiver)
  def key = Core.error_detail(self, :key)
end

class StopIteration < IndexError
  def result = @result
end

class ClosedQueueError < StopIteration; end

class FrozenError < RuntimeError
  def initialize(message = nil, receiver: undefined)
    super(message)
    @receiver = receiver unless Primitive.undefined?(receiver)
  end

  def receiver = Core.error_detail(self, :receiver)
end

class NameError < StandardError
  def initialize(message = nil, name = nil, receiver: undefined)
    super(message)
    @name = name
    @receiver = receiver unless Primitive.undefined?(receiver)
  end

  def name = @name
  def receiver = Core.error_detail(self, :receiver)
  def local_variables = []
end

class NoMethodError < NameError
  def initialize(message = nil, name = nil, args = nil, private_call = false, receiver: undefined)
    super(message, name, receiver: receiver)
    @args = args
    @private_call = private_call
  end

  def args = @args
  def private_call? = @private_call ? true : false
end

class LocalJumpError < StandardError
  def reason = Primitive.variable_get(self, :@reason)
  def exit_value = Primitive.variable_get(self, :@exit_value)
end

class UncaughtThrowError < ArgumentError
  def initialize(tag, value, message = nil)
    super(message)
    @tag = tag
    @value = value
  end

  def tag = @tag
  def value = @value
  def to_s = Kernel.format(super, @tag)
end

class NoMatchingPatternKeyError < NoMatchingPatternError
  def initialize(message = nil, key: undefined, matchee: undefined)
    super(message)
    @key = key unless Primitive.undefined?(key)
    @matchee = matchee unless Primitive.undefined?(matchee)
  end

  def key = Core.error_detail(self, :key)
  def matchee = Core.error_detail(self, :matchee)
end
