# The self, scope and local variables at a call of `binding`.
Primitive.declares :rare

class Binding
  class << self
    undef new, allocate
  end

  def receiver = @receiver
  def local_variables = @names.dup
  def local_variable_defined?(name) = @names.include?(__local_name(name))
  def source_location = @location&.dup
  def eval(source, path = nil, line = nil) = Core.evaluate(self, source, path, line)

  def local_variable_get(name)
    name = __local_name(name)
    index = @names.index(name)
    return Primitive.cell_get(@cells[index]) if index

    message = "local variable '#{name}' is not defined for #{inspect}"
    raise NameError.new(message, name, receiver: self)
  end

  def local_variable_set(name, value)
    Core.check_frozen(self)
    name = __local_name(name)
    index = @names.index(name)
    index ? Primitive.cell_set(@cells[index], value) : __add([name], [Primitive.cell_new(value)])
    value
  end

  def implicit_parameters = @implicit ? @implicit.keys : []
  def implicit_parameter_defined?(name) = implicit_parameters.include?(__implicit_name(name))

  def implicit_parameter_get(name)
    name = __implicit_name(name)
    return @implicit[name] if @implicit&.key?(name)

    message = "implicit parameter '#{name}' is not defined for #{inspect}"
    raise NameError.new(message, name, receiver: self)
  end

  def __implicit_name(given)
    name = Core.to_symbol(given)
    return name if name.match?(/\A(it|_[1-9])\z/)

    raise NameError.new("'#{name}' is not an implicit parameter", name, receiver: self)
  end

  # The Arrays are replaced, because copies of this Binding share them.
  def __add(names, cells)
    @names = names + @names
    @cells = cells + @cells
  end

  def __local_name(given)
    name = Core.to_symbol(given)
    if name.match?(/\A_[1-9]\z/)
      raise NameError.new("numbered parameter '#{name}' is not a local variable", name)
    end
    return name if Core.identifier?(name) && !Core.constant_name?(name)

    raise NameError.new("'#{name}' is not allowed as a local variable name", name, receiver: self)
  end

  # Compiles the text, adds its locals, and gives it as a Proc.
  def __compile(source, path, line)
    method = Primitive.scope_method(@scope)
    label = method ? Primitive.method_original_name(method) : :"<main>"
    is_refined = !Primitive.scope_refinements(@scope).empty?
    code, added = Core::Evaluator.compile(source, path, line, label, is_refined, @names)
    new_cells = added.map { Primitive.cell_new(nil) }
    args = [@cells + new_cells, @match_cell, @block]
    __add(added, new_cells) unless added.empty? || frozen?
    Primitive.evaluated_proc(code, @receiver, @scope, args)
  end
end

module Core
  # It has no locals: the compiler keeps them only where it sees a call that needs them.
  def self.binding_of(receiver, scope, location)
    binding = Primitive.allocate(Binding)
    Primitive.set(binding, :receiver, receiver)
    Primitive.set(binding, :scope, scope)
    Primitive.set(binding, :location, location)
    Primitive.set(binding, :names, [])
    Primitive.set(binding, :cells, [])
    binding
  end

  def self.binding_of_frame(frame, location = nil)
    raise NotImplementedError, "binding cannot be called indirectly" unless full_frame?(frame)

    add_frame_locals(binding_of(frame.receiver, frame.scope, location), frame)
  end

  def self.add_frame_locals(binding, frame)
    binding.__add(frame.local_names, frame.local_cells) if frame.local_names
    Primitive.set(binding, :match_cell, frame.match_cell)
    Primitive.set(binding, :block, frame.block)
    Primitive.set(binding, :implicit, Primitive.get(frame, :implicit))
    binding
  end

  def self.share_toplevel_locals(frame)
    Primitive.set(TOPLEVEL_BINDING, :scope, frame.scope)
    add_frame_locals(TOPLEVEL_BINDING, frame)
  end

  # The innermost place in the program's own code.
  def self.calling_location
    place = current_locations(1).first
    [place&.path, place&.lineno]
  end
end

module Kernel
  module_function

  def binding = Core.binding_of_frame(Primitive.caller_frame, Core.calling_location)
  def local_variables = Core.binding_of_frame(Primitive.caller_frame).local_variables
end

TOPLEVEL_BINDING = Core.binding_of(self, Primitive.proc_scope(-> {}), ["main", 0])
