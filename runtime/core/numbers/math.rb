module Math
  PI = 3.141592653589793
  E = 2.718281828459045

  class DomainError < StandardError
  end

  def self.__domain_error(name)
    Primitive.declares :rare
    raise DomainError, "Numerical argument is out of domain - #{name}"
  end

  # Yields a Float that is `x` with some bits shifted out, and how many: a Bignum may be too large.
  def self.__scaled(x, name)
    shift = Primitive.integer?(x) && x.bit_length >= 1023 ? x.bit_length - 53 : 0
    x = Core.to_float(shift > 0 ? x >> shift : x)
    __domain_error(name) if x < 0.0
    yield x, shift
  end

  def self.__log(value)
    __scaled(value, "log") { |x, shift| Primitive.math_log(x) + shift * 0.6931471805599453 }
  end

  module_function

  def sin(x) = Primitive.math_sin(Core.to_float(x))
  def cos(x) = Primitive.math_cos(Core.to_float(x))
  def tan(x) = Primitive.math_tan(Core.to_float(x))
  def atan(x) = Primitive.math_atan(Core.to_float(x))
  def sinh(x) = Primitive.math_sinh(Core.to_float(x))
  def cosh(x) = Primitive.math_cosh(Core.to_float(x))
  def tanh(x) = Primitive.math_tanh(Core.to_float(x))
  def asinh(x) = Primitive.math_asinh(Core.to_float(x))
  def exp(x) = Primitive.math_exp(Core.to_float(x))
  def expm1(x) = Primitive.math_expm1(Core.to_float(x))
  def erf(x) = Primitive.math_erf(Core.to_float(x))
  def erfc(x) = Primitive.math_erfc(Core.to_float(x))
  def hypot(x, y) = Primitive.math_hypot(Core.to_float(x), Core.to_float(y))
  def atan2(y, x) = Primitive.math_atan2(Core.to_float(y), Core.to_float(x))
  def ldexp(x, exponent) = Primitive.float_scale(Core.to_float(x), Core.to_c_int(exponent))

  def asin(x)
    x = Core.to_float(x)
    Math.__domain_error("asin") if x.abs > 1.0
    Primitive.math_asin(x)
  end

  def acos(x)
    x = Core.to_float(x)
    Math.__domain_error("acos") if x.abs > 1.0
    Primitive.math_acos(x)
  end

  def atanh(x)
    x = Core.to_float(x)
    Math.__domain_error("atanh") if x.abs > 1.0
    Primitive.math_atanh(x)
  end

  def acosh(x)
    x = Core.to_float(x)
    Math.__domain_error("acosh") if x < 1.0
    Primitive.math_acosh(x)
  end

  def log1p(x)
    x = Core.to_float(x)
    Math.__domain_error("log1p") if x < -1.0
    Primitive.math_log1p(x)
  end

  def sqrt(x)
    x = Core.to_float(x)
    Math.__domain_error("sqrt") if x < 0.0
    # Adding zero turns -0.0 into 0.0.
    Primitive.float_sqrt(x) + 0.0
  end

  def cbrt(x)
    x = Core.to_float(x)
    root = Primitive.math_cbrt(x)
    # A step of Newton's method mends the C library's last digit.
    root.finite? && !root.zero? ? (2.0 * root + x / root / root) / 3.0 : root
  end

  def log(x, base = undefined)
    Primitive.undefined?(base) ? Math.__log(x) : Math.__log(x) / Math.__log(base)
  end

  def log2(value) = Math.__scaled(value, "log2") { |x, shift| Primitive.math_log2(x) + shift }

  def log10(value)
    Math.__scaled(value, "log10") do |x, shift|
      Primitive.math_log10(x) + shift * 0.3010299956639812
    end
  end

  def frexp(x)
    x = Core.to_float(x)
    [Primitive.float_fraction(x), Primitive.float_exponent(x)]
  end

  def gamma(x)
    x = Core.to_float(x)
    whole = Primitive.float_floor(x) == x
    Math.__domain_error("gamma") if whole && x < 0.0
    return (1...x.to_i).inject(1, :*).to_f if whole && x >= 1.0 && x <= 23.0

    Primitive.math_tgamma(x)
  end

  def lgamma(x)
    x = Core.to_float(x)
    Math.__domain_error("lgamma") if x == -Float::INFINITY
    negative = x.zero? ? x.__sign_bit? : x < 0.0 && x % 2.0 > 1.0
    [Primitive.math_lgamma(x), negative ? -1 : 1]
  end
end
