# The helpers of the methods that frontend/src/lower/foreign.rs makes for C functions.
#
# ffi_pass_TYPE checks an argument, and gives an Integer, a Float, or a block of bytes.
# ffi_take_TYPE is given the whole register of a result, as a signed Integer or a Float.
require "ffi/pointer"

class << Core
  def ffi_has_own?(mod, name) = mod.respond_to?(name, true)
  def ffi_refuse(reason) = raise(ArgumentError, reason)
  def ffi_buffer(size) = FFI::MemoryPointer.new(size)

  def ffi_read(pointer, type, offset)
    pointer = FFI::Pointer.new(pointer) if Primitive.integer?(pointer)
    ffi_refuse_pointer(pointer) unless FFI::Pointer === pointer
    return pointer.get(type, offset) unless type == :ptr

    ffi_take_ptr(pointer.get(:int64, offset))
  end

  # The direct methods of attach_function are defined only if this allows.
  def ffi_claim(mod, name, site)
    addresses = (@ffi_addresses ||= {})
    return false if addresses.key?(site) || !mod.respond_to?(:__release, true)

    addresses[site] = mod.__release(name)
  end

  def ffi_claimed_address(site) = to_long(@ffi_addresses.fetch(site))

  def ffi_pass_int8(value) = ffi_integer(value, -0x80, 0x7f, "int8")
  def ffi_pass_int16(value) = ffi_integer(value, -0x8000, 0x7fff, "int16")
  def ffi_pass_int32(value) = ffi_integer(value, -0x8000_0000, 0x7fff_ffff, "int32")
  def ffi_pass_uint8(value) = ffi_integer(value, 0, 0xff, "uint8")
  def ffi_pass_uint16(value) = ffi_integer(value, 0, 0xffff, "uint16")
  def ffi_pass_uint32(value) = ffi_integer(value, 0, 0xffff_ffff, "uint32")

  def ffi_pass_int64(value)
    Primitive.fixnum?(value) ? value : ffi_check_integer(value, -(2**63), 2**63 - 1, "int64")
  end

  def ffi_pass_uint64(value)
    return value if Primitive.fixnum?(value) && value >= 0

    ffi_check_integer(value, 0, 2**64 - 1, "uint64")
  end

  def ffi_pass_double(value) = to_float(value)
  def ffi_pass_float(value) = Primitive.ffi_to_single(to_float(value))

  def ffi_pass_bool(value)
    return 1 if Primitive.same?(value, true)
    return 0 if Primitive.same?(value, false)

    raise TypeError, "wrong argument type #{describe(value)} (expected true or false)"
  end

  def ffi_pass_string(value)
    return 0 if value.nil?

    text = to_str(value)
    block = ffi_block(text)
    size = Primitive.ffi_text_size(Primitive.ffi_address(block), text.bytesize)
    raise ArgumentError, "string contains null byte" if size < text.bytesize

    block
  end

  def ffi_pass_str(value) = ffi_pass_string(value)
  def ffi_pass_binstr(value) = value.nil? ? 0 : ffi_block(to_str(value))

  def ffi_pass_ptr(value)
    Primitive.integer?(value) ? ffi_pass_int64(value) : ffi_pass_pointer(value)
  end

  def ffi_pass_pointer(value)
    return 0 if value.nil?
    return ffi_block(value) if Primitive.string?(value)

    pointer = value.respond_to?(:to_ptr) ? value.to_ptr : value
    FFI::Pointer === pointer ? pointer.address : ffi_refuse_pointer(value)
  end

  def ffi_pass_float_array(value) = ffi_block(to_ary(value).map { to_float(it) }.pack("d*"))
  def ffi_pass_int_array(value) = ffi_block(to_ary(value).map { ffi_pass_int64(it) }.pack("q*"))

  def ffi_take_int8(word) = ((word & 0xff) ^ 0x80) - 0x80
  def ffi_take_int16(word) = ((word & 0xffff) ^ 0x8000) - 0x8000
  def ffi_take_int32(word) = ((word & 0xffff_ffff) ^ 0x8000_0000) - 0x8000_0000
  def ffi_take_int64(word) = word
  def ffi_take_uint8(word) = word & 0xff
  def ffi_take_uint16(word) = word & 0xffff
  def ffi_take_uint32(word) = word & 0xffff_ffff
  def ffi_take_uint64(word) = word >= 0 ? word : word + 2**64
  def ffi_take_double(number) = number
  def ffi_take_float(bits) = Primitive.ffi_from_single(bits)
  def ffi_take_bool(word) = word & 0xff != 0
  def ffi_take_void(_nothing) = nil
  def ffi_take_string(word) = ffi_take_binstr(word)
  def ffi_take_str(word) = ffi_take_binstr(word)&.force_encoding(Encoding::UTF_8)
  def ffi_take_ptr(word) = word == 0 ? nil : FFI::Pointer.new(word)
  def ffi_take_pointer(word) = FFI::Pointer.new(word)

  def ffi_take_binstr(word)
    address = to_long(word)
    Primitive.ffi_load(address, Primitive.ffi_text_size(address, -1)) unless address == 0
  end

  # C was lent a copy of a String or an Array. What it wrote there goes back to the original.
  def ffi_take_back(type, given, lent)
    return Primitive.ffi_keep(given) if !Primitive.string?(lent) || given.frozen?

    bytes = Primitive.ffi_load(Primitive.ffi_address(lent), lent.bytesize - 1)
    Primitive.ffi_keep(lent)
    if Primitive.string?(given)
      given.replace(bytes.force_encoding(given.encoding))
    elsif Primitive.array?(given)
      format = type == :float_array ? "d*" : "q*"
      given.replace(bytes.unpack(format)) unless given.pack(format) == bytes
    end
  end

  def ffi_block(bytes) = Primitive.ffi_block(bytes, bytes.bytesize)

  def ffi_integer(value, least, most, type)
    return value if Primitive.fixnum?(value) && value >= least && value <= most

    ffi_check_integer(value, least, most, type)
  end

  def ffi_check_integer(value, least, most, type)
    Primitive.declares :rare
    number = to_int(value)
    return number if number >= least && number <= most

    fault = number < least ? "small" : "big"
    raise RangeError, "integer #{number} too #{fault} to convert to '#{type}'"
  end

  def ffi_refuse_pointer(value)
    raise TypeError, "wrong argument type #{describe(value)} (expected a pointer)"
  end
end
