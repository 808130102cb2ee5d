class Float
  INFINITY = Primitive.float_divide(1.0, 0.0)
  NAN = Primitive.float_abs(Primitive.float_divide(0.0, 0.0))
  EPSILON = 2.220446049250313e-16
  MAX = 1.7976931348623157e+308
  MIN = 2.2250738585072014e-308
  DIG = 15
  MANT_DIG = 53
  RADIX = 2
  MAX_EXP = 1024
  MIN_EXP = -1021
  MAX_10_EXP = 308
  MIN_10_EXP = -307

  class << self
    undef :new
  end

  def +(other)
    if Primitive.float?(other)
      Primitive.float_add(self, other)
    elsif Primitive.integer?(other)
      Primitive.float_add(self, other.__to_float)
    else
      Core.coerce_binary(self, :+, other)
    end
  end

  def -(other)
    if Primitive.float?(other)
      Primitive.float_subtract(self, other)
    elsif Primitive.integer?(other)
      Primitive.float_subtract(self, other.__to_float)
    else
      Core.coerce_binary(self, :-, other)
    end
  end

  def *(other)
    if Primitive.float?(other)
      Primitive.float_multiply(self, other)
    elsif Primitive.integer?(other)
      Primitive.float_multiply(self, other.__to_float)
    else
      Core.coerce_binary(self, :*, other)
    end
  end

  def /(other)
    if Primitive.float?(other)
      Primitive.float_divide(self, other)
    elsif Primitive.integer?(other)
      Primitive.float_divide(self, other.__to_float)
    else
      Core.coerce_binary(self, :/, other)
    end
  end

  def quo(other) = self / other
  alias fdiv quo

  def -@ = Primitive.float_negate(self)

  def %(other)
    other = other.__to_float if Primitive.integer?(other)
    return Core.coerce_binary(self, :%, other) unless Primitive.float?(other)

    Core.divided_by_zero if other.zero?
    Primitive.float_modulo(self, other)
  end
  alias modulo %

  def divmod(other)
    other = other.__to_float if Primitive.integer?(other)
    return Core.coerce_binary(self, :divmod, other) unless Primitive.float?(other)

    rest = self % other
    return [(self / other).to_i, rest] unless finite?
    return [rest.infinite? ? -1 : 0, rest] if other.infinite?

    [((self - rest) / other).round, rest]
  end

  def **(other)
    if Primitive.same?(other, 2)
      Primitive.float_multiply(self, self)
    elsif Primitive.integer?(other)
      Primitive.float_power(self, other.__to_float)
    elsif Primitive.float?(other)
      self < 0.0 ? __power_of_negative(other) : Primitive.float_power(self, other)
    else
      Core.coerce_binary(self, :**, other)
    end
  end

  def __power_of_negative(exponent)
    Primitive.declares :rare
    return Primitive.float_power(self, exponent) if Primitive.float_round(exponent) == exponent

    Core.complex_of_half_turns(Primitive.float_power(-self, exponent), exponent)
  end

  def ==(other)
    if Primitive.float?(other)
      Primitive.float_equal(self, other)
    else
      other == self ? true : false
    end
  end
  alias === ==

  def <(other)
    if Primitive.float?(other)
      Primitive.float_less(self, other)
    elsif Primitive.integer?(other)
      other > self
    else
      Core.coerce_relation(self, :<, other)
    end
  end

  def <=(other)
    if Primitive.float?(other)
      Primitive.float_less_or_equal(self, other)
    elsif Primitive.integer?(other)
      other >= self
    else
      Core.coerce_relation(self, :<=, other)
    end
  end

  def >(other)
    if Primitive.float?(other)
      Primitive.float_less(other, self)
    elsif Primitive.integer?(other)
      other < self
    else
      Core.coerce_relation(self, :>, other)
    end
  end

  def >=(other)
    if Primitive.float?(other)
      Primitive.float_less_or_equal(other, self)
    elsif Primitive.integer?(other)
      other <= self
    else
      Core.coerce_relation(self, :>=, other)
    end
  end

  def <=>(other)
    if Primitive.float?(other)
      return -1 if self < other
      return 1 if self > other

      Primitive.float_equal(self, other) ? 0 : nil
    elsif Primitive.integer?(other)
      0.0 <=> other.__difference_sign(self)
    else
      __compare_slowly(other)
    end
  end

  def __compare_slowly(other)
    Primitive.declares :rare
    return Core.coerce_comparison(self, other) unless infinite? && Core.responds?(other, :infinite?)

    direction = other.infinite?
    direction && (Core.compare(direction, 0) < 0) == negative? ? 0 : infinite?
  end

  def eql?(other) = Primitive.float?(other) && Primitive.float_equal(self, other)
  def hash = Primitive.builtin_hash(self)
  def coerce(other) = [Core.strict_float(other), self]

  def zero? = Primitive.float_equal(self, 0.0)
  def positive? = Primitive.float_less(0.0, self)
  def negative? = Primitive.float_less(self, 0.0)
  def nan? = !Primitive.float_equal(self, self)
  def finite? = abs <= 1.7976931348623157e+308
  def infinite? = abs > 1.7976931348623157e+308 ? (negative? ? -1 : 1) : nil
  def __sign_bit? = negative? || (zero? && 1.0 / self < 0.0)

  def abs = Primitive.float_abs(self)
  alias magnitude abs

  def arg
    return self if nan?

    __sign_bit? ? Math::PI : 0
  end
  alias angle arg
  alias phase arg

  def next_float = Primitive.float_next(self, INFINITY)
  def prev_float = Primitive.float_next(self, -INFINITY)
  def to_f = self

  def to_i = __fits_fixnum? ? Primitive.float_truncate(self) : __to_bignum
  alias to_int to_i

  def __fits_fixnum? = abs < 4.611686018427388e+18

  def __to_bignum
    raise FloatDomainError, to_s unless finite?

    Primitive.float_to_integer(self)
  end

  def to_s = Primitive.float_to_string(self)
  alias inspect to_s

  def to_r
    mantissa, exponent = __decompose
    exponent < 0 ? Core.rational(mantissa, 1 << -exponent) : (mantissa << exponent).to_r
  end

  # Integers m and e such that self is m * 2**e.
  def __decompose
    [Primitive.float_scale(Primitive.float_fraction(self), 53).to_i,
     Primitive.float_exponent(self) - 53]
  end

  def rationalize(tolerance = undefined)
    return __simplest_within(tolerance.abs) unless Primitive.undefined?(tolerance)

    mantissa, exponent = __decompose
    return to_r if mantissa.zero? || exponent >= 0

    to_r.rationalize(Core.rational(1, 2 << -exponent))
  end

  def __simplest_within(tolerance)
    return -(-self).__simplest_within(tolerance) if self < 0

    low = self - tolerance
    high = self + tolerance
    low == high ? to_r : Core.simplest_between(low.to_r, high.to_r)
  end

  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1
end
