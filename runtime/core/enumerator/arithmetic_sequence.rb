module Core
  def self.arithmetic_sequence(receiver, name, args, first, last, step, exclude_end)
    sequence = Primitive.allocate(Enumerator::ArithmeticSequence)
    sequence.__enumerate(receiver, name, args, nil, nil).__span(first, last, step, exclude_end)
  end
end

class Enumerator
  class ArithmeticSequence < Enumerator
    class << self
      undef new

      def allocate = raise(TypeError, "allocator undefined for #{self}")
    end

    def __span(first, last, step, exclude_end)
      @begin = first
      @end = last
      @step = step
      @exclude_end = exclude_end ? true : false
      self
    end

    def begin = @begin
    def end = @end
    def step = @step
    def exclude_end? = @exclude_end

    def __floats? = Primitive.float?(@begin) || Primitive.float?(@end) || Primitive.float?(@step)

    def each(&)
      return self unless block_given?
      raise TypeError, "can't iterate from NilClass" if @begin.nil?

      __floats? ? Core.float_step(@begin, @end, @step, @exclude_end, &) : __each_sum(&)
      self
    end

    def __each_sum
      member = @begin
      step = @step
      remaining = @end.nil? || step == 0 ? nil : size
      while remaining.nil? || (remaining -= 1) >= 0
        yield member
        member += step
      end
    end

    def size
      return Float::INFINITY if @end.nil? || @step == 0

      Core.step_size(@begin, @end, @step, @exclude_end)
    end

    def first(count = undefined)
      Primitive.undefined?(count) && @begin.nil? ? nil : super
    end

    def last(count = undefined)
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if @end.nil?

      length = size
      if Primitive.undefined?(count)
        return length == 0 ? nil : @begin + @step * (length - 1)
      end

      count = [Core.to_count(count, "negative array size"), length].min
      Array.__generate(count) { |index| @begin + @step * (length - count + index) }
    end

    def __parts = [@begin, @end, @step, @exclude_end]

    def ==(other) = Primitive.kind_of?(other, ArithmeticSequence) && __parts == other.__parts
    alias === ==
    alias eql? ==
    def hash = __parts.hash

    def inspect
      is_range = Primitive.kind_of?(@receiver, Range)
      receiver = is_range ? "(#{Core.inspect_of(@receiver)})" : Core.as_string(@receiver)
      "(#{receiver}.#{__call_text(@name, @args)})"
    end
    alias to_s inspect
  end
end
