# Integer's arithmetic and comparisons.
class Integer
  class << self
    undef :new

    def try_convert(value) = Core.try_convert(value, Integer, :to_int)

    def sqrt(value)
      number = Core.to_int(value)
      Math.__domain_error("isqrt") if number < 0
      number < 1 << 52 ? Math.sqrt(number).to_i : Primitive.integer_square_root(number)
    end
  end

  def +(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_add(self, other)
    elsif Primitive.integer?(other)
      Primitive.integer_add(self, other)
    elsif Primitive.float?(other)
      Primitive.float_add(__to_float, other)
    else
      Core.coerce_binary(self, :+, other)
    end
  end

  def -(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_subtract(self, other)
    elsif Primitive.integer?(other)
      Primitive.integer_subtract(self, other)
    elsif Primitive.float?(other)
      Primitive.float_subtract(__to_float, other)
    else
      Core.coerce_binary(self, :-, other)
    end
  end

  def *(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_multiply(self, other)
    elsif Primitive.integer?(other)
      Primitive.integer_multiply(self, other)
    elsif Primitive.float?(other)
      Primitive.float_multiply(__to_float, other)
    else
      Core.coerce_binary(self, :*, other)
    end
  end

  def /(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Core.divided_by_zero if Primitive.same?(other, 0)
      Primitive.fixnum_divide(self, other)
    elsif Primitive.integer?(other)
      Core.divided_by_zero if Primitive.same?(other, 0)
      Primitive.integer_divide(self, other)
    elsif Primitive.float?(other)
      Primitive.float_divide(__to_float, other)
    else
      Core.coerce_binary(self, :/, other)
    end
  end

  def %(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Core.divided_by_zero if Primitive.same?(other, 0)
      Primitive.fixnum_modulo(self, other)
    elsif Primitive.integer?(other)
      Core.divided_by_zero if Primitive.same?(other, 0)
      Primitive.integer_modulo(self, other)
    elsif Primitive.float?(other)
      Core.divided_by_zero if other == 0.0
      Primitive.float_modulo(__to_float, other)
    else
      Core.coerce_binary(self, :%, other)
    end
  end
  alias modulo %

  def -@
    Primitive.declares :fixnum_operator
    0 - self
  end

  def div(other)
    return self / other if Primitive.integer?(other)

    Primitive.float?(other) ? __to_float.div(other) : Core.coerce_binary(self, :div, other)
  end

  def divmod(other)
    return __divmod_slowly(other) unless Primitive.fixnum?(self) && Primitive.fixnum?(other)

    [self / other, self % other]
  end

  def __divmod_slowly(other)
    return __to_float.divmod(other) if Primitive.float?(other)
    return Core.coerce_binary(self, :divmod, other) unless Primitive.integer?(other)

    quotient = self / other
    [quotient, self - quotient * other]
  end

  def remainder(other)
    return super unless Primitive.integer?(other)

    self < 0 ? -(-self % other.abs) : self % other.abs
  end

  def ceildiv(other) = -div(0 - other)

  def fdiv(other)
    if Primitive.integer?(other)
      __fits_float? && other.__fits_float? ? __to_float / other : __large_fdiv(other)
    elsif Primitive.float?(other)
      __to_float / other
    else
      Core.implicit_float(Core.coerce_binary(self, :fdiv, other))
    end
  end

  def __large_fdiv(other)
    Primitive.declares :rare
    common = other.zero? ? 1 : gcd(other)
    top = self / common
    bottom = other / common
    quick = bottom.zero? || (bottom.__fits_float? && top.__to_float.finite?)
    quick ? top.__to_float / bottom : top.__exact_fdiv(bottom)
  end

  # Divides to more bits than a Float has; the last one stands for any remainder.
  def __exact_fdiv(other)
    shift = 65 + other.abs.bit_length - abs.bit_length
    quotient, rest = shift > 0 ? (abs << shift).divmod(other.abs) : abs.divmod(other.abs << -shift)
    magnitude = Primitive.float_scale((rest.zero? ? quotient : quotient | 1).__to_float, -shift)
    negative? == other.negative? ? magnitude : -magnitude
  end

  def **(other)
    if Primitive.same?(other, 2)
      self * self
    elsif Primitive.fixnum?(self) && Primitive.fixnum?(other) && other >= 0 && other < 1024
      Primitive.integer_power(self, other)
    elsif Primitive.float?(other)
      __to_float**other
    else
      __power(other)
    end
  end

  def __power(other)
    return Core.coerce_binary(self, :**, other) unless Primitive.integer?(other)
    return other.even? ? 1 : self if abs == 1
    return Core.rational(1, self**-other) if other < 0
    return other.zero? ? 1 : 0 if zero?

    __natural_power(other)
  end

  def __natural_power(other)
    raise ArgumentError, "exponent is too large" if abs.bit_length * other > Core::MAX_INTEGER_BITS

    Primitive.integer_power(self, other)
  end

  def pow(exponent, modulus = undefined)
    Primitive.undefined?(modulus) ? self**exponent : __modular_power(exponent, modulus)
  end

  def __modular_power(exponent, modulus)
    unless Primitive.integer?(exponent)
      raise TypeError, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer"
    end
    if exponent < 0
      raise RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified"
    end
    unless Primitive.integer?(modulus)
      raise TypeError, "Integer#pow() 2nd argument not allowed unless all arguments are integers"
    end

    Primitive.integer_modular_power(self % modulus.abs, exponent, modulus.abs) % modulus
  end

  def gcd(other)
    raise TypeError, "not an integer" unless Primitive.integer?(other)

    Primitive.integer_gcd(self, other)
  end

  def lcm(other)
    divisor = gcd(other)
    divisor.zero? ? 0 : (self / divisor * other).abs
  end

  def gcdlcm(other) = [gcd(other), lcm(other)]

  def ==(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.same?(self, other)
    elsif Primitive.integer?(other)
      Primitive.same?(Primitive.integer_compare(self, other), 0)
    elsif Primitive.float?(other)
      Primitive.float_equal(__difference_sign(other), 0.0)
    else
      other == self ? true : false
    end
  end
  alias === ==

  def <(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_less(self, other)
    elsif Primitive.integer?(other)
      Primitive.fixnum_less(Primitive.integer_compare(self, other), 0)
    elsif Primitive.float?(other)
      __difference_sign(other) < 0.0
    else
      Core.coerce_relation(self, :<, other)
    end
  end

  def <=(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_less_or_equal(self, other)
    elsif Primitive.integer?(other)
      Primitive.fixnum_less_or_equal(Primitive.integer_compare(self, other), 0)
    elsif Primitive.float?(other)
      __difference_sign(other) <= 0.0
    else
      Core.coerce_relation(self, :<=, other)
    end
  end

  def >(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_less(other, self)
    elsif Primitive.integer?(other)
      Primitive.fixnum_less(0, Primitive.integer_compare(self, other))
    elsif Primitive.float?(other)
      __difference_sign(other) > 0.0
    else
      Core.coerce_relation(self, :>, other)
    end
  end

  def >=(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_less_or_equal(other, self)
    elsif Primitive.integer?(other)
      Primitive.fixnum_less_or_equal(0, Primitive.integer_compare(self, other))
    elsif Primitive.float?(other)
      __difference_sign(other) >= 0.0
    else
      Core.coerce_relation(self, :>=, other)
    end
  end

  def <=>(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_less(self, other) ? -1 : (Primitive.same?(self, other) ? 0 : 1)
    elsif Primitive.integer?(other)
      Primitive.integer_compare(self, other)
    elsif Primitive.float?(other)
      __difference_sign(other) <=> 0.0
    else
      Core.coerce_comparison(self, other)
    end
  end

  # A Float with the sign of the exact difference, or NaN.
  def __difference_sign(float)
    if __fits_float? || float.nan?
      Primitive.float_subtract(__to_float, float)
    else
      Primitive.fixnum_to_float(Primitive.integer_compare_float(self, float))
    end
  end

  def __fits_float?
    Primitive.fixnum?(self) && self <= 0x20_0000_0000_0000 && self >= -0x20_0000_0000_0000
  end

  def coerce(other)
    Primitive.integer?(other) ? [other, self] : [Core.strict_float(other), __to_float]
  end

  def integer? = true
  def zero? = Primitive.same?(self, 0)
  def even? = Primitive.same?(self & 1, 0)
  def odd? = Primitive.same?(self & 1, 1)
  def pred = self - 1

  def succ = self + 1
  alias next succ

  def abs = self < 0 ? 0 - self : self
  alias magnitude abs

  def times
    return Core.enumerator(self, :times) { self < 0 ? 0 : self } unless block_given?

    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return Core.enumerator(self, :upto, limit) { __count_to(limit, 1) } unless block_given?

    number = self
    until number > limit
      yield number
      number += 1
    end
    self
  end

  def downto(limit)
    return Core.enumerator(self, :downto, limit) { __count_to(limit, -1) } unless block_given?

    number = self
    until number < limit
      yield number
      number -= 1
    end
    self
  end

  def __count_to(limit, stride)
    Primitive.declares :rare
    Core.coerce_relation(self, :>, limit) unless Primitive.kind_of?(limit, Numeric)
    Core.step_size(self, limit, stride, false)
  end
end
