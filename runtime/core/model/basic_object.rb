class BasicObject
  Primitive.constant_set(self, :BasicObject, self)

  def initialize = nil
  def ! = Primitive.falsy?(self)
  def ==(other) = Primitive.same?(self, other)
  def !=(other) = !(self == other)
  alias equal? ==
  def __id__ = Primitive.object_id(self)

  def __send__(name, ...)
    Primitive.pass_frame
    Primitive.send(self, Core.to_symbol(name), ...)
  end

  def instance_eval(*source, &block)
    Primitive.declares :evaluate
    return Core.evaluate_within(self, true, source, Primitive.caller_frame) unless block

    Core.check_arity(source.size, 0, 0)
    Primitive.call_callee(Primitive.proc_under(block, self, true), self, self)
  end

  def instance_exec(*args, **keywords, &block)
    Primitive.declares :evaluate
    Core.raise_local_jump(:noreason, nil) unless block
    Primitive.call_callee(Primitive.proc_under(block, self, true), self, *args, **keywords)
  end

  def method_missing(name = undefined, *args)
    Core.raise_missing_method(self, name, args, Primitive.take_missing_reason)
  end

  def singleton_method_added(_name) = nil
  def singleton_method_removed(_name) = nil
  def singleton_method_undefined(_name) = nil
end
