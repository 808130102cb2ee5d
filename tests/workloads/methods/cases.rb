# One call of each core method that real code calls often, and that does real work.
require_relative "timing"

# The block is given each input, and returns it or a copy.
def sweep
  [8, 8000].each do |n|
    numbers = Array.new(n) { it * 7919 % n }
    table = numbers.to_h { ["key#{it}", it] }
    text = numbers.map { "Word #{it} more\n" }.join
    time_arrays(n, yield(numbers), yield(numbers.map(&:itself)), yield(numbers.zip(numbers)))
    time_enumerables(n, yield(numbers), yield(1..n), yield(numbers.to_set))
    time_hashes(n, yield(table), yield(table.dup), yield(table.keys))
    time_strings(n, yield(text), yield(text.chars.join))
    time_scalars(n, yield(3**n), yield(n / 7.0), yield(Time.at(n).utc))
  end
end

def raised_message(value)
  raise ArgumentError, "no #{value.class}"
rescue ArgumentError => error
  error.message
end

def time_arrays(n, numbers, others, pairs)
  Timing.measure("Array.new", n) { Array.new(n) { it } }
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
  Timing.measure("Array#compact", n) { numbers.compact }
  Timing.measure("Array#concat", n) { [].concat(numbers) }
  Timing.measure("Array#count", n) { numbers.count(3) }
  Timing.measure("Array#delete", n) { numbers.dup.delete(3) }
  Timing.measure("Array#delete_if", n) { numbers.dup.delete_if(&:odd?) }
  Timing.measure("Array#each_index", n) { numbers.each_index { $index = it } }
  Timing.measure("Array#eql?", n) { numbers.eql?(others) }
  Timing.measure("Array#find", n) { numbers.find { it < 0 } }
  Timing.measure("Array#flatten", n) { pairs.flatten }
  Timing.measure("Array#hash", n) { numbers.hash }
  Timing.measure("Array#include?", n) { numbers.include?(-1) }
  Timing.measure("Array#index", n) { numbers.index(-1) }
  Timing.measure("Array#inspect", n) { numbers.inspect }
  Timing.measure("Array#join", n) { numbers.join(",") }
  Timing.measure("Array#map", n) { numbers.map { it + 1 } }
  Timing.measure("Array#max", n) { numbers.max }
  Timing.measure("Array#min", n) { numbers.min }
  Timing.measure("Array#product", n) { numbers.product([1, 2]) }
  Timing.measure("Array#reject", n) { numbers.reject(&:odd?) }
  Timing.measure("Array#replace", n) { [].replace(numbers) }
  Timing.measure("Array#reverse", n) { numbers.reverse }
  Timing.measure("Array#reverse_each", n) { numbers.reverse_each { $item = it } }
  Timing.measure("Array#rindex", n) { numbers.rindex(-1) }
  Timing.measure("Array#select", n) { numbers.select(&:odd?) }
  Timing.measure("Array#shift", n) { numbers.dup.then { it.shift until it.empty? } }
  Timing.measure("Array#slice!", n) { numbers.dup.slice!(1, 3) }
  Timing.measure("Array#sort", n) { numbers.sort }
  Timing.measure("Array#sum", n) { numbers.sum }
  Timing.measure("Array#take_while", n) { numbers.take_while { it >= 0 } }
  Timing.measure("Array#to_h", n) { pairs.to_h }
  Timing.measure("Array#transpose", n) { pairs.transpose }
  Timing.measure("Array#uniq", n) { numbers.uniq }
  Timing.measure("Array#unshift", n) { numbers.each_with_object([]) { |x, list| list.unshift(x) } }
  Timing.measure("Array#values_at", n) { numbers.values_at(0, 2, -1) }
  Timing.measure("Array#zip", n) { numbers.zip(others) }
  Timing.measure("Marshal.dump", n) { Marshal.dump(pairs) }
end

