Primitive.declares :rare

module Core
  # Reads a Rational or a Complex from the start of a String. What fails to read gives nil.
  class NumberReader
    def initialize(text)
      Core.check_ascii_compatible(text)
      @original = text
      @text = text.b
      @offset = 0
      skip_spaces
    end

    def only_rational = finish(rational)
    def only_complex = finish(complex)

    def rational
      sign = take("+-")
      top = decimal or return
      value = exact(top)
      bottom = attempt { take("/") && decimal }
      value /= exact(bottom) if bottom
      sign == "-" ? -value : value
    end

    def complex
      unit = attempt { imaginary_unit }
      return Core.complex(0, unit) if unit

      first = real or return
      return Core.complex(0, first) if take("ijIJ")

      angle = attempt { take("@") && real }
      return Core.polar(first, angle) if angle

      second = attempt { imaginary } if peek("+-")
      Core.complex(first, second || 0)
    end

    def finish(number)
      skip_spaces
      return number if number && @offset == @text.bytesize
      raise ArgumentError, "string contains null byte" if @text.include?("\0")

      raise ArgumentError, "invalid value for convert(): #{@original.inspect}"
    end

    def imaginary_unit
      sign = take("+-")
      (sign == "-" ? -1 : 1) if take("ijIJ")
    end

    def imaginary
      attempt { imaginary_unit } || ((number = real) && take("ijIJ") && number)
    end

    def real
      sign = take("+-")
      text = decimal or return
      number = text.count(".e").zero? ? text.to_i : text.to_f
      bottom = attempt { take("/") && digits }
      number = exact(text) / bottom.to_i if bottom
      sign == "-" ? -number : number
    end

    # The text of an unsigned number with an optional fraction and exponent, without underscores.
    def decimal
      whole = digits
      fraction = attempt { take(".") && (digits || (whole && "0")) }
      return unless whole || fraction

      "#{whole || 0}#{"." if fraction}#{fraction}#{attempt { exponent }}"
    end

    def exponent
      return unless take("eE")

      sign = take("+-")
      size = digits
      "e#{sign}#{size}" if size
    end

    def exact(text)
      mantissa, _, exponent = text.partition("e")
      whole, _, fraction = mantissa.partition(".")
      (whole + fraction).to_i * 10r**(exponent.to_i - fraction.size)
    end

    def digits
      start = @offset
      nil while digit || (@offset > start && attempt { take("_") && digit })
      @text[start, @offset - start].delete("_") if @offset > start
    end

    def digit = take("0123456789")
    def skip_spaces = (nil while take(" \t\n\v\f\r"))

    def peek(choices)
      character = @text[@offset]
      character if character && choices.include?(character)
    end

    def take(choices)
      character = peek(choices)
      @offset += 1 if character
      character
    end

    # Goes back to where it started unless the block reads something.
    def attempt
      start = @offset
      result = yield
      @offset = start unless result
      result
    end
  end
end
