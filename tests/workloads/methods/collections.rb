# Arrays, Enumerables and Hashes of `n` items.
def time_arrays(n, numbers, others, pairs)
  Timing.measure("Array#&", n) { numbers & others }
  Timing.measure("Array#*", n) { numbers * 2 }
  Timing.measure("Array#+", n) { numbers + others }
  Timing.measure("Array#-", n) { numbers - others }
  Timing.measure("Array#<<", n) { numbers.each_with_object([]) { |x, list| list << x } }
  Timing.measure("Array#<=>", n) { numbers <=> others }
  Timing.measure("Array#==", n) { numbers == others }
  Timing.measure("Array#[]", n) { numbers[1..-2] }
  Timing.measure("Array#[]=", n) { numbers.dup[1, 2] = others }
  Timing.measure("Array#all?", n) { numbers.all? { it >= 0 } }
  Timing.measure("Array#any?", n) { numbers.any? { it < 0 } }
  Timing.measure("Array#assoc", n) { pairs.assoc(-1) }
  Timing.measure("Array#clear", n) { numbers.dup.clear }
  Timing.measure("Array#compact", n) { numbers.compact }
  Timing.measure("Array#compact!", n) { (numbers + [nil]).compact! }
  Timing.measure("Array#concat", n) { [].concat(numbers) }
  Timing.measure("Array#count", n) { numbers.count(3) }
  Timing.measure("Array#delete", n) { numbers.dup.delete(3) }
  Timing.measure("Array#delete_if", n) { numbers.dup.delete_if(&:odd?) }
  Timing.measure("Array#dup", n) { numbers.dup }
  Timing.measure("Array#each", n) { numbers.each { $item = it } }
  Timing.measure("Array#each_index", n) { numbers.each_index { $index = it } }
  Timing.measure("Array#eql?", n) { numbers.eql?(others) }
  Timing.measure("Array#fetch", n) { numbers.each { $item = others.fetch(it) } }
  Timing.measure("Array#find", n) { numbers.find { it < 0 } }
  Timing.measure("Array#flatten", n) { pairs.flatten }
  Timing.measure("Array#flatten!", n) { pairs.dup.flatten! }
  Timing.measure("Array#hash", n) { numbers.hash }
  Timing.measure("Array#include?", n) { numbers.include?(-1) }
  Timing.measure("Array#index", n) { numbers.index(-1) }
  Timing.measure("Array#inspect", n) { numbers.inspect }
  Timing.measure("Array#join", n) { numbers.join(",") }
  Timing.measure("Array#map", n) { numbers.map { it + 1 } }
  Timing.measure("Array#map!", n) { numbers.dup.map! { it + 1 } }
  Timing.measure("Array#max", n) { numbers.max }
  Timing.measure("Array#min", n) { numbers.min }
  Timing.measure("Array#none?", n) { numbers.none? { it < 0 } }
  Timing.measure("Array#pop", n) { numbers.dup.then { it.pop until it.empty? } }
  Timing.measure("Array#product", n) { numbers.product([1, 2]) }
  Timing.measure("Array#push", n) { numbers.each_with_object([]) { |x, list| list.push(x, x) } }
  Timing.measure("Array#reject", n) { numbers.reject(&:odd?) }
  Timing.measure("Array#reject!", n) { numbers.dup.reject!(&:odd?) }
  Timing.measure("Array#replace", n) { [].replace(numbers) }
  Timing.measure("Array#reverse", n) { numbers.reverse }
  Timing.measure("Array#reverse!", n) { numbers.dup.reverse! }
  Timing.measure("Array#reverse_each", n) { numbers.reverse_each { $item = it } }
  Timing.measure("Array#rindex", n) { numbers.rindex(-1) }
  Timing.measure("Array#select", n) { numbers.select(&:odd?) }
  Timing.measure("Array#shift", n) { numbers.dup.then { it.shift until it.empty? } }
  Timing.measure("Array#slice", n) { numbers.slice(1, n / 2) }
  Timing.measure("Array#slice!", n) { numbers.dup.slice!(1, 3) }
  Timing.measure("Array#sort", n) { numbers.sort }
  Timing.measure("Array#sort!", n) { numbers.dup.sort! { |a, b| b <=> a } }
  Timing.measure("Array#sum", n) { numbers.sum }
  Timing.measure("Array#take_while", n) { numbers.take_while { it >= 0 } }
  Timing.measure("Array#to_h", n) { pairs.to_h }
  Timing.measure("Array#transpose", n) { pairs.transpose }
  Timing.measure("Array#uniq", n) { numbers.uniq }
  Timing.measure("Array#uniq!", n) { (numbers + others).uniq! }
  Timing.measure("Array#unshift", n) { numbers.each_with_object([]) { |x, list| list.unshift(x) } }
  Timing.measure("Array#values_at", n) { numbers.values_at(0, 2, -1) }
  Timing.measure("Array#zip", n) { numbers.zip(others) }
  Timing.measure("Array.new", n) { Array.new(n) { it } }
  Timing.measure("Kernel#Array", n) { Array(0...n) }
  Timing.measure("Marshal.dump", n) { Marshal.dump(pairs) }
end

