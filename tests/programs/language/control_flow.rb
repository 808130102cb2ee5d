def attempt
  yield
rescue LocalJumpError, NoMatchingPatternError => error
  "#{error.class}: #{error.message}"
end

def first_even(list)
  list.each { |item| [item].each { |inner| return inner if inner.even? } }
  :none
end
p first_even([1, 4, 6]), first_even([1])

def orphan = proc { return 1 }
p attempt { orphan.call }
p(-> { [1].each { return :inner }; :outer }.call)
p [1, 2, 3].each { |item| break item * 10 if item == 2 }

log = []
index = 0
result = while true
  begin
    index += 1
    next if index == 1
    break index if index == 3
  ensure
    log << index
    index += 0
  end
end
p result, log

def kept_through_ensure
  value = 1
  return value
ensure
  value = 2
end
p kept_through_ensure

tries = 0
begin
  tries += 1
  raise "again" if tries < 3
  p [:done, tries, $!]
rescue
  retry
end

begin
  raise "outer"
rescue
  (raise "inner" rescue p $!.message, $!.cause.message)
  p $!.message
end
p $!

def deep(log)
  yield
ensure
  begin log << 1
  ensure
    begin log << 2
    ensure
      begin return log if log.size > 2
      ensure log << $!&.message
      end
    end
  end
end
p deep([]) { 0 }, deep([0]) { raise "seen" }

p (1..10).select { |n| true if (n % 4 == 2)..(n % 4 == 3) }
repeated = false
[1].each { |n| print n; (repeated = true) && redo unless repeated }
puts
begin print "once\n" end while false
for left, right in [[1, 2], [3, 4]] do total = (total || 0) + left * right end
p total, left

p(case "abc" when Integer then 0 when *[/x/, /(b)/] then $1 end)
[[1, [2, 3]], { a: 1, b: 2 }, [0, 5, "x", 9], 7].each do |value|
  case value
  in [Integer => head, [*tail]] then p [head, tail]
  in { a: 1, **others } then p others
  in [*, String => text, *after] then p [text, after]
  in 6 | 7 if value.odd? then p :odd
  end
end
p attempt { 5 => String }, attempt { [1] => [_, _] }, attempt { { a: 1 } => { b: } }
p [defined?(zork), defined?(puts), defined?(@none), defined?(String), defined?(log), defined?(yield_)]
END { puts "end" }
BEGIN { puts "begin" }
