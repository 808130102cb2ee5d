# Walking, searching, comparing and showing a Hash.
class Hash
  def __each_index
    Primitive.hash_begin_iteration(self)
    begin
      index = -1
      yield index while (index = Primitive.hash_next(self, index)) >= 0
    ensure
      Primitive.hash_end_iteration(self)
    end
    self
  end

  def __each
    __each_index do |index|
      yield Primitive.hash_key_at(self, index), Primitive.hash_value_at(self, index)
    end
  end

  def each
    return __enumerator(__callee__) unless block_given?

    __each_index do |index|
      yield [Primitive.hash_key_at(self, index), Primitive.hash_value_at(self, index)]
    end
  end
  alias each_pair each

  # A lambda or a Method of two parameters gets the key and the value, as in CRuby.
  def map(&block)
    return __enumerator(__callee__) unless block
    return super unless Primitive.lambda?(block) && block.arity == 2

    super() { |key, value| yield key, value }
  end
  alias collect map

  def each_key
    return __enumerator(:each_key) unless block_given?

    __each_index { |index| yield Primitive.hash_key_at(self, index) }
  end

  def each_value
    return __enumerator(:each_value) unless block_given?

    __each_index { |index| yield Primitive.hash_value_at(self, index) }
  end

  def keys = Primitive.hash_keys(self)
  def values = Primitive.hash_values(self)

  def to_a
    pairs = Primitive.array_with_capacity(Primitive.hash_size(self))
    __each { |key, value| Primitive.array_push(pairs, [key, value]) }
    pairs
  end

  def flatten(depth = 1) = to_a.flatten(Core.to_long(depth))

  def value?(wanted) = !rassoc(wanted).nil?
  alias has_value? value?

  def key(wanted) = rassoc(wanted)&.first

  def rassoc(wanted)
    __each { |key, value| return [key, value] if Core.equal(value, wanted) }
    nil
  end

  def any?(pattern = undefined)
    if !Primitive.undefined?(pattern)
      Core.warn_unused_block if block_given?
      __each { |key, value| return true if pattern === [key, value] }
    elsif block_given?
      __each { |key, value| return true if yield [key, value] }
    else
      return Primitive.hash_size(self) > 0
    end
    false
  end

  def ==(other)
    return true if Primitive.same?(self, other)
    return __same_pairs?(:==, other) { |a, b| Core.equal(a, b) } if Primitive.hash?(other)

    other.respond_to?(:to_hash) && Core.equal(other, self)
  end

  def eql?(other)
    return true if Primitive.same?(self, other)
    return __same_pairs?(:eql?, other) { |a, b| Core.eql(a, b) } if Primitive.hash?(other)

    other.respond_to?(:to_hash) && Core.eql(other, self)
  end

  def __same_pairs?(name, other, &)
    return false unless Primitive.hash_size(self) == Primitive.hash_size(other)
    return true if Primitive.hash_size(self) == 0
    return false unless Primitive.identity_hash?(self) == Primitive.identity_hash?(other)

    Core.guard_recursion(name, self, other) { |recursive| recursive || __within?(other, &) }
  end

  # Whether `other` has every key, with the same value or one that the block accepts.
  def __within?(other)
    __each do |key, value|
      found = Primitive.hash_lookup(other, key)
      next if Primitive.same?(found, value)

      found = other.__lookup(key) if Primitive.undefined?(found)
      return false if Primitive.undefined?(found) || !yield(value, found)
    end
    true
  end

  def __subset?(other, spare)
    Primitive.hash_size(self) + spare <= Primitive.hash_size(other) &&
      __within?(other) { |own, found| Core.equal(own, found) }
  end

  def <=(other) = __subset?(Core.to_hash(other), 0)
  def <(other) = __subset?(Core.to_hash(other), 1)
  def >=(other) = Core.to_hash(other).__subset?(self, 0)
  def >(other) = Core.to_hash(other).__subset?(self, 1)

  def hash
    Core.hash_of_parts(self) do
      pairs = 0
      __each do |key, value|
        pairs ^= Primitive.hash_combine(Core.hash_of(key), Core.hash_of(value))
      end
      Primitive.hash_combine(~Primitive.hash_size(self), pairs)
    end
  end

  def inspect
    return Core.ascii("{}") if Primitive.hash_size(self) == 0

    Core.guard_recursion(:inspect, self) do |recursive|
      next Core.ascii("{...}") if recursive

      pieces = []
      __each { |key, value| pieces << [__key_text(key), Core.inspect_of(value)].__join(nil) }
      Core.enclose("{", pieces, "}")
    end
  end
  alias to_s inspect

  def __key_text(key)
    return Core.inspect_of(key) + " => " unless Primitive.symbol?(key)

    name = Primitive.symbol_to_string(key)
    is_bare = Primitive.symbol_label?(key) && (name.ascii_only? || !key.inspect.start_with?(':"'))
    (is_bare ? name : name.inspect) + ": "
  end
end
