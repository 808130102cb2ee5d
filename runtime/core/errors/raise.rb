# Kernel#raise, and the errors that the runtime raises.
module Kernel
  def raise(error = undefined, message = undefined, backtrace = undefined, cause: undefined,
            **keywords)
    Primitive.declares :raise
    if Primitive.undefined?(error) && Primitive.undefined?(cause) && keywords.empty? && $!
      error = $!
    end
    Core.unwind(Core.build_error(error, message, backtrace, cause, keywords))
  end
  alias fail raise

  module_function :raise, :fail
end

module Core
  def self.unwind(error)
    has_backtrace = Primitive.get(error, :frames) || Primitive.get(error, :backtrace)
    unless has_backtrace || Primitive.frozen?(error)
      Primitive.set(error, :frames, Primitive.capture_frames)
      Primitive.set(error, :locations, nil) if Primitive.get(error, :locations)
      offer_backtrace(error) unless Primitive.core_method?(error, :set_backtrace)
    end
    Primitive.unwind(error)
  end

  def self.offer_backtrace(error)
    Primitive.declares :rare
    call_if_possible(error, :set_backtrace, error.backtrace)
  end

  # The exception that `raise` makes of its arguments.
  def self.build_error(given, message, backtrace, cause, keywords)
    return build_error_with_hash(given, message, backtrace, cause, keywords) unless keywords.empty?

    if Primitive.undefined?(given) && !Primitive.undefined?(cause)
      raise ArgumentError, "only cause is given with no arguments"
    end

    error = instantiate_error(given, message)
    raise TypeError, "exception object expected" unless Primitive.kind_of?(error, Exception)

    error.set_backtrace(backtrace) unless Primitive.undefined?(backtrace)
    Primitive.undefined?(cause) ? infer_cause(error) : assign_cause(error, cause)
    error
  end

  # Keywords other than `cause` count as one more argument.
  def self.build_error_with_hash(given, message, backtrace, cause, hash)
    Primitive.declares :rare
    return build_error(hash, message, backtrace, cause, {}) if Primitive.undefined?(given)
    return build_error(given, hash, backtrace, cause, {}) if Primitive.undefined?(message)
    return build_error(given, message, hash, cause, {}) if Primitive.undefined?(backtrace)

    check_arity(4, 0, 3)
  end

  def self.instantiate_error(given, message)
    has_message = !Primitive.undefined?(message)
    unless has_message
      return RuntimeError.exception("") if Primitive.undefined?(given)

      text = Primitive.module?(given) ? nil : try_convert(given, String, :to_str)
      return RuntimeError.exception(text) if text
    end
    if Primitive.undefined?(given) || !responds?(given, :exception, true)
      raise TypeError, "exception class/object expected"
    end
    has_message ? given.exception(message) : given.exception
  end

  def self.infer_cause(error)
    return if Primitive.get(error, :has_cause) || Primitive.frozen?(error)

    cause = $!
    return unless cause && !caused_by?(cause, error)

    Primitive.set(error, :cause, cause)
    Primitive.set(error, :has_cause, true)
  end

  def self.assign_cause(error, cause)
    unless cause.nil? || Primitive.kind_of?(cause, Exception)
      raise TypeError, "exception object expected"
    end
    return if Primitive.same?(error, cause) || Primitive.frozen?(error)
    return if cause.nil? && Primitive.get(error, :has_cause)
    raise ArgumentError, "circular causes" if caused_by?(cause, error)

    Primitive.set(error, :cause, cause)
    Primitive.set(error, :has_cause, true)
  end

  def self.caused_by?(error, origin)
    error = Primitive.get(error, :cause) until error.nil? || Primitive.same?(error, origin)
    !error.nil?
  end



  # `keywords` is nil, or the names of the required keywords.
  def self.raise_arity(count, fewest, most, keywords)
    expected = +"#{fewest}"
    expected << (most ? "..#{most}" : "+") unless most == fewest
    if keywords && !keywords.empty?
      expected << "; required keyword#{"s" if keywords.size > 1}: #{keywords.join(", ")}"
    end
    raise ArgumentError, "wrong number of arguments (given #{count}, expected #{expected})"
  end

  def self.raise_missing_keywords(names) = raise_keyword_error("missing", names)
  def self.raise_unknown_keywords(keywords) = raise_keyword_error("unknown", keywords.keys)

  def self.raise_keyword_error(problem, keys)
    list = keys.map { |key| inspect_of(key) }.join(", ")
    raise ArgumentError, "#{problem} keyword#{"s" if keys.size > 1}: #{list}"
  end

  def self.raise_frozen(object)
    text = guard_recursion(:frozen, object) { |recursive| recursive ? " ..." : inspect_of(object) }
    raise FrozenError.new("can't modify frozen #{class_name(object)}: #{text}", receiver: object)
  end

  def self.raise_frozen_module(mod)
    raise_frozen(Primitive.attached_object(mod) || mod)
  end

  def self.raise_local_jump(reason, value)
    message = case reason
              when :noreason then "no block given (yield)"
              when :break then "break from proc-closure"
              else "unexpected return"
              end
    error = LocalJumpError.new(message)
    Primitive.variable_put(error, :@exit_value, value)
    Primitive.variable_put(error, :@reason, reason)
    raise error
  end

  def self.raise_missing_method(receiver, name, args, reason)
    raise ArgumentError, "no method name given" unless Primitive.symbol?(name)

    target = describe_receiver(receiver)
    if reason == :variable
      raise NameError.new("undefined local variable or method '#{name}' for #{target}", name,
                          receiver: receiver)
    end
    problem = case reason
              when nil then "undefined method '#{name}'"
              when :super then "super: no superclass method '#{name}'"
              else "#{reason} method '#{name}' called"
              end
    raise NoMethodError.new("#{problem} for #{target}", name, args, receiver: receiver)
  end

  def self.describe_receiver(receiver)
    return describe(receiver) if !receiver || Primitive.same?(receiver, true)
    return "main" if Primitive.same?(receiver, Primitive.main_object)
    return "#{module_noun(receiver)} #{module_label(receiver)}" if Primitive.module?(receiver)
    return any_to_s(receiver) if singleton_of(receiver)

    "an instance of #{module_label(Primitive.class_of(receiver))}"
  end

  def self.module_noun(mod) = Primitive.class?(mod) ? "class" : "module"

  # What messages call a module, which may have its own idea of its name.
  def self.module_label(mod)
    name = call_if_possible(mod, :name)
    Primitive.string?(name) ? name : as_string(mod)
  end

  def self.raise_undefined_method(mod, name)
    attached = Primitive.attached_object(mod)
    label = module_label(Primitive.module?(attached) ? attached : mod)
    raise NameError.new("undefined method '#{name}' for #{module_noun(mod)} '#{label}'", name,
                        receiver: mod)
  end

  def self.raise_wrong_self(receiver, expected)
    raise TypeError, "self has wrong type to call super in this context: " \
                     "#{class_name(receiver)} (expected #{expected})"
  end

  def self.raise_no_allocator(klass)
    raise TypeError, "can't create instance of singleton class" if Primitive.attached_object(klass)

    raise TypeError, "allocator undefined for #{klass}"
  end

  def self.raise_not_module(value) = raise(TypeError, "#{inspect_of(value)} is not a class/module")

  def self.raise_wrong_definition(container, name, noun)
    path, line = constant_location(Primitive.constant_owner(container, name, true), name)
    previous = "\n#{path}:#{line}: previous definition of #{name} was here" if path
    raise TypeError, "#{name} is not a #{noun}#{previous}"
  end

  def self.raise_missing_class_variable(mod, name)
    raise NameError.new("uninitialized class variable #{name} in #{mod}", name, receiver: mod)
  end

  def self.raise_overtaken(name, nearest, farthest)
    raise "class variable #{name} of #{nearest} is overtaken by #{farthest}"
  end
end
