# These hold the ids of objects, which keep nothing alive.
Primitive.declares :rare

module Core
  # An id, or an immediate value inside an Array.
  def self.to_weak(value) = Primitive.immediate?(value) ? [value] : Primitive.object_id(value)

  # Gives undefined if the object has died.
  def self.from_weak(weak) = Primitive.array?(weak) ? weak.first : Primitive.object_of_id(weak)
  def self.dead?(weak) = Primitive.undefined?(from_weak(weak))

  # Drops a weak map's dead entries each time that its table has doubled.
  def self.prune(map, table)
    return if table.size < (Primitive.get(map, :pruning_size) || 64)

    map.size
    Primitive.variable_put(map, :pruning_size, [2 * table.size, 64].max)
  end
end

module ObjectSpace
  class WeakMap
    include Enumerable

    def [](key) = key?(key) ? Core.from_weak(__pair(key).last) : nil

    def key?(key) = __pair(key) && !Core.dead?(__pair(key).last) ? true : false
    alias include? key?
    alias member? key?

    def []=(key, value)
      Core.prune(self, __table)
      __table[Primitive.object_id(key)] = [Core.to_weak(key), Core.to_weak(value)]
    end

    def delete(key)
      return block_given? ? yield(key) : nil unless key?(key)

      self[key].tap { __table.delete(Primitive.object_id(key)) }
    end

    def keys = __live_pairs.map(&:first)
    def values = __live_pairs.map(&:last)

    def size = __table.delete_if { |_, pair| pair.any? { |weak| Core.dead?(weak) } }.size
    alias length size

    def each
      __live_pairs.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key = each { |key, _| yield key }
    def each_value = each { |_, value| yield value }

    def inspect
      pairs = __live_pairs.map do |pair|
        pair.map { Primitive.immediate?(it) ? it.inspect : Core.any_to_s(it) }.join(" => ")
      end
      "#{Core.any_to_s(self).chop}#{": " unless pairs.empty?}#{pairs.join(", ")}>"
    end

    def __table = @table ||= {}
    def __pair(key) = __table[Primitive.object_id(key)]

    def __live_pairs
      pairs = __table.values.map { |pair| pair.map { |weak| Core.from_weak(weak) } }
      pairs.reject { |key, value| Primitive.undefined?(key) || Primitive.undefined?(value) }
    end
  end

  # @table has, for each hash code, pairs of a key's id and its value.
  class WeakKeyMap
    def [](key) = __entry(key)&.last
    def key?(key) = !__entry(key).nil?
    def getkey(key) = __entry(key)&.then { |id, _| Core.from_weak(id) }
    def inspect = "#{Core.any_to_s(self).chop} size=#{size}>"
    def clear = __table.clear && self

    def []=(key, value)
      if Primitive.immediate?(key)
        raise ArgumentError, "WeakKeyMap keys must be garbage collectable"
      end

      entry = __entry(key)
      return entry[1] = value if entry

      Core.prune(self, __table)
      (__table[Core.hash_of(key)] ||= []) << [Core.to_weak(key), value]
    end

    def delete(key)
      entry = __entry(key)
      return block_given? ? yield(key) : nil unless entry

      __table[Core.hash_of(key)].delete_if { |other| other.equal?(entry) }
      entry.last
    end

    private def size
      __table.delete_if { |_, entries| entries.delete_if { |id, _| Core.dead?(id) }.empty? }
      __table.values.sum(&:size)
    end

    def __table = @table ||= {}

    def __entry(key)
      __table[Core.hash_of(key)]&.find do |id, _|
        known = Core.from_weak(id)
        !Primitive.undefined?(known) && Core.eql(key, known)
      end
    end
  end
end
