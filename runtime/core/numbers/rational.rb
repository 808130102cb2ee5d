# A fraction in lowest terms, with a positive denominator.
class Rational < Numeric
  class << self
    undef :new, :allocate
  end

  def __fill(numerator, denominator)
    @numerator = numerator
    @denominator = denominator
    Primitive.set_frozen(self)
    self
  end

  def numerator = @numerator
  def denominator = @denominator

  def +(other)
    return __add(other.numerator, other.denominator) if Core.exact?(other)

    Primitive.float?(other) ? to_f + other : Core.coerce_binary(self, :+, other)
  end

  def -(other)
    return __add(-other.numerator, other.denominator) if Core.exact?(other)

    Primitive.float?(other) ? to_f - other : Core.coerce_binary(self, :-, other)
  end

  def *(other)
    return __multiply(other.numerator, other.denominator) if Core.exact?(other)

    Primitive.float?(other) ? to_f * other : Core.coerce_binary(self, :*, other)
  end

  def /(other)
    if Core.exact?(other)
      Core.divided_by_zero if other.numerator.zero?
      __multiply(other.negative? ? -other.denominator : other.denominator, other.numerator.abs)
    else
      Primitive.float?(other) ? to_f / other : Core.coerce_binary(self, :/, other)
    end
  end
  alias quo /

  # Both cancel before they multiply, which keeps the numbers small.
  def __add(numerator, denominator)
    common = @denominator.gcd(denominator)
    sum = @numerator * (denominator / common) + numerator * (@denominator / common)
    rest = sum.gcd(common)
    Core.reduced_rational(sum / rest, (@denominator / common) * (denominator / rest))
  end

  def __multiply(numerator, denominator)
    first = @numerator.gcd(denominator)
    second = @denominator.gcd(numerator)
    Core.reduced_rational((@numerator / first) * (numerator / second),
                          (@denominator / second) * (denominator / first))
  end

  def fdiv(other)
    return to_f / 0.0 if other == 0

    quotient = self / other
    Primitive.kind_of?(quotient, Complex) ? quotient : quotient.to_f
  end

  def **(other)
    if Core.exact?(other)
      return __integer_power(other.numerator) if other.denominator == 1
      return self if self == 1
      return __integer_power(other.numerator) if zero?

      to_f**other.to_f
    else
      Primitive.float?(other) ? to_f**other : Core.coerce_binary(self, :**, other)
    end
  end

  def __integer_power(exponent)
    return (1r / self).__integer_power(-exponent) if exponent < 0

    Core.reduced_rational(@numerator**exponent, @denominator**exponent)
  end

  def -@ = Core.reduced_rational(-@numerator, @denominator)

  def abs = negative? ? -self : self
  alias magnitude abs

  def <=>(other)
    return @numerator * other.denominator <=> other.numerator * @denominator if Core.exact?(other)

    Primitive.float?(other) ? to_f <=> other : Core.coerce_comparison(self, other)
  end

  def ==(other)
    return @numerator == other.numerator && @denominator == other.denominator if Core.exact?(other)

    Primitive.float?(other) ? to_f == other : Core.equal(other, self)
  end

  def coerce(other)
    return [other.to_r, self] if Core.exact?(other)
    return [other, to_f] if Primitive.float?(other)
    unless Primitive.kind_of?(other, Complex)
      raise TypeError, "#{Core.class_name(other)} can't be coerced into Rational"
    end

    Core.exact_zero?(other.imaginary) ? [Rational(other.real), self] : [other, to_c]
  end

  def hash = [Rational, @numerator, @denominator].hash
  def positive? = @numerator > 0
  def negative? = @numerator < 0

  def floor(digits = undefined) = __round(digits) { |top, bottom| top / bottom }
  def ceil(digits = undefined) = __round(digits) { |top, bottom| -(-top / bottom) }

  def truncate(digits = undefined)
    __round(digits) { |top, bottom| top < 0 ? -(-top / bottom) : top / bottom }
  end

  def round(digits = undefined, half: nil)
    mode = Core.rounding_mode(half)
    __round(digits) { |top, bottom| top.__divide_rounding(bottom, mode) }
  end

  # The block divides two Integers, and rounds in its own way.
  def __round(digits)
    return yield(@numerator, @denominator) if Primitive.undefined?(digits)
    raise TypeError, "not an integer" unless Primitive.integer?(digits)

    scale = 10**digits.abs
    return yield(@numerator, @denominator * scale) * scale if digits <= 0

    Core.rational(yield(@numerator * scale, @denominator), scale)
  end

  def rationalize(tolerance = undefined)
    return self if Primitive.undefined?(tolerance)
    return -(-self).rationalize(tolerance) if negative?

    tolerance = tolerance.abs.to_r
    tolerance.zero? ? self : Core.simplest_between(self - tolerance, self + tolerance)
  end

  def to_i = truncate
  def to_f = @numerator.fdiv(@denominator)
  def to_r = self
  def to_s = @numerator.to_s << "/" << @denominator.to_s
  def inspect = to_s.prepend("(") << ")"

  def marshal_dump = [@numerator, @denominator]
  private :marshal_dump
