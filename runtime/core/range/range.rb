# A Range's ends, and what lies between them.
class Range
  include Enumerable

  def initialize(first, last, exclude_end = false)
    __check_uninitialized
    Core.check_range_ends(first, last)
    __set(first, last, exclude_end ? true : false)
    Primitive.set_frozen(self) if Primitive.same?(Primitive.class_of(self), Range)
  end

  def initialize_copy(other)
    return self if Primitive.same?(self, other)

    __set(other.begin, other.end, other.exclude_end?)
  end

  def __check_uninitialized
    Core.check_frozen(self)
    raise NameError.new("'initialize' called twice", :initialize) unless @exclude_end.nil?
  end

  def __set(first, last, exclude_end)
    @begin = first
    @end = last
    @exclude_end = exclude_end
    self
  end

  def begin = @begin
  def end = @end
  def exclude_end? = @exclude_end ? true : false

  def ==(other) = __same_ends?(:==, other) { |own, theirs| Core.equal(own, theirs) }
  def eql?(other) = __same_ends?(:eql?, other) { |own, theirs| Core.eql(own, theirs) }

  def __same_ends?(name, other)
    return true if Primitive.same?(self, other)
    return false unless Primitive.kind_of?(other, Range) && exclude_end? == other.exclude_end?

    Core.guard_recursion(name, self, other) do |recursive|
      recursive || (yield(@begin, other.begin) && yield(@end, other.end))
    end
  end

  def hash = [@exclude_end, @begin, @end].hash

  def __dots = @exclude_end ? "..." : ".."
  def to_s = Core.as_string(@begin) + __dots + Core.as_string(@end)

  def inspect
    Core.guard_recursion(:inspect, self) do |recursive|
      next "(... #{__dots} ...)" if recursive

      first = @begin.nil? && !@end.nil? ? "" : Core.inspect_of(@begin)
      last = @end.nil? && !@begin.nil? ? "" : Core.inspect_of(@end)
      first + __dots + last
    end
  end

  def __fixnums? = Primitive.fixnum?(@begin) && Primitive.fixnum?(@end)
  def __integers? = Primitive.integer?(@begin) && Primitive.integer?(@end)

  # The greatest member of a Range that ends in an Integer.
  def __last_integer = @exclude_end ? @end - 1 : @end

  # `left <=> right`, with values that cannot be compared counted as out of order.
  def __order(left, right)
    order = left <=> right
    order.nil? ? 2 : Core.order_of(order, left, right).clamp(-1, 1)
  end

  def __covers?(value)
    if Primitive.fixnum?(value) && __fixnums?
      value >= @begin && (@exclude_end ? value < @end : value <= @end)
    else
      __covers_by_order?(value)
    end
  end

  def __covers_by_order?(value)
    (@begin.nil? || __order(@begin, value) <= 0) &&
      (@end.nil? || __order(value, @end) <= (@exclude_end ? -1 : 0))
  end

  def ===(value) = __covers?(value)

  def cover?(value) = Primitive.kind_of?(value, Range) ? __covers_range?(value) : __covers?(value)

  def __covers_range?(other)
    first = other.begin
    last = other.end
    return false if (!@end.nil? && last.nil?) || (!@begin.nil? && first.nil?)
    return false if other.__empty? || (!first.nil? && !__covers?(first))
    return last.nil? ? other.exclude_end? || !@exclude_end : true if @end.nil?

    order = __order(@end, last)
    return false if order == 2
    return order >= 0 if exclude_end? == other.exclude_end?
    return order > 0 if @exclude_end

    order >= 0 || __covers_greatest?(other)
  end

  def __covers_greatest?(other)
    greatest = other.max
    !greatest.nil? && __order(@end, greatest) >= 0
  rescue TypeError
    false
  end

  def __empty? = __nothing_between?(@begin, @end, @exclude_end)

  def __nothing_between?(first, last, exclude_end)
    !first.nil? && !last.nil? && __order(first, last) > (exclude_end ? -1 : 0)
  end

  def overlap?(other)
    unless Primitive.kind_of?(other, Range)
      raise TypeError, "wrong argument type #{Core.class_name(other)} (expected Range)"
    end
    return false if __nothing_between?(@begin, other.end, other.exclude_end?)
    return false if __nothing_between?(other.begin, @end, @exclude_end)

    if !@begin.nil? && !other.begin.nil?
      return false if (@begin <=> other.begin).nil?
    elsif @begin.nil? && other.begin.nil? && !@end.nil? && !other.end.nil?
      return false if (@end <=> other.end).nil?
    end
    !__empty? && !other.__empty?
  end

  def include?(value)
    return __covers?(value) if Primitive.fixnum?(@begin) || __linear?(@begin) || __linear?(@end)

    if @begin.nil? || @end.nil?
      return true if @begin.nil? && @end.nil? && __linear?(value)

      raise TypeError, "cannot determine inclusion in beginless/endless ranges"
    end

    Primitive.string?(@begin) && Primitive.string?(@end) ? __includes_string?(value) : super
  end
  alias member? include?

  def __linear?(bound)
    Primitive.kind_of?(bound, Numeric) || Primitive.kind_of?(bound, Time) ||
      (!Primitive.string?(bound) && !Core.try_convert(bound, Integer, :to_int).nil?)
  end

  def __includes_string?(value)
    text = Core.try_convert(value, String, :to_str)
    return false unless text

    if @begin.bytesize == 1 && @end.bytesize == 1 && @begin.ascii_only? && @end.ascii_only?
      return text.bytesize == 1 && __covers?(text)
    end

    @begin.upto(@end, @exclude_end) { |member| return true if member == text }
    false
  end

  def first(count = undefined)
    raise RangeError, "cannot get the first element of beginless range" if @begin.nil?

    return @begin if Primitive.undefined?(count)

    __take(Core.to_count(count, "negative array size (or size too big)"))
  end

  def last(count = undefined)
    raise RangeError, "cannot get the last element of endless range" if @end.nil?
    return @end if Primitive.undefined?(count)
    return to_a.last(count) unless __integers?
    return [] if size == 0

    count = Core.to_count(count, "negative array size")
    ([@begin, __last_integer - count + 1].max..__last_integer).to_a
  end

  def min(count = undefined)
    raise RangeError, "cannot get the minimum of beginless range" if @begin.nil?

    if block_given?
      if @end.nil?
        raise RangeError, "cannot get the minimum of endless range with custom comparison method"
      end

      super(Primitive.undefined?(count) ? nil : count)
    elsif !Primitive.undefined?(count)
      first(count)
    elsif @end.nil? || Core.compare(@begin, @end) < (@exclude_end ? 0 : 1)
      @begin
    end
  end

  def max(count = undefined)
    raise RangeError, "cannot get the maximum of endless range" if @end.nil?

    has_count = !Primitive.undefined?(count)
    Core.to_long(count) if has_count && count.nil? && !block_given?
    if has_count && !block_given? && (@begin.nil? || __integers?)
      return reverse_each.first(Core.to_count(count, "negative array size (or size too big)"))
    end
    unless block_given? || has_count || (@exclude_end && !Primitive.kind_of?(@end, Numeric))
      return __greatest
    end
    if @begin.nil?
      raise RangeError, "cannot get the maximum of beginless range with custom comparison method"
    end

    super(has_count ? count : nil)
  end

  def __greatest
    order = @begin.nil? ? -1 : Core.compare(@begin, @end)
    return if order > 0
    return @end unless @exclude_end
    raise TypeError, "cannot exclude non Integer end value" unless Primitive.integer?(@end)
    return if order == 0
    return @end - 1 if @begin.nil? || Primitive.integer?(@begin)

    raise TypeError, "cannot exclude end value with non Integer begin value"
  end

  def minmax = block_given? ? super : [min, max]

  def size
    if Primitive.integer?(@begin)
      return Float::INFINITY if @end.nil?
      return __last_integer < @begin ? 0 : __last_integer - @begin + 1 if Primitive.integer?(@end)

      Core.step_size(@begin, @end, 1, @exclude_end) if Primitive.kind_of?(@end, Numeric)
    else
      __check_discrete
      nil
    end
  end

  def __check_discrete(bound = @begin)
    return if bound.respond_to?(:succ)

    raise TypeError, "can't iterate from #{Core.class_name(bound)}"
  end

  def count(wanted = undefined)
    return super if block_given? || !Primitive.undefined?(wanted)
    return Float::INFINITY if @begin.nil? || @end.nil?

    __integers? ? size : super
  end
end

module Core
  # The start and length that a Range selects of `size` items, or nil if it starts outside them.
  # Without `clips`, it may start or end past them.
  def self.range_bounds(range, size, clips = true)
    first = Primitive.get(range, :begin)
    last = Primitive.get(range, :end)
    start = first.nil? ? 0 : Core.to_long(first)
    stop = last.nil? ? -1 : Core.to_long(last)
    start += size if start < 0
    return if start < 0 || (clips && start > size)

    stop += size if stop < 0
    stop += 1 if last.nil? || !Primitive.get(range, :exclude_end)
    stop = size if clips && stop > size
    [start, stop < start ? 0 : Core.to_long(stop - start)]
  end

  def self.strict_range_bounds(range, size)
    range_bounds(range, size, false) || raise(RangeError, "#{range.inspect} out of range")
  end
end
