# Objects and records as keys, with and without their own hash and eql?.
Point = Struct.new(:x, :y)
Pair = Data.define(:left, :right)

class Folded
  attr_reader :text

  def initialize(text) = @text = text
  def hash = text.downcase.hash
  def eql?(other) = other.is_a?(Folded) && text.casecmp?(other.text)
end

class Loose < Point
  def hash = x.hash
  def eql?(other) = x == other.x
end

node = Object.new
cyclic = Point.new(1).tap { |point| point.y = point }
make_keys = lambda do
  [node, Object.new, String, [node, 1], Point.new(1, "a"), Point.new(1.0, "a"), Pair.new(1, "a"),
   Pair.new(Point.new(node, [2]), nil), Point.new(Folded.new(%w[a A].rotate!.first), 1), cyclic]
end
table = make_keys.call.each_with_index.to_h
p make_keys.call.map { |key| table[key] }, table[Point.new(Folded.new("a"), 1)], table[1..2]
p [Loose.new(1, 2), Loose.new(1, 3)].uniq.size, [Point.new(1, 2), Point.new(1, 2)].tally.values
p [Point.new(1, [2])].hash == [Point.new(1, [2])].hash, (make_keys.call & make_keys.call).size

counts = Hash.new(0)
word = +"a"
3.times { counts[word] += 1; word << "b"; counts[word] = 10 }
p counts

# Sorting ranks Strings by their first eight bytes.
random = Random.new(4)
words = Array.new(300) { Array.new(random.rand(12)) { ["a", "a", "a", "\0", "é"].sample(random:) }.join }
p [words, words.first(20)].map { |list| list.sort == list.sort { |left, right| left <=> right } }
p [2**62 - 1, 1].sum, [1, 2, 0.5].sum, [3, 9, 2**70, 1].max, [3, -9, 2].min
