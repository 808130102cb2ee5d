require "bigdecimal"

module Core::FixedPoint
  # By Machin's formula.
  def self.pi(one) = 16 * inverse_tangent(one / 5, one) - 4 * inverse_tangent(one / 239, one)

  def self.sin(x, one)
    x %= 2 * pi(one)
    series(x) { |term, n| -term * x / one * x / one / (2 * n * (2 * n + 1)) }
  end

  # Each turn halves the angle.
  def self.atan(x, one)
    4.times { x = x * one / (one + Integer.sqrt(one * one + x * x)) }
    16 * inverse_tangent(x, one)
  end

  # For a function of a finite argument, whose result may be much smaller than 1.
  def self.apply(value, digits, name)
    digits = checked_digits(digits, name)
    x = operand(value, digits)
    return BigDecimal::NAN unless x.finite?

    compute(digits, x.exponent.abs + x.n_significant_digits) { |one| yield of(x, one), one }
  end
end

module BigMath
  module_function

  def sqrt(value, digits) = Core::FixedPoint.operand(value, digits).sqrt(digits)
  def E(digits) = BigMath.exp(1, Core::FixedPoint.checked_digits(digits, "E"))
  def PI(digits) = Core::FixedPoint.apply(0, digits, "PI") { |_, one| Core::FixedPoint.pi(one) }

  def tan(value, digits)
    BigMath.sin(value, digits + 8).div(BigMath.cos(value, digits + 8), digits)
  end

  def sin(value, digits)
    Core::FixedPoint.apply(value, digits, "sin") { |x, one| Core::FixedPoint.sin(x, one) }
  end

  def cos(value, digits)
    fixed = Core::FixedPoint
    fixed.apply(value, digits, "cos") { |x, one| fixed.sin(x + fixed.pi(one) / 2, one) }
  end

  def atan(value, digits)
    return BigMath.PI(digits + 2).div(2 * value.infinite?, digits) if value.infinite?

    Core::FixedPoint.apply(value, digits, "atan") { |x, one| Core::FixedPoint.atan(x, one) }
  end
end