def time_enumerables(n, numbers, range, set)
  Timing.measure("ArithmeticSequence#each", n) { 1.step(n, 2).each { $item = it } }
  Timing.measure("Enumerable#all?", n) { range.all? { it > 0 } }
  Timing.measure("Enumerable#any?", n) { range.any? { it < 0 } }
  Timing.measure("Enumerable#count", n) { range.count(&:odd?) }
  Timing.measure("Enumerable#each_cons", n) { numbers.each_cons(2) { |a, b| $item = a + b } }
  Timing.measure("Enumerable#each_entry", n) { range.each_entry { $item = it } }
  Timing.measure("Enumerable#each_slice", n) { numbers.each_slice(3) { $item = it } }
  Timing.measure("Enumerable#each_with_index", n) { numbers.each_with_index { |_, i| $item = i } }
  Timing.measure("Enumerable#each_with_object", n) { range.each_with_object(0) { |x| $item = x } }
  Timing.measure("Enumerable#find", n) { range.find { it < 0 } }
  Timing.measure("Enumerable#first", n) { set.first(n - 1) }
  Timing.measure("Enumerable#flat_map", n) { numbers.flat_map { [it, it] } }
  Timing.measure("Enumerable#grep", n) { numbers.grep(2..5) }
  Timing.measure("Enumerable#group_by", n) { numbers.group_by { it % 4 } }
  Timing.measure("Enumerable#inject", n) { numbers.inject { |sum, x| sum + x } }
  Timing.measure("Enumerable#map", n) { range.map { it + 1 } }
  Timing.measure("Enumerable#max_by", n) { numbers.max_by { -it } }
  Timing.measure("Enumerable#partition", n) { numbers.partition(&:odd?) }
  Timing.measure("Enumerable#reduce", n) { range.reduce(:^) }
  Timing.measure("Enumerable#reject", n) { range.reject(&:odd?) }
  Timing.measure("Enumerable#select", n) { range.select(&:odd?) }
  Timing.measure("Enumerable#sort", n) { set.sort }
  Timing.measure("Enumerable#sort_by", n) { numbers.sort_by { -it } }
  Timing.measure("Enumerable#to_a", n) { numbers.each_entry.to_a }
  Timing.measure("Enumerator#each", n) { numbers.to_enum.each { $item = it } }
  Timing.measure("Enumerator#next", n) { numbers.each.then { |items| n.times { items.next } } }
  Timing.measure("Enumerator#with_index", n) { numbers.map.with_index { |x, i| x + i } }
  Timing.measure("Integer#downto", n) { n.downto(1) { $item = it } }
  Timing.measure("Integer#upto", n) { 1.upto(n) { $item = it } }
  Timing.measure("Kernel#enum_for", n) { numbers.enum_for(:each_slice, 2) }
  Timing.measure("Numeric#step", n) { 1.step(n, 2) { $item = it } }
  Timing.measure("Range#===", n) { numbers.count { range === it } }
  Timing.measure("Range#cover?", n) { numbers.count { range.cover?(it) } }
  Timing.measure("Range#each", n) { range.each { $item = it } }
  Timing.measure("Range#first", n) { range.first(n - 1) }
  Timing.measure("Range#last", n) { range.last(n - 1) }
  Timing.measure("Range#step", n) { range.step(2) { $item = it } }
  Timing.measure("Range#to_a", n) { range.to_a }
  Timing.measure("Set#add", n) { numbers.each_with_object(Set.new) { |x, seen| seen.add(x) } }
  Timing.measure("Set#clear", n) { set.dup.clear }
  Timing.measure("Set#each", n) { set.each { $item = it } }
  Timing.measure("Set#include?", n) { numbers.count { set.include?(it) } }
  Timing.measure("Set#merge", n) { Set.new.merge(set) }
  Timing.measure("Set.[]", n) { Set[*numbers] }
  Timing.measure("Set.new", n) { Set.new(numbers) }
  Timing.measure("Queue#push", n) { Queue.new.then { |queue| numbers.each { queue << it } } }
end

def time_hashes(n, table, twin, keys)
  Timing.measure("Hash#==", n) { table == twin }
  Timing.measure("Hash#[]", n) { keys.each { $item = table[it] } }
  Timing.measure("Hash#[]=", n) { keys.each_with_object({}) { |key, fresh| fresh[key] = 1 } }
  Timing.measure("Hash#clear", n) { table.dup.clear }
  Timing.measure("Hash#compare_by_identity", n) { table.dup.compare_by_identity }
  Timing.measure("Hash#delete", n) { table.dup.then { |copy| keys.each { copy.delete(it) } } }
  Timing.measure("Hash#dig", n) { keys.each { $item = table.dig(it) } }
  Timing.measure("Hash#dup", n) { table.dup }
  Timing.measure("Hash#each", n) { table.each { |_key, value| $item = value } }
  Timing.measure("Hash#each_key", n) { table.each_key { $item = it } }
  Timing.measure("Hash#each_value", n) { table.each_value { $item = it } }
  Timing.measure("Hash#fetch", n) { keys.each { $item = table.fetch(it) } }
  Timing.measure("Hash#inspect", n) { table.inspect }
  Timing.measure("Hash#invert", n) { table.invert }
  Timing.measure("Hash#key?", n) { keys.count { table.key?(it) } }
  Timing.measure("Hash#keys", n) { table.keys }
  Timing.measure("Hash#merge", n) { table.merge(twin) }
  Timing.measure("Hash#merge!", n) { table.dup.merge!(twin) { |_key, old, new| old + new } }
  Timing.measure("Hash#select", n) { table.select { |_key, value| value.odd? } }
  Timing.measure("Hash#to_h", n) { table.to_h { |key, value| [value, key] } }
  Timing.measure("Hash#values", n) { table.values }
  Timing.measure("Hash#values_at", n) { table.values_at(*keys) }
  Timing.measure("Hash.[]", n) { Hash[table] }
end
