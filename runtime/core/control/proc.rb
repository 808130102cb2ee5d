# A Proc made from a Method has it in @method, and reports that method's parameters.
class Proc
  def self.new(*args, **keywords, &block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    is_ready = Primitive.same?(Primitive.class_of(block), self)
    made = is_ready ? block : Primitive.proc_copy(block, self, false)
    made.initialize(*args, **keywords, &block)
    made
  end

  def call(...) = Primitive.call_proc(self, ...)
  alias [] call
  alias === call
  alias yield call

  def to_proc = self
  def lambda? = Primitive.lambda?(self)
  def arity = @method&.arity || (@symbol ? -2 : Primitive.callee_arity(self, lambda?))
  def source_location = @method ? @method.source_location : Core.source_location_of(self)
  def hash = Primitive.callee_code_id(self).hash

  def binding
    raise ArgumentError, "Can't create Binding from C level Proc" unless @method || source_location

    receiver = @method ? @method.receiver : Primitive.proc_self(self)
    Core.binding_of(receiver, Primitive.proc_scope(self), source_location)
  end

  def parameters(lambda: nil)
    return @method.parameters if @method
    return [[:req], [:rest]] if @symbol

    parameters = Core.parameters_of(self)
    return parameters if lambda.nil? ? lambda? : lambda

    parameters.map { |kind, *name| [kind == :req ? :opt : kind, *name] }
  end

  def ==(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) &&
      Primitive.lambda?(other) == lambda? && Primitive.same_code?(self, other)
  end
  alias eql? ==

  def to_s
    path, line = source_location
    origin = @symbol ? "(&#{@symbol.inspect})" : (" #{path}:#{line}" if path)
    details = "#{origin}#{" (lambda)" if lambda?}"
    "#{Core.any_to_s(self).chop}#{details}>".b
  end
  alias inspect to_s

  def curry(count = undefined)
    fewest = arity < 0 ? -arity - 1 : arity
    return Core.curry(self, fewest, []) if Primitive.undefined?(count)

    count = Core.to_long(count)
    Core.check_arity(count, fewest, __most_arguments) if lambda?
    Core.curry(self, count, [])
  end

  def >>(other) = Core.compose(self, Core.callable(other), lambda?)
  def <<(other) = Core.compose(Core.callable(other), self, !Primitive.proc?(other) || other.lambda?)

  def ruby2_keywords
    Core.check_frozen(self)
    problem = Core.keyword_passing_problem(self, "proc")
    Core.warn("Skipping set of ruby2_keywords flag for proc (#{problem})") if problem
    Primitive.pass_keywords(self) unless problem
    self
  end

  # Keywords count as one. Gives nil if there is no limit.
  def __most_arguments
    kinds = parameters.map(&:first)
    return if kinds.include?(:rest)

    kinds.count(:req) + kinds.count(:opt) + (kinds.intersect?(%i[keyreq key keyrest]) ? 1 : 0)
  end
end

module Core
  # A core method shows its parameters as one written in C does.
  def self.parameters_of(callee)
    parameters = Primitive.callee_parameters(callee)
    return parameters unless Primitive.core_callee?(callee)

    kinds = parameters.map(&:first) - [:block]
    kinds.all?(:req) ? kinds.map { [:req] } : [[:rest]]
  end

  def self.source_location_of(callee)
    path, line = Primitive.callee_location(callee)
    [path.to_s, line] if path
  end

  def self.curry(target, count, earlier)
    step = proc do |*args|
      all = earlier + args
      all.size >= count ? target.call(*all) : Core.curry(target, count, all)
    end
    Primitive.proc_copy(step, Proc, Primitive.lambda?(target))
  end

  def self.callable(value)
    Primitive.proc?(value) || responds?(value, :call, true) or
      raise TypeError, "callable object is expected"
    value
  end

  def self.compose(first, second, is_lambda)
    both = proc { |*args, &block| second.call(first.call(*args, &block)) }
    Primitive.proc_copy(both, Proc, is_lambda)
  end
end
