# The methods that every Object has.
module Kernel
  def class = Primitive.class_of(self)
  def singleton_class = Primitive.singleton_class(self)
  def nil? = Primitive.nil?(self)
  def frozen? = Primitive.frozen?(self)
  def itself = self
  def object_id = Primitive.object_id(self)
  def hash = Primitive.builtin_hash(self)
  def eql?(other) = Primitive.same?(self, other)
  def ===(other) = Core.equal(self, other)
  def !~(other) = !(self =~ other)
  def <=>(other) = Core.equal(self, other) ? 0 : nil
  def to_s = Core.any_to_s(self)

  def is_a?(mod) = Primitive.kind_of?(self, Core.module_operand(mod))
  alias kind_of? is_a?

  def instance_of?(mod) = Primitive.same?(Primitive.class_of(self), Core.module_operand(mod))

  def freeze
    Primitive.declares :identity
    Primitive.set_frozen(self) unless Primitive.frozen?(self)
    self
  end

  def tap
    yield self
    self
  end

  def then
    block_given? ? yield(self) : Core.enumerator(self, :then) { 1 }
  end
  alias yield_self then

  def send(name, ...)
    Primitive.pass_frame
    Primitive.send(self, Core.to_symbol(name), ...)
  end

  def public_send(name, ...)
    Primitive.pass_frame
    Primitive.public_send(self, Core.to_symbol(name), ...)
  end

  def respond_to?(name, include_all = false)
    name = Core.to_symbol(name)
    Primitive.responding?(self, name, include_all) ||
      Core.responds_to_missing?(self, name, include_all ? true : false)
  end

  def respond_to_missing?(_name, _include_all) = false

  def extend(*mixins)
    Primitive.declares :extend
    Core.each_mixin(mixins, "extend object with") do |mixin|
      mixin.extend_object(self)
      mixin.extended(self)
    end
    self
  end

  def dup
    return self if Primitive.immediate?(self)

    copy = Core.bare_copy(self)
    copy.initialize_dup(self)
    copy
  end

  def clone(freeze: nil)
    Core.check_freeze_option(self, freeze)
    return self if Primitive.immediate?(self)

    copy = Core.bare_copy(self)
    Core.copy_singleton(copy, self) unless Primitive.module?(self)
    freeze.nil? ? copy.initialize_clone(self) : copy.initialize_clone(self, freeze: freeze)
    Primitive.set_frozen(copy) if freeze.nil? ? Primitive.frozen?(self) : freeze
    copy
  end

  def initialize_dup(source)
    initialize_copy(source)
    self
  end

  def initialize_clone(source, freeze: nil)
    initialize_copy(source)
    self
  end

  def initialize_copy(source)
    return self if Primitive.same?(self, source)

    Core.check_frozen(self)
    return self if Primitive.same?(Primitive.class_of(self), Primitive.class_of(source))

    Kernel.raise TypeError, "initialize_copy should take same class object"
  end

  def inspect
    names = Core.variables_to_inspect(self)
    return Core.any_to_s(self) if names.empty?

    start = Core.any_to_s(self).chop
    Core.guard_recursion(:inspect, self) do |recursive|
      next "#{start} ...>" if recursive

      pairs = names.map { |name| "#{name}=#{Core.inspect_of(Primitive.variable_get(self, name))}" }
      "#{start} #{pairs.join(", ")}>"
    end
  end

  private def instance_variables_to_inspect = nil

  def display(output = $stdout)
    output.write(self)
    nil
  end

  def instance_variables = Primitive.variable_names(self)
  def instance_variable_get(name) = Primitive.variable_get(self, Core.variable_name(self, name))

  def instance_variable_defined?(name)
    Primitive.ivar_defined?(self, Core.variable_name(self, name))
  end

  def instance_variable_set(name, value)
    name = Core.variable_name(self, name)
    Core.check_frozen(self)
    Primitive.variable_put(self, name, value)
    value
  end

  def remove_instance_variable(name)
    name = Core.variable_name(self, name)
    Core.check_frozen(self)
    unless Primitive.ivar_defined?(self, name)
      message = "instance variable #{name} not defined for #{Core.any_to_s(self)}"
      Kernel.raise NameError.new(message, name, receiver: self)
    end
    value = Primitive.variable_get(self, name)
    Primitive.variable_remove(self, name)
    value
  end

  def methods(all = true)
    return Core.singleton_method_names(self, false) unless all

    Core.object_method_names(self, true, Core::PUBLIC..Core::PROTECTED)
  end

  def public_methods(all = true) = Core.object_method_names(self, all, Core::PUBLIC..Core::PUBLIC)
  def singleton_methods(all = true) = Core.singleton_method_names(self, all)

  def private_methods(all = true)
    Core.object_method_names(self, all, Core::PRIVATE..Core::PRIVATE)
  end

  def protected_methods(all = true)
    Core.object_method_names(self, all, Core::PROTECTED..Core::PROTECTED)
  end

  def method(name) = Core.bound_method(self, Core.to_symbol(name), true)

  def public_method(name)
    name = Core.to_symbol(name)
    Core.check_public(Primitive.dispatch_class(self), name)
    Core.bound_method(self, name, false)
  end

  def singleton_method(name)
    name = Core.to_symbol(name)
    modules = Core.singleton_of(self) ? Core.own_ancestors(Core.singleton_of(self)) : []
    if modules.any? { |mod| Primitive.own_method_visibility(mod, name) }
      return Core.bound_method(self, name, true)
    end

    message = "undefined singleton method '#{name}' for #{Core.inspect_of(self)}"
    Kernel.raise NameError.new(message, name, receiver: self)
  end

  def define_singleton_method(name, body = undefined, &block)
    Primitive.declares :define_method
    body = block if block && Primitive.undefined?(body)
    Core.define_method_from(Primitive.singleton_class(self), name, body, Core::PUBLIC)
  end
