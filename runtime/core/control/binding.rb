# The self, scope and local variables at a call of `binding`.
class Binding
  class << self
    undef new, allocate
  end

  def receiver = @receiver
  def local_variables = @added.keys | __names
  def local_variable_defined?(name) = local_variables.include?(__local_name(name))
  def source_location = @location&.dup
  def eval(source, _path = nil, _line = nil) = Core.compiled_source(source, nil)

  def local_variable_get(name)
    name = __local_name(name)
    index = __names.index(name)
    return Primitive.cell_get(@cells[index]) if index

    @added.fetch(name) do
      message = "local variable '#{name}' is not defined for #{inspect}"
      raise NameError.new(message, name, receiver: self)
    end
  end

  def local_variable_set(name, value)
    name = __local_name(name)
    index = __names.index(name)
    index ? Primitive.cell_set(@cells[index], value) : @added[name] = value
    value
  end

  def initialize_copy(_source)
    @added = @added.dup
  end

  def __names = @names || raise(NotImplementedError, "this Binding's local variables were not kept")

  def __local_name(given)
    name = Core.to_symbol(given)
    return name if Core.identifier?(name.name) && !Core.constant_name?(name.name)

    raise NameError.new("'#{name}' is not allowed as a local variable name", name, receiver: self)
  end
end

module Core
  # `names` and `cells` are nil where the compiler did not keep the variables.
  def self.binding_of(receiver, scope, location, names = nil, cells = nil)
    binding = Primitive.allocate(Binding)
    Primitive.set(binding, :receiver, receiver)
    Primitive.set(binding, :scope, scope)
    Primitive.set(binding, :location, location)
    Primitive.set(binding, :names, names)
    Primitive.set(binding, :cells, cells)
    Primitive.set(binding, :added, {})
    binding
  end

  def self.binding_of_frame(frame)
    raise NotImplementedError, "binding cannot be called indirectly" unless full_frame?(frame)

    place = current_locations[1]
    binding_of(frame.receiver, frame.scope, [place.path, place.lineno], frame.local_names,
               frame.local_cells)
  end
end

module Kernel
  module_function

  def binding = Core.binding_of_frame(Primitive.caller_frame)
  def local_variables = Core.binding_of_frame(Primitive.caller_frame).local_variables
end

TOPLEVEL_BINDING = Core.binding_of(self, Primitive.proc_scope(-> {}), ["main", 0])
