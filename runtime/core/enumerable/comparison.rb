# Ordering and hashing of any values.
module Core
  # `left <=> right` as a Fixnum.
  def self.compare(left, right)
    if Primitive.fixnum?(left) && Primitive.fixnum?(right)
      left <=> right
    else
      order_of(left <=> right, left, right)
    end
  end

  # Reads what `<=>` or a sorting block said about two values.
  def self.order_of(result, left, right)
    Primitive.fixnum?(result) ? result : convert_order(result, left, right)
  end

  def self.convert_order(result, left, right)
    Primitive.declares :rare
    raise_comparison_failed(left, right) if result.nil?
    return 1 if result > 0

    result < 0 ? -1 : 0
  end

  def self.raise_comparison_failed(left, right)
    is_short = Primitive.integer?(right) ? Primitive.fixnum?(right) : Primitive.immediate?(right)
    shown = is_short ? Core.inspect_of(right) : Core.class_name(right)
    raise ArgumentError, "comparison of #{Core.class_name(left)} with #{shown} failed"
  end

  # The Fixnum by which a Hash files the value.
  def self.hash_of(value)
    code = Primitive.plain_hash(value)
    return code unless Primitive.undefined?(code)

    code = value.hash
    Primitive.fixnum?(code) ? code : shorten_hash(code)
  end

  def self.shorten_hash(code)
    code = Core.to_int(code)
    Primitive.fixnum?(code) ? code : Primitive.builtin_hash(code)
  end

  # Runs the block, which hashes the parts of `container`. All containers that lead to a cycle get
  # one code, so that those which are eql? agree wherever their cycles start.
  def self.hash_of_parts(container)
    outer_cycles = @hash_cycles
    code = Core.guard_recursion(:hash, container) do |recursive|
      next yield unless recursive

      @hash_cycles = (@hash_cycles || 0) + 1
    end
    Primitive.same?(@hash_cycles, outer_cycles) ? code : 0
  end

  def self.eql(left, right) = Primitive.same?(left, right) || (left.eql?(right) ? true : false)

  # Sorts an Array that nothing else can see, keeping equal items in order. The block compares, in
  # the order that CRuby's does. A list stands in for recursion, so that the block is inlined once.
  def self.merge_sort(items, &)
    Primitive.array_unshare(items)
    spare = Primitive.array_copy(items)
    # The start and the count of each part. A negative count says that its halves are sorted.
    parts = [0, Primitive.array_size(items)]
    until parts.empty?
      count = parts.pop
      start = parts.pop
      half = count.abs >> 1
      if count > 2
        parts << start << -count << start + half << count - half << start << half
      elsif half > 0
        merge_halves(items, spare, start, half, start + count.abs, &)
      end
    end
    items
  end

  def self.merge_halves(items, lefts, place, half, stop)
    left = 0
    while left < half
      Primitive.array_put(lefts, left, Primitive.array_at(items, place + left))
      left += 1
    end
    left = 0
    right = place + half
    while left < half
      item = Primitive.array_at(lefts, left)
      if right < stop && yield(item, Primitive.array_at(items, right)) > 0
        item = Primitive.array_at(items, right)
        right += 1
      else
        left += 1
      end
      Primitive.array_put(items, place, item)
      place += 1
    end
  end

  # Sorts an Array that nothing else can see, by `<=>` or by the user's block.
  def self.sort(items)
    if block_given?
      merge_sort(items) { |left, right| order_of(yield(left, right), left, right) }
    elsif Primitive.array_plain_sort(items)
      items
    else
      merge_sort(items) { |left, right| compare(left, right) }
    end
  end

  def self.sort_by_keys(items, keys)
    return items if Primitive.array_plain_sort_by(items, keys)

    places = Array.__generate(Primitive.array_size(keys)) { |index| index }
    merge_sort(places) do |left, right|
      compare(Primitive.array_at(keys, left), Primitive.array_at(keys, right))
    end
    places.map { |index| Primitive.array_at(items, index) }
  end

  # What rounding took from `total + item`, by Kahan and Babuška's method.
  def self.rounding_error(total, item, sum)
    unless Primitive.float?(total) && Primitive.float?(item)
      return Primitive.same?(total, 0) ? 0.0 : mixed_rounding_error(total, item, sum)
    end

    # Knuth's method has no branches. It gives NaN unless the sum is finite.
    part = Primitive.float_subtract(sum, total)
    Primitive.float_add(Primitive.float_subtract(total, Primitive.float_subtract(sum, part)),
                        Primitive.float_subtract(item, part))
  end

  def self.mixed_rounding_error(total, item, sum)
    Primitive.declares :rare
    return 0.0 unless plain_real?(total) && plain_real?(item)

    rounding_error(to_float(total), to_float(item), sum)
  end

  def self.corrected_sum(total, error)
    Primitive.float?(total) && !error.nan? ? Primitive.float_add(total, error) : total
  end

  def self.plain_real?(value)
    Primitive.float?(value) || Primitive.integer?(value) || Primitive.kind_of?(value, Rational)
  end

  def self.dig(value, keys)
    return value if value.nil? || Primitive.array_size(keys) == 0
    return value.dig(*keys) if Core.responds?(value, :dig)

    raise TypeError, "#{Core.class_name(value)} does not have #dig method"
  end

  # The arguments, with any keywords as a last Hash.
  def self.list(*values) = values

  # Several yielded values as one.
  def self.pack_values(values)
    Primitive.array_size(values) > 1 ? values : Primitive.array_entry(values, 0)
  end

  # A count that may not be negative.
  def self.to_count(value, complaint)
    count = Core.to_long(value)
    raise ArgumentError, complaint if count < 0

    count
  end

  def self.warn_unused_block = Core.warn("given block not used")
end
