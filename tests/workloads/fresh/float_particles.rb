# Moves particles under springs and gravity, and relaxes heat on a grid.
Vector = Struct.new(:x, :y) do
  def +(other) = Vector.new(x + other.x, y + other.y)
  def -(other) = Vector.new(x - other.x, y - other.y)
  def *(factor) = Vector.new(x * factor, y * factor)
  def length = Math.sqrt(x * x + y * y)
end

class Particle
  attr_accessor :position, :velocity

  def initialize(position)
    @position = position
    @velocity = Vector.new(0.0, 0.0)
  end

  def pull(other)
    offset = other.position - position
    offset * (0.01 / (offset.length + 0.1)**2)
  end

  def advance(force, step)
    self.velocity = (velocity + force * step) * 0.999
    self.position += velocity * step
  end
end

particles = Array.new(60) { |index| Particle.new(Vector.new(Math.cos(index), Math.sin(index * 2))) }
400.times do
  forces = particles.map do |particle|
    particles.reduce(Vector.new(0.0, 0.0)) { |sum, other| sum + particle.pull(other) }
  end
  particles.zip(forces) { |particle, force| particle.advance(force, 0.05) }
end
puts particles.sum { |particle| particle.position.length }.round(6)

grid = Array.new(100) { |row| Array.new(100) { row.zero? ? 100.0 : 0.0 } }
600.times do
  (1..98).each do |row|
    (1..98).each do |column|
      around = grid[row - 1][column] + grid[row + 1][column] + grid[row][column - 1] + grid[row][column + 1]
      grid[row][column] = around / 4
    end
  end
end
puts grid[20][50].round(6)
