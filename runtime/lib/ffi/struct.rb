Primitive.declares :rare

module FFI
  # A view of memory as a C struct.
  class Struct
    # A pointer to a struct.
    class Reference < Type::Mapped
      def initialize(struct_class)
        super(Type::POINTER)
        @struct_class = struct_class
      end

      def __from_native(pointer) = @struct_class.new(pointer)
      def __to_native(struct) = struct
    end

    # A struct inside another.
    class Nested < Type
      def initialize(struct_class)
        @struct_class = struct_class
        @size = struct_class.size
      end

      def alignment = @struct_class.alignment
      def __load(memory, offset) = @struct_class.new(memory.slice(offset, @size))
      def __store(memory, offset, other) = memory.put_bytes(offset, other.to_ptr.read_bytes(@size))
    end

    # An array inside a struct.
    class Repeated < Type
      def initialize(item, count)
        @item = item
        @count = count
        @size = item.size * count
      end

      def alignment = @item.alignment
      def __load(memory, offset) = InlineArray.new(memory.slice(offset, @size), @item, @count)
      def __store(memory, offset, text) = memory.slice(offset, @size).put_string(0, text)
    end

    private_constant :Reference, :Nested, :Repeated

    class InlineArray
      include Enumerable

      def initialize(memory, item, count)
        @memory = memory
        @item = item
        @count = count
      end

      def size = @count
      def to_ptr = @memory
      def to_s = @item.size == 1 ? @memory.read_string : super
      def [](index) = @memory.get(@item, index * @item.size)
      def each = @count.times { yield self[it] }

      def []=(index, value)
        @memory.put(@item, index * @item.size, value)
      end
    end

    class << self
      # Takes each member's name, its type, and optionally its offset.
      def layout(*items)
        items = items.first.to_a.flatten(1) if items.size == 1
        @fields = {}
        @alignment = 1
        extent = 0
        until items.empty?
          name, type = items.shift, __field_type(items.shift)
          offset = Integer === items.first ? items.shift : __next_offset(extent, type)
          @fields[name] = [type, offset]
          @alignment = [@alignment, type.alignment].max
          extent = [extent, offset + type.size].max
        end
        @size = extent.ceildiv(@alignment) * @alignment
      end

      def size = @size || superclass.size
      def alignment = @alignment || superclass.alignment
      def members = __fields.keys
      def offsets = __fields.map { |name, (_, offset)| [name, offset] }
      def offset_of(name) = __field(name).last
      def by_ref(*) = Reference.new(self)
      alias ptr by_ref
      def by_value = raise(NotImplementedError, "a struct cannot be passed by value")
      alias val by_value

      def __fields = @fields || superclass.__fields
      def __field(name) = __fields.fetch(name) { raise ArgumentError, "No such field '#{name}'" }
      def __next_offset(extent, type) = extent.ceildiv(type.alignment) * type.alignment

      def __field_type(type)
        return Repeated.new(__field_type(type.first), type.last) if Array === type
        return Nested.new(type) if Class === type && type < Struct

        outer = name&.rpartition("::")&.first
        library = Object.const_get(outer) unless outer.nil? || outer.empty?
        Library === library ? library.find_type(type) : Type.find(type)
      end
    end

    def initialize(pointer = MemoryPointer.new(self.class.size))
      @pointer = pointer
    end

    def pointer = @pointer
    alias to_ptr pointer
    def size = self.class.size
    def alignment = self.class.alignment
    def members = self.class.members
    def offsets = self.class.offsets
    def offset_of(name) = self.class.offset_of(name)
    def values = members.map { self[it] }
    def null? = @pointer.null?
    def [](name) = @pointer.get(*self.class.__field(name))

    def []=(name, value)
      @pointer.put(*self.class.__field(name), value)
    end

    def clear
      @pointer.slice(0, size).clear
      self
    end

    def initialize_copy(other)
      @pointer = MemoryPointer.new(size).put_bytes(0, other.to_ptr.read_bytes(size))
    end
  end

  class Union < Struct
    def self.__next_offset(_extent, _type) = 0
  end
end
