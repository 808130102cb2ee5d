# One call of each core method that real code calls often, and that does real work.
require_relative "timing"
require_relative "collections"
require_relative "objects"
require_relative "scalars"
require_relative "text"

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
    time_rationals(n, yield((3**n).quo(14)), yield(1.quo(3)))
  end
  time_symbols(1, yield(:some_attribute))
  time_control(1, yield(6561))
  time_objects(1, yield(Version.new(1)), yield(Point.new(1, 2)))
  time_modules(1, yield(Version), yield(Version.new(1)))
end
