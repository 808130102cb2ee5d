# Objects that only one kind of reference keeps alive, across many collections.
def churn = 2000.times { |index| "x" * (index % 600) }

old = Array.new(100) { |index| [index] }
holder = Struct.new(:item).new
table = {}
suspended = Fiber.new do
  local = "on a suspended stack".dup
  Fiber.yield
  local
end
suspended.resume
GC.start

10.times do |round|
  old[round] << "young #{round}"
  holder.item = [round.to_s]
  table["key #{round}"] = 2**(70 + round)
  churn
end
p old[9], holder.item, table.values.sum, suspended.resume

instances = Array.new(200) do |index|
  Class.new { define_method(:number) { index } }.new.extend(Module.new)
end
churn
GC.start
p instances.sum(&:number)

chain = nil
20_000.times { |index| chain = [index, chain] }
GC.start
length = 0
length += 1 while (chain = chain[1])
p length

map = ObjectSpace::WeakMap.new
kept = Object.new
map[kept] = kept
1000.times { map[Object.new] = 1 }
GC.start
p map.key?(kept), map[kept].equal?(kept)

# A buffer may start just where its owner's cell ends, on the next page.
GC.disable
half = Array.new(550, 1)
kept = Array.new(600) do
  512.times { $filler = "pad" }
  half + half
end
GC.enable
GC.start
$filler = Array.new(1000) { Array.new(1100, 0) }
p kept.count { |list| list[0] != 1 }
