# What comes out of a parser has no type that inference can see. Signatures supply it.
#     spinel --rbs examples/rbs/sig -E examples/rbs/track.rb
require "json"

class Point
  attr_reader :x, :y

  def initialize(x, y)
    @x = x
    @y = y
  end

  def distance_to(other) = Math.sqrt((other.x - x)**2 + (other.y - y)**2)
end

#: (Array[Float]) -> Point
def point_of(pair) = Point.new(pair[0], pair[1])

track = JSON.parse("[[0.0, 0.0], [3.0, 4.0], [3.0, 6.5]]").map { |pair| point_of(pair) }
puts track.each_cons(2).sum { |from, to| from.distance_to(to) }
