class BigDecimal
  def +(other) = add(other, 0)
  def -(other) = sub(other, 0)
  def *(other) = mult(other, 0)
  def /(other) = __binary(:/, other, 0) { |number| __quotient(number, 0) }
  def quo(other, digits = 0) = __binary(:quo, other, digits) { |number| __quotient(number, digits) }

  def add(other, digits) = __binary(:+, other, digits) { |number| __sum(number, digits) }
  def sub(other, digits) = __binary(:-, other, digits) { |number| __sum(-number, digits) }

  def mult(other, digits)
    __binary(:*, other, digits) do |number|
      next BigDecimal.__special(__sketch * number.__sketch) if __special? || number.__special?

      BigDecimal.__finite(@digits * number.__digits, @scale + number.__scale)
    end
  end

  # Rounds the block's result to this many digits, or else to the limit.
  def __binary(operator, other, digits)
    digits = Core.to_c_int(digits)
    raise ArgumentError, "negative precision" if digits < 0

    number = __operand(other, digits) or return Core.coerce_binary(self, operator, other)
    yield(number).__to_precision(digits)
  end

  def __to_precision(digits)
    digits = Core::DecimalModes[:limit] if digits.zero?
    digits.zero? ? self : __round(digits - exponent, Core::DecimalModes[:rounding])
  end

  def __sum(other, digits)
    return other if zero? && !other.__special?
    return self if other.zero? && !__special?
    return BigDecimal.__special(__sketch + other.__sketch) if __special? || other.__special?

    left, right, scale = __not_below(other, digits).__aligned(other.__not_below(self, digits))
    BigDecimal.__finite(left + right, scale)
  end

  # A term far below the digits that are wanted only decides the rounding, so a nearer one will do.
  def __not_below(other, digits)
    floor = digits.zero? ? @scale : [other.exponent - digits, other.__scale].min - 3
    digits > 0 && exponent < floor ? BigDecimal.__finite(@digits <=> 0, floor) : self
  end

  def __quotient(other, digits)
    if __special? || other.__special?
      strict = Core::DecimalModes[:exceptions].anybits?(EXCEPTION_ZERODIVIDE)
      Core.divided_by_zero if strict && other.zero? && !__special?
      return BigDecimal.__special(__sketch / other.__sketch)
    end
    digits = Core::DecimalModes[:limit] if digits.zero?
    digits = [precision, other.precision, 16].max + 16 if digits.zero?
    shift = [digits + 2 + other.n_significant_digits - n_significant_digits, 0].max
    quotient, rest = (@digits.abs * 10**shift).divmod(other.__digits.abs)
    # One more digit stands for the remainder.
    quotient = (quotient * 10 + (rest <=> 0)) * (__sketch * other.__sketch).to_i
    BigDecimal.__finite(quotient, @scale - other.__scale - shift - 1).__to_precision(digits)
  end

  def div(other, digits = nil)
    return quo(other, digits) if digits

    __operand(other) ? __divmod(__operand(other))[0].to_i : Core.coerce_binary(self, :div, other)
  end

  def divmod(other)
    number = __operand(other) or return Core.coerce_binary(self, :divmod, other)
    quotient, rest = __divmod(number)
    [quotient.to_i, rest]
  end

  def %(other)
    __operand(other) ? __divmod(__operand(other))[1] : Core.coerce_binary(self, :%, other)
  end
  alias modulo %

  def __divmod(other)
    return [NAN, NAN] if nan? || other.nan? || (infinite? && other.infinite?)

    Core.divided_by_zero if other.zero?
    return [self * other, NAN] if infinite?
    if other.infinite?
      return __sketch * other.__sketch < 0 ? [BigDecimal(-1), other] : [BigDecimal(0), self]
    end

    left, right, scale = __aligned(other)
    [BigDecimal.__finite(left / right, 0), BigDecimal.__finite(left % right, scale)]
  end

  def remainder(other)
    number = __operand(other) or return Core.coerce_binary(self, :remainder, other)
    Core.divided_by_zero if number.zero? && !nan?
    return NAN if !finite? || number.nan?
    return self if number.infinite?

    left, right, scale = __aligned(number)
    BigDecimal.__finite(left.remainder(right), scale)
  end

  def round(places = undefined, mode = undefined)
    places, mode = undefined, places if Primitive.hash?(places)
    gives_integer = Primitive.undefined?(places) && Primitive.undefined?(mode)
    places = Primitive.undefined?(places) ? 0 : Core.to_c_int(places)
    gives_integer ||= places < 1 && Primitive.undefined?(mode)
    modes = Core::DecimalModes
    rounded = __round(places, Primitive.undefined?(mode) ? modes[:rounding] : modes.rounding(mode))
    gives_integer ? rounded.to_i : rounded
  end

  def floor(places = nil) = __round_or_convert(places, ROUND_FLOOR)
  def ceil(places = nil) = __round_or_convert(places, ROUND_CEILING)
  def truncate(places = nil) = __round_or_convert(places, ROUND_DOWN)
  def fix = __round(0, ROUND_DOWN)
  def frac = finite? ? __sum(-fix, 0) : self

  def __round_or_convert(places, mode)
    places ? __round(Core.to_c_int(places), mode) : __round(0, mode).to_i
  end

  def __round(places, mode)
    return self if __special? || -@scale <= places

    unit = 10**[-@scale - places, n_significant_digits + 1].min
    kept, dropped = @digits.abs.divmod(unit)
    kept += 1 if __rounds_away?(mode, dropped * 2 <=> unit, kept.odd?)
    magnitude = BigDecimal.__finite(kept, -places)
    @digits < 0 ? -magnitude : magnitude
  end

  # What is dropped is never zero. `order` compares it with a half.
  def __rounds_away?(mode, order, is_odd)
    case mode
    when ROUND_UP then true
    when ROUND_CEILING then @digits > 0
    when ROUND_FLOOR then @digits < 0
    when ROUND_HALF_UP then order >= 0
    when ROUND_HALF_DOWN then order > 0
    when ROUND_HALF_EVEN then order > 0 || (order == 0 && is_odd)
    else false
    end
  end
end
