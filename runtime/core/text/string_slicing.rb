# Reading and replacing parts of a String by position.
class String
  def [](index, length = undefined)
    Primitive.pass_frame
    if Primitive.fixnum?(index) && Primitive.undefined?(length)
      Primitive.string_char(self, index)
    elsif Primitive.fixnum?(index) && Primitive.fixnum?(length)
      Primitive.string_slice(self, index, length)
    elsif Primitive.kind_of?(index, Range) && Primitive.undefined?(length)
      __slice_range(index)
    else
      __slice(index, length)
    end
  end
  alias slice []

  def __slice_range(range)
    first = Primitive.get(range, :begin)
    last = Primitive.get(range, :end)
    unless Primitive.fixnum?(first) && first >= 0 && (last.nil? || Primitive.fixnum?(last))
      first, count = Core.range_bounds(range, Primitive.string_length(self))
      return first && Primitive.string_slice(self, first, count)
    end
    return Primitive.string_slice(self, first, Primitive.string_bytesize(self)) if last.nil?

    last += Primitive.string_length(self) if last < 0
    last = Primitive.string_bytesize(self) if last > Primitive.string_bytesize(self)
    last += 1 unless Primitive.get(range, :exclude_end)
    Primitive.string_slice(self, first, last > first ? last - first : 0)
  end

  def __slice(index, length)
    if Primitive.kind_of?(index, Regexp)
      match = $~ = index.__search(self, 0)
      match && match[Primitive.undefined?(length) ? 0 : match.__number(length)]
    elsif !Primitive.undefined?(length)
      length = Core.to_long(length)
      Primitive.string_slice(self, Core.to_long(index), length)
    elsif Primitive.string?(index)
      Primitive.string_copy(index) if Primitive.string_find(self, index, 0)
    else
      Primitive.string_char(self, Core.to_long(index))
    end
  end

  def []=(index, length = undefined, replacement)
    Primitive.pass_frame
    # CRuby converts the length before the position.
    is_counted = !Primitive.undefined?(length) && !Primitive.kind_of?(index, Regexp)
    length = Core.to_long(length) if is_counted
    offset, size = __span(index, length) do |error|
      # With a position, CRuby looks at the replacement first.
      Core.to_str(replacement) if Primitive.kind_of?(index, Numeric)
      raise error
    end
    replacement = Core.to_str(replacement)
    __splice(offset, size, replacement)
    replacement
  end

  def slice!(index, length = undefined)
    Primitive.pass_frame
    Core.check_frozen(self)
    offset, size = __span(index, length) { return }
    return if size == 0 && Primitive.undefined?(length) && Primitive.fixnum?(index)

    piece = Primitive.string?(index) ? index.__before(size) : __byte_piece(offset, size)
    __splice(offset, size, __blank)
    piece
  end

  # A conversion may have changed self since the span was found.
  def __splice(offset, size, replacement)
    Core.check_frozen(self)
    raise IndexError, "index #{offset} out of string" if offset + size > bytesize

    Primitive.string_splice(self, offset, size, replacement)
    self
  end

  # The offset and size of what self[index, length] names. Yields an error if there is none.
  def __span(index, length, &missing)
    if Primitive.kind_of?(index, Regexp)
      __group_span(($~ = index.__search(self, 0)), length, &missing)
    elsif !Primitive.undefined?(length)
      __char_span(Core.to_long(index), Core.to_long(length), &missing)
    elsif Primitive.string?(index)
      offset = Primitive.string_find(self, index, 0) || yield(IndexError.new("string not matched"))
      [offset, index.bytesize]
    elsif Primitive.kind_of?(index, Range)
      first, count = Core.range_bounds(index, Primitive.string_length(self))
      yield RangeError.new("#{index.inspect} out of range") unless first
      __char_span(first, count, &missing)
    else
      __char_span(Core.to_long(index), 1, &missing)
    end
  end

  def __char_span(index, count)
    yield IndexError.new("negative length #{count}") if count < 0
    first = index < 0 ? index + Primitive.string_length(self) : index
    offset = first < 0 ? -1 : Primitive.string_offset_of(self, first)
    yield IndexError.new("index #{index} out of string") if offset < 0
    past = count > bytesize ? -1 : Primitive.string_offset_of(self, first + count)
    [offset, (past < 0 ? bytesize : past) - offset]
  end

  def __group_span(match, reference)
    yield IndexError.new("regexp not matched") unless match
    group = Primitive.undefined?(reference) ? 0 : match.__number(reference)
    yield IndexError.new("index #{group} out of regexp") if group.abs >= match.size
    group %= match.size
    offset = Primitive.match_start(match, group)
    yield IndexError.new("regexp group #{group} not matched") if offset < 0
    [offset, Primitive.match_end(match, group) - offset]
  end

  def insert(index, other)
    index = Core.to_long(index)
    other = Core.to_str(other)
    return __splice(bytesize, 0, other) if index == -1

    offset, = __char_span(index < 0 ? index + 1 : index, 0) { |error| raise error }
    __splice(offset, 0, other)
  end

  def chr = Primitive.string_slice(self, 0, 1)
  def __before(offset) = Primitive.string_piece(self, 0, offset)
  def __after(offset) = Primitive.string_piece(self, offset, bytesize - offset)

  def getbyte(index)
    index = Core.to_long(index)
    size = Primitive.string_bytesize(self)
    index += size if index < 0
    Primitive.string_byte(self, index) if index >= 0 && index < size
  end

  def setbyte(index, value)
    index = Core.to_long(index)
    __byte_position(index) unless Primitive.fixnum?(value)
    byte = Core.to_int(value) & 0xff
    # The conversion may have changed self.
    position = __byte_position(index)
    Core.check_frozen(self)
    Primitive.string_set_byte(self, position, byte)
    value
  end

  def __byte_position(index)
    size = Primitive.string_bytesize(self)
    raise IndexError, "index #{index} out of string" if index < -size || index >= size

    index < 0 ? index + size : index
  end

  def byteslice(index, length = undefined)
    if !Primitive.undefined?(length)
      __byte_piece(Core.to_long(index), Core.to_long(length))
    elsif Primitive.kind_of?(index, Range)
      offset, size = Core.range_bounds(index, bytesize)
      offset && __byte_piece(offset, size)
    else
      index = Core.to_long(index)
      __byte_piece(index, 1) unless index == bytesize
    end
  end

  def __byte_piece(offset, size)
    total = Primitive.string_bytesize(self)
    offset += total if offset < 0
    return if size < 0 || offset < 0 || offset > total

    Primitive.string_piece(self, offset, size < total - offset ? size : total - offset)
  end

  def bytesplice(*arguments)
    Core.check_arity(arguments.size, 2, 5)
    if arguments.size == 4
      raise ArgumentError,
            "wrong number of arguments (given #{arguments.size}, expected 2, 3, or 5)"
    end

    by_range = arguments.size == 2 || (arguments.size == 3 && !Primitive.integer?(arguments[0]))
    unless by_range
      index, size, source = arguments
      arguments[0, 3] = Core.to_long(index), Core.to_long(size), Core.to_str(source)
    end
    offset, size = __byte_span(arguments.shift(by_range ? 1 : 2))
    source = Core.to_str(arguments.shift)
    source = source.byteslice(*source.__byte_span(arguments)) unless arguments.empty?
    __splice(offset, size, source)
  end

  # Takes a Range, or an offset and a size, that must lie on character boundaries.
  def __byte_span(place)
    index, size = place.size == 1 ? __byte_range(place[0]) : place.map { |item| Core.to_long(item) }
    raise IndexError, "negative length #{size}" if size < 0
    raise IndexError, "index #{index} out of string" if index.abs > bytesize

    offset = index < 0 ? index + bytesize : index
    size = [size, bytesize - offset].min
    __check_boundary(offset)
    __check_boundary(offset + size)
    [offset, size]
  end

  def __byte_range(range)
    Core.check_type(range, Range)
    Core.range_bounds(range, bytesize) || raise(RangeError, "#{range.inspect} out of range")
  end

  def __check_boundary(offset)
    return if Primitive.string_char_start(self, offset) == offset

    raise IndexError, "offset #{offset} does not land on character boundary"
  end
end
