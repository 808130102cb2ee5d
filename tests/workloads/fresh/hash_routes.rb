# Finds routes on a grid whose cells are Hash keys, behind a least-recently-used cache.
class Cache
  attr_reader :hits

  def initialize(capacity)
    @capacity = capacity
    @entries = {}
    @hits = 0
  end

  def fetch(key)
    if @entries.key?(key)
      @hits += 1
      return @entries[key] = @entries.delete(key)
    end
    @entries.shift if @entries.size >= @capacity
    @entries[key] = yield
  end
end

STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]].freeze

def distances(start, walls)
  seen = { start => 0 }
  queue = [start]
  while (cell = queue.shift)
    STEPS.each do |dx, dy|
      near = [cell[0] + dx, cell[1] + dy]
      next if seen.key?(near) || walls.include?(near) || !near.all? { |at| at.between?(0, 29) }

      seen[near] = seen[cell] + 1
      queue << near
    end
  end
  seen
end

random = Random.new(11)
walls = Set.new(Array.new(200) { [random.rand(30), random.rand(30)] })
cache = Cache.new(50)
stats = Hash.new { |hash, name| hash[name] = { trips: 0, length: 0 } }
700.times do
  start = [random.rand(12), random.rand(12)]
  map = cache.fetch(start.join(",")) { distances(start, walls) }
  300.times do |rider|
    entry = stats["rider-#{rider}"]
    entry[:trips] += 1
    entry[:length] += map.fetch([random.rand(30), random.rand(30)], 0)
  end
end
p cache.hits, stats.values.sum { |entry| entry[:length] }
