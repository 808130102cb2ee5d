module Enumerable
  def map
    return __enumerator(__callee__) unless block_given?

    results = []
    each { |*values| Primitive.array_push(results, yield(*values)) }
    results
  end
  alias collect map

  def flat_map
    return __enumerator(__callee__) unless block_given?

    results = []
    each do |*values|
      result = yield(*values)
      items = Primitive.array?(result) ? result : Core.try_convert(result, Array, :to_ary)
      items ? Primitive.array_concat(results, items) : Primitive.array_push(results, result)
    end
    results
  end
  alias collect_concat flat_map

  def filter_map
    return __enumerator(:filter_map) unless block_given?

    results = []
    each do |*values|
      result = yield(*values)
      Primitive.array_push(results, result) if result
    end
    results
  end

  def select
    return __enumerator(__callee__) unless block_given?

    kept = []
    each { |packed| Primitive.array_push(kept, packed) if yield packed }
    kept
  end
  alias filter select
  alias find_all select

  def reject
    return __enumerator(:reject) unless block_given?

    kept = []
    each { |packed| Primitive.array_push(kept, packed) unless yield packed }
    kept
  end

  def compact
    kept = []
    each { |packed| Primitive.array_push(kept, packed) unless packed.nil? }
    kept
  end

  def uniq
    seen = {}
    each do |*values|
      item = Core.pack_yielded(*values)
      seen.__add(block_given? ? yield(*values) : item, item)
    end
    Primitive.hash_values(seen)
  end

  def partition
    return __enumerator(:partition) unless block_given?

    accepted = []
    refused = []
    each { |packed| Primitive.array_push(yield(packed) ? accepted : refused, packed) }
    [accepted, refused]
  end

  def group_by
    return __enumerator(:group_by) unless block_given?

    groups = {}
    each do |packed|
      key = yield packed
      group = groups.__lookup(key)
      Primitive.undefined?(group) ? groups[key] = [packed] : Primitive.array_push(group, packed)
    end
    groups
  end

  def tally(counts = undefined)
    counts = Primitive.undefined?(counts) ? {} : Core.to_hash(counts)
    Core.check_frozen(counts)
    each do |packed|
      index = counts.__index(packed)
      next counts.__store(packed, 1) if index < 0

      count = Primitive.hash_value_at(counts, index)
      unless Primitive.integer?(count)
        raise TypeError, "wrong argument type #{Core.describe(count)} (expected Integer)"
      end

      Primitive.hash_put_at(counts, index, count + 1)
    end
    counts
  end

  def inject(first = undefined, operator = undefined, &)
    if !Primitive.undefined?(operator)
      Core.warn_verbose("given block not used") if block_given?
      __fold_with(first, operator)
    elsif block_given?
      __fold(first, &)
    else
      Core.check_arity(0, 1, 2) if Primitive.undefined?(first)
      __fold_with(undefined, first)
    end
  end
  alias reduce inject

  def __fold(total)
    each { |packed| total = Primitive.undefined?(total) ? packed : yield(total, packed) }
    Primitive.undefined?(total) ? nil : total
  end

  def __fold_with(first, operator)
    name = Primitive.symbol?(operator) ? operator : Core.to_symbol(operator)
    __fold(first) { |total, item| Primitive.public_send(total, name, item) }
  end

  def sum(total = 0)
    error = 0.0
    each do |packed|
      item = block_given? ? yield(packed) : packed
      floats = Primitive.float?(total) && Primitive.float?(item)
      sum = floats ? Primitive.float_add(total, item) : total + item
      error += Core.rounding_error(total, item, sum) if Primitive.float?(sum)
      total = sum
    end
    Core.corrected_sum(total, error)
  end
end
