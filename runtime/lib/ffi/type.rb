# Specialising this for every type would take longer than compiling most programs.
Primitive.declares :rare

module FFI
  # A C type: how its values are passed, and how they lie in memory.
  class Type
    # `pass` and `take` name helpers of spinel/ffi.rb.
    def initialize(name, size, pass, take)
      @name = name
      @size = size
      @pass = pass
      @take = take
    end

    def size = @size
    def alignment = @size
    def inspect = "#<FFI::Type::Builtin::#{@name.upcase} size=#{@size} alignment=#{alignment}>"

    def __name = @name
    def __float? = @name == :float || @name == :double
    def __pass(value) = Primitive.send(Core, @pass, value)
    def __take(raw) = Primitive.send(Core, @take, raw)

    def __load(memory, offset)
      raw = Primitive.ffi_load_raw(memory.__reach(offset, @size), @size, __float?)
      Primitive.ffi_keep(memory)
      __take(raw)
    end

    def __store(memory, offset, value)
      raw = __pass(value)
      # The copy that a String is lent as lasts only for a call.
      raise ArgumentError, "a String cannot be stored as a pointer" if Primitive.string?(raw)

      Primitive.ffi_store_raw(memory.__reach(offset, @size), @size, raw)
      Primitive.ffi_keep(memory)
    end

    def self.find(type)
      return type if Type === type

      NAMED.fetch(type) do
        next type.by_ref if Class === type && type.respond_to?(:by_ref)

        raise TypeError, "unable to resolve type '#{type}'"
      end
    end

    INT8 = new(:int8, 1, :ffi_pass_int8, :ffi_take_int8)
    INT16 = new(:int16, 2, :ffi_pass_int16, :ffi_take_int16)
    INT32 = new(:int32, 4, :ffi_pass_int32, :ffi_take_int32)
    INT64 = new(:int64, 8, :ffi_pass_int64, :ffi_take_int64)
    UINT8 = new(:uint8, 1, :ffi_pass_uint8, :ffi_take_uint8)
    UINT16 = new(:uint16, 2, :ffi_pass_uint16, :ffi_take_uint16)
    UINT32 = new(:uint32, 4, :ffi_pass_uint32, :ffi_take_uint32)
    UINT64 = new(:uint64, 8, :ffi_pass_uint64, :ffi_take_uint64)
    FLOAT = new(:float, 4, :ffi_pass_float, :ffi_take_float)
    DOUBLE = new(:double, 8, :ffi_pass_double, :ffi_take_double)
    BOOL = new(:bool, 1, :ffi_pass_bool, :ffi_take_bool)
    STRING = new(:string, 8, :ffi_pass_string, :ffi_take_string)
    POINTER = new(:pointer, 8, :ffi_pass_pointer, :ffi_take_pointer)
    VOID = new(:void, 1, :ffi_take_void, :ffi_take_void)

    NUMBERS = {
      int8: INT8, int16: INT16, int32: INT32, int64: INT64,
      uint8: UINT8, uint16: UINT16, uint32: UINT32, uint64: UINT64,
      char: INT8, short: INT16, int: INT32, long: INT64, long_long: INT64,
      uchar: UINT8, ushort: UINT16, uint: UINT32, ulong: UINT64, ulong_long: UINT64,
      float: FLOAT, float32: FLOAT, double: DOUBLE, float64: DOUBLE
    }.freeze

    NAMED = NUMBERS.merge(
      bool: BOOL, string: STRING, void: VOID,
      pointer: POINTER, buffer_in: POINTER, buffer_out: POINTER, buffer_inout: POINTER,
      int8_t: INT8, int16_t: INT16, int32_t: INT32, int64_t: INT64,
      uint8_t: UINT8, uint16_t: UINT16, uint32_t: UINT32, uint64_t: UINT64,
      size_t: UINT64, ssize_t: INT64, intptr_t: INT64, uintptr_t: UINT64, ptrdiff_t: INT64,
      off_t: INT64, time_t: INT64, pid_t: INT32, uid_t: UINT32, gid_t: UINT32, mode_t: UINT32
    )

    # A type whose values stand for those of another.
    class Mapped < Type
      def initialize(native)
        @native = native
        @name = :mapped
        @size = native.size
      end

      def __pass(value) = @native.__pass(__to_native(value))
      def __take(raw) = __from_native(@native.__take(raw))
      def __load(memory, offset) = __from_native(@native.__load(memory, offset))
      def __store(memory, offset, value) = @native.__store(memory, offset, __to_native(value))
    end
  end

  class Enum < Type::Mapped
    # Each Symbol in `list` may be followed by its number.
    def initialize(list, tag = nil)
      super(Type::INT32)
      @tag = tag
      @numbers = {}
      following = 0
      list.each_with_index do |item, index|
        next if Integer === item

        following = list[index + 1] if Integer === list[index + 1]
        @numbers[item] = following
        following += 1
      end
      @symbols = @numbers.invert
    end

    def tag = @tag
    def symbols = @numbers.keys
    def symbol_map = @numbers
    alias to_h symbol_map
    def [](key) = Symbol === key ? @numbers[key] : @symbols[key]
    alias find []

    def __from_native(number) = @symbols.fetch(number, number)

    def __to_native(value)
      return value unless Symbol === value

      @numbers.fetch(value) { raise ArgumentError, "invalid enum value, #{value.inspect}" }
    end
  end
end
