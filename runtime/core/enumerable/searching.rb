module Enumerable
  def all?(pattern = undefined, &test)
    Primitive.pass_frame
    __each_verdict(pattern, test) { |passes| return false unless passes }
    true
  end

  def any?(pattern = undefined, &test)
    Primitive.pass_frame
    __each_verdict(pattern, test) { |passes| return true if passes }
    false
  end

  def none?(pattern = undefined, &test)
    Primitive.pass_frame
    __each_verdict(pattern, test) { |passes| return false if passes }
    true
  end

  def one?(pattern = undefined, &test)
    Primitive.pass_frame
    count = 0
    __each_verdict(pattern, test) { |passes| return false if passes && (count += 1) > 1 }
    count == 1
  end

  # Yields what the pattern, the test or else the item itself says of each item.
  def __each_verdict(pattern, test)
    Primitive.pass_frame
    if !Primitive.undefined?(pattern)
      Core.warn_unused_block if test
      each { |packed| yield pattern === packed }
    elsif test
      each { |*values| yield Primitive.call_proc(test, *values) }
    else
      each { |packed| yield packed }
    end
  end

  def include?(wanted)
    each { |packed| return true if Core.equal(packed, wanted) }
    false
  end
  alias member? include?

  def count(wanted = undefined)
    count = 0
    if !Primitive.undefined?(wanted)
      Core.warn_unused_block if block_given?
      each { |packed| count += 1 if Core.equal(packed, wanted) }
    elsif block_given?
      each { |*values| count += 1 if yield(*values) }
    else
      each { count += 1 }
    end
    count
  end

  def find(if_none = undefined)
    return Core.enumerator(self, __callee__, *Core.given(if_none)) unless block_given?

    each { |packed| return packed if yield packed }
    if_none&.call unless Primitive.undefined?(if_none)
  end
  alias detect find

  def find_index(wanted = undefined)
    index = -1
    if !Primitive.undefined?(wanted)
      Core.warn_unused_block if block_given?
      each do |packed|
        index += 1
        return index if Core.equal(packed, wanted)
      end
    elsif block_given?
      each do |*values|
        index += 1
        return index if yield(*values)
      end
    else
      return Core.enumerator(self, :find_index)
    end
    nil
  end

  def grep(pattern, &)
    Primitive.pass_frame
    __grep(pattern, true, &)
  end

  def grep_v(pattern, &)
    Primitive.pass_frame
    __grep(pattern, false, &)
  end

  def __grep(pattern, wanted)
    Primitive.pass_frame
    found = []
    each do |packed|
      matches = block_given? ? pattern === packed : Core.quietly_matches?(pattern, packed)
      next if !matches == wanted

      Primitive.array_push(found, block_given? ? yield(packed) : packed)
    end
    found
  end

  def min(count = nil, &)
    count.nil? ? __extreme(-1, &) : __select_few(count, 1, &)
  end

  def max(count = nil, &)
    count.nil? ? __extreme(1, &) : __select_few(count, -1, &)
  end

  def __select_few(count, sign, &)
    Core::Selection.new(count, sign, &).gather do |selection|
      each { |packed| selection.offer(packed, packed) }
    end
  end

  def __select_few_by(count, sign)
    Core::Selection.new(count, sign).gather do |selection|
      each { |packed| selection.offer(yield(packed), packed) }
    end
  end

  # The greatest item if `sign` is 1, and the least if it is -1.
  def __extreme(sign, &)
    best = undefined
    each do |packed|
      best = packed if Primitive.undefined?(best) || Core.beats?(packed, best, sign, &)
    end
    Primitive.undefined?(best) ? nil : best
  end

  def minmax(&) = __minmax(__items, &)

  def min_by(count = undefined, &)
    return __enumerator(:min_by, *Core.given(count)) unless block_given?

    count = nil if Primitive.undefined?(count)
    count.nil? ? __extreme_by(-1, &) : __select_few_by(count, 1, &)
  end

  def max_by(count = undefined, &)
    return __enumerator(:max_by, *Core.given(count)) unless block_given?

    count = nil if Primitive.undefined?(count)
    count.nil? ? __extreme_by(1, &) : __select_few_by(count, -1, &)
  end

  def __extreme_by(sign)
    best = nil
    best_key = undefined
    each do |packed|
      key = yield packed
      next unless Primitive.undefined?(best_key) || Core.beats?(key, best_key, sign)

      best = packed
      best_key = key
    end
    best
  end

  def minmax_by
    return __enumerator(:minmax_by) unless block_given?

    keyed = []
    each { |packed| Primitive.array_push(keyed, [yield(packed), packed]) }
    __minmax(keyed) { |left, right| Core.compare(left[0], right[0]) }.map { |pair| pair&.last }
  end

  # Orders each pair of items first, which takes three comparisons where `min` and `max` take four.
  def __minmax(items, &)
    least = most = nil
    index = 0
    while index < Primitive.array_size(items)
      low = high = Primitive.array_at(items, index)
      if index + 1 < Primitive.array_size(items)
        other = Primitive.array_at(items, index + 1)
        order = block_given? ? Core.order_of(yield(low, other), low, other) : Core.compare(low, other)
        low = other if order > 0
        high = other if order < 0
      end
      least = low if index == 0 || Core.beats?(low, least, -1, &)
      most = high if index == 0 || Core.beats?(high, most, 1, &)
      index += 2
    end
    [least, most]
  end

  def sort(&) = Core.sort(__items, &)

  def sort_by(&)
    block_given? ? __sorted_by(&) : __enumerator(:sort_by)
  end

  def __sorted_by
    items = []
    keys = []
    each do |packed|
      key = yield packed
      Primitive.array_push(keys, key)
      Primitive.array_push(items, packed)
    end
    Core.sort_by_keys(items, keys)
  end
end

module Core
  def self.beats?(item, best, sign)
    order = block_given? ? order_of(yield(item, best), item, best) : compare(item, best)
    sign > 0 ? order > 0 : order < 0
  end

  # `pattern === value`, leaving `$~` alone.
  def self.quietly_matches?(pattern, value) = pattern === value
end
