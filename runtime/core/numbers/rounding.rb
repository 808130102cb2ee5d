class Integer
  def floor(digits = 0) = __to_multiple(digits) { |unit| self - self % unit }
  def ceil(digits = 0) = __to_multiple(digits) { |unit| self + -self % unit }
  def truncate(digits = 0) = __to_multiple(digits) { |unit| self - remainder(unit) }

  def round(digits = 0, half: nil)
    mode = Core.rounding_mode(half)
    digits = Core.to_c_int(digits)
    return 0 if digits < -bit_length

    __to_multiple(digits) { |unit| __divide_rounding(unit, mode) * unit }
  end

  # Yields the power of ten that rounding to `digits` gives a multiple of, unless that is 1 or less.
  def __to_multiple(digits)
    digits = Core.to_c_int(digits)
    digits >= 0 ? self : yield(10**-digits)
  end

  # The nearest Integer to the quotient. The divisor is positive.
  def __divide_rounding(divisor, mode)
    quotient, rest = abs.divmod(divisor)
    order = rest * 2 <=> divisor
    quotient += 1 if order > 0 || (order == 0 && (mode == :up || (mode == :even && quotient.odd?)))
    self < 0 ? -quotient : quotient
  end
end

class Float
  def floor(digits = undefined)
    return __floor_to(Core.to_c_int(digits)) unless Primitive.undefined?(digits)
    return __to_bignum unless __fits_fixnum?

    whole = Primitive.float_truncate(self)
    self < Primitive.fixnum_to_float(whole) ? whole - 1 : whole
  end

  def ceil(digits = undefined)
    return __ceil_to(Core.to_c_int(digits)) unless Primitive.undefined?(digits)
    return __to_bignum unless __fits_fixnum?

    whole = Primitive.float_truncate(self)
    self > Primitive.fixnum_to_float(whole) ? whole + 1 : whole
  end

  def truncate(digits = undefined)
    return to_i if Primitive.undefined?(digits)

    negative? ? ceil(digits) : floor(digits)
  end

  def round(digits = undefined, half: nil)
    unless Primitive.undefined?(digits) && half.nil?
      digits = Primitive.undefined?(digits) ? 0 : Core.to_c_int(digits)
      return __round_to(digits, Core.rounding_mode(half))
    end
    return __to_bignum unless __fits_fixnum?

    whole = Primitive.float_truncate(self)
    whole + Primitive.float_truncate((self - Primitive.fixnum_to_float(whole)) * 2.0)
  end

  def __floor_to(digits)
    return floor.floor(digits) if digits <= 0
    return self if __exact_to?(digits)
    return 0.0 if positive? && __vanishes_at?(digits)
    return to_r.floor(digits).to_f if digits >= DIG

    scale = 10.0**digits
    scaled = Primitive.float_floor(self * scale)
    above = (scaled + 1.0) / scale
    above > self ? scaled / scale : above
  end

  def __ceil_to(digits)
    return ceil.ceil(digits) if digits <= 0
    return self if __exact_to?(digits)
    return 0.0 if negative? && __vanishes_at?(digits)
    return to_r.ceil(digits).to_f if digits >= DIG

    scale = 10.0**digits
    -Primitive.float_floor(-self * scale) / scale
  end

  def __round_to(digits, mode)
    return to_i.round(digits, half: mode) if digits < 0
    return __round_scaled(1.0, mode).to_i if digits == 0
    return self if __exact_to?(digits)
    return 0.0 if __vanishes_at?(digits)
    return to_r.round(digits, half: mode).to_f if digits >= DIG

    scale = 10.0**digits
    __round_scaled(scale, mode) / scale
  end

  # The whole Float nearest to self * scale. A tie is judged on the unscaled number, because the
  # product may itself have been rounded.
  def __round_scaled(scale, mode)
    return -(-self).__round_scaled(scale, mode) if negative?

    nearest = Primitive.float_round(self * scale)
    return nearest if abs >= 4_503_599_627_370_496.0 || !finite?

    if mode == :up
      scale > 1.0 && (nearest + 0.5) / scale <= self ? nearest + 1.0 : nearest
    elsif mode == :down
      (nearest - 0.5) / scale >= self ? nearest - 1.0 : nearest
    else
      __round_scaled_to_even(scale)
    end
  end

  def __round_scaled_to_even(scale)
    whole = Primitive.float_floor(self)
    fraction = (self - whole) * scale
    below = whole * scale + Primitive.float_floor(fraction)
    return below + 1.0 if fraction % 1.0 > 0.5

    fraction % 1.0 == 0.5 || (below + 0.5) / scale <= self ? below + below % 2.0 : below
  end

  # Whether rounding to this many digits cannot change the number.
  def __exact_to?(digits)
    exponent = Primitive.float_exponent(self)
    zero? || !finite? || digits >= 17 - (exponent > 0 ? exponent / 4 : -(-exponent / 3) - 1)
  end

  def __vanishes_at?(digits)
    exponent = Primitive.float_exponent(self)
    digits < (exponent > 0 ? -(exponent / 3 + 1) : -exponent / 4)
  end
end
