# Choosing from an Array: in every way, or at random.
class Array
  def combination(count, &)
    length = Core.to_long(count)
    unless block_given?
      return Core.enumerator(self, :combination, count) { __binomial(size, length) }
    end

    items = Primitive.array_copy(self)
    items.__each_choice(length, items.size - length, 1, &) if length >= 0 && length <= items.size
    self
  end

  def repeated_combination(count, &)
    length = Core.to_long(count)
    unless block_given?
      return Core.enumerator(self, :repeated_combination, count) do
        length == 0 ? 1 : __binomial(size + length - 1, length)
      end
    end

    items = Primitive.array_copy(self)
    items.__each_choice(length, items.size - 1, 0, &) if length == 0 || (length > 0 && !empty?)
    self
  end

  # Yields the items at each series of indices that starts no later than `last_start`, and rises
  # by at least `rise` at each step.
  def __each_choice(length, last_start, rise)
    indices = Array.__generate(length) { |place| place * rise }
    while true
      yield __items_at(indices)
      place = length - 1
      place -= 1 while place >= 0 && indices[place] == last_start + place * rise
      return if place < 0

      indices[place] += 1
      indices[place] = indices[place - 1] + rise while (place += 1) < length
    end
  end

  def __items_at(indices) = indices.map { |index| Primitive.array_at(self, index) }

  def __binomial(size, length)
    return 0 if length < 0 || length > size

    (1..[length, size - length].min).inject(1) { |ways, n| ways * (size - n + 1) / n }
  end

  def permutation(count = undefined, &)
    arguments = Core.given(count)
    count = arguments[0]
    unless block_given?
      return Core.enumerator(self, :permutation, *arguments) { __permutation_count(count) }
    end

    items = Primitive.array_copy(self)
    length = count.nil? ? items.size : Core.to_long(count)
    if length >= 0 && length <= items.size
      items.__each_permutation(length, [], Array.new(items.size, false), &)
    end
    self
  end

  def __permutation_count(count)
    length = count.nil? ? size : Core.to_long(count)
    length < 0 || length > size ? 0 : (size - length + 1..size).inject(1, :*)
  end

  def __each_permutation(length, chosen, taken, &)
    return yield Primitive.array_copy(chosen) if Primitive.array_size(chosen) == length

    __each_with_index do |item, index|
      next if Primitive.array_at(taken, index)

      Primitive.array_put(taken, index, true)
      Primitive.array_push(chosen, item)
      __each_permutation(length, chosen, taken, &)
      Primitive.array_pop(chosen)
      Primitive.array_put(taken, index, false)
    end
  end

  def repeated_permutation(count, &)
    unless block_given?
      return Core.enumerator(self, :repeated_permutation, count) do
        Core.to_long(count).then { |length| length < 0 ? 0 : size**length }
      end
    end

    length = Core.to_long(count)
    Array.new(length, Primitive.array_copy(self)).__each_product(&) if length >= 0
    self
  end

  def product(*others, &)
    factors = [self, *others.map { |other| Core.to_ary(other) }]
    if block_given?
      factors.map { |factor| Primitive.array_copy(factor) }.__each_product(&)
      return self
    end

    count = factors.__fold(1) { |total, factor| total * Primitive.array_size(factor) }
    raise RangeError, "too big to product" if __too_big?(count)

    rows = []
    rows.__reserve(count, "too big to product")
    factors.__each_product { |row| Primitive.array_push(rows, row) }
    rows
  end

  # Of an Array of Arrays that nothing changes meanwhile.
  def __each_product
    return if any? { |factor| Primitive.array_size(factor) == 0 }

    indices = Array.new(size, 0)
    while true
      yield Array.__generate(size) { |place| Primitive.array_at(self[place], indices[place]) }
      place = size - 1
      while place >= 0 && (indices[place] += 1) == Primitive.array_size(self[place])
        indices[place] = 0
        place -= 1
      end
      return if place < 0
    end
  end

  def shuffle(random: undefined) = Primitive.array_copy(self).shuffle!(random:)

  def shuffle!(random: undefined)
    Core.check_frozen(self)
    size = remaining = Primitive.array_size(self)
    while remaining > 1
      chosen = Core.random_below(random, remaining)
      raise RuntimeError, "modified during shuffle" if Primitive.array_size(self) != size

      remaining -= 1
      item = Primitive.array_at(self, chosen)
      Primitive.array_unshare(self) if Primitive.array_locked?(self)
      Primitive.array_put(self, chosen, Primitive.array_at(self, remaining))
      Primitive.array_put(self, remaining, item)
    end
    self
  end

  # Draws as CRuby does, so that a seed gives the same sample.
  def sample(count = undefined, random: undefined)
    size = Primitive.array_size(self)
    if Primitive.undefined?(count)
      return Primitive.array_entry(self, size < 2 ? 0 : Core.random_below(random, size))
    end

    count = [Core.to_count(count, "negative sample number"), size].min
    draws = Array.__generate(count) { |drawn| Core.random_below(random, size - drawn) }
    indices = count <= 10 ? draws.__skipping_taken : draws.__swapping_taken
    indices.map { |index| Primitive.array_entry(self, index) }
  end

  # Reads each draw as a position among the indices not yet taken.
  def __skipping_taken
    taken = []
    map do |index|
      place = taken.__run { |earlier| earlier <= index && (index += 1) }
      taken.insert(place, index)
      index
    end
  end

  # Reads the draws as the first steps of a shuffle.
  def __swapping_taken
    moved = {}
    step = -1
    map do |draw|
      chosen = draw + (step += 1)
      index = moved.fetch(chosen, chosen)
      moved[chosen] = moved.fetch(step, step)
      index
    end
  end
end
