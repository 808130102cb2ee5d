# Stepping through and searching a Range.
class Range
  def each(&)
    return __enumerator(:each) unless block_given?

    first = @begin
    last = @end
    return __each_member(&) unless Primitive.fixnum?(first) && Primitive.fixnum?(last)

    last -= 1 if @exclude_end
    while first <= last
      yield first
      first += 1
    end
    self
  end

  def __each_member(&)
    if Primitive.string?(@begin) && !@end.nil?
      @begin.upto(@end, @exclude_end, &)
    elsif Primitive.symbol?(@begin) && Primitive.symbol?(@end)
      @begin.name.upto(@end.name, @exclude_end) { |name| yield name.to_sym }
    else
      __check_discrete
      __each_successor(&)
    end
    self
  end

  def __each_successor
    member = @begin
    while (order = @end.nil? ? -1 : __order(member, @end)) < 0
      yield member
      member = member.succ
    end
    yield member if order == 0 && !@exclude_end
  end

  def reverse_each
    return Core.enumerator(self, :reverse_each) { __reverse_size } unless block_given?
    raise TypeError, "can't iterate from NilClass" if @end.nil?
    return super unless Primitive.integer?(@end) && (@begin.nil? || Primitive.integer?(@begin))

    first = @begin
    member = __last_integer
    while first.nil? || member >= first
      yield member
      member -= 1
    end
    self
  end

  def __reverse_size
    raise TypeError, "can't iterate from NilClass" if @end.nil?

    is_iterable = if Primitive.integer?(@begin) then __numeric?(@end)
                  elsif @begin.nil? then Primitive.integer?(@end)
                  else @begin.respond_to?(:succ)
                  end
    raise TypeError, "can't iterate from #{Core.class_name(@end)}" unless is_iterable
    @begin.nil? ? Float::INFINITY : size
  end

  def __direct_fixnums? = __fixnums? && Primitive.same?(Primitive.class_of(self), Range)

  def to_a
    raise RangeError, "cannot convert endless range to an array" if @end.nil?

    __direct_fixnums? ? map { |member| member } : __items
  end
  alias entries to_a

  def to_set(...)
    raise RangeError, "cannot convert endless range to a set" if @end.nil?

    super
  end

  def map
    return __enumerator(__callee__) unless block_given?
    return super unless __direct_fixnums?

    member = @begin
    last = __last_integer
    # The block may end a huge Range early, so room is set aside only up to a point.
    results = Primitive.array_with_capacity(member > last ? 0 : [last - member + 1, 1 << 20].min)
    while member <= last
      Primitive.array_push(results, yield(member))
      member += 1
    end
    results
  end
  alias collect map

  def sum(total = 0)
    return super if block_given? || !__integers? || Primitive.float?(total) || size == 0

    own = size * (@begin + __last_integer) / 2
    Primitive.kind_of?(total, Numeric) ? total + own : own.coerce(total).sum
  end

  def step(step = undefined, &) = __step(:step, step, &)
  def %(step, &) = __step(:%, step, &)

  def __step(name, given, &)
    step = Primitive.undefined?(given) ? __default_step : given
    unless block_given? && __fixnums? && Primitive.fixnum?(step) && step > 0
      return __step_generally(name, Primitive.undefined?(given) ? [] : [given], step, &)
    end

    member = @begin
    last = __last_integer
    while member <= last
      yield member
      member += step
    end
    self
  end

  def __numeric?(value) = Primitive.kind_of?(value, Numeric)
  def __textual? = Primitive.string?(@begin) || Primitive.symbol?(@begin)

  def __default_step
    return 1 if __numeric?(@begin) || __textual? || (@begin.nil? && __numeric?(@end))

    raise ArgumentError, "step is required for non-numeric ranges"
  end

  def __step_generally(name, args, step, &)
    raise ArgumentError, "step can't be 0" if __numeric?(@begin) && Core.equal(step, 0)

    ends = [@begin, @end].compact
    is_arithmetic = __numeric?(step) && !ends.empty? && ends.all? { |bound| __numeric?(bound) }
    if is_arithmetic && !block_given?
      return Core.arithmetic_sequence(self, name, args, @begin, @end, step, exclude_end?)
    end
    if @begin.nil?
      kind = block_given? ? "iteration for" : "for non-numeric"
      raise ArgumentError, "#step #{kind} beginless ranges is meaningless"
    end
    return Core.enumerator(self, name, *args) unless block_given?

    if is_arithmetic && [step, *ends].any? { |number| Primitive.float?(number) }
      Core.float_step(@begin, @end, step, exclude_end?, &)
    elsif __textual? && Primitive.fixnum?(step)
      __each_nth(step, &)
    else
      __step_by_adding(step, is_arithmetic, &)
    end
    self
  end

  def __each_nth(step)
    raise ArgumentError, "step can't be 0" if step == 0
    raise ArgumentError, "step can't be negative" if step < 0

    index = -1
    __each_member { |member| yield member if (index += 1) % step == 0 }
  end

  def __step_by_adding(step, is_arithmetic)
    member = @begin
    while @end.nil?
      yield member
      member += step
    end

    direction = is_arithmetic ? (step < 0 ? 1 : -1) : __order(member, @end)
    return unless is_arithmetic || direction == 0 || direction == __order(member, member + step)

    while (order = __order(member, @end)) == direction && order != 0
      yield member
      member += step
    end
    yield member if order == 0 && !@exclude_end
  end

  def bsearch(&)
    is_float = Primitive.float?(@begin) || Primitive.float?(@end)
    unless is_float || __integers? || (Primitive.integer?(@begin || @end) && !(@begin && @end))
      raise TypeError, "can't do binary search for #{Core.class_name(@begin)}"
    end
    return Core.enumerator(self, :bsearch) unless block_given?
    return __bisect_floats(&) if is_float

    low = @begin || __bracket(@end, -1, &)
    high = @end ? __last_integer : __bracket(@begin, 1, &)
    Core.bisect(low, high + 1, true, &)
  end

  # Goes ever further in one direction until it has passed what the block seeks.
  def __bracket(origin, direction)
    distance = direction
    while true
      verdict = yield origin + distance
      side = Primitive.same?(verdict, true) ? -1 : verdict ? Core.bisection_side(verdict) : 1
      return origin + distance if side * direction <= 0

      distance *= 2
    end
  end

  # Floats are ordered as the Integers of their bits are.
  def __bisect_floats
    low = __float_rank(@begin ? Core.to_float(@begin) : -Float::INFINITY)
    high = __float_rank(@end ? Core.to_float(@end) : Float::INFINITY)
    high += 1 unless @exclude_end
    rank = Core.bisect(low, high, true) { |middle| yield __ranked_float(middle) }
    rank && __ranked_float(rank)
  end

  def __float_rank(float) = [float.abs].pack("D").unpack1("q") * (float < 0 ? -1 : 1)
  def __ranked_float(rank) = [rank.abs].pack("q").unpack1("D") * (rank < 0 ? -1 : 1)
end
