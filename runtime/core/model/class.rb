class Class
  def new(...)
    object = Primitive.allocate(self)
    object.initialize(...)
    object
  end

  def allocate = Primitive.allocate(self)
  def superclass = Primitive.superclass(self)
  def subclasses = Primitive.subclasses(self)
  def inherited(_subclass) = nil

  def attached_object
    Primitive.attached_object(self) or raise TypeError, "'#{inspect}' is not a singleton class"
  end

  def initialize(*) = raise(TypeError, "already initialized class")

  def self.new(superclass = Object, &block)
    Primitive.declares :new_class
    Core.check_inheritable(superclass)
    klass = Primitive.new_class(superclass)
    superclass.inherited(klass)
    Core.evaluate_in_module(klass, block) if block
    klass
  end

  undef module_function, refine, append_features, prepend_features, extend_object
end

module Core
  def self.check_inheritable(superclass)
    unless Primitive.class?(superclass)
      raise TypeError, "superclass must be an instance of Class " \
                       "(given an instance of #{class_name(superclass)})"
    end
    if Primitive.attached_object(superclass)
      raise TypeError, "can't make subclass of singleton class"
    end
    raise TypeError, "can't make subclass of Class" if Primitive.same?(superclass, Class)
  end

  def self.evaluate_in_module(mod, block)
    Primitive.call_callee(Primitive.proc_under(block, mod, false), mod, mod)
  end
end
