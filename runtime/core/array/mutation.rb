# Changing an Array by position.
class Array
  def []=(index, item, replacement = undefined)
    if Primitive.fixnum?(index) && Primitive.undefined?(replacement) &&
       index >= 0 && index < Primitive.array_size(self) && !Primitive.array_locked?(self)
      Primitive.array_put(self, index, item)
      item
    elsif Primitive.undefined?(replacement)
      __assign(index, item)
    else
      Core.check_frozen(self)
      __splice(Core.to_long(index), Core.to_long(item), replacement)
    end
  end

  def __assign(index, item)
    Primitive.declares :rare
    Core.check_frozen(self)
    if !Primitive.fixnum?(index) && Primitive.kind_of?(index, Range)
      start, length = Core.strict_range_bounds(index, Primitive.array_size(self))
      return __splice(start, length, item)
    end

    __put(__position(Core.to_long(index)), item)
    item
  end

  # Stores at an index that is not negative.
  def __put(index, item)
    size = Primitive.array_size(self)
    if index < size
      Primitive.array_unshare(self) if Primitive.array_locked?(self)
      Primitive.array_put(self, index, item)
    elsif index == size
      Primitive.array_push(self, item)
    else
      __reach(index, 1)
      Primitive.array_fill(self, index, 1, item)
    end
  end

  def __position(index)
    return index if index >= 0

    size = Primitive.array_size(self)
    raise IndexError, "index #{index} too small for array; minimum: #{-size}" if index < -size

    index + size
  end

  def __reach(start, count)
    Primitive.declares :rare
    raise IndexError, "index #{start} too big" if __too_big?(start + count)

    __reserve(start + count, "argument too big")
  end

  def __splice(start, length, replacement)
    items = Core.try_convert(replacement, Array, :to_ary) || [replacement]
    raise IndexError, "negative length (#{length})" if length < 0

    start = __position(start)
    count = Primitive.array_size(items)
    __reach(start, count) if start > Primitive.array_size(self) - count
    Primitive.array_splice(self, start, length, items)
    replacement
  end

  def <<(item)
    Core.check_frozen(self)
    Primitive.array_push(self, item)
    self
  end

  def push(item = undefined, *others)
    Core.check_frozen(self)
    Primitive.array_push(self, item) unless Primitive.undefined?(item)
    Primitive.array_concat(self, others) if Primitive.array_size(others) > 0
    self
  end
  alias append push

  def unshift(item = undefined, *others)
    Core.check_frozen(self)
    Primitive.array_splice(self, 0, 0, others) if Primitive.array_size(others) > 0
    Primitive.array_unshift(self, item) unless Primitive.undefined?(item)
    self
  end
  alias prepend unshift

  def pop(count = undefined)
    Core.check_frozen(self)
    return Primitive.array_pop(self) if Primitive.undefined?(count)

    items = __last(count)
    Primitive.array_truncate(self, Primitive.array_size(self) - items.size)
    items
  end

  def shift(count = undefined)
    Core.check_frozen(self)
    return Primitive.array_shift(self) if Primitive.undefined?(count)

    items = Primitive.array_slice(self, 0, Core.to_count(count, "negative array size"))
    Primitive.array_remove(self, 0, items.size)
    items
  end

  def insert(index, *items)
    Core.check_frozen(self)
    index = Core.to_long(index)
    return self if items.empty?

    gaps = Primitive.array_size(self) + 1
    raise IndexError, "index #{index} too small for array; minimum: -#{gaps}" if index < -gaps

    __splice(index < 0 ? index + gaps : index, 0, items)
    self
  end

  def concat(other = undefined, *others)
    Core.check_frozen(self)
    return self if Primitive.undefined?(other)

    items = Core.to_ary(other)
    others.__each { |more| items = Primitive.array_plus(items, Core.to_ary(more)) }
    Primitive.array_concat(self, items)
    self
  end

  def clear
    Core.check_frozen(self)
    Primitive.array_truncate(self, 0)
    self
  end

  def delete_at(index)
    index = Core.to_long(index)
    Core.check_frozen(self)
    index += Primitive.array_size(self) if index < 0
    return if index < 0

    item = Primitive.array_entry(self, index)
    Primitive.array_remove(self, index, 1)
    item
  end

  def slice!(index, length = undefined)
    Core.check_frozen(self)
    return __cut(Core.to_long(index), Core.to_long(length)) unless Primitive.undefined?(length)
    return delete_at(index) unless Primitive.kind_of?(index, Range)

    start, length = Core.range_bounds(index, Primitive.array_size(self))
    start && __cut(start, length)
  end

  def __cut(start, length)
    items = __slice(start, length)
    Primitive.array_remove(self, __position(start), length) if items
    items
  end

  def fill(*args)
    Core.check_arity(args.size, block_given? ? 0 : 1, block_given? ? 2 : 3)
    item = args.shift unless block_given?
    start, length = __fill_bounds(args[0], args[1], args.size)
    Core.check_frozen(self)
    return self if length <= 0

    __reserve(start + length, "argument too big")
    if block_given?
      index = start
      while index < start + length
        __put(index, yield(index))
        index += 1
      end
    else
      Primitive.array_fill(self, start, length, item)
    end
    self
  end

  def __fill_bounds(start, length, count)
    size = Primitive.array_size(self)
    return Core.strict_range_bounds(start, size) if count == 1 && Primitive.kind_of?(start, Range)

    start = start.nil? ? 0 : Core.to_long(start)
    start = start < -size ? 0 : start + size if start < 0
    [start, length.nil? ? size - start : Core.to_long(length)]
  end

  def reverse!
    Core.check_frozen(self)
    Primitive.array_reverse(self)
    self
  end

  def reverse
    reversed = Primitive.array_copy(self)
    Primitive.array_reverse(reversed)
    reversed
  end

  def rotate(count = 1)
    count = Core.to_long(count)
    Primitive.array_copy(self).rotate!(count)
  end

  def rotate!(count = 1)
    Core.check_frozen(self)
    count = Core.to_long(count)
    size = Primitive.array_size(self)
    Primitive.array_rotate(self, count >= 0 && count < size ? count : count % size) if size > 0
    self
  end

  def +(other) = Primitive.array_plus(self, Core.to_ary(other))

  def *(times)
    unless Primitive.fixnum?(times)
      separator = Core.try_convert(times, String, :to_str)
      return __join(separator) if separator
    end

    times = Core.to_count(times, "negative argument")
    size = Primitive.array_size(self)
    repeated = []
    repeated.__reserve(size * times, "argument too big")
    if size == 1
      Primitive.array_fill(repeated, 0, times, Primitive.array_at(self, 0))
    else
      Primitive.array_concat(repeated, self) while Primitive.array_size(repeated) < size * times
    end
    repeated
  end
end
