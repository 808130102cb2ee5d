# A block here takes `packed` where CRuby makes one item of several yielded values, and `*values`
# where it hands them on as they came.
module Enumerable
  def __enumerator(name, *args) = Core.enumerator(self, name, *args) { __size }
  def __size = Core.responds?(self, :size) ? size : nil

  def each_entry(*args)
    return __enumerator(:each_entry, *args) unless block_given?

    each(*args) { |packed| yield packed }
    self
  end

  def each_with_index(*args)
    return __enumerator(:each_with_index, *args) unless block_given?

    index = -1
    each(*args) { |packed| yield packed, index += 1 }
    self
  end

  def each_with_object(memo)
    return __enumerator(:each_with_object, memo) unless block_given?

    each { |packed| yield packed, memo }
    memo
  end

  def reverse_each(*args, &)
    return __enumerator(:reverse_each, *args) unless block_given?

    __items(*args).reverse_each(&)
    self
  end

  def each_slice(count)
    width = __width(count, "invalid slice size")
    unless block_given?
      return Core.enumerator(self, :each_slice, count) { __slice_count(width) }
    end

    slice = []
    each do |packed|
      Primitive.array_push(slice, packed)
      next if Primitive.array_size(slice) < width

      full = slice
      slice = []
      yield full
    end
    yield slice unless slice.empty?
    self
  end

  def each_cons(count)
    width = __width(count, "invalid size")
    unless block_given?
      return Core.enumerator(self, :each_cons, count) { __window_count(width) }
    end

    window = []
    each do |packed|
      Primitive.array_shift(window) if Primitive.array_size(window) == width
      Primitive.array_push(window, packed)
      yield Primitive.array_copy(window) if Primitive.array_size(window) == width
    end
    self
  end

  def __width(count, complaint)
    width = Core.to_long(count)
    raise ArgumentError, complaint if width <= 0

    width
  end

  def __slice_count(width)
    size = __size
    size.nil? || (Primitive.float?(size) && size.infinite?) ? size : (size + width - 1).div(width)
  end

  def __window_count(width)
    size = __size
    size && (size < width ? 0 : size - width + 1)
  end

  def cycle(count = undefined, &)
    return __cycle_enumerator(count) unless block_given?

    rounds = Primitive.undefined?(count) || count.nil? ? nil : Core.to_long(count)
    return if rounds && rounds <= 0

    items = []
    each do |packed|
      Primitive.array_push(items, packed)
      yield packed
    end
    items.cycle(rounds && rounds - 1, &)
  end

  def __cycle_enumerator(count)
    Core.enumerator(self, :cycle, *Core.given(count)) do
      size = __size
      next size if size.nil? || size == 0
      next Float::INFINITY if Primitive.undefined?(count) || count.nil?

      rounds = Core.to_long(count)
      rounds <= 0 ? 0 : size * rounds
    end
  end

  def __items(...)
    items = []
    __push_items(items, ...)
    items
  end

  def __push_items(items, *args, **keywords)
    each(*args, **keywords) do |packed|
      Primitive.array_push(items, packed)
      nil
    end
  end

  def to_a(...) = __items(...)
  alias entries to_a

  def to_h(*args)
    hash = {}
    if block_given?
      each(*args) { |*values| __store_pair(hash, yield(*values)) }
    else
      each(*args) { |packed| __store_pair(hash, packed) }
    end
    hash
  end

  def __store_pair(hash, item)
    pair = Core.try_convert(item, Array, :to_ary)
    raise TypeError, "wrong element type #{Core.describe(item)} (expected array)" unless pair
    unless pair.size == 2
      raise ArgumentError, "element has wrong array length (expected 2, was #{pair.size})"
    end

    hash[pair[0]] = pair[1]
    nil
  end

  def to_set(*args, &)
    return Set.new(self, &) if args.empty?

    if Warning[:deprecated]
      Core.warn("passing arguments to Enumerable#to_set is deprecated")
    end
    args.shift.new(self, *args, &)
  end

  def first(count = undefined)
    return __take(count) unless Primitive.undefined?(count)

    each { |packed| return packed }
    nil
  end

  def take(count) = __take(count)

  def __take(count)
    count = Core.to_count(count, "attempt to take negative size")
    items = []
    return items if count == 0

    each do |packed|
      Primitive.array_push(items, packed)
      break if Primitive.array_size(items) >= count
    end
    items
  end

  def take_while
    return Core.enumerator(self, :take_while) unless block_given?

    items = []
    each do |*values|
      break unless yield(*values)

      Primitive.array_push(items, Core.pack_yielded(*values))
    end
    items
  end

  def drop(count)
    count = Core.to_count(count, "attempt to drop negative size")
    items = []
    each { |packed| count > 0 ? count -= 1 : Primitive.array_push(items, packed) }
    items
  end

  def drop_while
    return Core.enumerator(self, :drop_while) unless block_given?

    items = []
    each { |packed| Primitive.array_push(items, packed) unless items.empty? && yield(packed) }
    items
  end

  def zip(*others)
    arrays = others.map { |other| Core.try_convert(other, Array, :to_ary) }
    sources = arrays.all? ? arrays : others.map { |other| Core::Puller.new(other) }
    rows = block_given? ? nil : []
    index = -1
    each do |packed|
      index += 1
      row = [packed]
      sources.__each { |source| Primitive.array_push(row, source.at(index)) }
      block_given? ? yield(row) : Primitive.array_push(rows, row)
    end
    rows
  end

  def chain(*others) = Enumerator::Chain.new(self, *others)
  def lazy = Enumerator::Lazy.__over(self)
end

module Core
  def self.pack_yielded(first = nil, second = undefined, *others)
    Primitive.undefined?(second) ? first : [first, second, *others]
  end

  def self.check_iterable(source)
    return if source.respond_to?(:each)

    raise TypeError, "wrong argument type #{Core.class_name(source)} (must respond to :each)"
  end

  # Lets `zip` read any enumerable as it reads an Array: in order, with nil after the end.
  class Puller
    def initialize(source)
      Core.check_iterable(source)
      @enumerator = source.to_enum(:each)
    end

    def at(_index)
      @enumerator&.next
    rescue StopIteration
      @enumerator = nil
    end
  end
end