end

module Core
  def self.module_operand(mod)
    Primitive.kind_of?(mod, Module) ? mod : raise(TypeError, "class or module required")
  end

  # The object's singleton class, if it has one already.
  def self.singleton_of(object)
    klass = Primitive.dispatch_class(object)
    klass if !object.nil? && Primitive.same?(Primitive.attached_object(klass), object)
  end

  # A new object of the same class with the same instance variables.
  def self.bare_copy(source)
    copy = Primitive.class?(source) ? bare_class(source) : bare_object(source)
    Primitive.copy_variables(copy, source)
    copy_finalizers(copy, source) if @finalizers
    copy
  end

  def self.bare_object(source)
    klass = Primitive.class_of(source)
    Primitive.proc?(source) ? Primitive.proc_copy(source, klass, false) : Primitive.allocate(klass)
  end

  def self.bare_class(source)
    raise TypeError, "can't copy singleton class" if Primitive.attached_object(source)

    Primitive.copy_class(source) or raise TypeError, "can't copy the root class"
  end

  def self.copy_singleton(copy, source)
    singleton = singleton_of(source)
    copy_module(Primitive.singleton_class(copy), singleton) if singleton
  end

  def self.check_freeze_option(object, freeze)
    if freeze && !Primitive.same?(freeze, true)
      raise ArgumentError, "unexpected value for freeze: #{class_name(freeze)}"
    end
    return unless Primitive.same?(freeze, false) && Primitive.immediate?(object)

    raise ArgumentError, "can't unfreeze #{class_name(object)}"
  end

  def self.variable_name(object, given)
    name = to_symbol(given)
    return name if Primitive.symbol_sigils(name) == 1

    raise NameError.new("'#{name}' is not allowed as an instance variable name", given,
                        receiver: object)
  end

  def self.variables_to_inspect(object)
    names = Primitive.variable_names(object)
    return names unless overrides?(object, :instance_variables_to_inspect)

    wanted = object.instance_variables_to_inspect
    return names if wanted.nil?
    return names & wanted if Primitive.array?(wanted)

    raise TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, " \
                     "but it returned #{class_name(wanted)}"
  end

  # The ancestors that come from singleton classes, and so precede those of the object's class.
  def self.singleton_ancestors(object)
    ancestors = Primitive.ancestors(Primitive.dispatch_class(object))
    ancestors.first(ancestors.size - Primitive.ancestors(Primitive.class_of(object)).size)
  end

  def self.singleton_method_names(object, all)
    modules = all ? singleton_ancestors(object) : [singleton_of(object)].compact
    method_names(modules, PUBLIC..PROTECTED)
  end

  def self.object_method_names(object, all, visibilities)
    klass = Primitive.class_of(object)
    method_names(singleton_ancestors(object) + (all ? Primitive.ancestors(klass) : [klass]),
                 visibilities)
  end
end
