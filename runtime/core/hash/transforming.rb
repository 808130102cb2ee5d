# Hashes made from Hashes, and the same changes in place.
class Hash
  def __merge(other)
    if Primitive.hash_size(self) == 0 && !Primitive.hash_iterating?(self) &&
       !Primitive.identity_hash?(self) && !Primitive.identity_hash?(other)
      Primitive.hash_replace(self, other)
    else
      other.__each { |key, value| __store(key, value) }
    end
    self
  end

  def __merge_with(other)
    other.__each do |key, value|
      old = __lookup(key)
      __store(key, Primitive.undefined?(old) ? value : yield(key, old, value))
    end
  end

  def __merge_all(others, &)
    others.__each do |other|
      block_given? ? __merge_with(Core.to_hash(other), &) : __merge(Core.to_hash(other))
    end
    self
  end

  def update(*others, &)
    Core.check_frozen(self)
    __merge_all(others, &)
  end
  alias merge! update

  def merge(*others, &)
    merged = Primitive.allocate(Primitive.class_of(self))
    Primitive.hash_replace(merged, self)
    Primitive.copy_variables(merged, self) unless __direct?
    merged.__take_default(self).__merge_all(others, &)
  end

  def __direct? = Primitive.same?(Primitive.class_of(self), Hash)

  def to_h
    return __direct? ? self : Primitive.hash_copy(self).__take_default(self) unless block_given?

    hash = {}
    __each { |key, value| __store_pair(hash, yield(key, value)) }
    hash
  end

  def select(&)
    return __enumerator(__callee__) unless block_given?

    kept = Primitive.hash_copy(self)
    kept.__keep(&)
    kept.__compacted
  end
  alias filter select

  def reject
    return __enumerator(:reject) unless block_given?

    kept = Primitive.hash_copy(self)
    kept.__keep { |key, value| !yield(key, value) }
    kept.__compacted
  end

  def select!(&)
    block_given? ? __keep(&) : __enumerator(__callee__)
  end
  alias filter! select!

  def keep_if(&)
    block_given? ? __keep(&) || self : __enumerator(:keep_if)
  end

  def reject!
    block_given? ? __keep { |key, value| !yield(key, value) } : __enumerator(:reject!)
  end

  def delete_if
    block_given? ? __keep { |key, value| !yield(key, value) } || self : __enumerator(:delete_if)
  end

  # Removes what the block refuses. Gives nil if there was nothing.
  def __keep
    Core.check_frozen(self)
    size = Primitive.hash_size(self)
    __each_index do |index|
      next if yield Primitive.hash_key_at(self, index), Primitive.hash_value_at(self, index)

      Core.check_frozen(self)
      Primitive.hash_delete_at(self, index)
    end
    self if Primitive.hash_size(self) != size
  end

  def __compacted
    Primitive.hash_shrink(self)
    self
  end

  def compact
    kept = Primitive.hash_copy(self)
    kept.compact!
    kept.__take_default(self)
  end

  def compact! = __keep { |_, value| !value.nil? }

  def slice(*keys)
    kept = __empty_copy
    keys.__each do |key|
      value = __lookup(key)
      kept.__store(key, value) unless Primitive.undefined?(value)
    end
    kept
  end

  def except(*keys)
    kept = Primitive.hash_copy(self)
    keys.__each { |key| Primitive.hash_delete_at(kept, kept.__index(key)) }
    kept
  end

  def invert
    inverse = {}
    __each { |key, value| inverse.__store(value, key) }
    inverse
  end

  def transform_values
    return __enumerator(:transform_values) unless block_given?

    results = Primitive.hash_copy_keys(self)
    __each_index do |index|
      Primitive.hash_put_at(results, index, yield(Primitive.hash_value_at(self, index)))
    end
    results
  end

  def transform_values!
    return __enumerator(:transform_values!) unless block_given?

    Core.check_frozen(self)
    __each_index do |index|
      value = yield Primitive.hash_value_at(self, index)
      Core.check_frozen(self)
      Primitive.hash_put_at(self, index, value)
    end
  end

  def transform_keys(mapping = undefined, &)
    return __enumerator(:transform_keys) if Primitive.undefined?(mapping) && !block_given?

    mapping = Primitive.undefined?(mapping) ? nil : Core.to_hash(mapping)
    results = {}
    __each { |key, value| results.__store(__new_key(key, mapping, &), value) }
    results
  end

  def transform_keys!(mapping = undefined, &)
    return __enumerator(:transform_keys!) if Primitive.undefined?(mapping) && !block_given?

    mapping = Primitive.undefined?(mapping) ? nil : Core.to_hash(mapping)
    Core.check_frozen(self)
    written = __empty_copy
    Primitive.hash_copy(self).__each do |key, value|
      new_key = __new_key(key, mapping, &)
      Primitive.hash_delete_at(self, __index(key)) unless written.__has?(key)
      __store(new_key, value)
      written.__store(new_key, true)
    end
    self
  end

  def __new_key(key, mapping)
    mapped = mapping ? mapping.__lookup(key) : undefined
    return mapped unless Primitive.undefined?(mapped)

    block_given? ? yield(key) : key
  end
end
