# The methods that look inside nested Arrays.
class Array
  def flatten(depth = nil) = __flattened(depth) || Primitive.array_copy(self)

  def flatten!(depth = nil)
    Core.check_frozen(self)
    flat = __flattened(depth)
    flat && replace(flat)
  end

  # Gives nil if there is nothing to flatten. It keeps its own stack, for any depth of nesting.
  def __flattened(depth)
    depth = depth.nil? ? -1 : Core.to_long(depth)
    flat = []
    outer = []
    array = self
    index = 0
    changed = false
    while index < Primitive.array_size(array) || !outer.empty?
      if index >= Primitive.array_size(array)
        index = outer.pop
        array = outer.pop
        next
      end
      item = Primitive.array_at(array, index)
      index += 1
      inner = outer.size != 2 * depth && __nested_array(item)
      next Primitive.array_push(flat, item) unless inner

      outer << array << index
      __check_acyclic(outer, inner) if depth < 0
      array = inner
      index = 0
      changed = true
    end
    flat if changed
  end

  def __nested_array(item)
    return item if Primitive.array?(item)

    Core.try_convert(item, Array, :to_ary) unless Primitive.immediate?(item)
  end

  # Going round a cycle, the path comes to repeat the Array that is halfway along it.
  def __check_acyclic(path, inner)
    halfway = Primitive.array_at(path, path.size / 4 * 2)
    raise ArgumentError, "tried to flatten recursive array" if Primitive.same?(halfway, inner)
  end

  def transpose
    columns = nil
    __each do |item|
      row = Core.to_ary(item)
      columns ||= Array.__generate(row.__size) { Primitive.array_with_capacity(size) }
      if Primitive.array_size(row) != Primitive.array_size(columns)
        raise IndexError, "element size differs (#{row.size} should be #{columns.size})"
      end

      index = 0
      while index < Primitive.array_size(row)
        Primitive.array_push(Primitive.array_at(columns, index), Primitive.array_at(row, index))
        index += 1
      end
    end
    columns || []
  end

  def join(separator = nil)
    if separator.nil? && !$,.nil?
      Core.warn("$, is set to non-nil value") if Warning[:deprecated]
      separator = $,
    end
    __join(separator.nil? || Primitive.array_size(self) == 0 ? nil : Core.to_str(separator))
  end

  def __join(separator)
    joined = Primitive.array_plain_join(self, separator)
    return joined unless Primitive.undefined?(joined)

    pieces = []
    __collect_text(pieces, self, separator)
    joined = Primitive.array_plain_join(pieces, nil)
    return joined unless Primitive.undefined?(joined)

    # Appending raises the error for these encodings.
    pieces.__fold(Primitive.string_copy(pieces.shift)) { |text, piece| text << piece }
  end

  def __collect_text(pieces, origin, separator)
    Core.guard_recursion(:join, origin) do |recursive|
      raise ArgumentError, "recursive array join" if recursive

      __each_with_index do |item, index|
        pieces << separator if separator && index > 0
        text = Primitive.immediate?(item) ? Core.as_string(item) : __text_or_array(item)
        Primitive.array?(text) ? text.__collect_text(pieces, item, separator) : pieces << text
      end
    end
  end

  def __text_or_array(item)
    return item if Primitive.string?(item) || Primitive.array?(item)

    Core.try_convert(item, String, :to_str) || Core.try_convert(item, Array, :to_ary) ||
      Core.as_string(item)
  end

  def inspect
    return Core.ascii("[]") if Primitive.array_size(self) == 0

    Core.guard_recursion(:inspect, self) do |recursive|
      next Core.ascii("[...]") if recursive

      pieces = []
      __each { |item| pieces << Core.inspect_of(item) }
      Core.enclose("[", pieces, "]")
    end
  end
  alias to_s inspect
end

module Core
  # The pieces between commas and brackets, in the encoding of the first.
  def self.enclose(opening, pieces, closing)
    text = pieces.__join(", ")
    Primitive.string_splice(text, 0, 0, opening)
    text << closing
  end
end
