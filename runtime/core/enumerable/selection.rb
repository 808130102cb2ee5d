module Core
  # Finds the few least or greatest items, for `min(n)`, `max_by(n)` and their like. It keeps up to
  # four times as many as are wanted, and then thins them by a quickselect. Which ties survive, and
  # their order, follow from each step, so the steps are CRuby's.
  class Selection
    # `sign` is 1 for the least and -1 for the greatest. The block compares two keys.
    def initialize(count, sign, &comparison)
      @count = Core.to_long(count)
      raise ArgumentError, "negative size (#{@count})" if @count < 0

      @sign = sign
      @comparison = comparison
      @keys = []
      @items = []
      @limit = undefined
    end

    # The block offers each item.
    def gather
      return [] if @count == 0

      yield self
      thin
      places = Core.sort(@keys.each_index.to_a) { |left, right| order(@keys[left], @keys[right]) }
      places.reverse! if @sign < 0
      places.map { |place| @items[place] }
    end

    def offer(key, item)
      return unless Primitive.undefined?(@limit) || rank(key, @limit) < 0

      @keys << key
      @items << item
      thin if @keys.size == 4 * @count
      nil
    end

    def order(left, right)
      return Core.compare(left, right) unless @comparison

      Core.order_of(Primitive.call_proc(@comparison, left, right), left, right)
    end

    def rank(left, right) = order(left, right) * @sign

    def thin
      return if @keys.size <= @count

      first = 0
      last = @keys.size - 1
      while true
        start, ties = partition(first, last)
        break if @count.between?(start, start + ties)

        @count < start ? last = start - 1 : first = start + ties
      end
      @limit = @keys[start]
      @keys.slice!(@count..)
      @items.slice!(@count..)
    end

    # Gives where the keys that equal the middle one come to start, and how many they are.
    def partition(first, last)
      swap(first + ((last - first) / 2), last)
      ties = 1
      start = place = first
      while place <= last - ties
        side = rank(@keys[place], @keys[last])
        if side == 0
          swap(place, last - ties)
          ties += 1
        else
          swap(place, (start += 1) - 1) if side < 0
          place += 1
        end
      end
      ties.times { |step| swap(start + step, last - step) if start + step < last - step }
      [start, ties]
    end

    def swap(left, right)
      @keys[left], @keys[right] = @keys[right], @keys[left]
      @items[left], @items[right] = @items[right], @items[left]
    end
  end
end
