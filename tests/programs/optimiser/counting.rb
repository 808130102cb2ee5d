# Loops that only count, divisions with proved bounds, and reads that follow stores.
EDGE = 2**62

def add_up(start, step, turns)
  sum = start
  turn = 0
  while turn < turns
    sum += step
    turn += 1
  end
  [sum, turn]
end

def count_down(from, to)
  left = right = 0
  while from >= to
    left += 3
    right = right - to + 1
    from -= 7
  end
  [from, left, right]
end

def meet(low, high)
  until high <= low
    low += 2
    high -= 3
  end
  [low, high]
end

def overflows_on_the_way(sum, step)
  40.times { sum = sum + step - step + 1 }
  sum
end

def nested(sum)
  5.times { 6.times { 7.times { sum += 2 } } }
  sum
end

def stops_early(limit)
  count = 0
  100.times do |turn|
    raise ArgumentError, "at #{turn} with #{count}" if count > limit
    count += 5
  end
  count
rescue ArgumentError => error
  error.message
end

2.times do
  [0, -3, EDGE - 50, EDGE - 51, -EDGE + 49, EDGE].each do |start|
    p [-1, 0, 1, 2, 50].flat_map { |turns| [1, -1, EDGE / 32].map { add_up(start, it, turns) } }
  end
  p [[20, 0], [21, 0], [0, 0], [-1, 0], [30 - EDGE, -EDGE]].map { |ends| count_down(*ends) }
  p [[0, 100], [0, 1], [5, 5], [EDGE - 9, EDGE - 1], [-EDGE, 2 - EDGE]].map { |ends| meet(*ends) }
  p [0, EDGE - 60, EDGE - 20].map { overflows_on_the_way(it, 30) }
  p [0, EDGE - 420, EDGE - 421, EDGE - 7].map { nested(it) }
  p [-1, 0, 250, 494, 495].map { stops_early(it) }
end
p add_up(*Marshal.load(Marshal.dump([0.1, 0.1, 10])))

def divide(number, divisor)
  small = number & 0x7fff_ffff
  signed = small - 0x7fff_ffff
  natural = (divisor & 0xffff) + 1
  [
    number / 1, number % 1, number / 8, number % 8, number / 7, number % 7, number / -7, number % -8,
    small / 7, small % 7, small / 0x7fff_ffff, small % 1_000_003, small / 0x8000_0001,
    signed / 641, signed % 641, number / natural, number % natural, number / divisor, number % divisor
  ]
end

[0, 6, -1, -8, -9, 0x7fff_fffe, 0x7fff_ffff, 4_611_686_018_427_387_903, -4_611_686_018_427_387_904].each do |number|
  [-1, 9].each { |divisor| p divide(number, divisor) }
end

def shift(count) = [1 << count, 5 << count, 0 << count, -1 << count]
[0, 59, 60, 61, 62, 63, 64, -1].each { p shift(it) }

class Tally
  attr_accessor :first, :second

  def bump(other)
    @first += 1
    other.first += 10
    @first += 100
  end

  def fill_in
    @second = 1 if @second.nil?
    @first = @second + 1
    instance_variables
  end

  def drop_and_store
    @first += 1
    remove_instance_variable(:@first)
    @first = 0
    instance_variables
  end

  def freeze_between(other)
    @first += 1
    other.freeze
    @first += 1
  rescue FrozenError
    [:frozen, @first]
  end
end

def tally = Tally.new.tap { it.first = 0 }

def swap_and_read(left, right, here, there)
  left[here] = 1
  right[there] = 2
  right << 3
  [left[here], left[-1], left.size]
end

def grow_a_literal
  text = +"ab"
  items = [1]
  other = items
  other << 2
  text.setbyte(0, 120)
  text << "c"
  [items.size, text.bytesize, text.getbyte(0)]
end

def literal = (1..3).each { next }

def freeze_in_the_loop(items, turn_to_freeze)
  9.times do |turn|
    items[0] += 1
    items.freeze if turn == turn_to_freeze
  end
rescue FrozenError
  items
end

def store_if_any(items)
  product = 1
  5.times do |turn|
    product *= turn + 1
    items[0] = product if Array === items
  end
  [items, product]
end

p [[0], nil, 7].map { store_if_any(it) }

2.times do
  same = tally
  p same.bump(same), tally.bump(tally), Tally.new.fill_in
  p Tally.new.tap(&:fill_in).tap { it.first = 1 }.drop_and_store
  p same.freeze_between(same), tally.freeze_between(tally)
  items = [0, 0]
  p swap_and_read(items, items, 1, -1), swap_and_read([0, 0], items, 0, 0), grow_a_literal
  p literal.equal?(literal), (1...4).sum { it }, (..4).end, (1...4).exclude_end?, (2..).begin
  p freeze_in_the_loop([0], 3), freeze_in_the_loop([0].freeze, 3), freeze_in_the_loop([0], 9)
  p [nil, 5].map { it & 4 }, [nil, 5].map { it | 2 }, [nil, same, 1].map { it != nil }
end
