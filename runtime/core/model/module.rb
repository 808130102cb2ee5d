# A module's name, its place among the ancestors, and the code that runs inside it.
class Module
  def self.new(...)
    Primitive.declares :new_module
    mod = Primitive.allocate(self)
    mod.initialize(...)
    mod
  end

  def self.nesting
    scope = Core.scope_of(Primitive.caller_frame)
    scope ? Primitive.scope_nesting(scope) : []
  end

  def initialize(&block)
    Core.evaluate_in_module(self, block) if block
  end

  def initialize_copy(source)
    return self if Primitive.same?(self, source)

    Core.check_frozen(self)
    Core.copy_module(self, source)
    Core.copy_module(Primitive.singleton_class(self), Primitive.singleton_class(source))
    self
  end

  def ===(object) = Primitive.kind_of?(object, self)
  def ==(other) = Primitive.same?(self, other)
  def frozen? = Primitive.module_frozen?(self)
  def name = Primitive.module_name(self)
  def ancestors = Primitive.ancestors(self)
  def singleton_class? = Primitive.attached_object(self) ? true : false

  def to_s
    attached = Primitive.attached_object(self)
    return Core.module_path(self).dup unless attached

    "#<Class:#{Primitive.module?(attached) ? Core.inspect_of(attached) : Core.any_to_s(attached)}>"
  end
  alias inspect to_s

  def set_temporary_name(name)
    raise "can't change permanent name" if Primitive.permanently_named?(self)

    unless name.nil?
      name = Core.to_str(name).dup
      raise ArgumentError, "empty class/module name" if name.empty?
      if name.delete_prefix("::").split("::", -1).all? { |part| Core.constant_name?(part.to_sym) }
        raise ArgumentError, "the temporary name must not be a constant path to avoid confusion"
      end
    end
    Core.name_temporarily(self, name, [])
    self
  end

  def <=(other)
    raise TypeError, "compared with non class/module" unless Primitive.module?(other)
    return true if Primitive.descendant?(self, other)

    false if Primitive.descendant?(other, self)
  end

  def >=(other)
    raise TypeError, "compared with non class/module" unless Primitive.module?(other)
    return true if Primitive.descendant?(other, self)

    false if Primitive.descendant?(self, other)
  end

  def <(other) = Primitive.same?(self, other) ? false : self <= other
  def >(other) = Primitive.same?(self, other) ? false : self >= other

  def <=>(other)
    return 0 if Primitive.same?(self, other)
    return unless Primitive.module?(other)
    return -1 if Primitive.descendant?(self, other)

    1 if Primitive.descendant?(other, self)
  end

  def include?(mod)
    Core.check_mixin(mod)
    !Primitive.same?(self, mod) && Primitive.descendant?(self, mod)
  end

  def included_modules
    Primitive.ancestors(self).reject { |mod| Primitive.class?(mod) || Primitive.same?(mod, self) }
  end

  def include(*mixins)
    Primitive.declares :include
    Core.each_mixin(mixins, "include") do |mixin|
      mixin.append_features(self)
      mixin.included(self)
    end
    self
  end

  def prepend(*mixins)
    Primitive.declares :prepend
    Core.each_mixin(mixins, "prepend") do |mixin|
      mixin.prepend_features(self)
      mixin.prepended(self)
    end
    self
  end

  def append_features(target) = Core.mix_in(self, target, false)
  def prepend_features(target) = Core.mix_in(self, target, true)

  def extend_object(object)
    Core.check_frozen(object)
    Core.mix_in(self, Primitive.singleton_class(object), false)
    object
  end

  def included(_target) = nil
  def prepended(_target) = nil
  def extended(_object) = nil
  def const_added(_name) = nil
  def method_added(_name) = nil
  def method_removed(_name) = nil
  def method_undefined(_name) = nil

  def module_eval(*source, &block)
    Primitive.declares :evaluate
    return Core.evaluate_within(self, false, source, Primitive.caller_frame) unless block

    Core.check_arity(source.size, 0, 0)
    Core.evaluate_in_module(self, block)
  end
  alias class_eval module_eval

  def module_exec(*args, **keywords, &block)
    Primitive.declares :evaluate
    Core.raise_local_jump(:noreason, nil) unless block
    Primitive.call_callee(Primitive.proc_under(block, self, false), self, *args, **keywords)
  end
  alias class_exec module_exec
end

module Core
  # The lexical scope that a caller passed, or nil if it was called indirectly.
  def self.scope_of(frame) = full_frame?(frame) ? frame.scope : nil

  def self.required_scope(frame)
    scope_of(frame) or
      raise NotImplementedError, "this method looks at its caller, so it must be called by name"
  end

  def self.full_frame?(frame) = Primitive.kind_of?(frame, Frame)

  def self.check_mixin(mixin)
    return if Primitive.module?(mixin) && !Primitive.class?(mixin)

    raise TypeError, "wrong argument type #{describe(mixin)} (expected Module)"
  end

  # Checks them all, then yields them from the last to the first.
  def self.each_mixin(mixins, verb)
    index = Primitive.array_size(mixins)
    raise_arity(0, 1, nil, nil) if Primitive.same?(index, 0)
    each_item(mixins) do |mixin|
      check_mixin(mixin)
      raise TypeError, "Cannot #{verb} refinement" if Primitive.get(mixin, :holder)
    end
    while Primitive.fixnum_less(0, index)
      index = Primitive.fixnum_subtract(index, 1)
      yield Primitive.array_at(mixins, index)
    end
  end

  def self.mix_in(mixin, target, prepends)
    check_type(target, Class) unless Primitive.module?(target)
    check_mixin(mixin)
    raise_frozen_module(target) if Primitive.module_frozen?(target)
    if Primitive.descendant?(mixin, target)
      raise ArgumentError, "cyclic #{prepends ? "prepend" : "include"} detected"
    end

    Primitive.include_module(target, mixin, prepends)
    mixin
  end

  # The ancestors that a module does not have from its superclass.
  def self.own_ancestors(mod)
    ancestors = Primitive.ancestors(mod)
    superclass = Primitive.superclass(mod)
    superclass ? ancestors.first(ancestors.size - Primitive.ancestors(superclass).size) : ancestors
  end

  def self.copy_module(target, source)
    Primitive.copy_module(target, source)
    Primitive.copy_variables(target, source)
  end

  def self.name_temporarily(mod, name, renamed)
    return if Primitive.permanently_named?(mod) || renamed.include?(mod)

    Primitive.set_module_name(mod, name, false)
    renamed << mod
    Primitive.own_constant_names(mod).each do |constant|
      next if Primitive.autoload_path(mod, constant)

      inner = Primitive.constant_get(mod, constant)
      name_temporarily(inner, name && "#{name}::#{constant}", renamed) if Primitive.module?(inner)
    end
  end
end
