# Finding, ordering and comparing the items of an Array.
class Array
  def __each_verdict(pattern, test)
    Primitive.pass_frame
    if !Primitive.undefined?(pattern)
      Core.warn_unused_block if test
      __each { |item| yield pattern === item }
    elsif test
      __each { |item| yield Primitive.call_proc(test, item) }
    else
      __each { |item| yield item }
    end
  end

  def all?(pattern = undefined)
    Primitive.pass_frame
    return super unless block_given? && Primitive.undefined?(pattern)

    !__index_where { |item| !yield(item) }
  end

  def any?(pattern = undefined, &)
    Primitive.pass_frame
    return super unless block_given? && Primitive.undefined?(pattern)

    !__index_where(&).nil?
  end

  def none?(pattern = undefined, &)
    Primitive.pass_frame
    return super unless block_given? && Primitive.undefined?(pattern)

    __index_where(&).nil?
  end

  def __index_where
    index = 0
    while index < Primitive.array_size(self)
      return index if yield Primitive.array_at(self, index)

      index += 1
    end
  end

  def __index_of(wanted)
    index = Primitive.array_plain_index(self, wanted)
    Primitive.undefined?(index) ? __index_where { |item| Core.equal(item, wanted) } : index
  end

  def include?(wanted) = !__index_of(wanted).nil?

  def index(wanted = undefined, &)
    if Primitive.undefined?(wanted)
      block_given? ? __index_where(&) : Core.enumerator(self, __callee__)
    else
      Core.warn_unused_block if block_given?
      __index_of(wanted)
    end
  end
  alias find_index index

  def rindex(wanted = undefined)
    if Primitive.undefined?(wanted)
      return Core.enumerator(self, :rindex) unless block_given?

      __reverse_each_with_index { |item, index| return index if yield item }
    else
      Core.warn_unused_block if block_given?
      __reverse_each_with_index { |item, index| return index if Core.equal(item, wanted) }
    end
    nil
  end

  def find(if_none = undefined)
    return Core.enumerator(self, __callee__, *Core.given(if_none)) unless block_given?

    index = 0
    while index < Primitive.array_size(self)
      item = Primitive.array_at(self, index)
      return item if yield item

      index += 1
    end
    if_none&.call unless Primitive.undefined?(if_none)
  end
  alias detect find

  def rfind(if_none = undefined)
    return Core.enumerator(self, :rfind, *Core.given(if_none)) unless block_given?

    __reverse_each_with_index { |item, _| return item if yield item }
    if_none&.call unless Primitive.undefined?(if_none)
  end

  def count(wanted = undefined, &)
    if Primitive.undefined?(wanted)
      block_given? ? __count(&) : Primitive.array_size(self)
    else
      Core.warn_unused_block if block_given?
      __count { |item| Core.equal(item, wanted) }
    end
  end

  def __count
    count = index = 0
    while index < Primitive.array_size(self)
      count += 1 if yield Primitive.array_at(self, index)
      index += 1
    end
    count
  end

  def assoc(key) = __row_with(0, key)
  def rassoc(value) = __row_with(1, value)

  def __row_with(column, wanted)
    __each do |item|
      row = Core.try_convert(item, Array, :to_ary)
      return row if row && row.size > column && Core.equal(Primitive.array_at(row, column), wanted)
    end
    nil
  end

  def bsearch(&)
    return Core.enumerator(self, :bsearch) unless block_given?

    index = bsearch_index(&)
    index && Primitive.array_entry(self, index)
  end

  def bsearch_index
    return Core.enumerator(self, :bsearch_index) unless block_given?

    size = Primitive.array_size(self)
    Core.bisect(0, size, false) { |index| yield Primitive.array_entry(self, index) }
  end

  def min(count = nil, &)
    return __select_few(count, 1, &) unless count.nil?

    block_given? ? __extreme(-1, &) : __extreme_item(-1)
  end

  def max(count = nil, &)
    return __select_few(count, -1, &) unless count.nil?

    block_given? ? __extreme(1, &) : __extreme_item(1)
  end

  def minmax(&) = block_given? ? __minmax(self, &) : [min, max]

  # The cases of two and three items leave `[a, b].max` no need of an Array.
  def __extreme_item(sign)
    size = Primitive.array_size(self)
    return Primitive.array_entry(self, 0) if size < 2

    if size <= 3
      best = Core.better(Primitive.array_at(self, 0), Primitive.array_at(self, 1), sign)
      return size == 2 ? best : Core.better(best, Primitive.array_entry(self, 2), sign)
    end
    best = Primitive.array_plain_extreme(self, sign)
    Primitive.undefined?(best) ? __extreme(sign) : best
  end

  def __extreme(sign, &)
    best = Primitive.array_entry(self, 0)
    index = 1
    while index < Primitive.array_size(self)
      item = Primitive.array_at(self, index)
      if block_given?
        best = item if Core.beats?(item, best, sign, &)
      else
        best = Core.better(best, item, sign)
      end
      index += 1
    end
    best
  end

  def sort(&) = Core.sort(Primitive.array_copy(self), &)

  def sort!(&)
    Core.check_frozen(self)
    return self if !block_given? && Primitive.array_plain_sort(self)

    replace(Core.sort(Primitive.array_copy(self), &))
  end

  def sort_by!(&)
    return __enumerator(:sort_by!) unless block_given?

    Core.check_frozen(self)
    Primitive.array_size(self) > 1 ? replace(__sorted_by(&)) : self
  end

  def ==(other)
    verdict = Primitive.plain_equal(self, other)
    return verdict unless Primitive.undefined?(verdict)
    return __all_pairs?(:==, other) { |a, b| Core.equal(a, b) } if Primitive.array?(other)

    other.respond_to?(:to_ary) && Core.equal(other, self)
  end

  def eql?(other)
    return true if Primitive.same?(self, other)
    return false unless Primitive.array?(other) && __size == other.__size

    verdict = Primitive.plain_strictly_equal(self, other)
    Primitive.undefined?(verdict) ? __all_pairs?(:eql?, other) { |a, b| Core.eql(a, b) } : verdict
  end

  def __all_pairs?(name, other)
    return false unless Primitive.array_size(self) == Primitive.array_size(other)

    Core.guard_recursion(name, self, other) do |recursive|
      next true if recursive

      index = -1
      !__index_where { |item| !yield(item, Primitive.array_entry(other, index += 1)) }
    end
  end

  def <=>(other)
    order = Primitive.plain_compare(self, other)
    return order unless Primitive.undefined?(order)

    other = Core.try_convert(other, Array, :to_ary)
    return unless other
    return 0 if Primitive.same?(self, other)

    Core.guard_recursion(:<=>, self, other) do |recursive|
      order = recursive ? 0 : __compare_items(other)
      Primitive.same?(order, 0) ? Primitive.array_size(self) <=> Primitive.array_size(other) : order
    end
  end

  def __compare_items(other)
    index = 0
    while index < Primitive.array_size(self) && index < Primitive.array_size(other)
      order = Primitive.array_at(self, index) <=> Primitive.array_at(other, index)
      return order unless Primitive.same?(order, 0)

      index += 1
    end
    0
  end

  def hash
    code = Primitive.plain_hash(self)
    return code unless Primitive.undefined?(code)

    Core.hash_of_parts(self) do
      code = Primitive.array_size(self)
      __each { |item| code = Primitive.hash_combine(code, Core.hash_of(item)) }
      code
    end
  end
