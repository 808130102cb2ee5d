# The methods that cut a sequence into runs, each as an Enumerator.
module Enumerable
  def chunk(&categorize)
    return __enumerator(:chunk) unless categorize

    Enumerator.new do |yielder|
      run = run_key = nil
      each do |packed|
        key = __chunk_key(categorize.call(packed))
        next run << packed if run && key != :_alone && Core.equal(run_key, key)

        yielder << [run_key, run] if run
        run_key = key
        run = key.nil? ? nil : [packed]
      end
      yielder << [run_key, run] if run
      nil
    end
  end

  # Gives nil for an item that is to be dropped.
  def __chunk_key(key)
    return key unless Primitive.symbol?(key) && key != :_alone && key.start_with?("_")
    return if key == :_separator

    raise RuntimeError, "symbols beginning with an underscore are reserved"
  end

  def slice_when(&is_boundary)
    raise ArgumentError, "tried to create Proc object without a block" unless is_boundary

    __slice_between { |before, after| is_boundary.call(before, after) }
  end

  def chunk_while(&belong_together)
    raise ArgumentError, "tried to create Proc object without a block" unless belong_together

    __slice_between { |before, after| !belong_together.call(before, after) }
  end

  def __slice_between
    Enumerator.new do |yielder|
      run = previous = nil
      each do |packed|
        if run && yield(previous, packed)
          yielder << run
          run = nil
        end
        run ? run << packed : run = [packed]
        previous = packed
      end
      yielder << run if run
      nil
    end
  end

  def slice_before(*patterns, &block)
    wanted = block ? 0 : 1
    Core.check_arity(patterns.size, wanted, wanted)
    Enumerator.new do |yielder|
      run = nil
      each do |packed|
        starts = block ? block.call(packed) : patterns[0] === packed
        next run << packed if run && !starts

        yielder << run if run
        run = [packed]
      end
      yielder << run if run
      nil
    end
  end

  def slice_after(*patterns, &block)
    raise ArgumentError, "both pattern and block are given" if block && !patterns.empty?

    Core.check_arity(patterns.size, 1, 1) unless block
    Enumerator.new do |yielder|
      run = nil
      each do |packed|
        run ? run << packed : run = [packed]
        next unless block ? block.call(packed) : patterns[0] === packed

        yielder << run
        run = nil
      end
      yielder << run if run
      nil
    end
  end
end
