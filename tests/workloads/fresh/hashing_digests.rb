# Mixes bits: a SHA-1 round function, a 64-bit generator and a Bloom filter.
MASK32 = 0xFFFF_FFFF
MASK64 = 0xFFFF_FFFF_FFFF_FFFF

def rotate(word, count) = ((word << count) | (word >> (32 - count))) & MASK32

def compress(state, block)
  words = block.unpack("N16")
  (16..79).each { |i| words << rotate(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1) }
  a, b, c, d, e = state
  words.each_with_index do |word, round|
    mixed = round < 20 ? (b & c) | (~b & d) : b ^ c ^ d
    a, b, c, d, e = (rotate(a, 5) + mixed + e + word + 0x5A82_7999) & MASK32, a, rotate(b, 30), c, d
  end
  state.zip([a, b, c, d, e]).map { |old, new| (old + new) & MASK32 }
end

class SplitMix
  def initialize(seed) = @state = seed

  def next
    @state = (@state + 0x9E37_79B9_7F4A_7C15) & MASK64
    mixed = ((@state ^ (@state >> 30)) * 0xBF58_476D_1CE4_E5B9) & MASK64
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D0_49BB_1331_11EB) & MASK64
    mixed ^ (mixed >> 31)
  end
end

state = [1, 2, 3, 4, 5]
25_000.times { |number| state = compress(state, [number].pack("N") * 16) }
p state

generator = SplitMix.new(1)
bits = Array.new(4096, 0)
repeats = 1_000_000.times.count do
  place = generator.next % (4096 * 32)
  was_set = bits[place >> 5][place & 31] == 1
  bits[place >> 5] ^= 1 << (place & 31)
  was_set
end
p repeats
