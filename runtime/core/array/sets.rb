# Arrays as sets, whose items are told apart by `hash` and `eql?`.
class Array
  def uniq
    return Primitive.array_copy(self) if Primitive.array_size(self) < 2

    seen = {}
    __each { |item| seen.__add(block_given? ? yield(item) : item, item) }
    Primitive.hash_values(seen)
  end

  def uniq!(&)
    Core.check_frozen(self)
    distinct = uniq(&)
    replace(distinct) if distinct.size < Primitive.array_size(self)
  end

  def -(other)
    unwanted = Core.to_ary(other).__as_set
    kept = []
    __each { |item| Primitive.array_push(kept, item) unless unwanted.__has?(item) }
    kept
  end

  def &(other)
    wanted = Core.to_ary(other).__as_set
    kept = []
    if Primitive.hash?(wanted)
      __each { |item| kept << item if wanted.delete(item) }
    else
      __each { |item| kept << item if wanted.__has?(item) && !kept.__has?(item) }
    end
    kept
  end

  def |(other) = Primitive.array_plus(self, Core.to_ary(other)).__distinct

  def difference(*others) = others.__fold(Primitive.array_copy(self)) { |kept, other| kept - other }

  def intersection(*others)
    others.__fold(Primitive.array_copy(self)) { |kept, other| kept & other }
  end

  def union(*others)
    all = Primitive.array_copy(self)
    others.__each { |other| Primitive.array_concat(all, Core.to_ary(other)) }
    all.__distinct
  end

  def intersect?(other)
    wanted = Core.to_ary(other).__as_set
    !__index_where { |item| wanted.__has?(item) }.nil?
  end

  # As in CRuby, a short Array is searched with `eql?` alone.
  def __short? = Primitive.array_size(self) <= 16

  # Something that answers `__has?`.
  def __as_set
    return self if __short?

    set = Primitive.hash_with_capacity(Primitive.array_size(self))
    __each { |item| set.__add(item, true) }
    set
  end

  def __has?(wanted)
    verdict = Primitive.array_plain_has(self, wanted)
    return verdict unless Primitive.undefined?(verdict)

    !__index_where { |item| Core.eql(wanted, item) }.nil?
  end

  def __distinct
    return uniq unless __short?

    kept = []
    __each { |item| Primitive.array_push(kept, item) unless kept.__has?(item) }
    kept
  end
end
