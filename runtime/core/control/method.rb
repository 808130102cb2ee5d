# Method and UnboundMethod. @callee is the method entry; for a method that only
# respond_to_missing? vouches for, it is a lambda. @start is the module that the lookup began in.
module Core
  # What the two classes share. Each gets copies, so that it has no ancestor that CRuby's lacks.
  module MethodReflection
    def initialize(receiver, start, name, callee, owner)
      @receiver = receiver
      @start = start
      @name = name
      @callee = callee
      @owner = owner
    end

    def name = @name
    def owner = @owner
    def original_name = __missing? ? @name : Primitive.method_original_name(@callee)
    def arity = Primitive.callee_arity(@callee, true)
    def parameters = Core.parameters_of(@callee)
    def source_location = Core.source_location_of(@callee)
    def hash = Primitive.callee_code_id(@callee).hash

    def ==(other)
      return false unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))
      return false unless Primitive.same?(@receiver, Primitive.get(other, :receiver))
      return __missing? && other.__missing? && @name == other.name if __missing? || other.__missing?

      callee = Primitive.get(other, :callee)
      Primitive.same?(Primitive.method_origin(@callee), Primitive.method_origin(callee)) &&
        Primitive.same_code?(@callee, callee)
    end
    alias eql? ==

    def super_method
      entry = Primitive.find_super_method(@start, @callee) unless __missing?
      return unless entry

      Primitive.class_of(self).__make(@receiver, @start, Primitive.method_name(entry), entry,
                                      Primitive.method_owner(entry))
    end

    def inspect
      original = "(#{original_name})" unless original_name == @name
      path, line = source_location
      signature = parameters.map { |kind, name| Core.parameter_text(kind, name) }.join(", ")
      signature = signature.sub("*, **, &", "...")
      "#<#{Core.class_name(self)}: #{__holder}#{@name}#{original}(#{signature})" \
        "#{" #{path}:#{line}" if path}>"
    end
    alias to_s inspect

    def __missing? = Primitive.proc?(@callee)
  end

  module MethodMaker
    def __make(...)
      made = Primitive.allocate(self)
      made.initialize(...)
      made
    end
  end

  def self.parameter_text(kind, name)
    case kind
    when :req then (name || "_").to_s
    when :opt then "#{name}=..."
    when :keyreq then "#{name}:"
    when :key then "#{name}: ..."
    when :nokey then "**nil"
    else
      prefix = { rest: "*", keyrest: "**", block: "&" }[kind]
      name.to_s == prefix ? prefix : "#{prefix}#{name}"
    end
  end

  # A module that only changes a method's visibility counts as its owner.
  def self.owner_of(start, name)
    Primitive.ancestors(start).find { |mod| Primitive.own_method_visibility(mod, name) }
  end

  def self.unbound_method(mod, name)
    entry = Primitive.find_method(mod, name) || raise_undefined_method(mod, name)
    UnboundMethod.__make(nil, mod, name, entry, owner_of(mod, name))
  end

  def self.bound_method(receiver, name, include_all)
    start = Primitive.dispatch_class(receiver)
    entry = Primitive.find_method(start, name)
    return Method.__make(receiver, start, name, entry, owner_of(start, name)) if entry

    raise_undefined_method(start, name) unless responds_to_missing?(receiver, name, include_all)
    Method.__make(receiver, start, name, missing_method_stub(name), Primitive.class_of(receiver))
  end

  def self.missing_method_stub(name)
    ->(*args, **keywords, &block) { method_missing(name, *args, **keywords, &block) }
  end

  def self.check_public(mod, name)
    visibility = Primitive.method_visibility(mod, name)
    return if visibility.nil? || visibility == PUBLIC

    word = visibility == PRIVATE ? "private" : "protected"
    raise NameError.new("method '#{name}' for #{module_noun(mod)} '#{mod}' is #{word}", name,
                        receiver: mod)
  end
end

class Method
  Primitive.copy_methods(self, Core::MethodReflection)
  Primitive.copy_methods(Primitive.singleton_class(self), Core::MethodMaker)

  class << self
    undef new, allocate
  end

  def call(...) = Primitive.call_callee(@callee, @receiver, ...)
  alias [] call
  alias === call

  def receiver = @receiver
  def unbind = UnboundMethod.__make(nil, @start, @name, @callee, @owner)
  def curry(count = undefined) = to_proc.curry(count)
  def >>(other) = Core.compose(self, Core.callable(other), true)
  def <<(other) = to_proc << other

  def to_proc
    callee = @callee
    receiver = @receiver
    made = ->(*args, &block) { Primitive.call_callee(callee, receiver, *args, &block) }
    Primitive.pass_keywords(made)
    Primitive.set(made, :method, self)
    made
  end

  def __holder
    attached = Primitive.attached_object(@owner)
    if attached
      definer = "(#{Core.inspect_of(attached)})" unless Primitive.same?(attached, @receiver)
      return "#{Core.inspect_of(@receiver)}#{definer}."
    end
    klass = Primitive.module?(@receiver) ? @start : Primitive.class_of(@receiver)
    Primitive.same?(klass, @owner) ? "#{klass.inspect}#" : "#{klass.inspect}(#{@owner.inspect})#"
  end
end

class UnboundMethod
  Primitive.copy_methods(self, Core::MethodReflection)
  Primitive.copy_methods(Primitive.singleton_class(self), Core::MethodMaker)

  class << self
    undef new, allocate
  end

  def bind(receiver)
    __check_receiver(receiver)
    Method.__make(receiver, Primitive.dispatch_class(receiver), @name, @callee, @owner)
  end

  def bind_call(receiver, ...)
    __check_receiver(receiver)
    Primitive.call_callee(@callee, receiver, ...)
  end

  def __check_receiver(receiver)
    return if !Primitive.class?(@owner) || Primitive.kind_of?(receiver, @owner)
    if Primitive.attached_object(@owner)
      raise TypeError, "singleton method called for a different object"
    end

    raise TypeError, "bind argument must be an instance of #{@owner}"
  end

  def __holder = "#{@owner.inspect}#"
end