end

module Core
  # `item` if it is greater (for `sign` 1) or less (for -1) than `best`, and otherwise `best`.
  def self.better(best, item, sign)
    if Primitive.fixnum?(best) && Primitive.fixnum?(item)
      (sign > 0 ? item > best : item < best) ? item : best
    elsif Primitive.float?(best) && Primitive.float?(item)
      (sign > 0 ? item > best : item < best) || best.nan? ? item : best
    else
      beats?(best, item, -sign) ? item : best
    end
  end

  # Binary search of the Integers from `low` up to `high`, in either of bsearch's modes.
  # `high` is excluded. Of two middles, an Array tries the upper and a Range mostly the lower.
  def self.bisect(low, high, is_range)
    found = nil
    while low < high
      middle = is_range ? range_middle(low - 1, high) : low + ((high - low) >> 1)
      verdict = yield middle
      if Primitive.same?(verdict, true)
        found = high = middle
      elsif verdict && (side = bisection_side(verdict)) <= 0
        return middle if side == 0

        high = middle
      else
        low = middle + 1
      end
    end
    found
  end

  def self.range_middle(below, above)
    sum = below + above
    rounds_up = below < 0 && above >= 0 && sum < 0 && above.bit_length < 64
    (rounds_up ? sum + 1 : sum) >> 1
  end

  def self.bisection_side(verdict)
    return compare(verdict, 0) if Primitive.kind_of?(verdict, Numeric)

    raise TypeError, "wrong argument type #{Core.class_name(verdict)} " \
                     "(must be numeric, true, false or nil)"
  end
end
