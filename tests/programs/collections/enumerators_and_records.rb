class Pairs
  include Enumerable

  def each
    yield 1, 2
    yield 3, 4
  end
end
pairs = Pairs.new
p pairs.to_a, pairs.map { |a| a }, pairs.select { |a| a }, pairs.to_h, pairs.min_by { |a, b| -b }
p (1..7).each_slice(3).to_a, (1..4).each_cons(3).to_a, (1..5).inject(:*), (1..100).sum
p [1, 2, 4, 5].chunk_while { |a, b| b == a + 1 }.to_a, %w[a b a].tally, (1..4).chunk(&:odd?).first(2)
p %w[a b].each.with_index(1).map { |text, n| text * n }, [1, 2].each_slice(1), (1..3).each.size

p (1..).lazy.map { it * it }.select(&:even?).drop(1).first(2), (1..3).lazy.map { it }.take(2)
p [1, 2].cycle.lazy.with_index.take_while { |_, index| index < 3 }.to_a
p Enumerator.produce(1) { it * 2 }.take(4), ([1].each + [2]).to_a, Enumerator.product([1, 2], [3]).to_a
letters = Enumerator.new { |out| out << :a << :b; :done }
p letters.next, letters.peek, letters.next, loop { letters.next }, letters.rewind.next

p 1.step(10, 4), (1..10).%(3).to_a, (1.0..2.0).step(0.5).to_a, ("a".."e").step(2).to_a
p (1...10).max, (1..10).cover?(2..3), ("a".."z").include?("mm"), (0.0..).bsearch { it * it >= 4 }
p 5.clamp(..3), (1..3).reverse_each.to_a

Point = Struct.new(:x, :y) { def sum = x + y }
point = Point.new(1, 2)
point[:x] += 1
p point, point.sum, Point.new(y: 1), Point.new(1), point == Point[2, 2], point.to_h
p((Point.new(1, 2, 3) rescue $!.message))

Size = Data.define(:width, :height) do
  def initialize(width:, height: width) = super
end
Tag = Data.define(:name)
p Size.new(1), Size.new(1, 2).with(height: 3), Tag.new("a").eql?(Tag.new(name: "a")), Tag.new(1).frozen?
p((Tag.new rescue $!.message), (Tag.new(name: 1, other: 2) rescue $!.message))
Size.new(4) => { width:, height: }
p width + height
