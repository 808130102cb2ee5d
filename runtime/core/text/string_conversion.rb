# Strings as other things.
class String
  def to_s = Primitive.same?(Primitive.class_of(self), String) ? self : Primitive.string_copy(self)
  alias to_str to_s

  def to_sym
    return Primitive.string_to_symbol(self) if Primitive.string_valid?(self)

    raise EncodingError, "invalid symbol in encoding #{encoding} :#{inspect}"
  end
  alias intern to_sym

  def to_i(radix = 10)
    radix = Core.to_c_int(radix)
    raise ArgumentError, "invalid radix #{radix}" if radix < 0 || radix == 1 || radix > 36

    __parse_integer(radix)
  end

  def hex = __parse_integer(16)
  def oct = __parse_integer(-8)

  def __parse_integer(radix)
    Core.check_ascii_compatible(self) if Primitive.string_encoding(self) > Core::US_ASCII
    Primitive.parse_integer(self, radix)
  end

  def to_f
    Core.check_ascii_compatible(self) if Primitive.string_encoding(self) > Core::US_ASCII
    Primitive.parse_float(self)
  end

  def to_r = Core::NumberReader.new(self).rational || 0r
  def to_c = Core::NumberReader.new(self).complex || 0i

  def ord
    raise ArgumentError, "empty string" if empty?

    byte = Primitive.string_byte(self, 0)
    return byte if byte < 128 && Primitive.string_encoding(self) <= Core::US_ASCII

    code = Primitive.string_code_at(self, 0)
    code < 0 ? __invalid! : code
  end

  def sum(bits = 16)
    bits = Core.to_c_int(bits)
    total = Primitive.string_byte_sum(self)
    bits > 0 && bits < 62 ? total & ((1 << bits) - 1) : total
  end

  def crypt(_salt) = raise(NotImplementedError, "String#crypt is not supported")
  def inspect = Primitive.string_inspect(self, Core.readable_encoding)
  def dump = Primitive.string_dump(self)

  def undump
    Core.check_ascii_compatible(self)
    raise "non-ASCII character detected" unless ascii_only?
    raise "string contains null byte" if include?("\0")

    Core::Undumper.new(self).read
  end
end

module Core
  # Reads back what String#dump wrote.
  class Undumper
    def initialize(text)
      @text = text
      @offset = 1
      @out = text.__blank
    end

    def read
      malformed unless @text.start_with?('"') && @text.size > 1
      until (character = take(1)) == '"'
        raise "unterminated dumped string" if character.empty?

        character == "\\" ? read_escape(take(1)) : @out.append_as_bytes(character)
      end
      suffix = @text[@offset..]
      suffix.empty? ? @out : @out.force_encoding(encoding_in(suffix))
    end

    def take(count)
      piece = @text[@offset, count]
      @offset += piece.size
      piece
    end

    def read_escape(letter)
      raise "invalid escape" if letter.empty?
      return read_byte if letter == "x"
      return read_unicode if letter == "u"

      known = '\\"#nrtfvbae'.index(letter)
      @out.append_as_bytes(known ? "\\\"#\n\r\t\f\v\b\a\e"[known] : "\\#{letter}")
    end

    def read_byte
      digits = take(2)
      raise "invalid hex escape" unless digits.match?(/\A\h\h\z/)

      note(:bytes) if digits.hex >= 0x80
      @out.append_as_bytes(digits.hex)
    end

    def read_unicode
      note(:unicode)
      braced = @text[@offset] == "{"
      closer = @text.index("}", @offset) || raise("invalid Unicode escape") if braced
      digits = take(braced ? closer + 1 - @offset : 4)
      raise "invalid Unicode escape" unless digits.match?(/\A(\h{4}|\{\s*(\h{1,6}\s*)*\})\z/)

      digits.scan(/\h+/) do |code|
        character = Primitive.encoding_char(UTF_8, code.hex) || raise("invalid Unicode codepoint")
        @out.force_encoding(Encoding::UTF_8).append_as_bytes(character)
      end
    end

    def note(kind)
      raise "hex escape and Unicode escape are mixed" if @kind && @kind != kind

      @kind = kind
    end

    def encoding_in(suffix)
      raise "dumped string contained Unicode escape but used force_encoding" if @kind == :unicode

      name = suffix[/\A(?:\.dup)?\.force_encoding\("([^"]*)"\)\z/, 1] || malformed
      Core.encoding(Core.find_encoding(name) || raise("dumped string has unknown encoding name"))
    end

    def malformed
      raise "invalid dumped string; " \
            "not wrapped with '\"' nor '\"...\".force_encoding(\"...\")' form"
    end
  end
end
