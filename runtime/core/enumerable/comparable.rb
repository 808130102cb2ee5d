module Comparable
  def ==(other)
    return true if Primitive.same?(self, other)

    result = Core.guard_recursion(:<=>, self, other) { |recursive| self <=> other unless recursive }
    !result.nil? && Core.order_of(result, self, other) == 0
  end

  def <(other) = __order(other) < 0
  def <=(other) = __order(other) <= 0
  def >(other) = __order(other) > 0
  def >=(other) = __order(other) >= 0
  def between?(min, max) = __order(min) >= 0 && __order(max) <= 0

  def clamp(min, max = undefined)
    return __clamp_to_range(min) if Primitive.undefined?(max)

    if !min.nil? && !max.nil? && Core.compare(min, max) > 0
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end

    return min if !min.nil? && __order(min) < 0

    !max.nil? && __order(max) > 0 ? max : self
  end

  def __order(other) = Core.order_of(self <=> other, self, other)

  def __clamp_to_range(range)
    unless Primitive.kind_of?(range, Range)
      raise TypeError, "wrong argument type #{Core.describe(range)} (expected Range)"
    end
    if range.exclude_end? && !range.end.nil?
      raise ArgumentError, "cannot clamp with an exclusive range"
    end

    clamp(range.begin, range.end)
  end
end
