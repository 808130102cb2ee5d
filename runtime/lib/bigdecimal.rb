require "bigdecimal/modes"

# A finite number is @digits * 10**@scale, with no zero at the end of the digits. For a zero, an
# infinity or NaN, @special holds the Float of the same value, whose arithmetic is the same too.
class BigDecimal < Numeric
  VERSION = "4.0.1"
  BASE = 1_000_000_000

  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3

  class << self
    undef_method :new

    def double_fig = 16
    def interpret_loosely(text) = __parse(Core.to_str(text), false)

    def _load(text)
      number = text[/\A\d+:(.*)/m, 1]
      raise TypeError, "load failed: invalid character in the marshaled string" unless number

      __parse(number, true)
    end

    def __finite(digits, scale)
      return __special(0.0) if digits.zero?

      while digits % 10 == 0
        zeros = digits % 10_000_000_000 == 0 ? 10 : 1
        digits /= 10**zeros
        scale += zeros
      end
      if scale.bit_length > 63
        return __special((scale > 0 ? Float::INFINITY : 0.0) * (digits <=> 0))
      end

      Primitive.allocate(BigDecimal).__fill(digits, scale, nil)
    end

    def __special(float)
      Core::DecimalModes.check(float)
      Primitive.allocate(BigDecimal).__fill(0, 0, float)
    end

    def __parse(text, strict)
      raise ArgumentError, "string contains null byte" if strict && text.include?("\0")

      named = { "NaN" => Float::NAN, "Infinity" => Float::INFINITY, "+Infinity" => Float::INFINITY,
                "-Infinity" => -Float::INFINITY }[text.strip]
      return __special(named) if named

      match = /\A\s*([-+]?)(\d+(?:_\d+)*)?(?:\.(\d+(?:_\d+)*)?)?(?:[eEdD]([-+]?\d+))?_*\s*/
              .match(text)
      if strict && (!match.post_match.empty? || (match[2].nil? && match[3].nil?))
        raise ArgumentError, "invalid value for BigDecimal(): #{text.inspect}"
      end

      fraction = match[3].to_s.delete("_")
      magnitude = __finite("#{match[2]}#{fraction}".to_i, match[4].to_i - fraction.size)
      match[1] == "-" ? -magnitude : magnitude
    end

    # Kernel#BigDecimal.
    def __convert(value, precision)
      raise ArgumentError, "negative precision" if precision && precision < 0

      case value
      when BigDecimal then value
      when Integer then __finite(value, 0)
      when Float then __from_float(value, precision || 0)
      when Rational then __from_rational(value, precision)
      when Complex then __from_complex(value, precision)
      else
        text = Core.try_convert(value, String, :to_str)
        if text
          __parse(text, true)
        else
          raise(TypeError, "can't convert #{Core.describe(value)} into BigDecimal")
        end
      end
    end

    def __from_float(float, precision)
      return __special(float) if float.zero? || !float.finite?
      raise ArgumentError, "precision too large." if precision > 16

      shortest = __parse(float.to_s, true)
      precision == 0 ? shortest : __parse(Primitive.format("%.*e", [precision - 1, float]), true)
    end

    def __from_rational(rational, precision)
      raise ArgumentError, "can't omit precision for a Rational." if precision.nil?

      __finite(rational.numerator, 0).div(rational.denominator, precision)
    end

    def __from_complex(complex, precision)
      return __convert(complex.real, precision) if complex.imaginary.zero?

      raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary part"
    end
  end

  def __fill(digits, scale, special)
    @digits = digits
    @scale = scale
    @special = special
    freeze
  end

  NAN = __special(Float::NAN)
  INFINITY = __special(Float::INFINITY)

  def __digits = @digits
  def __scale = @scale
  def __special? = !@special.nil?

  # A Float of the same kind and sign.
  def __sketch = @special || (@digits <=> 0).to_f

  def nan? = __sketch.nan?
  def finite? = __sketch.finite?
  def infinite? = __sketch.infinite?
  def zero? = __sketch.zero?
  def nonzero? = zero? ? nil : self

  def sign
    return SIGN_NaN if nan?

    (zero? ? 1 : (finite? ? 2 : 3)) * (__sketch.__sign_bit? ? -1 : 1)
  end

  def n_significant_digits = @special ? 0 : @digits.abs.to_s.size
  def exponent = n_significant_digits + @scale
  def precision = n_significant_digits + (@scale > 0 ? @scale : 0)
  def scale = @scale < 0 ? -@scale : 0
  def precision_scale = [precision, scale]

  def +@ = self
  def -@ = Primitive.allocate(BigDecimal).__fill(-@digits, @scale, @special && -@special)
  def abs = sign < 0 ? -self : self
  def hash = [@digits, @scale, sign].hash

  def dup = self
  alias clone dup

  # The other operand as a BigDecimal, or nil if it takes coercion.
  def __operand(other, precision = 0)
    case other
    when BigDecimal then other
    when Integer, Float then BigDecimal.__convert(other, 0)
    when Rational
      BigDecimal.__convert(other, [precision.zero? ? n_significant_digits : precision, 32].max)
    end
  end

  def coerce(other)
    number = __operand(other)
    raise TypeError, "#{Core.class_name(other)} can't be coerced into BigDecimal" unless number

    [number, self]
  end

  def <=>(other)
    return finite? ? to_r <=> other : __sketch <=> other if Primitive.kind_of?(other, Rational)

    number = __operand(other) or return Core.coerce_comparison(self, other)
    order = __sketch <=> number.__sketch
    return order if order != 0 || @special
    return (exponent <=> number.exponent) * (@digits <=> 0) if exponent != number.exponent

    left, right, = __aligned(number)
    left <=> right
  end

  def ==(other) = (self <=> other) == 0
  alias === ==
  alias eql? ==

  def <(other) = __relate(:<, other)
  def <=(other) = __relate(:<=, other)
  def >(other) = __relate(:>, other)
  def >=(other) = __relate(:>=, other)

  def __relate(operator, other)
    return Core.coerce_relation(self, operator, other) unless __operand(other)

    order = self <=> other
    !order.nil? && order.public_send(operator, 0)
  end

  # The digits of both at one scale, and that scale.
  def __aligned(other)
    common = [@scale, other.__scale].min
    [@digits * 10**(@scale - common), other.__digits * 10**(other.__scale - common), common]
  end
end

module Kernel
  def BigDecimal(value, precision = nil, exception: true)
    precision &&= Core.to_long(precision)
    return BigDecimal.__convert(value, precision) if exception

    Core.quietly { BigDecimal.__convert(value, precision) }
  end
  module_function :BigDecimal
end

require "bigdecimal/arithmetic"
require "bigdecimal/conversion"
require "bigdecimal/functions"