def time_enumerables(n, numbers, range, set)
  Timing.measure("Enumerable#each_cons", n) { numbers.each_cons(2) { |a, b| $item = a + b } }
  Timing.measure("Enumerable#each_slice", n) { numbers.each_slice(3) { $item = it } }
  Timing.measure("Enumerable#each_with_index", n) { numbers.each_with_index { |_, i| $item = i } }
  Timing.measure("Enumerable#flat_map", n) { numbers.flat_map { [it, it] } }
  Timing.measure("Enumerable#grep", n) { numbers.grep(2..5) }
  Timing.measure("Enumerable#group_by", n) { numbers.group_by { it % 4 } }
  Timing.measure("Enumerable#inject", n) { numbers.inject { |sum, x| sum + x } }
  Timing.measure("Enumerable#map", n) { range.map { it + 1 } }
  Timing.measure("Enumerable#max_by", n) { numbers.max_by { -it } }
  Timing.measure("Enumerable#partition", n) { numbers.partition(&:odd?) }
  Timing.measure("Enumerable#select", n) { range.select(&:odd?) }
  Timing.measure("Enumerable#sort_by", n) { numbers.sort_by { -it } }
  Timing.measure("Enumerator#next", n) { numbers.each.then { |items| n.times { items.next } } }
  Timing.measure("Enumerator#with_index", n) { numbers.map.with_index { |x, i| x + i } }
  Timing.measure("Numeric#step", n) { 1.step(n, 2) { $item = it } }
  Timing.measure("Range#first", n) { range.first(n - 1) }
  Timing.measure("Range#step", n) { range.step(2) { $item = it } }
  Timing.measure("Range#to_a", n) { range.to_a }
  Timing.measure("Set#add", n) { numbers.each_with_object(Set.new) { |x, seen| seen.add(x) } }
  Timing.measure("Set#each", n) { set.each { $item = it } }
  Timing.measure("Set#include?", n) { numbers.count { set.include?(it) } }
  Timing.measure("Set#merge", n) { Set.new.merge(set) }
  Timing.measure("Set.new", n) { Set.new(numbers) }
end

def time_hashes(n, table, twin, keys)
  Timing.measure("Hash#==", n) { table == twin }
  Timing.measure("Hash#[]", n) { keys.each { $item = table[it] } }
  Timing.measure("Hash#[]=", n) { keys.each_with_object({}) { |key, fresh| fresh[key] = 1 } }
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
  Timing.measure("Hash#select", n) { table.select { |_key, value| value.odd? } }
  Timing.measure("Hash#to_h", n) { table.to_h { |key, value| [value, key] } }
  Timing.measure("Hash#values", n) { table.values }
  Timing.measure("Hash#values_at", n) { table.values_at(*keys) }
end

