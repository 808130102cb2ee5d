# Holds the program's own Integer arithmetic to 64 bits. Calls here and in the core library are
# sealed, so they still reach the exact operators.
class Integer
  def +(other) = Core.fit_64_bits(self + other)
  def -(other) = Core.fit_64_bits(self - other)
  def *(other) = Core.fit_64_bits(self * other)
  def **(other) = Core.fit_64_bits(self**other)
  def <<(count) = Core.fit_64_bits(self << count)
  def -@ = Core.fit_64_bits(-self)
end

class << Core
  def fit_64_bits(result)
    fits = Primitive.fixnum?(result) || !Primitive.integer?(result) || result.bit_length < 64
    fits ? result : overflow(result)
  end
end
