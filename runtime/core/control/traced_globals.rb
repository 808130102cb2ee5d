Primitive.declares :rare

module Kernel
  module_function

  def trace_var(name, command = undefined, &block)
    name = Core.to_symbol(name)
    if Primitive.undefined?(command)
      command = block or Kernel.raise ArgumentError, "tried to create Proc object without a block"
    end
    return Kernel.untrace_var(name) if command.nil?

    Core.tracers_of(name).unshift(command)
    nil
  end

  def untrace_var(name, command = nil)
    name = Core.to_symbol(name)
    unless Primitive.global_names.include?(name)
      Kernel.raise NameError.new("undefined global variable #{name}", name)
    end

    tracers = Core.tracers_of(name)
    return tracers.slice!(0..) if command.nil?

    [command] if tracers.delete(command)
  end

  def set_trace_func(tracer)
    Kernel.raise NotImplementedError, "set_trace_func is not supported" if tracer
  end

  def syscall(*) = Kernel.raise(NotImplementedError, "syscall is not supported")
end

module Core
  # The commands that run after each assignment to the global, the latest first.
  def self.tracers_of(name)
    (@tracers ||= {})[name] ||= [].tap do |tracers|
      Primitive.observe_global(name, ->(value) { tracers.dup.each { run_tracer(it, value) } })
    end
  end

  def self.run_tracer(command, value)
    Primitive.string?(command) ? TOPLEVEL_BINDING.eval(command) : command.call(value)
  end
end