def time_strings(n, text, twin)
  Timing.measure("Regexp#=~", n) { /(\d+)x/ =~ text }
  Timing.measure("Regexp#match", n) { /(\w+) (\w+)\n\z/.match(text).to_a }
  Timing.measure("Regexp#match?", n) { /z+q/.match?(text) }
  Timing.measure("Regexp.escape", n) { Regexp.escape(text) }
  Timing.measure("String#%", n) { "%s: %5d" % [text, n] }
  Timing.measure("String#*", n) { text * 3 }
  Timing.measure("String#+", n) { text + twin }
  Timing.measure("String#<<", n) { +"" << text << twin }
  Timing.measure("String#<=>", n) { text <=> twin }
  Timing.measure("String#==", n) { text == twin }
  Timing.measure("String#[]", n) { text[1..-2] }
  Timing.measure("String#[]=", n) { text.dup[2, 1] = "abc" }
  Timing.measure("String#b", n) { text.b }
  Timing.measure("String#byteslice", n) { text.byteslice(1, n) }
  Timing.measure("String#capitalize", n) { text.capitalize }
  Timing.measure("String#chars", n) { text.chars }
  Timing.measure("String#chomp", n) { text.chomp }
  Timing.measure("String#count", n) { text.count("a-f") }
  Timing.measure("String#delete", n) { text.delete("aeiou") }
  Timing.measure("String#delete_prefix", n) { text.delete_prefix("W") }
  Timing.measure("String#downcase", n) { text.downcase }
  Timing.measure("String#dump", n) { text.dump }
  Timing.measure("String#dup", n) { text.dup }
  Timing.measure("String#each_line", n) { text.each_line { $item = it } }
  Timing.measure("String#encode", n) { text.encode("UTF-16LE") }
  Timing.measure("String#end_with?", n) { text.end_with?(twin) }
  Timing.measure("String#gsub", n) { text.gsub(/\d+/) { "<#{it}>" } }
  Timing.measure("String#gsub(String)", n) { text.gsub("or", "and") }
  Timing.measure("String#hash", n) { text.hash }
  Timing.measure("String#include?", n) { text.include?("absent") }
  Timing.measure("String#index", n) { text.index("absent") }
  Timing.measure("String#insert", n) { text.dup.insert(2, "abc") }
  Timing.measure("String#inspect", n) { text.inspect }
  Timing.measure("String#lines", n) { text.lines }
  Timing.measure("String#ljust", n) { text.ljust(n * 20) }
  Timing.measure("String#partition", n) { text.partition("1") }
  Timing.measure("String#rindex", n) { text.rindex("absent") }
  Timing.measure("String#scan", n) { text.scan(/\w+/) }
  Timing.measure("String#scrub", n) { text.b.force_encoding("UTF-8").scrub }
  Timing.measure("String#split", n) { text.split }
  Timing.measure("String#split(String)", n) { text.split("\n") }
  Timing.measure("String#squeeze", n) { text.squeeze }
  Timing.measure("String#strip", n) { text.strip }
  Timing.measure("String#sub", n) { text.sub(/\d/, "#") }
  Timing.measure("String#to_sym", n) { text.to_sym }
  Timing.measure("String#tr", n) { text.tr("a-y", "b-z") }
  Timing.measure("String#upcase", n) { text.upcase }
end

def time_scalars(n, integer, float, time)
  Timing.measure("Exception#message", n) { raised_message(integer) }
  Timing.measure("File.basename", n) { File.basename("/usr/lib/ruby/set.rb", ".rb") }
  Timing.measure("File.expand_path", n) { File.expand_path("../lib/set.rb", "/usr/bin") }
  Timing.measure("File.join", n) { File.join("usr", "lib", "set.rb") }
  Timing.measure("Float#round", n) { float.round(2) }
  Timing.measure("Float#to_s", n) { float.to_s }
  Timing.measure("Integer#*", n) { integer * integer }
  Timing.measure("Integer#**", n) { integer**3 }
  Timing.measure("Integer#divmod", n) { integer.divmod(97) }
  Timing.measure("Integer#gcd", n) { integer.gcd(integer / 3) }
  Timing.measure("Integer#pow", n) { 3.pow(integer, 1_000_003) }
  Timing.measure("Integer#to_s", n) { integer.to_s }
  Timing.measure("Integer.sqrt", n) { Integer.sqrt(integer) }
  Timing.measure("Kernel#caller", n) { caller(0, 2) }
  Timing.measure("Kernel#catch", n) { catch(:done) { throw :done, integer } }
  Timing.measure("Kernel#format", n) { format("%8.3f %x", float, integer) }
  Timing.measure("Kernel#public_send", n) { integer.public_send(:+, 1) }
  Timing.measure("Method#call", n) { integer.method(:+).call(1) }
  Timing.measure("Rational#+", n) { integer.quo(7) + 1.quo(3) }
  Timing.measure("String#to_f", n) { "12345.678".to_f }
  Timing.measure("String#to_i", n) { integer.to_s.to_i }
  Timing.measure("Time#strftime", n) { time.strftime("%Y-%m-%d %H:%M:%S") }
  Timing.measure("Time#xmlschema", n) { time.xmlschema }
end
