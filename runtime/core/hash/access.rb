# Making Hashes, and reading and writing them by key.
class Hash
  include Enumerable

  def self.[](*args)
    hash = Primitive.allocate(self)
    if args.size == 1
      pairs = Core.try_convert(args[0], Hash, :to_hash)
      return hash.__merge(pairs) if pairs

      pairs = Core.try_convert(args[0], Array, :to_ary)
      return hash.__store_rows(pairs) if pairs
    end
    raise ArgumentError, "odd number of arguments for Hash" if args.size.odd?

    args.each_slice(2) { |key, value| hash.__store(key, value) }
    hash
  end

  def __store_rows(rows)
    Primitive.declares :rare
    rows.__each_with_index do |item, index|
      row = Core.try_convert(item, Array, :to_ary)
      unless row
        raise ArgumentError, "wrong element type #{Core.describe(item)} at #{index} (expected array)"
      end
      unless row.size == 1 || row.size == 2
        raise ArgumentError, "invalid number of elements (#{row.size} for 1..2)"
      end

      __store(row[0], row[1])
    end
    self
  end

  def self.try_convert(value) = Core.try_convert(value, Hash, :to_hash)

  def self.ruby2_keywords_hash?(hash) = Primitive.ruby2_keywords_hash?(__checked(hash))

  def self.ruby2_keywords_hash(hash)
    copy = __checked(hash).dup
    Primitive.hash_mark_ruby2_keywords(copy)
    copy
  end

  def self.__checked(hash)
    return hash if Primitive.hash?(hash)

    raise TypeError, "wrong argument type #{Core.describe(hash)} (expected Hash)"
  end

  def initialize(default = undefined, capacity: 0, &block)
    Core.check_frozen(self)
    if block
      Core.check_arity(1, 0, 0) unless Primitive.undefined?(default)
      __use_default_proc(block)
    else
      Primitive.hash_set_default(self, Primitive.undefined?(default) ? nil : default)
    end
    self
  end

  def replace(other)
    Core.check_frozen(self)
    other = Core.to_hash(other)
    return self if Primitive.same?(self, other)
    raise RuntimeError, "can't replace hash during iteration" if Primitive.hash_iterating?(self)

    Primitive.hash_replace(self, other)
    __take_default(other)
  end
  alias initialize_copy replace
  private :initialize_copy

  def __take_default(other)
    if (block = Primitive.hash_default_proc(other))
      Primitive.hash_set_default_proc(self, block)
    else
      Primitive.hash_set_default(self, Primitive.hash_default(other))
    end
    self
  end

  def size = Primitive.hash_size(self)
  alias length size
  def __size = Primitive.hash_size(self)
  def empty? = Primitive.hash_size(self) == 0

  # The index of the key's entry, or -1.
  def __index(key)
    index = Primitive.hash_find(self, key)
    return index if index >= -1

    Primitive.hash_size(self) == 0 ? -1 : __index_by_code(key, Core.hash_of(key))
  end

  def __index_by_code(key, code)
    Primitive.declares :rare
    candidate = -1
    until (candidate = Primitive.hash_candidate(self, code, candidate)) < 0
      index = candidate & 0xffff_ffff
      return index if Core.eql(key, Primitive.hash_key_at(self, index))
    end
    -1
  end

  # Gives undefined for a missing key.
  def __lookup(key)
    value = Primitive.hash_lookup(self, key)
    Primitive.undefined?(value) && __needs_ruby?(key) ? __lookup_in_ruby(key) : value
  end

  def __needs_ruby?(key)
    !Primitive.fixnum?(key) && !Primitive.symbol?(key) && Primitive.hash_needs_ruby(self, key)
  end

  def __lookup_in_ruby(key)
    Primitive.declares :rare
    index = __index(key)
    index < 0 ? undefined : Primitive.hash_value_at(self, index)
  end

  def __store(key, value)
    __store_in_ruby(key, value) unless Primitive.hash_store(self, key, value)
  end

  def __store_in_ruby(key, value)
    Primitive.declares :rare
    Core.check_frozen(self)
    if Primitive.hash_needs_ruby(self, key)
      code = Core.hash_of(key)
      index = __index_by_code(key, code)
      return Primitive.hash_put_at(self, index, value) if index >= 0
    end
    if Primitive.hash_iterating?(self)
      raise RuntimeError, "can't add a new key into hash during iteration"
    end

    is_string = Primitive.same?(Primitive.class_of(key), String) && !Primitive.frozen?(key)
    Primitive.hash_append(self, is_string ? Primitive.string_frozen_copy(key) : key, value, code)
  end

  # Stores only if the key is new, in a Hash that is neither frozen nor being iterated.
  def __add(key, value)
    index = Primitive.hash_find(self, key)
    return if index >= 0

    code = Core.hash_of(key)
    Primitive.hash_append(self, key, value, code) if index == -1 || __index_by_code(key, code) < 0
  end

  def [](key)
    value = Primitive.hash_lookup(self, key)
    Primitive.undefined?(value) ? __value_or_default(key) : value
  end

  def __value_or_default(key)
    value = __needs_ruby?(key) ? __lookup_in_ruby(key) : undefined
    Primitive.undefined?(value) ? default(key) : value
  end

  def []=(key, value)
    __store_in_ruby(key, value) unless Primitive.hash_store(self, key, value)
    value
  end
  alias store []=

  def fetch(key, default = undefined)
    if block_given? && !Primitive.undefined?(default)
      Core.warn("block supersedes default value argument")
    end
    value = __lookup(key)
    return value unless Primitive.undefined?(value)
    return yield key if block_given?

    Primitive.undefined?(default) ? __raise_missing(key) : default
  end

  def __raise_missing(key)
    shown = begin
      Core.inspect_of(key)
    rescue StandardError
      Core.any_to_s(key)
    end
    shown = "#{shown[0, 62]}..." if shown.size > 65
    raise KeyError.new("key not found: #{shown}", receiver: self, key:)
  end

  def __get(key)
    value = __lookup(key)
    Primitive.undefined?(value) ? default(key) : value
  end

  def fetch_values(*keys, &) = keys.map { |key| fetch(key, &) }
  def values_at(*keys) = keys.map { |key| __get(key) }
  def dig(key, *keys) = Core.dig(__get(key), keys)

  def key?(key) = __index(key) >= 0
  alias has_key? key?
  alias include? key?
  alias member? key?
  def __has?(key) = __index(key) >= 0

  def assoc(key)
    index = __index(key)
    return __pair_at(index) if index >= 0

    __each { |own, value| return [own, value] if Core.equal(key, own) }
    nil
  end

  def __pair_at(index) = [Primitive.hash_key_at(self, index), Primitive.hash_value_at(self, index)]

  def delete(key)
    Core.check_frozen(self)
    index = __index(key)
    return block_given? ? yield(key) : nil if index < 0

    value = Primitive.hash_value_at(self, index)
    Primitive.hash_delete_at(self, index)
    value
  end

  def shift
    Core.check_frozen(self)
    index = Primitive.hash_next(self, -1)
    return if index < 0

    pair = __pair_at(index)
    Primitive.hash_delete_at(self, index)
    pair
  end

  def clear
    Core.check_frozen(self)
    Primitive.hash_clear(self)
    self
  end

  def default(key = undefined)
    block = Primitive.hash_default_proc(self)
    return Primitive.hash_default(self) unless block

    Primitive.call_proc(block, self, key) unless Primitive.undefined?(key)
  end

  def default=(value)
    Core.check_frozen(self)
    Primitive.hash_set_default(self, value)
    value
  end

  def default_proc = Primitive.hash_default_proc(self)

  def default_proc=(value)
    Core.check_frozen(self)
    if value.nil?
      Primitive.hash_set_default(self, nil)
    elsif Core.responds?(value, :to_proc) && Primitive.proc?(block = value.to_proc)
      __use_default_proc(block)
    else
      raise TypeError, "wrong default_proc type #{Core.class_name(value)} (expected Proc)"
    end
    value
  end

  def __use_default_proc(block)
    if block.lambda? && (arity = block.arity) != 2 && (arity >= 0 || arity < -3)
      raise TypeError, "default_proc takes two arguments (2 for #{arity < 0 ? ~arity : arity})"
    end

    Primitive.hash_set_default_proc(self, block)
  end

  def compare_by_identity? = Primitive.identity_hash?(self)

  def compare_by_identity
    return self if Primitive.identity_hash?(self)

    Core.check_frozen(self)
    raise RuntimeError, "compare_by_identity during iteration" if Primitive.hash_iterating?(self)

    Primitive.hash_compare_by_identity(self)
    self
  end

  def rehash
    raise RuntimeError, "rehash during iteration" if Primitive.hash_iterating?(self)

    Core.check_frozen(self)
    fresh = __empty_copy
    __each { |key, value| fresh.__store(key, value) }
    Primitive.hash_replace(self, fresh)
    self
  end

  # A plain Hash that compares as this one does.
  def __empty_copy
    hash = {}
    Primitive.hash_compare_by_identity(hash) if Primitive.identity_hash?(self)
    hash
  end

  def to_hash = self
  def deconstruct_keys(_keys) = self

  def to_proc
    hash = self
    ->(key) { hash.__get(key) }
  end
end
