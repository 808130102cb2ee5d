Primitive.declares :rare

module ObjectSpace
  module_function

  def garbage_collect(**) = GC.start

  def each_object(mod = BasicObject, &block)
    return Core.enumerator(self, :each_object, mod) { nil } unless block

    objects = Primitive.gc_instances(Core.module_operand(mod))
    objects.reject { |object| Core.internal?(object) }.each(&block).size
  end

  def _id2ref(id)
    Core.warn_deprecated("ObjectSpace._id2ref is deprecated")
    special = [nil, true, false].select { |value| value.object_id == id }
    return special.first unless special.empty?
    return id >> 1 if id.odd?

    object = Primitive.object_of_id(Core.to_long(id))
    Primitive.undefined?(object) ? raise(RangeError, "#{id} is not id value") : object
  end

  def define_finalizer(object, finalizer = nil, &block)
    if Primitive.immediate?(object)
      raise ArgumentError, "cannot define finalizer for #{Core.class_name(object)}"
    end

    Core.check_frozen(object)
    [0, Core.add_finalizer(object, finalizer || block)]
  end

  def undefine_finalizer(object)
    Core.check_frozen(object)
    Core.finalizers.delete(Primitive.object_id(object))
    object
  end
end

module Core
  # Whether the object is one of the core library's own, or the singleton class of a class.
  def self.internal?(object)
    mod = Primitive.module?(object) ? object : Primitive.class_of(object)
    attached = Primitive.attached_object(mod)
    return !singleton_of(mod) || internal?(attached) if Primitive.module?(attached)

    module_path(mod).match?(/\ACore(::|\z)/)
  end

  # By the id of the object. They run at GC.start, at exit, and when the table has doubled.
  def self.finalizers = @finalizers ||= {}

  def self.add_finalizer(object, finalizer)
    unless responds?(finalizer, :call, true)
      raise ArgumentError, "wrong type argument #{class_name(finalizer)} (should be callable)"
    end

    holds_object = Primitive.same?(self_of(finalizer), object)
    warn("finalizer references object to be finalized") if holds_object
    run_due_finalizers if finalizers.size >= (@finalizer_limit || 64)
    own = finalizers[Primitive.object_id(object)] ||= []
    own.find { |other| other == finalizer } || own.push(finalizer).last
  end

  def self.self_of(callable)
    return Primitive.proc_self(callable) if Primitive.proc?(callable)

    Primitive.kind_of?(callable, Method) ? callable.receiver : callable
  end

  def self.copy_finalizers(copy, source)
    inherited = finalizers[Primitive.object_id(source)]
    finalizers[Primitive.object_id(copy)] = inherited.dup if inherited
  end

  def self.run_due_finalizers
    return unless @finalizers

    finalizers.keys.each { |id| finalize(id) if dead?(id) }
    @finalizer_limit = [2 * finalizers.size, 64].max
    nil
  end

  def self.run_finalizers
    finalize(@finalizers.first.first) while @finalizers && !@finalizers.empty?
  end

  def self.finalize(id)
    finalizers.delete(id)&.each do |finalizer|
      finalizer.call(id)
    rescue Exception => error
      warn("Exception in finalizer #{finalizer.inspect}\n#{error.full_message.chomp}")
    end
  end
end
