# Walking an Array. A block may change it, so each loop reads the size at every turn.
class Array
  def __each
    index = 0
    while index < Primitive.array_size(self)
      yield Primitive.array_at(self, index)
      index += 1
    end
    self
  end

  def __each_with_index
    index = 0
    while index < Primitive.array_size(self)
      yield Primitive.array_at(self, index), index
      index += 1
    end
    self
  end

  def each
    return __enumerator(:each) unless block_given?

    index = 0
    while index < Primitive.array_size(self)
      yield Primitive.array_at(self, index)
      index += 1
    end
    self
  end

  def each_index
    return __enumerator(:each_index) unless block_given?

    index = 0
    while index < Primitive.array_size(self)
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return __enumerator(:reverse_each) unless block_given?

    __reverse_each_with_index { |item, _| yield item }
  end

  def __reverse_each_with_index
    index = Primitive.array_size(self)
    while index > 0
      index -= 1
      yield Primitive.array_at(self, index), index
      index = Primitive.array_size(self) if index > Primitive.array_size(self)
    end
    self
  end

  def cycle(count = undefined, &)
    return __cycle_enumerator(count) unless block_given?

    rounds = Primitive.undefined?(count) || count.nil? ? nil : Core.to_long(count)
    __each(&) while Primitive.array_size(self) > 0 && (rounds.nil? || (rounds -= 1) >= 0)
  end

  def map
    return __enumerator(__callee__) unless block_given?

    results = Primitive.array_with_capacity(Primitive.array_size(self))
    index = 0
    while index < Primitive.array_size(self)
      Primitive.array_push(results, yield(Primitive.array_at(self, index)))
      index += 1
    end
    results
  end
  alias collect map

  def map!
    return __enumerator(__callee__) unless block_given?

    Core.check_frozen(self)
    __each_with_index do |item, index|
      result = yield item
      Core.check_frozen(self)
      __put(index, result)
    end
  end
  alias collect! map!

  def select
    return __enumerator(__callee__) unless block_given?

    kept = []
    __each { |item| Primitive.array_push(kept, item) if yield item }
    kept
  end
  alias filter select

  def reject
    return __enumerator(:reject) unless block_given?

    kept = []
    __each { |item| Primitive.array_push(kept, item) unless yield item }
    kept
  end

  def select!(&)
    return __enumerator(__callee__) unless block_given?

    Core.check_frozen(self)
    __keep(&)
  end
  alias filter! select!

  def keep_if(&)
    return __enumerator(:keep_if) unless block_given?

    Core.check_frozen(self)
    __keep(&)
    self
  end

  def reject!
    return __enumerator(:reject!) unless block_given?

    Core.check_frozen(self)
    __keep { |item| !yield(item) }
  end

  def delete_if
    return __enumerator(:delete_if) unless block_given?

    Core.check_frozen(self)
    __keep { |item| !yield(item) }
    self
  end

  # Removes what the block refuses, even if it leaves early. Gives nil if there was nothing.
  def __keep
    seen = kept = 0
    while seen < Primitive.array_size(self)
      item = Primitive.array_at(self, seen)
      if yield item
        __put(kept, item) if kept < seen
        kept += 1
      else
        Core.check_frozen(self)
      end
      seen += 1
    end
    kept < seen ? self : nil
  ensure
    Primitive.array_remove(self, kept, seen - kept)
  end

  def delete(unwanted)
    deleted = undefined
    __keep do |item|
      next true unless Core.equal(item, unwanted)

      deleted = item
      false
    end
    return deleted unless Primitive.undefined?(deleted)

    yield unwanted if block_given?
  end

  def compact
    kept = Primitive.array_with_capacity(Primitive.array_size(self))
    __each { |item| Primitive.array_push(kept, item) unless item.nil? }
    kept
  end

  def compact!
    Core.check_frozen(self)
    size = Primitive.array_size(self)
    Primitive.array_compact(self)
    self if Primitive.array_size(self) < size
  end

  def take_while(&)
    block_given? ? Primitive.array_slice(self, 0, __run(&)) : Core.enumerator(self, :take_while)
  end

  def drop_while(&)
    block_given? ? Primitive.array_middle(self, __run(&), 0) : Core.enumerator(self, :drop_while)
  end

  # How many items at the start the block accepts.
  def __run
    index = 0
    index += 1 while index < Primitive.array_size(self) && yield(Primitive.array_at(self, index))
    index
  end

  def sum(total = 0)
    if !block_given? && Primitive.fixnum?(total) &&
       Primitive.fixnum?(Primitive.array_entry(self, 0))
      subtotal = Primitive.array_fixnum_sum(self)
      return total + subtotal unless Primitive.undefined?(subtotal)
    end
    error = 0.0
    index = 0
    while index < Primitive.array_size(self)
      item = Primitive.array_at(self, index)
      item = yield item if block_given?
      floats = Primitive.float?(total) && Primitive.float?(item)
      sum = floats ? Primitive.float_add(total, item) : total + item
      error += Core.rounding_error(total, item, sum) if Primitive.float?(sum)
      total = sum
      index += 1
    end
    Core.corrected_sum(total, error)
  end

  def zip(*others)
    size = Primitive.array_size(self)
    columns = others.map do |other|
      Core.try_convert(other, Array, :to_ary) || __first_of(other, size)
    end
    rows = block_given? ? nil : Primitive.array_with_capacity(size)
    __each_with_index do |item, index|
      row = Primitive.array_with_capacity(columns.size + 1)
      Primitive.array_push(row, item)
      columns.__each { |column| Primitive.array_push(row, Primitive.array_entry(column, index)) }
      block_given? ? yield(row) : Primitive.array_push(rows, row)
    end
    rows
  end

  def __first_of(source, count)
    return [] if count == 0

    Core.check_iterable(source)
    items = []
    source.each { |packed| break if (items << packed).size >= count }
    items
  end

  # Enumerable's methods with their state in locals. A subclass may have its own `each`.

  def each_with_index(*args, &)
    block_given? && __direct? && args.empty? ? __each_with_index(&) : super
  end

  def each_slice(count)
    return super unless block_given? && __direct?

    width = __width(count, "invalid slice size")
    start = 0
    while start < Primitive.array_size(self)
      yield Primitive.array_slice(self, start, width)
      start += width
    end
    self
  end

  def each_cons(count)
    return super unless block_given? && __direct?

    width = __width(count, "invalid size")
    start = 0
    while start + width <= Primitive.array_size(self)
      yield Primitive.array_slice(self, start, width)
      start += 1
    end
    self
  end

  def __fold(total)
    return super unless __direct?

    index = 0
    if Primitive.undefined?(total)
      total = Primitive.array_entry(self, 0)
      index = 1
    end
    while index < Primitive.array_size(self)
      total = yield total, Primitive.array_at(self, index)
      index += 1
    end
    total
  end
end
