# Making Arrays, and reading them by position.
class Array
  include Enumerable

  def self.[](*items)
    array = Primitive.allocate(self)
    Primitive.array_concat(array, items)
    array
  end

  def self.try_convert(value) = Core.try_convert(value, Array, :to_ary)

  def self.__generate(size)
    array = Primitive.array_with_capacity(size)
    index = 0
    while index < size
      Primitive.array_push(array, yield(index))
      index += 1
    end
    array
  end

  def initialize(size = undefined, item = undefined)
    Core.check_frozen(self)
    unless Primitive.fixnum?(size)
      size = __initial_size(size, item, block_given?)
      return self unless size
    end
    raise ArgumentError, "negative array size" if size < 0

    Primitive.array_truncate(self, 0) if Primitive.array_size(self) > 0
    # A fill makes its own room, and a new Array has room for a few.
    __reserve(size, "array size too big") if size > (block_given? ? 4 : 1000)
    if block_given?
      Core.warn("block supersedes default value argument") unless Primitive.undefined?(item)
      index = 0
      while index < size
        __put(index, yield(index))
        index += 1
      end
    else
      Primitive.array_fill(self, 0, size, Primitive.undefined?(item) ? nil : item)
    end
    self
  end

  # Gives nil if the first argument was no size, and has been dealt with.
  def __initial_size(size, item, has_block)
    if Primitive.undefined?(size)
      Core.warn_verbose("given block not used") if has_block
      return Primitive.array_truncate(self, 0)
    end
    items = Primitive.undefined?(item) && Core.try_convert(size, Array, :to_ary)
    items ? Primitive.array_replace(self, items) : Core.to_long(size)
  end

  def __reserve(size, complaint)
    raise ArgumentError, complaint if __too_big?(size)
    raise NoMemoryError, "failed to allocate memory" unless Primitive.array_reserve(self, size)
  end

  # CRuby's limit.
  def __too_big?(size) = size >= 0x1000_0000_0000_0000

  def replace(other)
    Core.check_frozen(self)
    Primitive.array_replace(self, Core.to_ary(other))
    self
  end
  alias initialize_copy replace
  private :initialize_copy

  def size = Primitive.array_size(self)
  alias length size
  def __size = Primitive.array_size(self)
  def empty? = Primitive.array_size(self) == 0

  def [](index, length = undefined)
    if Primitive.fixnum?(index) && Primitive.undefined?(length)
      Primitive.array_entry(self, index)
    elsif Primitive.undefined?(length)
      __select(index)
    else
      __slice(Core.to_long(index), Core.to_long(length))
    end
  end
  alias slice []

  def __select(index)
    if Primitive.kind_of?(index, Range)
      start, length = Core.range_bounds(index, Primitive.array_size(self))
      start && Primitive.array_slice(self, start, length)
    elsif Primitive.kind_of?(index, Enumerator::ArithmeticSequence)
      __stepped_slice(index)
    else
      Primitive.array_entry(self, Core.to_long(index))
    end
  end

  def __slice(start, length)
    size = Primitive.array_size(self)
    start += size if start < 0
    Primitive.array_slice(self, start, length) unless start < 0 || start > size || length < 0
  end

  def __stepped_slice(sequence)
    step = Core.to_long(sequence.step)
    raise ArgumentError, "slice step cannot be zero" if step == 0

    size = Primitive.array_size(self)
    range = __covered_range(sequence, step)
    start, length = Core.range_bounds(range, size, false)
    if step.abs > 1 && (start.nil? || start > size || length > size)
      raise RangeError, "#{sequence.inspect} out of range"
    end
    return if start.nil? || start > size

    items = Primitive.array_slice(self, start, length)
    Primitive.array_reverse(items) if step < 0
    step = step.abs
    Array.__generate((items.size + step - 1) / step) { |index| items[index * step] }
  end

  # The indices that a sequence goes over, from low to high.
  def __covered_range(sequence, step)
    first = sequence.begin && Core.to_long(sequence.begin)
    last = sequence.end && Core.to_long(sequence.end)
    return Core.range(first, last, sequence.exclude_end?) if step > 0

    Core.range(last && sequence.exclude_end? ? last + 1 : last, first, false)
  end

  def at(index) = Primitive.array_entry(self, Core.to_long(index))

  def fetch(index, default = undefined)
    if block_given? && !Primitive.undefined?(default)
      Core.warn("block supersedes default value argument")
    end
    position = Core.to_long(index)
    size = Primitive.array_size(self)
    return Primitive.array_entry(self, position) if position < size && position >= -size
    return yield index if block_given?
    return default unless Primitive.undefined?(default)

    raise IndexError, "index #{position} outside of array bounds: #{-size}...#{size}"
  end

  def fetch_values(*indices, &) = indices.map { |index| fetch(index, &) }

  def values_at(*selectors)
    values = []
    selectors.__each do |selector|
      next Primitive.array_push(values, at(selector)) unless Primitive.kind_of?(selector, Range)

      start, length = Core.strict_range_bounds(selector, Primitive.array_size(self))
      stop = values.size + length
      Primitive.array_concat(values, Primitive.array_slice(self, start, length))
      values.__reserve(stop, "argument too big")
      Primitive.array_fill(values, stop, 0, nil)
    end
    values
  end

  def dig(index, *keys) = Core.dig(Primitive.array_entry(self, Core.to_long(index)), keys)

  def first(count = undefined)
    return Primitive.array_entry(self, 0) if Primitive.undefined?(count)

    Primitive.array_slice(self, 0, Core.to_count(count, "negative array size"))
  end

  def last(count = undefined)
    Primitive.undefined?(count) ? Primitive.array_entry(self, -1) : __last(count)
  end

  def __last(count)
    count = Core.to_count(count, "negative array size")
    size = Primitive.array_size(self)
    Primitive.array_slice(self, count < size ? size - count : 0, count)
  end

  def take(count)
    Primitive.array_slice(self, 0, Core.to_count(count, "attempt to take negative size"))
  end

  def drop(count)
    Primitive.array_middle(self, Core.to_count(count, "attempt to drop negative size"), 0)
  end

  def to_a = __direct? ? self : Primitive.array_copy(self)
  def to_ary = self
  def deconstruct = self

  # Whether the class is Array itself, so that no subclass has its own `each`.
  def __direct? = Primitive.same?(Primitive.class_of(self), Array)

  def to_h
    hash = {}
    __each_with_index do |item, index|
      item = yield item if block_given?
      pair = Primitive.array?(item) ? item : Core.try_convert(item, Array, :to_ary)
      __raise_not_a_pair(item, pair, index) unless pair && Primitive.array_size(pair) == 2
      hash[Primitive.array_at(pair, 0)] = Primitive.array_at(pair, 1)
    end
    hash
  end

  def __raise_not_a_pair(item, pair, index)
    unless pair
      raise TypeError, "wrong element type #{Core.class_name(item)} at #{index} (expected array)"
    end

    raise ArgumentError, "wrong array length at #{index} (expected 2, was #{pair.size})"
  end
end
