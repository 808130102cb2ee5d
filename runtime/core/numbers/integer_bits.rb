module Core
  # Powers and shifts refuse to make a larger Integer.
  MAX_INTEGER_BITS = 0xffff_ffff
end

# Integers as strings of bits.
class Integer
  def &(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_and(self, other)
    elsif Primitive.integer?(other)
      Primitive.integer_and(self, other)
    else
      Core.coerce_bitwise(self, :&, other)
    end
  end

  def |(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_or(self, other)
    elsif Primitive.integer?(other)
      Primitive.integer_or(self, other)
    else
      Core.coerce_bitwise(self, :|, other)
    end
  end

  def ^(other)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(other)
      Primitive.fixnum_xor(self, other)
    elsif Primitive.integer?(other)
      Primitive.integer_xor(self, other)
    else
      Core.coerce_bitwise(self, :^, other)
    end
  end

  def ~ = -1 - self

  def <<(count)
    if Primitive.fixnum?(self) && Primitive.fixnum?(count) && count >= 0 && count <= 64
      Primitive.fixnum_shift_left(self, count)
    else
      __shift(Core.to_int(count))
    end
  end

  def >>(count)
    Primitive.declares :fixnum_operator
    if Primitive.fixnum?(self) && Primitive.fixnum?(count) && count >= 0
      Primitive.fixnum_shift_right(self, count)
    else
      __shift(0 - Core.to_int(count))
    end
  end

  def __shift(count)
    if count > 0 && !zero?
      raise RangeError, "shift width too big" if count > Core::MAX_INTEGER_BITS

      Primitive.integer_shift_left(self, count)
    else
      count = count.abs
      Primitive.integer_shift_right(self, Primitive.fixnum?(count) ? count : bit_length + 1)
    end
  end

  def [](index, length = undefined)
    if Primitive.fixnum?(self) && Primitive.fixnum?(index) && Primitive.undefined?(length) &&
       index >= 0
      Primitive.fixnum_and(Primitive.fixnum_shift_right(self, index), 1)
    elsif Primitive.undefined?(length)
      return __bit_range(index) if Primitive.kind_of?(index, Range)

      __bit(index.nil? && !Primitive.fixnum?(self) ? Core.to_long(index) : Core.to_int(index))
    else
      index = Core.to_int(index)
      length = Core.to_int(length)
      length < 0 ? self >> index : (self >> index) & ((1 << length) - 1)
    end
  end

  def __bit(index)
    return 0 if index < 0

    Primitive.integer_bit(self, Primitive.fixnum?(index) ? index : bit_length)
  end

  def __bit_range(range)
    first = range.begin
    last = range.end
    past = last && (range.exclude_end? ? last : last + 1)
    if first.nil?
      return 0 if past && (self & ((1 << past) - 1)).zero?

      raise ArgumentError, "The beginless range for Integer#[] results in infinity"
    end
    last.nil? || last < first ? self >> first : self[first, past - first]
  end

  def allbits?(mask)
    mask = Core.to_int(mask)
    self & mask == mask
  end

  def anybits?(mask) = !(self & Core.to_int(mask)).zero?
  def nobits?(mask) = (self & Core.to_int(mask)).zero?
  def bit_length = Primitive.integer_bit_length(self)
  def size = Primitive.fixnum?(self) ? 8 : (abs.bit_length + 7) / 8
end
