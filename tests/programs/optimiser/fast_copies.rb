# Leaves the fast copy of a loop or a function by each kind of guard, and comes back.
class Meter
  attr_accessor :step

  def initialize(step) = @step = step

  def run(start, turns)
    total = start
    turns.times { total += @step }
    total
  end

  def run_while_changing(turns)
    total = 0
    turns.times do |turn|
      total += @step
      self.step = 0.5 if turn == 2
    end
    total
  end
end

def factorial(limit)
  product = 1
  (1..limit).each { |factor| product *= factor }
  product
end

def sum(items)
  total = 0
  index = 0
  while index < items.size
    total += items[index]
    items << 1 if items[index] == 7
    index += 1
  end
  total
rescue TypeError => error
  [total, index, error.message]
end

Pair = Struct.new(:left, :right) do
  def +(other) = Pair.new(left + other.left, right + other.right)
  def dot(other) = left * other.left + right * other.right
end

def spread(first, second)
  both = first + second
  twice = both + both
  result = twice.dot(both) + both.dot(first)
  result.is_a?(Float) ? result : [result, both, twice]
end

def opaque(value) = Marshal.load(Marshal.dump(value))

3.times do
  2.times do
    p Meter.new(2).run(0, 5), Meter.new(2**61).run(0, 5), Meter.new(2).run(opaque(1.5), 5)
    p Meter.new(opaque(Rational(1, 3))).run(0, 5), Meter.new(1).run_while_changing(6)
    p factorial(5), factorial(25)
    p sum([1, 7, 3]), sum([1, opaque(2.5), 2**62, 3]), sum([1, opaque("2"), 3])
    p spread(Pair.new(1.0, 2.0), Pair.new(3.0, 4.0))
    p spread(Pair.new(opaque(1), opaque(2)), Pair.new(opaque(3), opaque(Rational(1, 2))))
  end
end

# A Proc that is made on a cold path is still one Proc.
class Keeper
  attr_reader :blocks

  def initialize = @blocks = []
  def each(&block) = @blocks << block
end

def twice(list, &block)
  kept = block
  list.each(&kept)
  list.each(&kept)
end

keeper = Keeper.new
[[1], opaque(nil) || keeper].each { |list| twice(list) { |item| item + 1 } }
p keeper.blocks[0].equal?(keeper.blocks[1])

# Constants, globals and a module's variables that change under a loop.
LIMIT = 1
module Counter
  @count = 0
  def self.bump = @count += 1
  def self.forget = remove_instance_variable(:@count)
  def self.count = @count
end

$level = 0
$other = 50
seen = []
turn = 0
while turn < 4
  seen << [LIMIT, $level += 1, Counter.count]
  Object.send(:remove_const, :LIMIT) && Object.const_set(:LIMIT, turn + 2)
  eval("alias $level $other") if turn == 1
  turn == 2 ? Counter.forget : (Counter.bump if Counter.count)
  turn += 1
end
p seen

# A class that gains a subclass, or an instance that gains a singleton class, is no longer a leaf.
class Leaf; end
def leaves(items) = items.count { |item| Leaf === item }
odd = Leaf.new
p leaves([Leaf.new, 1, odd])
def odd.extra = 1
p leaves([odd, Class.new(Leaf).new, "a"])
