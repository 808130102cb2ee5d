class BigDecimal
  def to_i
    __check_finite
    return 0 if exponent <= 0

    @scale >= 0 ? @digits * 10**@scale : fix.to_i
  end
  alias to_int to_i

  def to_r = __check_finite && (@digits * 10r**@scale)
  def __check_finite = finite? || Core::DecimalModes.refuse(__sketch)

  def to_f
    return __sketch if __special?

    float = "#{@digits}e#{@scale}".to_f
    flag = float.zero? ? EXCEPTION_UNDERFLOW : EXCEPTION_OVERFLOW
    if (float.zero? || float.infinite?) && Core::DecimalModes[:exceptions].anybits?(flag)
      raise FloatDomainError, "BigDecimal to Float conversion"
    end

    float
  end

  def split
    digits = finite? ? @digits.abs.to_s : __sketch.abs.to_s
    [sign <=> 0, digits, 10, exponent]
  end

  # The format may hold a sign for positive numbers, a size for groups of digits, and F for no
  # exponent.
  def to_s(format = nil)
    __text((format.nil? || Primitive.string?(format) ? format : __checked_group(format)).to_s)
  end

  def __text(format)
    prefix = sign < 0 ? "-" : (nan? ? "" : format[/\A[+ ]/].to_s)
    body = __special? ? __sketch.abs.to_s : __body(format.match?(/f/i), format[/\d+/].to_i)
    (prefix + body).force_encoding(Encoding::US_ASCII)
  end

  def __checked_group(size)
    if Core.to_c_int(size) > 0
      Core.to_c_int(size)
    else
      raise(ArgumentError, "argument must be positive")
    end
  end

  def __body(positional, group)
    digits = @digits.abs.to_s
    return "0.#{__grouped(digits, group)}e#{exponent}" unless positional

    digits = digits.ljust(exponent + 1, "0").rjust(scale + 1, "0")
    point = [exponent, 1].max
    "#{__grouped(digits[0, point].reverse, group).reverse}.#{__grouped(digits[point..], group)}"
  end

  def __grouped(digits, size)
    size.zero? ? digits : digits.chars.each_slice(size).map(&:join).join(" ")
  end

  def inspect = __text("")

  def _dump(_depth = nil)
    words = __special? ? 1 : (exponent - 1) / 9 - @scale / 9 + 1
    "#{words * 9}:#{self}"
  end
end
