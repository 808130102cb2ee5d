# A module's constants and class variables.
module Core
  # Whether the Symbol could name a local variable or a constant.
  def self.identifier?(name) = Primitive.symbol_sigils(name) == 0

  def self.constant_name?(name)
    first = Primitive.symbol_first_byte(name)
    identifier?(name) && (first < 128 ? first >= 65 && first <= 90 : name[0].downcase != name[0])
  end

  def self.constant_name(mod, given)
    name = to_symbol(given)
    return name if constant_name?(name)

    raise NameError.new("wrong constant name #{name}", name, receiver: mod)
  end

  def self.class_variable_name(mod, given)
    name = to_symbol(given)
    return name if Primitive.symbol_sigils(name) == 2

    raise NameError.new("'#{name}' is not allowed as a class variable name", given, receiver: mod)
  end

  # Follows a path such as "A::B" to its last name. Yields that, the module to look for it in, and
  # its owner or nil. With `strict`, a missing step calls const_missing; otherwise it gives nil.
  def self.resolve_constant_path(mod, path, inherit, strict)
    path = to_str(path) unless Primitive.symbol?(path)
    if Primitive.symbol?(path) || !path.include?("::")
      name = constant_name(mod, path)
      return yield mod, name, Primitive.constant_owner(mod, name, inherit)
    end
    names = split_constant_path(mod, path)
    if names.first == ""
      names.shift
      mod = Object
    end
    names.each_with_index do |given, index|
      raise_not_module(mod) unless Primitive.module?(mod)
      name = constant_name(mod, given)
      owner = Primitive.constant_owner(mod, name, inherit)
      owner = nil if index > 0 && Primitive.same?(owner, Object) && !Primitive.same?(mod, Object)
      return yield mod, name, owner if index == names.size - 1
      return unless owner || strict

      mod = constant_value(mod, name, owner, inherit)
    end
  end

  def self.split_constant_path(mod, path)
    names = path.split("::", -1)
    return names unless names.drop(1).any?(&:empty?)

    raise NameError.new("wrong constant name #{path}", path, receiver: mod)
  end

  def self.constant_value(mod, name, owner, inherit)
    return mod.const_missing(name) unless owner

    value = Primitive.constant_get(owner, name)
    if Primitive.undefined?(value)
      return constant_value(mod, name, Primitive.constant_owner(mod, name, inherit), inherit)
    end

    warn_deprecated_constant(owner, name) if Primitive.constant_deprecated?(owner, name)
    value
  end

  def self.qualified_name(mod, name)
    Primitive.same?(mod, Object) ? name.to_s : "#{module_label(mod)}::#{name}"
  end

  def self.private_constant_referenced(mod, owner, name)
    return mod.const_missing(name) if overrides?(mod, :const_missing)

    raise NameError.new("private constant #{module_label(owner)}::#{name} referenced", name,
                        receiver: owner)
  end

  def self.warn_deprecated_constant(owner, name)
    warn_deprecated("constant #{module_path(owner)}::#{name} is deprecated")
  end

  def self.warn_constant_redefined(mod, name)
    warn("already initialized constant #{qualified_name(mod, name)}")
    path, line = constant_location(mod, name)
    return if path.nil? || $VERBOSE.nil?

    Warning.warn("#{path}:#{line}: warning: previous definition of #{name} was here\n")
  end

  def self.constant_location(mod, name)
    location = locations_of(Primitive.constant_frames(mod, name)).first
    location ? [location.path, location.lineno] : []
  end

  def self.each_own_constant(mod, names)
    each_item(names) do |given|
      name = to_symbol(given)
      unless Primitive.constant_owner(mod, name, false)
        raise NameError.new("constant #{module_path(mod)}::#{name} not defined", name,
                            receiver: mod)
      end

      yield name
    end
    mod
  end

  def self.public_constant_names(modules)
    seen = {}
    names = []
    each_item(modules) do |mod|
      each_item(Primitive.own_constant_names(mod)) do |name|
        next if Primitive.hash_find(seen, name) >= 0

        Primitive.hash_store(seen, name, true)
        Primitive.array_push(names, name) unless Primitive.constant_private?(mod, name)
      end
    end
    names
  end
