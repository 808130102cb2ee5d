require "bigdecimal"
require "bigdecimal/util"

numbers = %w[0.1 -2.50 1e20 123456789.987654321 -0.000007 3].map(&:to_d)
numbers.product(numbers) do |left, right|
  puts [left + right, left * right, left / right, left % right, left.div(right, 5), left <=> right].join(" ")
end

%i[up down half_up half_down half_even ceiling floor].each do |mode|
  p %w[2.5 -2.5 3.5 0.004].map { |text| BigDecimal(text).round(0, mode).to_s("F") }
end

price = BigDecimal("1234567.891")
p price.to_s("+3F"), price.to_i, price.to_r, price.to_f, price.floor(-2), price.frac, price.split
p price.precision, price.scale, 0.1.to_d + 1/4r, 2 * price, price**-2, price._dump, "1.5x".to_d
p BigDecimal(2).sqrt(30), BigMath.log(price, 25), BigMath.exp(BigDecimal("-10.5"), 20)
p BigDecimal("NaN") + 1, -BigDecimal("0"), BigDecimal("x", exception: false), BigDecimal(1/3r, 4)
