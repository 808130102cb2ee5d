# Every Integer operator on operands around the edges of Fixnums and limbs.
def attempt
  yield
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

def checksum(values) = values.inspect.bytes.inject(0) { |sum, byte| (sum * 31 + byte) % 1_000_003 }

random = Random.new(8)
edges = [0, 1, 2, 7, 255, 10**9, 2**53 + 1, 2**62 - 1, 2**62, 2**63, 2**64 - 1, 2**64, 2**128 - 1]
numbers = edges + [70, 130, 700, 1500].map { |bits| random.rand(1 << bits) }
numbers += numbers.map(&:-@)
pairs = numbers.product(numbers)

%i[+ - * / % & | ^ <=> == < >= divmod remainder gcd lcm ceildiv allbits?].each do |name|
  puts "#{name} #{checksum(pairs.map { |left, right| attempt { left.send(name, right) } })}"
end
%i[<< >> [] round floor ceil truncate].each do |name|
  counts = [-200, -64, -19, -3, -1, 0, 1, 5, 62, 63, 64, 65, 200]
  puts "#{name} #{checksum(numbers.product(counts).map { |left, right| left.send(name, right) })}"
end
%i[~ abs bit_length even? succ pred to_s size].each do |name|
  puts "#{name} #{checksum(numbers.map(&name))}"
end
%i[<=> == < + * divmod].each do |name|
  floats = [0.5, -2.5, 2.0**53, 2.0**62, -(2.0**64), 1e40]
  small = numbers.select { |number| number.bit_length < 200 }
  puts "float #{name} #{checksum(small.product(floats).map { |a, b| a.send(name, b) })}"
end

p((2..36).all? { |radix| numbers.all? { |number| number.to_s(radix).to_i(radix) == number } })
p checksum(numbers.map { |number| Integer.sqrt(number.abs) })
p checksum(pairs.map { |left, right| left.pow(65_537, right | 1) })
p 3**200, (-3)**41, 2**-3, 0**0, 2**0.5, (10**30).digits.size, 255.digits(16), (10**40).fdiv(7)
p 25.round(-1, half: :even), 35.round(-1, half: :down), 0b101100[2..4], 65.chr, 233.chr("UTF-8")
p 1.step(10, 3).to_a, 10.step(by: -4, to: 1).to_a, 5.downto(2).size, 3.times.to_a

["0x1f", " -0b11 ", "0o17", "017", "1_000", "1__0", "12a", "", nil, 3.9].each do |value|
  p attempt { Integer(value) }
end
p Integer("z", 36), Integer("x", exception: false), "12abc".to_i, "ff".hex, "0x1A".oct
p attempt { 1 + nil }, attempt { 1 < "2" }, attempt { 256.chr }, attempt { 1.to_s(1) }

p [2**32 + 5, 2**33 + 5, 2**64 + 1].map { |seed| Random.new(seed).rand(1000) }
p Complex(-3, 0).abs, Complex(0.0, 2).abs

# Long numbers are divided by one limb in another way than short ones.
random = Random.new(3)
divisors = [1, 2, 3, 10, 96, 2**31, 2**32 + 1, 2**62 - 1, 2**62, 2**62 + 1, 3 << 60, 2**64 - 1]
residues = (18..24).flat_map do |limbs|
  numbers = [2**(64 * limbs) - 1, 2**(64 * limbs - 64), random.rand(2**(64 * limbs)), -(7**(23 * limbs))]
  numbers.product(divisors).map do |number, divisor|
    quotient, rest = number.divmod(divisor)
    quotient * divisor + rest == number && number % divisor == rest && rest < divisor ? rest : nil
  end
end
p residues.sum

# By constants, over the whole range of a word.
def divided(n) = [n / 3, n / 7, n % 10, n / 1_000_000_007, n % 998_244_353, n / 4_611_686_018_427_387_903, n / 2_305_843_009_213_693_953]
random = Random.new(5)
edges = [0, 1, -1, 6, 7, -7, -8, 2**62 - 1, -2**62, 2**61, 2**61 + 1, -2**61 - 1]
p edges.map { divided(it) }
p Array.new(2000) { divided(random.rand(-2**62...2**62)) }.transpose.map(&:sum)

# Decimal text around the sizes at which it is split.
[20, 279, 280, 281, 560, 561, 1121, 5000].each do |digits|
  numbers = [10**digits - 1, 10**digits, 10**digits + 1, -(7**digits)]
  p numbers.map { it.to_s == "#{"-" if it < 0}#{it.abs.digits.reverse.join}" }
end
