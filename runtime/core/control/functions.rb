# Kernel's functions for control flow, conversion, and looking at the caller.
module Kernel
  module_function

  def proc(&block)
    block or Kernel.raise ArgumentError, "tried to create Proc object without a block"
  end

  def lambda(&block)
    Kernel.raise ArgumentError, "tried to create Proc object without a block" unless block
    return block if Primitive.lambda?(block)

    Primitive.proc_copy(block, Proc, true)
  end

  def loop
    return Core.enumerator(self, :loop) { Float::INFINITY } unless block_given?

    begin
      yield while true
    rescue StopIteration => stop
      stop.result
    end
  end

  def catch(tag = Object.new)
    catchers = Core.current_fiber.__catchers
    catchers << tag << proc { |value| return value }
    begin
      yield tag
    ensure
      catchers.pop
      catchers.pop
    end
  end

  def throw(tag, value = nil)
    catchers = Core.current_fiber.__catchers
    index = catchers.size - 2
    index -= 2 until index < 0 || Primitive.same?(catchers[index], tag)
    Kernel.raise UncaughtThrowError.new(tag, value, "uncaught throw %p") if index < 0

    Primitive.call_proc(catchers[index + 1], value)
  end

  def block_given?
    frame = Primitive.caller_frame
    Core.full_frame?(frame) && frame.block ? true : false
  end

  def __method__
    entry = Core.calling_method(Primitive.caller_frame)
    Primitive.method_original_name(entry) if entry
  end

  def __callee__
    entry = Core.calling_method(Primitive.caller_frame)
    Primitive.method_name(entry) if entry
  end

  def __dir__ = File.dirname(Core.calling_path(Primitive.caller_frame))
  def global_variables = Primitive.global_names | %i[$~ $_ $& $` $' $+ $1 $2 $3 $4 $5 $6 $7 $8 $9]

  def Array(value)
    Core.try_convert(value, Array, :to_ary) || Core.try_convert(value, Array, :to_a) || [value]
  end

  def Hash(value)
    return {} if value.nil? || (Primitive.array?(value) && value.empty?)

    Core.try_convert(value, Hash, :to_hash) or
      Kernel.raise TypeError, "can't convert #{Core.class_name(value)} into Hash"
  end
end

module Core
  def self.calling_method(frame)
    Primitive.scope_method(required_scope(frame))
  end

  def self.calling_path(frame)
    return current_locations(1).first.absolute_path unless full_frame?(frame)

    frame.path == Primitive.program_file_path(0) ? Primitive.program_file_real_path(0) : frame.path
  end
end
