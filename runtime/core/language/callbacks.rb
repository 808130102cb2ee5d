module Core
  # What the C runtime calls, so that a trimmed core keeps it. None of this runs. A method stands
  # for the primitive of its name, unless it has a comment. `any` is any value, and each `if any`
  # lets what follows be reached.
  module Callbacks
    Primitive.declares :callbacks

    # Any program.
    def self.runtime(any)
      Core.finish_program($!) if any
      Core.interrupted if any
      Core.try_convert(any, Array, :to_ary) if any
      any.method_missing(any, any) if any

      classes = [ArgumentError, IndexError, NameError, NoMemoryError, NoMethodError,
                 NotImplementedError, RangeError, RuntimeError, SystemStackError, TypeError,
                 Encoding::CompatibilityError]
      raise Primitive.array_at(classes, 0), "" if any

      Core.raise_arity(0, 0, any ? 0 : nil, any ? [:name] : nil) if any
      Core.raise_missing_keywords([:name]) if any
      Core.raise_unknown_keywords({}) if any
      Core.raise_frozen(any) if any
      Core.raise_local_jump(any, any) if any
    end

    # Any program too: what definitions and constants call.
    def self.modules(any)
      %i[inherited const_added const_missing method_added method_removed method_undefined
         singleton_method_added singleton_method_removed singleton_method_undefined].each do |hook|
        Primitive.send(any, hook, any) if any
      end
      Core.check_arity(0, 0, 0) if any
      Core.check_inheritable(any) if any
      Core.raise_not_module(any) if any
      Core.raise_wrong_self(any, any) if any
      Core.raise_frozen_module(any) if any
      Core.raise_undefined_method(any, any) if any
      Core.raise_wrong_definition(any, :Object, :class) if any
      Core.private_constant_referenced(any, any, :Object) if any
      Core.warn_deprecated_constant(any, :Object) if any
      Core.warn_constant_redefined(any, :Object) if any
      Core.raise_overtaken(any, any, any) if any
      Core.raise_missing_class_variable(any, any) if any
    end

    def self.allocate(any) = Core.raise_no_allocator(any)
    def self.set_autoload(any) = Core.autoload_constant(any, :Object)
    def self.is_method_callable(any) = Core.responds_to_missing?(any, any, any)
    def self.coroutine_switch(any) = Core.finish_coroutine(any, $!)
    def self.time_format(_) = Core.checked(0, "")

    def self.reserve_slots(any)
      Primitive.get(any, :members) && Primitive.get(any, :keyword_init)
      Primitive.core_method?(any, :hash) && Primitive.core_method?(any, :eql?)
    end

    def self.format(any)
      Core.format_lookup(any, Primitive.string_to_symbol(""), "") if any
      Core.format_scaled(any, 0) if any
      Core.format_char(any, 0) if any
      Core.format_spares([any]) if any
      Core.format_integer(any) if any
      Core.to_c_int(any) if any
      Core.strict_float(any) if any
      any ? Core.as_string(any) : Core.inspect_of(any)
    end

    def self.pack(any)
      Core.to_float(any) if any
      Core.to_int(any) if any
      Core.to_long(any) if any
      Core.to_str(any) if any
      Core.to_str_or_empty(any) if any
      any ? Core.as_string(any) : Core.unknown_pack_directive("", "", "")
    end

    def self.unpack(_) = Core.unknown_pack_directive("", "", "")

    def self.regexp_compile(any)
      Core.regexp_error("", "", 0) if any
      any ? Core.check_regexp_timeout(any, any) : raise(RegexpError, "")
    end

    def self.json_parse(_) = "".to_sym
  end
end
