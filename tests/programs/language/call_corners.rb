# One case of each kind that the probes of calls and of core methods have found.
def check
  p yield
rescue StandardError => error
  puts "#{error.class}: #{error.message}"
end

# An Enumerator shows the name and the arguments that it was made with.
p [1].collect, [1].filter!, [1].find_index, [1].detect(nil), [1].collect_concat, [1].cycle(nil)
p({ a: 1 }.each_pair, { a: 1 }.collect, (1..2).collect, (1..2).find_all, [1].max_by(nil))
p "a".each_line, "a".each_line(chomp: true), "a".upto("c"), 0.step(:end), Rational(1, 2).step
p [1].repeated_permutation(:count), [1].permutation(nil)

# Keywords count as one more argument of `raise`, and as too many beside a Data's values.
class Given < StandardError
  def initialize(*values, **keywords) = super([values, keywords].inspect)
end
check { raise Given, key: 1 }
check { raise Given, "text", key: 1 }
check { raise Given, "text", [], key: 1 }
check { Data.define(:a, :b).new(1, b: 2) }

# Conversions, and the order in which arguments are looked at.
check { 7 >> nil }
check { [1].first(nil) }
check { 7[1, nil] }
check { -3.digits(:radix) }
check { "a".upcase(1) }
check { "a".partition(1) }
check { "a".sub(nil, 1) }
check { (+"a")[5] = 2 }
check { (+"").setbyte(2, "3") }
check { (+"").bytesplice(2, 2, 1) }
check { (+"a").scrub!("?") { "!" } }
check { /a/.match(nil, nil) }
check { 2.step(1, nil) { nil } }
check { 7.chr(nil) }
check { (1.0..2.5).max(nil) }
check { (1..4).sum("3") }
check { (1..4).overlap?(nil) }
check { {}.default_proc = "text" }
check { [1].chunk_while }
check { [1].slice_before(1) { nil } }

# What CRuby does not look at.
p "".delete(1), (+"").chomp!(1), "".lines(1), [].zip(1), (3...3).last(:count)
p "a".encode("UTF-8", nil), "é".encode("unknown", "unknown")
p 1e20.rationalize(1), -3.14.rationalize(0.01)
check { (+"text")[:start, "length"] = 1 }
check { "text"[:start, "length"] }
check { (+"text").bytesplice(0, "length", 1) }
check { [][-1] = 1 }

# Which items are compared, and which of two equal ones is kept.
compared = []
p [3, 1, 4, 1.0, 5, 5.0, 2].minmax { |a, b| compared << [a, b]; a <=> b }, compared
p %w[bb aa c d ee].minmax_by(&:size), [].minmax_by(&:size), [7].each.minmax
check { [1, "a"].each.minmax }
check { [1, "a"].minmax_by { it } }

# Spread arguments outlive a collection, whether or not they fit on the stack.
def later(_first, ...)
  Array.new(100) { it.to_s }
  gather(...)
end

def gather(*items, **keywords) = [items, keywords]

[0, 1, 5, 6, 7, 40].each do |count|
  p later(:first, *Array.new(count) { "item #{it}" }, last: count)
  p send(:gather, *Array.new(count) { it }, **{})
end
begin
  send(*[])
rescue ArgumentError => error
  p error.class
end

# A lambda that is called where it is made may still have been marked by ruby2_keywords.
def marked
  last = ->(*args) { args.last }
  last.ruby2_keywords
  Hash.ruby2_keywords_hash?(last.call(1, a: 2))
end
p Array.new(3) { marked }
