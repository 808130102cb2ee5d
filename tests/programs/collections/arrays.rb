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

# A large copy or slice shares its buffer, and no change to one side may show on the other.
changes = {
  store: ->(list) { list[3] = :x }, store_back: ->(list) { list[-1] = :x },
  store_loop: ->(list) { list.size.times { |index| list[index] = -index } },
  store_past: ->(list) { list[list.size + 2] = :x },
  push: ->(list) { list << :x }, pop_push: ->(list) { list.pop && list.push(:x) },
  unshift: ->(list) { list.unshift(:x) }, shift_unshift: ->(list) { list.shift && list.unshift(:x) },
  drain: ->(list) { (list.shift until list.empty?) || list.unshift(:x).push(:y) },
  clear: ->(list) { list.clear << :x }, concat: ->(list) { list.concat(list) },
  insert: ->(list) { list.insert(2, :x) }, overwrite: ->(list) { list[0, 2] = [:x, :y] },
  shrink_front: ->(list) { list[0, 3] = [:x] }, shrink_back: ->(list) { list[-3, 3] = [:x] },
  delete_at: ->(list) { list.delete_at(2) }, delete: ->(list) { list.delete(150) },
  cut: ->(list) { list.slice!(1, 200) }, fill: ->(list) { list.fill(:x, 1, 2) },
  fill_block: ->(list) { list.fill { -it } }, map: ->(list) { list.map!(&:-@) },
  select: ->(list) { list.select!(&:odd?) }, reverse: ->(list) { list.reverse! },
  rotate: ->(list) { list.rotate!(3) }, sort: ->(list) { list.sort! },
  sort_block: ->(list) { list.sort! { |a, b| a <=> b } }, sort_by: ->(list) { list.sort_by!(&:itself) },
  shuffle: ->(list) { list.shuffle!(random: Random.new(1)) }, replace: ->(list) { list.replace([:x]) },
  initialize: ->(list) { list.send(:initialize, 200, :x) }
}
sharers = [:dup.to_proc, ->(list) { list[10..-10] }, ->(list) { (_, *rest = list) && rest }]
changes.each do |name, change|
  sums = sharers.product([0, 1]).map do |share, side|
    source = Array.new(600) { it * 7 % 600 }
    pair = [source, share.call(source)]
    other = pair[1 - side].map(&:itself)
    change.call(pair[side])
    pair[1 - side] == other && pair[side].inspect.unpack("C*").each_with_index.sum { |a, b| a * b }
  end
  puts "#{name} #{sums.join(" ")}"
end

source = (1..300).to_a
copies = []
source.map! { |item| copies << source.dup && -item }
p copies.map { |copy| copy.count(&:negative?) } == (0...300).to_a, source.freeze.dup.push(1).size

# A queue slides back to the start of its buffer, and a long Array grows in place.
queue = (1..20).to_a
5000.times { |turn| queue << queue.shift + turn }
long = []
table = {}
text = +""
20_000.times { |index| long << index && table[index] = index && text << "ab" }
p queue.sum, long.sum, table.keys.sum, text.count("a"), long.unshift(1, 2).first(3)

p [1, "a", [2.0]].eql?([1, "a", [2.0]]), [1, [2]].eql?([1, [2.0]]), [1, 2.0, "a", nil] - [2, "a", nil]

# A slice that is taken inside a loop of stores must not see the later ones.
def slices_while_storing(list)
  slices = []
  index = 0
  while index < 200
    list[index] = 1
    slices << list[0, 200]
    index += 1
  end
  slices.sum(&:sum)
end
p slices_while_storing(Array.new(200, 0)), (1..300).to_a.push(nil, 1).dup.compact!.size
p [3, 1, 3, 2.0] & [*1..20], [3, 1, 3, 2.0] & [1, 2, 3]

[1, 8, 64, 65, 100, 135, 136, 199].each do |count|
  rotated = (0...200).to_a.rotate!(count)
  p [rotated.first, rotated.last, rotated == (0...200).to_a.then { it.drop(count) + it.take(count) }]
end

[0..9, 0...9, -9..-2, -5..2, -4..2, 0..(2**70 + 1), (-2**70)...(2**70), 0.0...10.0].each do |range|
  tried = []
  range.bsearch { (tried << it).size > 2 ? 0 : 1 }
  p tried
end

# Sorting by a block compares the same pairs as CRuby, in the same order.
[0, 1, 2, 3, 5, 7, 8, 9, 33].each do |size|
  pairs = []
  sorted = Array.new(size) { it * 37 % 41 }.sort do |left, right|
    pairs << [left, right]
    right <=> left
  end
  p sorted, pairs
end
