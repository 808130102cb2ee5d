# Defining, hiding and listing a module's methods.
Primitive.declares :rare

module Core
  PUBLIC = 0
  PROTECTED = 1
  PRIVATE = 2
  MODULE_FUNCTION = 3

  # `public`, `private` or `protected`.
  def self.change_visibility(mod, names, visibility, frame)
    return change_default_visibility(frame, visibility) if no_names?(names)

    each_method_name(names) { |name| Primitive.set_visibility(mod, name, visibility) }
  end

  def self.change_class_visibility(mod, names, visibility)
    singleton = Primitive.singleton_class(mod)
    each_method_name(names) { |name| Primitive.set_visibility(singleton, name, visibility) }
  end

  def self.no_names?(names) = Primitive.same?(Primitive.array_size(names), 0)

  def self.change_default_visibility(frame, visibility)
    Primitive.set_default_visibility(required_scope(frame), visibility)
  end

  def self.default_visibility(mod, frame)
    scope = scope_of(frame)
    scope ? Primitive.default_visibility(scope, mod) : PUBLIC
  end

  # Takes names or one Array of them, and gives back a sole argument unwrapped.
  def self.each_method_name(names)
    given = Primitive.same?(Primitive.array_size(names), 1) ? Primitive.array_at(names, 0) : names
    each_item(Primitive.array?(given) ? given : names) { |name| yield to_symbol(name) }
    given
  end

  def self.define_attributes(mod, names, frame, reads, writes)
    visibility = default_visibility(mod, frame)
    visibility = PRIVATE if visibility == MODULE_FUNCTION
    names.each_with_object([]) do |given, defined|
      name = to_symbol(given)
      unless identifier?(name)
        raise NameError.new("invalid attribute name '#{name}'", name, receiver: mod)
      end

      variable = :"@#{name}"
      defined << Primitive.define_attribute(mod, name, variable, false, visibility) if reads
      defined << Primitive.define_attribute(mod, :"#{name}=", variable, true, visibility) if writes
    end
  end

  def self.define_method_from(mod, name, body, visibility)
    name = to_symbol(name)
    raise ArgumentError, "tried to create Proc object without a block" if Primitive.undefined?(body)
    return Primitive.define_method(mod, name, body, visibility) if Primitive.proc?(body)

    unless Primitive.kind_of?(body, Method) || Primitive.kind_of?(body, UnboundMethod)
      raise TypeError, "wrong argument type #{class_name(body)} " \
                       "(expected Proc/Method/UnboundMethod)"
    end

    check_bindable(Primitive.get(body, :owner), mod)
    Primitive.define_method(mod, name, Primitive.get(body, :callee), visibility)
  end

  def self.check_bindable(owner, mod)
    return if !Primitive.class?(owner) || Primitive.descendant?(mod, owner)
    if Primitive.attached_object(owner)
      raise TypeError, "can't bind singleton method to a different class"
    end

    raise TypeError, "bind argument must be a subclass of #{owner}"
  end

  # The names whose nearest definition among `modules` has a visibility from the range.
  def self.method_names(modules, visibilities)
    Primitive.visible_method_names(modules, visibilities.begin, visibilities.end)
  end

  def self.instance_method_names(mod, inherit, visibilities)
    method_names(inherit ? Primitive.ancestors(mod) : [mod], visibilities)
  end

  def self.visibility_in(mod, name, inherit)
    name = to_symbol(name)
    inherit ? Primitive.method_visibility(mod, name) : Primitive.own_method_visibility(mod, name)
  end

  def self.warn_about_removal(verb, name)
    return unless %i[object_id __id__ __send__ initialize].include?(name)

    warn("#{verb} '#{name}' may cause serious problems")
  end

  def self.pass_keywords(mod, name)
    entry = Primitive.find_method(mod, name) || raise_undefined_method(mod, name)
    problem = keyword_passing_problem(entry, "method")
    problem = "can only set in method defining module" unless visibility_in(mod, name, false)
    return Primitive.pass_keywords(entry) unless problem

    warn("Skipping set of ruby2_keywords flag for #{name} (#{problem})")
  end

  def self.keyword_passing_problem(callee, noun)
    return "#{noun} not defined in Ruby" if Primitive.core_callee?(callee)

    kinds = Primitive.callee_parameters(callee).map(&:first) - [:block]
    return if kinds.last == :rest

    "#{noun} accepts keywords or post arguments or #{noun} does not accept argument splat"
  end
end

