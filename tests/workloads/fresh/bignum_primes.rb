# Tests large numbers for primality, and sums exact fractions.
def probable_prime?(number)
  odd = number - 1
  twos = 0
  odd, twos = odd / 2, twos + 1 while odd.even?
  [2, 3, 5].all? do |base|
    witness = base.pow(odd, number)
    witness == 1 || twos.times.any? do
      (witness == number - 1).tap { witness = witness * witness % number }
    end
  end
end

def collatz_steps(number)
  steps = 0
  until number == 1
    number = number.even? ? number >> 1 : 3 * number + 1
    steps += 1
  end
  steps
end

start = 10**60 + 1
p (start..start + 30_000).step(2).count { |number| probable_prime?(number) }
p (1..1200).sum { |power| collatz_steps(2**power + 1) }
p (1..6000).sum { |term| Rational(1, term) }.denominator.digits.sum
p (1..12_000).reduce(:*).to_s.size
