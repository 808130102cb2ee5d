# Specialising this for every type would take longer than compiling most programs.
Primitive.declares :rare

require "ffi/type"

module FFI
  class NullPointerError < RuntimeError; end

  # An address. Where the size of what it points to is known, accesses are checked against it.
  class Pointer
    SIZE = 8
    UNBOUNDED = 2**63 - 1
    # Above every address that a program can have.
    ADDRESS_LIMIT = 2**60
    private_constant :UNBOUNDED, :ADDRESS_LIMIT

    def self.size = SIZE

    def initialize(type = :uint8, address)
      @type_size = __size_of(type)
      if Pointer === address
        __point_into(address, address.address, address.size)
      else
        address = Core.to_int(address)
        __point_into(nil, address < 0 ? address + 2**64 : address, UNBOUNDED)
      end
    end

    def address = @address
    alias to_i address
    def size = @size
    alias total size
    def type_size = @type_size
    def size_limit? = @size != UNBOUNDED
    def null? = @address == 0
    def to_ptr = self
    def ==(other) = other.nil? ? null? : Pointer === other && @address == other.address
    def +(offset) = slice(offset, size_limit? ? @size - offset : UNBOUNDED)
    def [](index) = self + index * @type_size

    def inspect
      "#<#{self.class} address=#{format("0x%016x", @address)}#{" size=#{@size}" if size_limit?}>"
    end
    alias to_s inspect

    def slice(offset, size)
      __check_bounds(offset, size) if size_limit?
      part = Pointer.new(@type_size, 0)
      part.__point_into(self, @address + offset, size)
      part
    end

    def get_bytes(offset, size)
      size = Core.to_long(size)
      bytes = Primitive.ffi_load(__reach(offset, size), size)
      Primitive.ffi_keep(self)
      bytes
    end

    def put_bytes(offset, text, start = 0, size = nil)
      text = Core.to_str(text)
      size ||= text.bytesize - start
      if start < 0 || size < 0 || start + size > text.bytesize
        raise RangeError, "index+length is greater than size of string"
      end

      Primitive.ffi_store(__reach(offset, size), text.byteslice(start, size))
      self
    end

    def get_string(offset, most = nil)
      most = Core.to_long(most || [@size - offset, ADDRESS_LIMIT].min)
      get_bytes(offset, Primitive.ffi_text_size(__reach(offset, most), most))
    end

    def put_string(offset, text) = put_bytes(offset, Core.to_str(text).b << 0)
    def read_bytes(size) = get_bytes(0, size)
    def write_bytes(text, start = 0, size = nil) = put_bytes(0, text, start, size)
    def read_string(size = nil) = size ? get_bytes(0, size) : get_string(0)
    def read_string_length(size) = get_bytes(0, size)
    def read_string_to_null = get_string(0)
    def write_string_length(text, size) = put_bytes(0, text, 0, size)
    def write_string(text, size = nil) = put_bytes(0, text, 0, size)
    def clear = put_bytes(0, "\0" * @size)

    def get(type, offset) = Type.find(type).__load(self, offset)

    def put(type, offset, value)
      Type.find(type).__store(self, offset, value)
      self
    end

    def read(type) = get(type, 0)
    def write(type, value) = put(type, 0, value)

    def get_array_of_string(offset, count = nil)
      texts = (0...count).lazy.map { |index| get(:string, offset + index * SIZE) }
      (count ? texts : texts.take_while(&:itself)).to_a
    end

    def read_array_of_string(count = nil) = get_array_of_string(0, count)

    Type::NUMBERS.merge(pointer: Type::POINTER).each do |name, type|
      define_method(:"get_#{name}") { |offset| get(type, offset) }
      define_method(:"put_#{name}") { |offset, value| put(type, offset, value) }
      define_method(:"read_#{name}") { get(type, 0) }
      define_method(:"write_#{name}") { |value| put(type, 0, value) }
      define_method(:"get_array_of_#{name}") { |offset, count| __get_array(type, offset, count) }
      define_method(:"put_array_of_#{name}") { |offset, items| __put_array(type, offset, items) }
      define_method(:"read_array_of_#{name}") { |count| __get_array(type, 0, count) }
      define_method(:"write_array_of_#{name}") { |items| __put_array(type, 0, items) }
    end

    def __get_array(type, offset, count)
      __check_bounds(offset, count * type.size)
      Array.new(count) { |index| get(type, offset + index * type.size) }
    end

    def __put_array(type, offset, items)
      items = Core.to_ary(items)
      __check_bounds(offset, items.size * type.size)
      items.each_with_index { |item, index| put(type, offset + index * type.size, item) }
      self
    end

    # `owner` is what keeps the memory alive.
    def __point_into(owner, address, size)
      @owner = owner
      @address = address
      @size = size
    end

    def __size_of(type)
      return type if Primitive.integer?(type)

      Symbol === type ? Type.find(type).size : Core.to_int(type.size)
    end

    # The address of some bytes that are about to be read or written.
    def __reach(offset, size)
      raise NullPointerError, "invalid memory access at address=0x0000000000000000" if null?

      offset = Core.to_long(offset)
      __check_bounds(offset, size)
      raise RangeError, "invalid address #{@address + offset}" if @address + offset >= ADDRESS_LIMIT

      @address + offset
    end

    def __check_bounds(offset, size)
      return if offset >= 0 && size >= 0 && offset + size <= @size

      raise IndexError, "Memory access offset=#{offset} size=#{size} is out of bounds"
    end

    NULL = new(0)
  end

  # Zeroed memory, which lasts as long as any pointer that was made from this one.
  class MemoryPointer < Pointer
    # The memory that is not to be collected.
    KEPT = {}.compare_by_identity
    private_constant :KEPT

    def self.from_string(text)
      text = Core.to_str(text)
      new(text.bytesize + 1).put_bytes(0, text)
    end

    def initialize(type, count = 1, _clear = true)
      @type_size = __size_of(type)
      size = Core.to_long(@type_size * count)
      raise ArgumentError, "negative size #{size}" if size < 0

      block = Primitive.ffi_block("", size)
      __point_into(block, Primitive.ffi_address(block), size)
      yield self if block_given?
    end

    def initialize_copy(other)
      block = Core.ffi_block(other.read_bytes(@size))
      __point_into(block, Primitive.ffi_address(block), @size)
    end

    def autorelease? = !KEPT.key?(self)

    def autorelease=(is_released)
      is_released ? KEPT.delete(self) : KEPT[self] = true
    end

    # The collector frees the memory, so that no pointer into it is ever left dangling.
    def free
      KEPT.delete(self)
      self
    end
  end

  Buffer = MemoryPointer
end
