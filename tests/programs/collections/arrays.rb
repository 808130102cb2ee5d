queue = []
1000.times { |n| n.even? ? queue.push(n) : queue.unshift(n) }
990.times { queue.shift }
queue.unshift(1, 2)
p queue, queue.pop(2), queue.shift(2)

list = [*0..9]
list[2, 3] = [:a]
list[12] = :z
list[-2..] = []
p list, list[1..-3], list[20], list[list.size, 1], list[(1..).step(3)], list.values_at(0, 10..12)
p list.compact.rotate(-1), list.slice!(1, 2), list.insert(-2, :i), list.fill(0, 1, 2)

numbers = Array.new(500) { |n| (n * 7919) % 503 - 250 }
p numbers.sort == numbers.sort { |a, b| a <=> b }, numbers.minmax, numbers.max(2), numbers.sum
p [2.5, -0.5, 1, 2**70].sort, %w[b a c].max, [[1, "b"], [1, "a"], [0, "z"]].sort
p %w[bb a cc d].sort_by(&:size), [0.1] * 3 == [0.1, 0.1, 0.1], ([0.1] * 10).sum
p(([3, "a"].sort rescue $!.message))

nested = [1, [2, [3, [4]]]]
p nested.flatten, nested.flatten(1), nested.join("-"), [[1, 2], [3, 4]].transpose
nested << nested
p nested, (nested.flatten rescue $!.message), nested.hash == [1, nested[1], nested].hash
p [1, 1.0, 1, "a", "a"].uniq, [1, 2, 3] - [2], [1, 2] & [2, 3], [1] | [1, 2], [1, 2] <=> [1, 3]
p [1, 2, 3].combination(2).to_a, [1, 2, 3].permutation.count, [1, 2].product([3], [4, 5])
p [1, 4, 7].bsearch { |n| n >= 4 }, [1, 2].zip(3..), [*1..12].shuffle(random: Random.new(1))
p [*1..12].sample(3, random: Random.new(1)), [*1..30].sample(12, random: Random.new(1))

# Ties come out in CRuby's order.
random = Random.new(7)
orders = [9, 17, 40, 200, 3000].flat_map do |size|
  scores = Array.new(size) { random.rand(size / 4) }
  places = (0...size).to_a
  [places.sort_by { scores[it] }, places.sort_by { it.even? ? -scores[it] : scores[it] / -2.0 },
   places.sort_by { [it, size - it].min / 2 }, places.sort_by { scores[it].to_s },
   places.min_by(5) { scores[it] }, places.max_by(3) { scores[it] },
   places.max(7) { |left, right| scores[left] <=> scores[right] }]
end
p orders.map { |order| order.inject { |sum, place| ((sum * 31) + place) % 1_000_003 } }
