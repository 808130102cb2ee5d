class Numeric
  def step(limit = undefined, stride = undefined, to: undefined, by: undefined, &block)
    raise ArgumentError, "to is given twice" unless Core.at_most_one?(limit, to)
    raise ArgumentError, "step is given twice" unless Core.at_most_one?(stride, by)
    return __step_sequence(limit, stride, to, by) unless block_given?
    raise TypeError, "step must be numeric" if stride.nil?

    limit = Core.either(limit, to, nil)
    stride = Core.either(stride, by, 1)
    unless Primitive.fixnum?(self) && Primitive.fixnum?(limit) && Primitive.fixnum?(stride) &&
           !Primitive.same?(stride, 0)
      return __step_slowly(limit, stride, &block)
    end

    number = self
    while stride > 0 ? number <= limit : number >= limit
      yield number
      number += stride
    end
    self
  end

  def __step_slowly(limit, stride)
    stride = __checked_stride(stride)
    descending = !stride.__compare_with_zero(:>) if Primitive.kind_of?(stride, Numeric)
    descending = !(stride > 0) if descending.nil?
    if Primitive.float?(self) || Primitive.float?(limit) || Primitive.float?(stride)
      limit ||= descending ? -Float::INFINITY : Float::INFINITY
      Core.float_step(self, limit, stride, false) { |number| yield number }
    else
      number = self
      until !limit.nil? && (descending ? number < limit : number > limit)
        yield number
        number += stride
      end
    end
    self
  end

  def __checked_stride(stride)
    raise ArgumentError, "step can't be 0" if Core.equal(stride, 0)

    stride.nil? ? 1 : stride
  end

  def __step_sequence(limit, stride, to, by)
    positional = [limit, stride].reject { |value| Primitive.undefined?(value) }
    keywords = {}
    keywords[:by] = by unless Primitive.undefined?(by)
    keywords[:to] = to unless Primitive.undefined?(to)
    limit = Core.either(limit, to, nil)
    stride = __checked_stride(Core.either(stride, by, 1))
    if Primitive.kind_of?(stride, Numeric) && (limit.nil? || Primitive.kind_of?(limit, Numeric))
      arguments = keywords.empty? ? positional : positional + [keywords]
      return Core.arithmetic_sequence(self, :step, arguments, self, limit, stride, false)
    end
    positional = [limit, stride] if keywords.empty?
    to_enum(:step, *positional, **keywords) { Core.step_size(self, limit, stride, false) }
  end
end

module Core
  def self.at_most_one?(first, second) = Primitive.undefined?(first) || Primitive.undefined?(second)

  # The first of two arguments that was given, or the default.
  def self.either(first, second, default)
    return first unless Primitive.undefined?(first)

    Primitive.undefined?(second) ? default : second
  end

  # Multiplies rather than adds, so that errors do not pile up.
  def self.float_step(from, to, stride, exclude_end)
    from = implicit_float(from)
    stride = implicit_float(stride)
    to = to.nil? ? Float::INFINITY * (stride < 0 ? -1 : 1) : implicit_float(to)
    count = float_step_size(from, to, stride, exclude_end)
    index = 0
    while index < count
      number = stride.infinite? ? from : index * stride + from
      number = to if !exclude_end && (stride > 0 ? to < number : stride < 0 && number < to)
      yield number
      index += 1
    end
  end

  # An Integer, or Infinity.
  def self.float_step_size(from, to, stride, exclude_end)
    return Float::INFINITY if stride == 0.0
    return (stride > 0 ? from <= to : from >= to) ? 1 : 0 if stride.infinite?

    steps = (to - from) / stride
    return steps > 0 ? steps : 0 unless steps.finite?

    error = (from.abs + to.abs + (to - from).abs) / stride.abs * Float::EPSILON
    error = 0.5 if error > 0.5
    return 0 if exclude_end ? steps <= 0 : steps < 0

    last = exclude_end ? (steps < 1 ? 0 : (steps - error).floor) : (steps + error).floor
    beyond = (last + 1) * stride + from
    fits = (from < to && beyond < to) || (from > to && beyond > to) ||
           (!exclude_end && from != to && beyond == to)
    fits ? last + 2 : last + 1
  end

  def self.step_size(from, to, stride, exclude_end)
    ascending = stride > 0
    return Float::INFINITY if to.nil? || stride == 0
    if Primitive.float?(from) || Primitive.float?(to) || Primitive.float?(stride)
      return float_step_size(implicit_float(from), implicit_float(to), implicit_float(stride),
                             exclude_end)
    end
    return 0 if ascending ? from > to : from < to

    steps = (to - from).div(stride)
    exclude_end && from + steps * stride == to ? steps : steps + 1
  end
end