class Module
  def public(*names)
    Primitive.declares :public
    Core.change_visibility(self, names, Core::PUBLIC, Primitive.caller_frame)
  end

  def protected(*names)
    Primitive.declares :protected
    Core.change_visibility(self, names, Core::PROTECTED, Primitive.caller_frame)
  end

  def private(*names)
    Primitive.declares :private
    Core.change_visibility(self, names, Core::PRIVATE, Primitive.caller_frame)
  end

  def module_function(*names)
    Primitive.declares :module_function
    raise TypeError, "module_function must be called for modules" if Primitive.class?(self)
    if Core.no_names?(names)
      return Core.change_default_visibility(Primitive.caller_frame, Core::MODULE_FUNCTION)
    end

    Core.each_method_name(names) do |name|
      Primitive.set_visibility(self, name, Core::PRIVATE)
      entry = Primitive.find_method(self, name) || Primitive.find_method(Object, name)
      Primitive.define_method(Primitive.singleton_class(self), name, entry, Core::PUBLIC)
    end
  end

  def public_class_method(*names)
    Primitive.declares :class_visibility
    Core.change_class_visibility(self, names, Core::PUBLIC)
    self
  end

  def private_class_method(*names)
    Primitive.declares :class_visibility
    Core.change_class_visibility(self, names, Core::PRIVATE)
    self
  end

  def attr_reader(*names)
    Primitive.declares :attr_reader
    Core.define_attributes(self, names, Primitive.caller_frame, true, false)
  end

  def attr_writer(*names)
    Primitive.declares :attr_writer
    Core.define_attributes(self, names, Primitive.caller_frame, false, true)
  end

  def attr_accessor(*names)
    Primitive.declares :attr_accessor
    Core.define_attributes(self, names, Primitive.caller_frame, true, true)
  end

  def attr(*names)
    Primitive.declares :attr_reader
    has_flag = names.size == 2 && [true, false].include?(names[1])
    Core.warn_deprecated("optional boolean argument is obsoleted") if has_flag
    Core.define_attributes(self, names, Primitive.caller_frame, true, has_flag && names.pop)
  end

  def define_method(name, body = undefined, &block)
    Primitive.declares :define_method
    body = block if block && Primitive.undefined?(body)
    Core.define_method_from(self, name, body, Core.default_visibility(self, Primitive.caller_frame))
  end

  def alias_method(new_name, old_name)
    Primitive.declares :alias_method
    Primitive.alias_method(self, Core.to_symbol(new_name), Core.to_symbol(old_name))
  end

  def undef_method(*names)
    Primitive.declares :remove_method
    Core.each_item(names) do |given|
      name = Core.to_symbol(given)
      Core.warn_about_removal("undefining", name)
      Primitive.undefine_method(self, name)
    end
    self
  end

  def remove_method(*names)
    Primitive.declares :remove_method
    names.each do |given|
      name = Core.to_symbol(given)
      Core.raise_frozen_module(self) if Primitive.module_frozen?(self)
      Core.warn_about_removal("removing", name)
      unless Primitive.own_method_visibility(self, name)
        raise NameError.new("method '#{name}' not defined in #{self}", name, receiver: self)
      end

      Primitive.remove_method(self, name)
    end
    self
  end

  def ruby2_keywords(*names)
    names.each { |name| Core.pass_keywords(self, Core.to_symbol(name)) }
    nil
  end

  def instance_methods(inherit = true)
    Core.instance_method_names(self, inherit, Core::PUBLIC..Core::PROTECTED)
  end

  def public_instance_methods(inherit = true)
    Core.instance_method_names(self, inherit, Core::PUBLIC..Core::PUBLIC)
  end

  def protected_instance_methods(inherit = true)
    Core.instance_method_names(self, inherit, Core::PROTECTED..Core::PROTECTED)
  end

  def private_instance_methods(inherit = true)
    Core.instance_method_names(self, inherit, Core::PRIVATE..Core::PRIVATE)
  end

  def undefined_instance_methods
    Primitive.own_method_names(self).reject { |name| Primitive.own_method_visibility(self, name) }
  end

  def method_defined?(name, inherit = true)
    visibility = Core.visibility_in(self, name, inherit)
    visibility == Core::PUBLIC || visibility == Core::PROTECTED
  end

  def public_method_defined?(name, inherit = true)
    Core.visibility_in(self, name, inherit) == Core::PUBLIC
  end

  def protected_method_defined?(name, inherit = true)
    Core.visibility_in(self, name, inherit) == Core::PROTECTED
  end

  def private_method_defined?(name, inherit = true)
    Core.visibility_in(self, name, inherit) == Core::PRIVATE
  end

  def instance_method(name) = Core.unbound_method(self, Core.to_symbol(name))

  def public_instance_method(name)
    name = Core.to_symbol(name)
    Core.check_public(self, name)
    Core.unbound_method(self, name)
  end

  private :public, :protected, :private, :module_function, :ruby2_keywords,
          :append_features, :prepend_features, :extend_object, :included, :prepended, :extended,
          :const_added, :method_added, :method_removed, :method_undefined
end

class Class
  private :inherited
end

class BasicObject
  private :method_missing, :singleton_method_added, :singleton_method_removed,
          :singleton_method_undefined
end

class << self
  def to_s = "main".dup
  alias inspect to_s

  def include(*mixins)
    Primitive.declares :include
    Object.include(*mixins)
  end

  def public(*names)
    Primitive.declares :public
    Core.change_visibility(Object, names, Core::PUBLIC, Primitive.caller_frame)
  end

  def private(*names)
    Primitive.declares :private
    Core.change_visibility(Object, names, Core::PRIVATE, Primitive.caller_frame)
  end

  def define_method(name, body = undefined, &block)
    Primitive.declares :define_method
    body = block if block && Primitive.undefined?(body)
    Core.define_method_from(Object, name, body, Core::PUBLIC)
  end

  def ruby2_keywords(*names) = Object.ruby2_keywords(*names)

  private :include, :public, :private, :define_method, :ruby2_keywords
end
