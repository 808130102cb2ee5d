Key = Struct.new(:x, :y)
table = { 1 => :int, 1.0 => :float, "s" => :string, [1, ["s"]] => :array, Key.new(1, 2) => :key }
p table.values_at(1, 1.0, +"s", [1, ["s"]], Key.new(1, 2), Key.new(2, 1))
table[[Key.new(0, 0)]] = :mixed
p table[[Key.new(0, 0)]], table.keys[2].frozen?

big = {}
10_000.times { |n| big[n] = n; big.delete(n - 5) }
p big, big.shift, big.select { |key, _| key.even? }, big.sum { |_, value| value }
p((big.each { big[:new] = 1 } rescue $!.message), big.store(:new, 1))

groups = Hash.new { |hash, key| hash[key] = [] }
%w[ant bee asp].each { |word| groups[word[0]] << word }
p groups, groups.transform_values(&:size), groups.dig("a", 1), (groups.fetch(:z) rescue $!.message)
p({ a: 1, "b c": 2, :+ => 3 }, { a: 1 }.merge({ a: 2 }) { |_, old, new| old + new })
p({ a: 1, b: 2 } == { b: 2, a: 1 }, { a: 1 } < { a: 1, b: 2 }, { a: 1 }.transform_keys(&:to_s))
by_identity = {}.compare_by_identity
by_identity[+"a"] = by_identity[+"a"] = 1
p by_identity.size

set = Set[1, 2, 3]
p set & [2, 5], set | [4], set - [1], set ^ [3, 4], set.add?(1), set >= Set[1], Set[set].flatten
p set.classify(&:odd?), { set => 1 }[Set[3, 2, 1]]