end

class Module
  def self.constants(inherit = undefined)
    return super unless Primitive.undefined?(inherit) && Primitive.same?(self, Module)

    scope = Core.scope_of(Primitive.caller_frame)
    nesting = scope ? Primitive.scope_nesting(scope) : []
    Core.public_constant_names(nesting + Primitive.ancestors(nesting.first || Object) + [Object])
  end

  def constants(inherit = true)
    inherit = true if Primitive.undefined?(inherit)
    modules = [self]
    Core.each_item(inherit ? Primitive.ancestors(self) : []) do |mod|
      break if Primitive.same?(mod, Object) && !Primitive.same?(self, Object)

      Primitive.array_push(modules, mod) unless Primitive.same?(mod, self)
    end
    Core.public_constant_names(modules)
  end

  def const_get(path, inherit = true)
    Core.resolve_constant_path(self, path, inherit, true) do |mod, name, owner|
      Core.constant_value(mod, name, owner, inherit)
    end
  end

  def const_defined?(path, inherit = true)
    Core.resolve_constant_path(self, path, inherit, false) { |_, _, owner| owner } ? true : false
  end

  def const_source_location(path, inherit = true)
    Core.resolve_constant_path(self, path, inherit, false) do |_, name, owner|
      owner && Core.constant_location(owner, name)
    end
  end

  def const_set(name, value)
    Primitive.declares :const_set
    Primitive.constant_set(self, Core.constant_name(self, name), value)
  end

  def const_missing(name)
    raise NameError.new("uninitialized constant #{Core.qualified_name(self, name)}", name,
                        receiver: self)
  end

  private def remove_const(name)
    Primitive.declares :remove_const
    name = Core.to_symbol(name)
    unless Core.constant_name?(name)
      raise NameError.new("'#{name}' is not allowed as a constant name", name, receiver: self)
    end

    Core.check_frozen(self)
    if !Primitive.constant_owner(self, name, false) && Primitive.constant_owner(self, name, true)
      raise NameError.new("cannot remove #{Core.module_path(self)}::#{name}", name, receiver: self)
    end

    Core.each_own_constant(self, [name]) do
      Core.warn_deprecated_constant(self, name) if Primitive.constant_deprecated?(self, name)
    end
    Primitive.remove_constant(self, name)
  end

  def private_constant(*names)
    Core.each_own_constant(self, names) { |name| Primitive.set_constant_private(self, name, true) }
  end

  def public_constant(*names)
    Core.each_own_constant(self, names) { |name| Primitive.set_constant_private(self, name, false) }
  end

  def deprecate_constant(*names)
    Core.each_own_constant(self, names) { |name| Primitive.deprecate_constant(self, name) }
  end

  def autoload(name, path) = Core.register_autoload(self, name, path)
  def autoload?(name, inherit = true) = Core.pending_autoload(self, name, inherit)

  def class_variable_get(name)
    Primitive.class_variable_get(self, Core.class_variable_name(self, name))
  end

  def class_variable_set(name, value)
    name = Core.class_variable_name(self, name)
    Core.check_frozen(self)
    Primitive.class_variable_set(self, name, value)
  end

  def class_variable_defined?(name)
    Primitive.class_variable_in?(self, Core.class_variable_name(self, name))
  end

  def class_variables(inherit = true)
    modules = inherit ? Primitive.ancestors(self) : [self]
    attached = Primitive.attached_object(self)
    modules += Primitive.ancestors(attached) if inherit && Primitive.module?(attached)
    modules.flat_map { |mod| Primitive.own_class_variable_names(mod) }.uniq
  end

  def remove_class_variable(name)
    name = Core.class_variable_name(self, name)
    Core.check_frozen(self)
    value = Primitive.remove_class_variable(self, name)
    return value unless Primitive.undefined?(value)

    inherited = Primitive.class_variable_in?(self, name)
    problem = inherited ? "cannot remove #{name}" : "class variable #{name} not defined"
    raise NameError.new("#{problem} for #{self}", name, receiver: self)
  end
end
