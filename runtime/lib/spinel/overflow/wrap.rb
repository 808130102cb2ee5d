# For --int-overflow=wrap.
require_relative "operators"

class << Core
  def overflow(exact)
    low_bits = exact & 0xffff_ffff_ffff_ffff
    low_bits.bit_length < 64 ? low_bits : low_bits - 0x1_0000_0000_0000_0000
  end
end
