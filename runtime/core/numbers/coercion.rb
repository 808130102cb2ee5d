# How numbers of different classes meet, and how other values become numbers.
module Core
  # What `right.coerce(left)` gives. Unless `strict`, nil if it does not take part.
  def self.coerce_pair(left, right, strict)
    unless responds?(right, :coerce, true)
      return unless strict

      raise TypeError, "#{describe_operand(right)} can't be coerced into #{class_name(left)}"
    end
    pair = right.coerce(left)
    return pair if Primitive.array?(pair) && Primitive.array_size(pair) == 2
    return if pair.nil? && !strict

    raise TypeError, "coerce must return [x, y]"
  end

  def self.coerce_binary(left, operator, right)
    Primitive.declares :rare
    pair = coerce_pair(left, right, true)
    Primitive.send(Primitive.array_at(pair, 0), operator, Primitive.array_at(pair, 1))
  end

  def self.coerce_comparison(left, right)
    Primitive.declares :rare
    pair = coerce_pair(left, right, false)
    pair && pair[0] <=> pair[1]
  end

  def self.coerce_relation(left, operator, right)
    Primitive.declares :rare
    pair = coerce_pair(left, right, false)
    answer = pair && Primitive.send(pair[0], operator, pair[1])
    return answer unless answer.nil?

    raise ArgumentError, "comparison of #{class_name(left)} with #{describe_operand(right)} failed"
  end

  def self.coerce_bitwise(left, operator, right)
    Primitive.declares :rare
    pair = coerce_pair(left, right, true)
    return Primitive.send(pair[0], operator, pair[1]) if responds?(pair[0], operator)

    raise TypeError, "#{describe_operand(right)} can't be coerced into Integer"
  end

  # What `left <=> right` is, going by `right <=> left`.
  def self.reversed_comparison(left, right)
    Primitive.declares :rare
    guard_recursion(:<=>, left) do |recursive|
      order = right <=> left if !recursive && responds?(right, :<=>)
      (order > 0 ? -1 : (order < 0 ? 1 : 0)) unless order.nil?
    end
  end

  def self.describe_operand(value)
    immediate = !value || Primitive.same?(value, true) || Primitive.symbol?(value) ||
                Primitive.fixnum?(value) || Primitive.float?(value)
    immediate ? inspect_of(value) : class_name(value)
  end

  def self.divided_by_zero = raise(ZeroDivisionError, "divided by 0")

  # The Float of a Numeric, as Math and Kernel#sleep take their arguments.
  def self.to_float(value)
    if Primitive.float?(value)
      value
    elsif Primitive.fixnum?(value)
      Primitive.fixnum_to_float(value)
    else
      numeric_to_float(value)
    end
  end

  def self.numeric_to_float(value)
    Primitive.declares :rare
    return Primitive.integer_to_float(value) if Primitive.integer?(value)
    return convert(value, Float, :to_f) if Primitive.kind_of?(value, Numeric)

    raise TypeError, "can't convert #{describe(value)} into Float"
  end

  # The Float of anything with `to_f`, other than a String, nil, true or false.
  def self.implicit_float(value)
    return value if Primitive.float?(value)

    if Primitive.string?(value) || !value || Primitive.same?(value, true)
      source = Primitive.string?(value) ? "string" : describe(value)
      raise TypeError, "no implicit conversion to float from #{source}"
    end
    convert(value, Float, :to_f)
  end

  # An Integer that fits a C int.
  def self.to_c_int(value)
    number = to_long(value)
    return number if number >= -0x8000_0000 && number <= 0x7fff_ffff

    raise RangeError, "integer #{number} too #{number < 0 ? "small" : "big"} to convert to 'int'"
  end

  # The value of the `half:` option: :up, :even or :down.
  def self.rounding_mode(option)
    return :up if option.nil?

    name = Primitive.symbol?(option) ? option.name : try_convert(option, String, :to_str)
    mode = name && %i[up even down].find { |known| name.casecmp(known.name) == 0 }
    mode || raise(ArgumentError, "invalid rounding mode: #{name || inspect_of(option)}")
  end

  def self.check_ascii_compatible(string)
    return if Primitive.encoding_ascii_compatible?(Primitive.string_encoding(string))

    raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{string.encoding}"
  end

  # Kernel#Integer.
  def self.strict_integer(value, radix) = Primitive.as_integer(integer_of(value, radix))

  def self.integer_of(value, radix)
    unless radix.nil?
      text = try_convert(value, String, :to_str)
      return parse_integer(text, to_c_int(radix)) if text

      raise ArgumentError, "base specified for non string value"
    end
    return value if Primitive.integer?(value)
    return value.to_i if Primitive.float?(value)
    return parse_integer(value, 0) if Primitive.string?(value)
    raise TypeError, "can't convert nil into Integer" if value.nil?

    number = quietly { value.to_int if responds?(value, :to_int) }
    return number if Primitive.integer?(number)

    text = try_convert(value, String, :to_str)
    text ? parse_integer(text, 0) : convert(value, Integer, :to_i)
  end

  def self.parse_integer(text, radix)
    check_ascii_compatible(text)
    raise ArgumentError, "invalid radix #{radix.abs}" if radix == 1 || radix.abs > 36

    number = Primitive.parse_integer_strictly(text, radix)
    return number if number
    raise ArgumentError, "string contains null byte" if text.b.include?("\0")

    raise ArgumentError, "invalid value for Integer(): #{text.inspect}"
  end

  # Kernel#Float.
  def self.strict_float(value) = Primitive.as_float(float_of(value))

  def self.float_of(value)
    return value if Primitive.float?(value)
    return value.__to_float if Primitive.integer?(value)
    return numeric_to_float(value) if !value || Primitive.same?(value, true)

    text = try_convert(value, String, :to_str)
    text ? parse_float(text) : convert(value, Float, :to_f)
  end

  def self.parse_float(text)
    check_ascii_compatible(text)
    number = Primitive.parse_float_strictly(text)
    return number if number
    raise ArgumentError, "string for Float contains null byte" if text.b.include?("\0")

    raise ArgumentError, "invalid value for Float(): #{text.inspect}"
  end

  # The block's value, or nil if it raises.
  def self.quietly
    yield
  rescue StandardError
    nil
  end
end

module Kernel
  def Integer(value, radix = nil, exception: true)
    radix &&= Core.try_convert(radix, Integer, :to_int)
    return Core.strict_integer(value, radix) if Core.check_boolean(exception, :exception)
    return Primitive.parse_integer_strictly(value, 0) if Primitive.string?(value) && radix.nil?

    Core.quietly { Core.strict_integer(value, radix) }
  end

  def Float(value, exception: true)
    return Core.strict_float(value) if Core.check_boolean(exception, :exception)
    return Primitive.parse_float_strictly(value) if Primitive.string?(value)

    Core.quietly { Core.strict_float(value) }
  end

  module_function :Integer, :Float
end
