module GC
  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true)
      Primitive.gc_start
      Core.run_due_finalizers
    end

    def count = Primitive.gc_count
    def enable = Primitive.gc_set_disabled(false)
    def disable = Primitive.gc_set_disabled(true)
    def stress = @stress || false

    def stress=(setting)
      @stress = setting
    end

    def stat(key = nil)
      figures = { count: count, heap_bytes: Primitive.gc_heap_bytes }
      return figures if key.nil?
      return key.update(figures) if Primitive.hash?(key)
      raise TypeError, "non-hash or symbol given" unless Primitive.symbol?(key)

      figures.fetch(key) { raise ArgumentError, "unknown key: #{key}" }
    end
  end

  def garbage_collect(**) = GC.start
end

module ObjectSpace
  module_function

  def garbage_collect(**) = GC.start

  def each_object(mod = nil, &block)
    return Core.enumerator(self, :each_object, mod) { nil } unless block
    unless mod && Primitive.descendant?(mod, Module)
      raise NotImplementedError, "ObjectSpace.each_object lists only modules and classes"
    end

    Primitive.all_modules.select { |found| Core.listed_module?(found, mod) }.each(&block).size
  end

  def _id2ref(id)
    special = [nil, true, false].select { |value| value.object_id == id }
    return special.first unless special.empty?
    return id >> 1 if id.odd?

    object = Primitive.object_of_id(Core.to_long(id))
    Primitive.undefined?(object) ? raise(RangeError, "#{id} is not id value") : object
  end

  def define_finalizer(object, finalizer = nil, &block)
    Core.check_frozen(object)
    finalizer ||= block
    unless Core.responds?(finalizer, :call, true)
      raise ArgumentError, "wrong type argument #{Core.class_name(finalizer)} (should be callable)"
    end

    id = Primitive.object_id(object)
    Core.finalizers[id] = Core.finalizers.fetch(id, []) | [finalizer]
    [0, finalizer]
  end

  def undefine_finalizer(object)
    Core.check_frozen(object)
    Core.finalizers.delete(Primitive.object_id(object))
    object
  end

  # Holds the ids of its keys and values, and forgets a pair once either has died.
  class WeakMap
    include Enumerable

    def [](key) = Core.from_weak(__pairs[Primitive.object_id(key)]&.last) { nil }
    def key?(key) = __live_pairs([__pairs[Primitive.object_id(key)]].compact).any?
    alias include? key?
    alias member? key?

    def []=(key, value)
      __pairs[Primitive.object_id(key)] = [Core.to_weak(key), Core.to_weak(value)]
    end

    def delete(key)
      return block_given? ? yield(key) : nil unless key?(key)

      self[key].tap { __pairs.delete(Primitive.object_id(key)) }
    end

    def keys = __live_pairs.map(&:first)
    def values = __live_pairs.map(&:last)
    def size = __live_pairs.size
    alias length size

    def each
      __live_pairs.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key = each { |key, _| yield key }
    def each_value = each { |_, value| yield value }

    def inspect
      pairs = __live_pairs.map { |key, value| "#{key.inspect} => #{value.inspect}" }
      "#{Core.any_to_s(self).chop}#{": " unless pairs.empty?}#{pairs.join(", ")}>"
    end

    def __pairs = @pairs ||= {}

    def __live_pairs(pairs = __pairs.values)
      resolved = pairs.map { |pair| pair.map { |weak| Core.from_weak(weak) { undefined } } }
      resolved.reject { |key, value| Primitive.undefined?(key) || Primitive.undefined?(value) }
    end
  end
end

module Core
  # A reference that keeps nothing alive: an id, or an immediate value inside an Array.
  def self.to_weak(value) = Primitive.immediate?(value) ? [value] : Primitive.object_id(value)

  # Yields if the object has died.
  def self.from_weak(weak)
    return weak.first if Primitive.array?(weak)

    object = weak ? Primitive.object_of_id(weak) : undefined
    Primitive.undefined?(object) ? yield : object
  end

  def self.listed_module?(found, wanted)
    attached = Primitive.attached_object(found)
    Primitive.kind_of?(found, wanted) && !Primitive.module?(attached) &&
      !module_path(found).match?(/\ACore(::|\z)/)
  end

  # By the id of the object. They run at GC.start and at exit.
  def self.finalizers = @finalizers ||= {}

  def self.copy_finalizers(copy, source)
    inherited = finalizers[Primitive.object_id(source)]
    finalizers[Primitive.object_id(copy)] = inherited if inherited
  end

  def self.run_due_finalizers
    finalizers.keys.each { |id| finalize(id) if Primitive.undefined?(Primitive.object_of_id(id)) }
    nil
  end

  def self.run_finalizers
    finalize(@finalizers.keys.first) while @finalizers && !@finalizers.empty?
  end

  def self.finalize(id)
    finalizers.delete(id)&.each do |finalizer|
      finalizer.call(id)
    rescue Exception => error
      warn_verbose("Exception in finalizer #{finalizer.inspect}\n#{error.full_message}")
    end
  end
end
