class Random
  # What can be built on a `bytes` method, or else on the default generator.
  module Formatter
    def random_number(limit = 0)
      return __random_float(false) if limit.nil? || (Core.real?(limit) && limit <= 0)

      __random_within(limit) || __random_float(false)
    end

    def rand(limit = undefined)
      return __random_float(false) if Primitive.undefined?(limit)

      (__random_within(limit) unless limit.nil?) || __invalid_limit(limit)
    end

    def __invalid_limit(limit)
      raise ArgumentError, limit.nil? ? "invalid argument" : "invalid argument - #{limit}"
    end

    # Gives nil if there is nothing to choose from.
    def __random_within(limit)
      if Primitive.float?(limit)
        __random_float(false) * limit if __finite(limit) > 0.0
      elsif Primitive.kind_of?(limit, Range)
        __random_in_range(limit.begin, limit.end, limit.exclude_end?)
      else
        limit = Core.to_int(limit)
        __random_integer(limit - 1) if limit > 0
      end
    end

    def __random_in_range(first, last, exclusive)
      raise Errno::EDOM if first.nil? || last.nil?

      __invalid_limit(Range.new(first, last, exclusive)) unless Core.responds?(last, :-)
      span = last - first
      whole = Core.try_convert(span, Integer, :to_int) unless Primitive.float?(span)
      if whole
        whole -= 1 if exclusive
        first + __random_integer(whole) if whole >= 0
      else
        __random_float_in_range(first, last, Core.to_float(span), exclusive)
      end
    end

    def __random_float_in_range(first, last, span, exclusive)
      if span.infinite?
        low = __finite(Core.to_float(first)) / 2.0
        high = __finite(Core.to_float(last)) / 2.0
        (__random_float(!exclusive) - 0.5) * (high - low) * 2.0 + (high + low) if span > 0.0
      elsif __finite(span) > 0.0
        first + __random_float(!exclusive) * span
      elsif span.zero? && !exclusive
        first + 0.0
      end
    end

    def __finite(float) = float.finite? ? float : raise(Errno::EDOM)
    def __random_float(_inclusive) = Primitive.float_scale(__random_bits(53).to_f, -53)

    def __random_integer(limit)
      number = __random_bits(limit.bit_length)
      number = __random_bits(limit.bit_length) while number > limit
      number
    end

    def __random_bits(count)
      source = Core.responds?(self, :bytes) ? self : Random
      source.bytes((count + 7) / 8).unpack1("H*").to_i(16) & ((1 << count) - 1)
    end
  end

  include Formatter
  extend Formatter

  class << self
    def new_seed = urandom(16).unpack1("H*").to_i(16)
    def urandom(count) = Primitive.system_random_bytes(Core.new_string_size(count))
    def bytes(count) = __default.bytes(count)
    def seed = __default.seed
    def rand(limit = undefined) = __default.rand(limit)
    def random_number(limit = 0) = __default.random_number(limit)
    def __default = Core.default_random

    def srand(seed = Random.new_seed)
      previous = __default.seed
      Core.default_random = Random.new(seed)
      previous
    end
  end

  def initialize(seed = Random.new_seed)
    @seed = Core.to_int(seed)
    @state = Primitive.twister_new(@seed.abs)
  end

  def initialize_copy(other)
    @seed = other.seed
    @state = other.__state.dup
    self
  end

  def seed = @seed
  def __state = @state || (@state = Primitive.twister_new(Random.new_seed))
  def bytes(count) = Primitive.twister_bytes(__state, Core.new_string_size(count))

  def rand(limit = undefined)
    return __random_float(false) if Primitive.undefined?(limit)
    return __random_integer(limit - 1) if Primitive.fixnum?(limit) && limit > 0

    super
  end

  def ==(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) &&
      @seed == other.seed && @state == other.__state
  end

  def __random_float(inclusive) = Primitive.twister_float(__state, inclusive)
  def __random_integer(limit) = Primitive.twister_integer(__state, limit)

  private

  # The state's words as one number, and how many of them are unused, as CRuby marshals them.
  def state = @state.byteslice(0, 2496).reverse.unpack1("H*").to_i(16)
  def left = 625 - @state.unpack1("L", offset: 2496)
  def marshal_dump = [state, left, @seed]

  def marshal_load(fields)
    raise ArgumentError, "wrong dump data" unless fields.size == 3 && fields[1].between?(1, 625)

    words = [fields[0].to_s(16).rjust(4992, "0")].pack("H4992").reverse
    @state = words << [625 - fields[1]].pack("L")
    @seed = Core.to_int(fields[2])
    self
  end
end

module Core
  def self.default_random = @default_random ||= Random.new

  def self.default_random=(random)
    @default_random = random
  end

  # An index below `limit`, for Array#shuffle and #sample. The generator may be `undefined`.
  def self.random_below(generator, limit)
    if Primitive.undefined?(generator) || Primitive.same?(generator, Random)
      generator = default_random
    end
    return generator.__random_integer(limit - 1) if Primitive.kind_of?(generator, Random)

    number = to_int(generator.rand(limit))
    raise RangeError, "random number too small #{number}" if number < 0
    raise RangeError, "random number too big #{number}" if number >= limit

    number
  end
end

module Kernel
  def rand(limit = nil)
    random = Core.default_random
    return random.__random_float(false) unless limit
    return random.__random_within(limit) if Primitive.kind_of?(limit, Range)

    limit = Core.to_int(limit).abs
    limit.zero? ? random.__random_float(false) : random.__random_integer(limit - 1)
  end

  def srand(seed = Random.new_seed) = Random.srand(seed)

  module_function :rand, :srand
end
