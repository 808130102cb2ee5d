Primitive.declares :rare

class IO
  # A range of bytes in @store, which is a String or a memory map. A slice has its source's store.
  class Buffer
    include Comparable

    class LockedError < RuntimeError; end
    class AllocationError < RuntimeError; end
    class AccessError < RuntimeError; end
    class InvalidatedError < RuntimeError; end
    class MaskError < ArgumentError; end

    PAGE_SIZE = 4096
    DEFAULT_SIZE = 65_536
    EXTERNAL = 1
    INTERNAL = 2
    MAPPED = 4
    SHARED = 8
    LOCKED = 32
    PRIVATE = 64
    READONLY = 128
    LITTLE_ENDIAN = 4
    BIG_ENDIAN = 8
    HOST_ENDIAN = LITTLE_ENDIAN
    NETWORK_ENDIAN = BIG_ENDIAN

    class << self
      def for(string)
        string = Core.to_str(string)
        return allocate.__hold(string.b, string.bytesize, EXTERNAL | READONLY) unless block_given?

        flags = string.frozen? ? EXTERNAL | READONLY : EXTERNAL
        buffer = allocate.__hold(string, string.bytesize, flags)
        begin
          yield buffer
        ensure
          buffer.__hold(nil, 0, 0)
        end
      end

      def string(size, &block)
        size = Core.to_long(Core.buffer_integer(size))
        raise ArgumentError, "negative string size (or size too big)" if size < 0
        raise LocalJumpError, "no block given" unless block

        ("\0".b * size).tap { |string| self.for(string, &block) }
      end

      def map(file, size = nil, offset = 0, flags = 0)
        size = Core.buffer_amount(size, "Size") unless size.nil?
        offset = Core.to_long(offset)
        size = __mapped_size(file.size, size, offset)
        is_private = flags.anybits?(PRIVATE)
        is_writable = flags.nobits?(READONLY)
        store = Primitive.mapping_new(file.fileno, size, offset, !is_private, is_writable)
        kind = MAPPED | (flags & READONLY) | (is_private ? PRIVATE : EXTERNAL | SHARED)
        allocate.__hold(Core.checked(store, "io_buffer_map_file:mmap"), size, kind)
      end

      def size_of(types)
        Primitive.array?(types) ? types.sum { size_of(it) } : [0].pack(__template(types)).bytesize
      end

      def __mapped_size(available, size, offset)
        raise ArgumentError, "Invalid negative or zero file size!" if available <= 0
        raise ArgumentError, "Size can't be zero!" if size == 0
        raise ArgumentError, "Size can't be larger than file size!" if size && size > available
        raise ArgumentError, "Offset can't be negative!" if offset < 0
        raise ArgumentError, "Offset too large!" if offset + (size || 0) > available

        size || (available - offset)
      end

      def __template(type)
        @templates ||= {
          U8: "C", S8: "c", u16: "S<", U16: "S>", s16: "s<", S16: "s>", u32: "L<", U32: "L>",
          s32: "l<", S32: "l>", u64: "Q<", U64: "Q>", s64: "q<", S64: "q>", f32: "e", F32: "g",
          f64: "E", F64: "G"
        }
        @templates[type] or raise ArgumentError, "Invalid type name!"
      end
    end

    def initialize(size = DEFAULT_SIZE, flags = undefined)
      size = Core.buffer_amount(size, "Size")
      flags = size < PAGE_SIZE ? INTERNAL : MAPPED if Primitive.undefined?(flags)
      flags = Core.buffer_amount(flags, "Flags")
      return __hold(nil, 0, 0) if size == 0
      raise AllocationError, "Could not allocate buffer!" if flags.nobits?(INTERNAL | MAPPED)

      store = Primitive.mapping_new(-1, size, 0, true, true) if flags.allbits?(MAPPED | SHARED)
      __hold(Core.checked(store) || ("\0".b * size), size, flags)
    end

    def initialize_copy(source)
      bytes = source.get_string
      __hold(bytes, bytes.bytesize, bytes.bytesize < PAGE_SIZE ? INTERNAL : MAPPED)
    end

    def size = @size
    def empty? = @size == 0
    def null? = @store.nil?
    def external? = @flags.anybits?(EXTERNAL)
    def internal? = @flags.anybits?(INTERNAL)
    def mapped? = @flags.anybits?(MAPPED)
    def shared? = @flags.anybits?(SHARED)
    def locked? = @flags.anybits?(LOCKED)
    def private? = @flags.anybits?(PRIVATE)
    def readonly? = @flags.anybits?(READONLY)
    def <=>(other) = (size <=> other.size).nonzero? || get_string <=> other.get_string

    def valid?
      return true unless @source

      Primitive.same?(Primitive.get(@source, :store), @store) && @start + @size <= @source.size
    end

    def to_s
      names = %i[EXTERNAL INTERNAL MAPPED SHARED LOCKED READONLY PRIVATE].select do |name|
        @flags.anybits?(Buffer.const_get(name))
      end
      words = [("NULL" if null?), *names, ("SLICE" if @source), ("INVALID" unless valid?)].compact
      "#<#{self.class} #{Core.address(@store || 0)}+#{@size}#{words.map { " #{it}" }.join}>"
    end

    def inspect = valid? && !empty? ? "#{self}\n#{hexdump(0, [@size, 512].min)}" : to_s

    def hexdump(offset = 0, length = nil, width = 16)
      return if null?

      rows = get_string(offset, length).bytes.each_slice(width).with_index.map do |bytes, row|
        codes = bytes.map { |byte| Kernel.format(" %02x", byte) }.join.ljust(3 * width)
        letters = bytes.map { |byte| byte.between?(32, 126) ? byte.chr : "." }.join
        Kernel.format("0x%08x:%s %s", offset + (row * width), codes, letters)
      end
      rows.join("\n")
    end

    def locked
      raise LockedError, "Buffer already locked!" if locked?

      begin
        @flags |= LOCKED
        yield self
      ensure
        @flags &= ~LOCKED
      end
    end

    def free = locked? ? raise(LockedError, "Buffer is locked!") : __hold(nil, 0, 0)

    def transfer
      raise LockedError, "Cannot transfer ownership of locked buffer!" if locked?

      self.class.allocate.__hold(@store, @size, @flags, @start, @source).tap { free }
    end

    def resize(size)
      size = Core.buffer_amount(size, "Size")
      raise LockedError, "Cannot resize locked buffer!" if locked?
      return initialize(size) if null?
      raise AccessError, "Cannot resize external buffer!" if external?
      raise Errno::EINVAL, "rb_io_buffer_resize:mremap" if size == 0 && mapped?
      return free if size == 0

      kept = get_string(0, [size, @size].min).ljust(size, "\0")
      store = Primitive.string?(@store) && !@source ? @store.replace(kept) : kept
      __hold(store, size, @source ? INTERNAL : @flags)
    end

    # A slice of a String's buffer depends on the String alone.
    def slice(offset = 0, length = nil)
      length = __span(offset, length)
      source = @source || (self unless external? && Primitive.string?(@store))
      self.class.allocate.__hold(@store, length, @flags & READONLY, @start + offset, source)
    end

    def get_string(offset = 0, length = nil, encoding = Encoding::BINARY)
      length = __span(offset, length)
      return String.new(encoding: encoding) if null?
      return @store.byteslice(@start + offset, length).force_encoding(encoding) if String === @store

      Primitive.mapping_read(@store, @start + offset, length).force_encoding(encoding)
    end

    def set_string(string, offset = 0, length = nil, source_offset = 0)
      raise AccessError, "Buffer is not writable!" if readonly? || frozen?

      string = Core.to_str(string)
      length ||= string.bytesize - source_offset
      if source_offset + length > string.bytesize
        raise ArgumentError, "Specified source offset+length is bigger than the buffer size!"
      end

      bytes = string.byteslice(source_offset, __span(offset, length))
      __write(@start + offset, bytes) if length > 0
      length
    end

    def copy(source, offset = 0, length = nil, source_offset = 0)
      set_string(source.get_string, offset, length, source_offset)
    end

    def clear(value = 0, offset = 0, length = nil)
      set_string((value & 255).chr * __span(offset, length), offset)
      self
    end

    def get_value(type, offset)
      get_string(offset, Buffer.size_of(type)).unpack1(Buffer.__template(type))
    end

    def set_value(type, offset, value)
      offset + set_string([value].pack(Buffer.__template(type)), offset)
    end

    def get_values(types, offset)
      types.map { |type| get_value(type, offset).tap { offset += Buffer.size_of(type) } }
    end

    def set_values(types, offset, values)
      types.zip(values).inject(offset) { |at, (type, value)| set_value(type, at, value) }
    end

    def each(type, offset = 0, count = nil)
      return to_enum(:each, type, offset, count) unless block_given?

      step = Buffer.size_of(type)
      (count || ((@size - offset) / step)).times do |index|
        yield offset + (index * step), get_value(type, offset + (index * step))
      end
      self
    end

    def values(type, offset = 0, count = nil) = each(type, offset, count).map { |_, value| value }

    def each_byte(offset = 0, count = nil)
      return to_enum(:each_byte, offset, count) unless block_given?

      each(:U8, offset, count) { |_, byte| yield byte }
    end

    def and!(mask) = __combine(mask) { |byte, bits| byte & bits }
    def or!(mask) = __combine(mask) { |byte, bits| byte | bits }
    def xor!(mask) = __combine(mask) { |byte, bits| byte ^ bits }
    def not! = xor!(Buffer.for("\xff"))
    def &(mask) = dup.and!(mask)
    def |(mask) = dup.or!(mask)
    def ^(mask) = dup.xor!(mask)
    def ~ = dup.not!

    def write(io, length = nil, offset = 0) = io.syswrite(get_string(offset, length))
    def pwrite(io, from, length = nil, offset = 0) = io.pwrite(get_string(offset, length), from)

    def read(io, length = nil, offset = 0)
      set_string(io.read(__span(offset, length)) || "", offset)
    end

    def pread(io, from, length = nil, offset = 0)
      set_string(io.pread(__span(offset, length), from), offset)
    end

    def __hold(store, size, flags, start = 0, source = nil)
      @store = store
      @size = size
      @flags = flags
      @start = start
      @source = source
      self
    end

    # Checks a range, and gives its length.
    def __span(offset, length)
      raise InvalidatedError, "Buffer has been invalidated!" unless valid?

      offset = Core.buffer_amount(offset, "Offset")
      raise ArgumentError, "The given offset is bigger than the buffer size!" if offset > @size

      length = Core.buffer_amount(length || (@size - offset), "Length")
      return length if offset + length <= @size

      raise ArgumentError, "Specified offset+length is bigger than the buffer size!"
    end

    def __write(position, bytes)
      return Primitive.mapping_write(@store, position, bytes) unless Primitive.string?(@store)

      encoding = @store.encoding
      @store.force_encoding(Encoding::BINARY).bytesplice(position, bytes.bytesize, bytes.b)
      @store.force_encoding(encoding)
    end

    def __combine(mask)
      bits = Core.check_type(mask, Buffer).get_string.bytes
      raise MaskError, "Zero-length mask given!" if bits.empty?

      bytes = get_string.bytes.map.with_index { |byte, index| yield byte, bits[index % bits.size] }
      set_string(bytes.pack("C*"))
      self
    end
  end
end

module Core
  def self.buffer_integer(value)
    Primitive.integer?(value) ? value : raise(TypeError, "not an Integer")
  end

  def self.buffer_amount(value, noun)
    buffer_integer(value) < 0 ? raise(ArgumentError, "#{noun} can't be negative!") : to_long(value)
  end
end
