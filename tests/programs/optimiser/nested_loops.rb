# An inner loop that only computes is in the fast copy of the loop around it. Each of these
# leaves that copy in the middle of an inner turn.
def lowest_clear_bits(masks)
  found = []
  index = 0
  while index < masks.size
    mask = masks[index]
    bit = 0
    bit += 1 while mask & (1 << bit) != 0
    found << bit
    index += 1
  end
  found
end

def powers(bases, turns)
  total = 0
  index = 0
  while index < bases.size
    base = bases[index]
    power = 1
    outer = 0
    while outer < turns
      inner = 0
      while inner < 3
        power = power * base + inner
        inner += 1
      end
      outer += 1
    end
    total += power
    index += 1
  end
  total
end

def first_divisor(numbers, least)
  index = 0
  while index < numbers.size
    number = numbers[index]
    divisor = least
    while divisor * divisor <= number
      return [index, divisor] if number % divisor == 0

      divisor += 1
    end
    index += 1
  end
end

p lowest_clear_bits([0, 1, 7, 2**61 - 1, 2**62 - 1, 5, 2**80 - 1, 3])
p powers([2, 3, 5], 2), powers([2, 1000, 3, 2**40], 4), powers([2, 1.5, 3r], 2)
p first_divisor([7, 11, 13], 2), first_divisor([7, 11, 91, 4], 2), first_divisor([7, 2**64 + 1], 2)
begin
  first_divisor([7], 0)
rescue ZeroDivisionError => error
  p error
end