end

module Core
  def self.exact?(value) = Primitive.integer?(value) || Primitive.kind_of?(value, Rational)
  def self.exact_zero?(value) = !Primitive.float?(value) && value == 0

  # Takes Integers with no common factor, the second positive.
  def self.reduced_rational(numerator, denominator)
    Primitive.allocate(Rational).__fill(numerator, denominator)
  end

  def self.rational(numerator, denominator)
    divided_by_zero if denominator.zero?
    common = numerator.gcd(denominator)
    common = -common if denominator < 0
    reduced_rational(numerator / common, denominator / common)
  end

  def self.rational_literal(numerator, denominator) = rational(numerator, denominator)

  # Follows the continued fractions of the two bounds until they part.
  def self.simplest_between(low, high)
    top, previous_top, bottom, previous_bottom = 1, 0, 0, 1
    until (whole = low.ceil) < high
      term = whole - 1
      top, previous_top = term * top + previous_top, top
      bottom, previous_bottom = term * bottom + previous_bottom, bottom
      low, high = 1 / (high - term), 1 / (low - term)
    end
    rational(whole * top + previous_top, whole * bottom + previous_bottom)
  end

  # Kernel#Rational.
  def self.strict_rational(top, bottom)
    Primitive.declares :rare
    raise TypeError, "can't convert nil into Rational" if top.nil? || bottom.nil?

    top = rational_operand(top)
    return exact?(top) ? top.to_r : convert(top, Rational, :to_r) if Primitive.undefined?(bottom)

    bottom = rational_operand(bottom)
    top = convert(top, Rational, :to_r) unless Primitive.kind_of?(top, Numeric)
    bottom = convert(bottom, Rational, :to_r) unless Primitive.kind_of?(bottom, Numeric)
    (quietly { try_convert(top, Rational, :to_r) } || top) / bottom
  end

  def self.rational_operand(value)
    value = value.real if Primitive.kind_of?(value, Complex) && exact_zero?(value.imaginary)
    return value.to_r if Primitive.float?(value)
    return value if Primitive.kind_of?(value, Numeric)

    whole = quietly { try_convert(value, Integer, :to_int) }
    return whole if whole && !responds?(value, :to_r)

    text = try_convert(value, String, :to_str)
    text ? NumberReader.new(text).only_rational : value
  end
end

module Kernel
  def Rational(top, bottom = undefined, exception: true)
    if !Core.check_boolean(exception, :exception)
      Core.quietly { Core.strict_rational(top, bottom) }
    elsif Primitive.integer?(top) && Primitive.integer?(bottom)
      Core.rational(top, bottom)
    else
      Core.strict_rational(top, bottom)
    end
  end
  module_function :Rational
end

class NilClass
  def to_r = 0.to_r
  def rationalize(_tolerance = nil) = 0.to_r
end
