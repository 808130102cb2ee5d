# Integers as other things.
class Integer
  def to_i = self
  alias to_int to_i

  def ord = self
  def numerator = self
  def denominator = 1
  def to_r = Core.reduced_rational(self, 1)
  def rationalize(_tolerance = nil) = to_r
  def to_f = __to_float

  def __to_float
    Primitive.fixnum?(self) ? Primitive.fixnum_to_float(self) : Primitive.integer_to_float(self)
  end

  def to_s(radix = 10)
    radix = Core.to_c_int(radix)
    raise ArgumentError, "invalid radix #{radix}" if radix < 2 || radix > 36

    Primitive.integer_to_string(self, radix)
  end
  alias inspect to_s

  def chr(encoding = undefined)
    if Primitive.undefined?(encoding) && self >= 0 && self < 256
      Primitive.encoding_char(self < 128 ? Core::US_ASCII : Core::BINARY, self)
    else
      __check_char_range
      if Primitive.undefined?(encoding)
        encoding = Encoding.default_internal || raise(RangeError, "#{self} out of char range")
      end

      __char_in(Core.encoding_index(encoding))
    end
  end

  def __check_char_range
    raise RangeError, "bignum out of char range" unless Primitive.fixnum?(self)
    raise RangeError, "#{self} out of char range" if self < 0 || self > 0xffff_ffff
  end

  def __char_in(encoding)
    __check_char_range
    character = Primitive.encoding_char(encoding, self)
    return character if character
    if (self > 255 && Primitive.encoding_single_byte?(encoding)) ||
       (self > 0x10ffff && Primitive.encoding_unicode?(encoding))
      raise RangeError, "#{self} out of char range"
    end

    digits = Primitive.string_translate(to_s(16), "a-f", "A-F", false)
    raise RangeError, "invalid codepoint 0x#{digits} in #{Core.encoding(encoding)}"
  end

  def digits(radix = 10)
    raise Math::DomainError, "out of domain" if self < 0

    radix = Core.to_int(radix)
    raise ArgumentError, "negative radix" if radix < 0
    raise ArgumentError, "invalid radix #{radix}" if radix < 2
    return __digits_through_text(radix) if !Primitive.fixnum?(self) && radix <= 36

    digits = [self % radix]
    rest = self / radix
    while rest > 0
      digits << rest % radix
      rest /= radix
    end
    digits
  end

  def __digits_through_text(radix)
    to_s(radix).bytes.reverse!.map! { |byte| byte < 97 ? byte - 48 : byte - 87 }
  end
end
