# Series in fixed point: an Integer stands for itself divided by `one`, a power of ten.
module Core::FixedPoint
  GUARD_DIGITS = 12

  # Yields a `one` with enough places, and rounds the block's result to `digits`.
  def self.compute(digits, extra_places = 0)
    places = digits + GUARD_DIGITS + [extra_places, 0].max
    BigDecimal.__finite(yield(10**places), -places).__to_precision(digits)
  end

  def self.of(number, one) = (number.to_r * one).round

  # Adds up terms until they vanish. The block gives the next from the last and its place.
  def self.series(term)
    sum = 0
    (1..).each do |index|
      return sum if term.abs <= 1

      sum += term
      term = yield(term, index)
    end
  end

  def self.exp(x, one) = series(one) { |term, n| term * x / one / n }

  # The inverse tangent, or with a sign of 1 the hyperbolic one, of a small x.
  def self.inverse_tangent(x, one, sign = -1)
    square = sign * x * x / one
    series(x) { |term, n| term * square / one * (2 * n - 1) / (2 * n + 1) }
  end

  # Square roots bring x near 1, where the series is quick.
  def self.log(x, one)
    8.times { x = Integer.sqrt(x * one) }
    512 * inverse_tangent((x - one) * one / (x + one), one, 1)
  end

  def self.checked_digits(digits, name)
    digits = Core.to_int(digits)
    digits > 0 ? digits : raise(ArgumentError, "Zero or negative precision for #{name}")
  end

  def self.operand(value, digits)
    BigDecimal(0).__operand(value, digits + GUARD_DIGITS) ||
      raise(ArgumentError, "#{value.inspect} can't be coerced into BigDecimal")
  end
end

class BigDecimal
  def sqrt(digits)
    digits = Core.to_int(digits)
    raise ArgumentError, "Negative precision for sqrt" if digits < 0
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if negative?
    return self if __special?

    digits = n_significant_digits + 16 if digits.zero?
    shift = 2 * (digits + 2) + @scale % 2
    root = Integer.sqrt(@digits * 10**shift)
    BigDecimal.__finite(root, (@scale - shift) / 2).__to_precision(digits)
  end

  def **(other) = __operand(other) ? power(other) : Core.coerce_binary(self, :**, other)

  def power(other, digits = nil)
    digits = Core.to_int(digits || 0)
    exponent = __operand(other, digits)
    unless exponent
      raise TypeError, "wrong argument type #{Core.class_name(other)} (expected scalar Numeric)"
    end
    return NAN if nan? || exponent.nan?

    whole = exponent.finite? && exponent.frac.zero?
    raise Math::DomainError, "Computation results in complex number" if negative? && !whole
    return BigDecimal(1) if exponent.zero?
    return BigDecimal.__special(__sketch**(whole ? exponent.to_i : exponent.to_f)) if __special?
    return BigDecimal(Float::INFINITY**((self <=> 1) * exponent.infinite?)) if exponent.infinite?

    whole ? __integer_power(exponent.to_i, digits) : __real_power(exponent, digits)
  end

  def __integer_power(exponent, digits)
    return BigDecimal(1).div(__integer_power(-exponent, 0), digits) if exponent < 0

    BigDecimal.__finite(@digits**exponent, @scale * exponent).__to_precision(digits)
  end

  def __real_power(exponent, digits)
    digits = [n_significant_digits, exponent.n_significant_digits, 16].max + 16 if digits.zero?
    BigMath.exp(BigMath.log(self, digits + 20 + exponent.exponent.abs) * exponent, digits)
  end
end

module BigMath
  module_function

  def log(value, digits)
    fixed = Core::FixedPoint
    digits = fixed.checked_digits(digits, "log")
    if Primitive.kind_of?(value, Complex)
      raise Math::DomainError, "Complex argument for BigMath.log"
    end

    x = fixed.operand(value, digits)
    raise Math::DomainError, "Negative argument for log" if x.negative?
    return BigDecimal.__special(Math.log(x.__sketch)) if x.__special?

    tens = x.exponent.between?(0, 1) ? 0 : x.exponent
    mantissa = BigDecimal.__finite(x.__digits, x.__scale - tens)
    fixed.compute(digits, 3 - (mantissa - 1).exponent) do |one|
      fixed.log(fixed.of(mantissa, one), one) + tens * fixed.log(10 * one, one)
    end
  end

  # exp(x) is 10**k * exp(x - k * log(10)).
  def exp(value, digits)
    fixed = Core::FixedPoint
    digits = fixed.checked_digits(digits, "exp")
    x = fixed.operand(value, digits)
    return BigDecimal(Math.exp(x.__sketch), 0) if x.__special?

    tens = 0
    mantissa = fixed.compute(digits, x.exponent + 3) do |one|
      tens, rest = fixed.of(x, one).divmod(fixed.log(10 * one, one))
      fixed.exp(rest, one)
    end
    BigDecimal.__finite(mantissa.__digits, mantissa.__scale + tens)
  end
end
