# Making, comparing and appending to Strings.
class String
  include Comparable

  def self.try_convert(value) = Core.try_convert(value, String, :to_str)

  def initialize(source = undefined, encoding: nil, capacity: nil)
    __become(Core.to_str(source)) unless Primitive.undefined?(source)
    Core.to_long(capacity) unless capacity.nil?
    Primitive.string_set_encoding(self, Core.encoding_index(encoding)) unless encoding.nil?
    self
  end

  def replace(other)
    Core.check_frozen(self)
    __become(Core.to_str(other))
  end
  alias initialize_copy replace

  def __become(contents)
    Core.check_frozen(self)
    Primitive.string_replace(self, contents)
    self
  end

  def dup = Primitive.string_plain?(self) ? Primitive.string_copy(self) : super

  def freeze
    Primitive.declares :identity
    Primitive.set_frozen(self)
    self
  end

  def +@ = Primitive.frozen?(self) ? dup : self

  def -@
    return Primitive.string_deduplicate(self) if Primitive.string_plain?(self)

    Primitive.frozen?(self) ? self : dup.freeze
  end
  alias dedup -@

  def length = Primitive.string_length(self)
  alias size length

  def bytesize = Primitive.string_bytesize(self)
  def empty? = Primitive.same?(Primitive.string_bytesize(self), 0)
  def hash = Primitive.builtin_hash(self)
  def eql?(other) = Primitive.string?(other) && __same_text?(other)

  def ==(other)
    return __same_text?(other) if Primitive.string?(other)

    !other.nil? && Core.responds?(other, :to_str) && other == self ? true : false
  end
  alias === ==

  # Most unequal Strings differ in size or in their first byte, which takes no call to see.
  def __same_text?(other)
    size = Primitive.string_bytesize(self)
    return false unless Primitive.same?(size, Primitive.string_bytesize(other))
    return true if Primitive.same?(size, 0)

    Primitive.same?(Primitive.string_byte(self, 0), Primitive.string_byte(other, 0)) &&
      Primitive.string_equal(self, other)
  end

  def <=>(other)
    Primitive.string?(other) ? Primitive.string_compare(self, other) : __compare_slowly(other)
  end

  def __compare_slowly(other)
    Primitive.declares :rare
    text = Core.try_convert(other, String, :to_str)
    text ? Primitive.string_compare(self, text) : Core.reversed_comparison(self, other)
  end

  def +(other) = Primitive.string_plus(self, Core.to_str(other))

  def *(count)
    count = Core.to_long(count)
    raise ArgumentError, "negative argument" if count < 0

    Primitive.string_repeat(self, count)
  end

  def <<(other)
    __append(other) unless Primitive.string?(other) && Primitive.string_try_append(self, other)
    self
  end

  def __append(other)
    Core.check_frozen(self)
    return __append_code(other) if Primitive.integer?(other)

    Primitive.string_append(self, Core.to_str(other))
  end

  def __append_code(code)
    encoding = Primitive.string_encoding(self)
    if code >= 0 && code < (encoding == Core::BINARY ? 256 : 128) && encoding <= Core::US_ASCII
      Primitive.string_append_byte(self, code)
    elsif encoding == Core::US_ASCII && code.between?(128, 255)
      Primitive.string_set_encoding(self, Core::BINARY)
      Primitive.string_append_byte(self, code)
    else
      Primitive.string_append(self, code.__char_in(encoding))
    end
  end

  def concat(*others)
    Core.check_frozen(self)
    __append(others.size == 1 ? others[0] : __joined(others)) unless others.empty?
    self
  end

  def prepend(*others)
    Core.check_frozen(self)
    Primitive.string_splice(self, 0, 0, __joined(others.map { |other| Core.to_str(other) }))
    self
  end

  # Any of the parts may be self, so they are put together before self changes.
  def __joined(parts) = parts.each_with_object(__blank) { |part, joined| joined.__append(part) }

  def __blank = Primitive.string_with_capacity(32, Primitive.string_encoding(self))

  def append_as_bytes(*parts)
    Core.check_frozen(self)
    bytes = __blank
    parts.each do |part|
      next Primitive.string_append_bytes(bytes, part) if Primitive.string?(part)
      next Primitive.string_append_byte(bytes, part & 0xff) if Primitive.integer?(part)

      raise TypeError, "wrong argument type #{Core.class_name(part)} (expected String or Integer)"
    end
    Primitive.string_append_bytes(self, bytes)
    self
  end

  def clear
    Core.check_frozen(self)
    Primitive.string_keep(self, 0, 0)
    self
  end

  # For the methods that give nil if they change nothing. The block gives the new contents.
  def __update
    Core.check_frozen(self)
    contents = yield
    return if Primitive.string_equal(self, contents)

    Primitive.string_replace(self, contents)
    self
  end

  def __invalid! = raise(ArgumentError, "invalid byte sequence in #{encoding}")
  def __check_valid = Primitive.string_valid?(self) || __invalid!
end

module Core
  def self.string_size(value)
    size = to_long(value)
    size < 0 ? raise(ArgumentError, "negative string size (or size too big)") : size
  end

  def self.new_string_size(value)
    size = string_size(value)
    Primitive.check_allocatable(size)
    size
  end
end

module Kernel
  def String(value) = Core.try_convert(value, String, :to_str) || Core.convert(value, String, :to_s)
  module_function :String
end
