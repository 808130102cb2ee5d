# Floats as text, their rounding, and the exact number classes.
def attempt
  yield
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

def checksum(values) = values.inspect.bytes.inject(0) { |sum, byte| (sum * 31 + byte) % 1_000_003 }

random = Random.new(11)
floats = [0.0, -0.0, 0.1, 0.5, 1.5, 2.5, 2.675, 5.015, 1e-5, 1e15, 1e16, 1e23, 5e-324, Float::MAX]
floats += Array.new(400) { (random.rand - 0.5) * 10.0**random.rand(-8..18) }
floats += Array.new(400) { random.rand(-100_000..100_000) / 1000.0 }

p floats.first(14), checksum(floats), floats.all? { |float| float.to_s.to_f == float }
%i[round floor ceil truncate].each do |name|
  rounded = floats.product([-2, 0, 1, 2, 5, 12]).map { |float, digits| float.send(name, digits) }
  puts "#{name} #{checksum(floats.map(&name))} #{checksum(rounded)}"
end
%i[even down].each { |half| p checksum(floats.map { |float| float.round(2, half:) }) }
%w[%f %.0f %.2f %10.3f %-+12.1f| %08.2f %e %.2e %g %.3g %#g %a].each do |template|
  puts "#{template} #{checksum(floats.map { |float| template % float })}"
end
p checksum(floats.map(&:to_r)), checksum(floats.drop(14).map(&:rationalize))
p 7.5 % -2, -7.5.divmod(2), 1.0.next_float, 0.1.step(0.5, 0.1).to_a, (-8.0)**0.5
p attempt { Float::NAN.to_i }, attempt { Float("1e") }, Float("0x1.8p1"), "1_0.5e1x".to_f
p Math.sqrt(2), Math.cbrt(27), Math.log(8, 2), Math.log(10**400), Math.gamma(6), Math.hypot(3, 4)
p attempt { Math.sqrt(-1) }, attempt { Math.sin("1") }

p 1/3r + 1/6r, 2/3r * 3, 1 / 3r, (2/3r)**-2, 7/2r % 1, (22/7r).round(2), 0.3.rationalize(1/100r)
p Rational("1.25"), Rational(1.5, 3), "3/9x".to_r, attempt { Rational(1, 0) }, 1/2r <=> 0.5
p (1 + 2i) * (3 - 1i), (1 + 2i) / (3 + 4i), (1 + 1i)**8, Complex("1.5-2i"), (3 + 4i).abs
p Complex.polar(2, 1), "2@0".to_c, attempt { 1i.to_f }, Complex(1, 0.0).to_s

random = Random.new(2**40 + 3)
p random.rand(100), random.rand(1.5), random.rand(1.0..2.0), random.rand(10**30), random.bytes(6)
