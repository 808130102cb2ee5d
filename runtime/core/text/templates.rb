# format, pack and unpack. Their primitives call the helpers in Core.
module Kernel
  def sprintf(template = undefined, *arguments)
    raise ArgumentError, "too few arguments" if Primitive.undefined?(template)

    Core.to_str(template).__format(arguments)
  end
  alias format sprintf
  module_function :sprintf, :format
end

class String
  def %(arguments) = __format(Core.try_convert(arguments, Array, :to_ary) || [arguments])

  def __format(arguments)
    Core.check_ascii_compatible(self) if Primitive.string_encoding(self) > Core::US_ASCII
    Primitive.format(self, arguments)
  end

  def unpack(template, offset: 0, &block)
    items = __unpack(template, offset, false)
    return items unless block_given?

    items.each(&block)
    nil
  end

  def unpack1(template, offset: 0) = __unpack(template, offset, true)[0]

  def __unpack(template, offset, only_first)
    template = Core.to_str(template)
    offset = Core.to_long(offset)
    raise ArgumentError, "offset can't be negative" if offset < 0
    raise ArgumentError, "offset outside of string" if offset > bytesize

    Primitive.unpack(self, template, offset, only_first)
  end
end

class Array
  def pack(template, buffer: nil)
    template = Core.to_str(template)
    unless buffer.nil? || Primitive.string?(buffer)
      raise TypeError, "buffer must be String, not #{Core.class_name(buffer)}"
    end

    out = buffer || Primitive.string_with_capacity(32, Core::BINARY)
    Core.check_frozen(out)
    encoding = Primitive.pack(self, template, out)
    Primitive.string_set_encoding(out, encoding) unless encoding == Core::BINARY
    out
  end
end

module Core
  def self.to_str_or_empty(value) = value.nil? ? "" : to_str(value)

  def self.unknown_pack_directive(verb, byte, template)
    shown = ->(code) { code.between?(32, 126) ? code.chr : format("\\x%02X", code) }
    raise ArgumentError,
          "unknown #{verb} directive '#{shown.call(byte)}' in '#{template.bytes.map(&shown).join}'"
  end

  def self.format_lookup(arguments, key, reference)
    table = try_convert(arguments[0], Hash, :to_hash) if arguments.size == 1
    raise ArgumentError, "one hash required" unless table

    table.fetch(key) do
      value = table.default(key)
      raise KeyError.new("key#{reference} not found", receiver: table, key:) if value.nil?

      value
    end
  end

  def self.format_integer(value) = strict_integer(value, nil)

  # For an exact number, its digits to this precision and whether it is negative.
  def self.format_scaled(value, precision)
    scale = 10.__natural_power(precision)
    return [value * scale, value < 0] if Primitive.integer?(value)

    [(value * scale).round, value < 0] if Primitive.kind_of?(value, Rational)
  end

  def self.format_char(value, encoding)
    text = try_convert(value, String, :to_str)
    return text if text

    code = to_c_int(value)
    raise ArgumentError, "invalid character" if code < 0

    code.__char_in(encoding == US_ASCII && code > 127 ? BINARY : encoding)
  end

  def self.format_spares(arguments)
    return if arguments.size == 1 && Primitive.hash?(arguments[0])
    raise ArgumentError, "too many arguments for format string" if $DEBUG

    warn_verbose("too many arguments for format string")
  end
end
