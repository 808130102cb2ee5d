# Endless recursion, absurd sizes, colliding keys and forged data raise, or finish quickly.
def outcome
  yield
rescue Exception => error
  error.class
end

def descend = descend + 1

nested = (1..300_000).inject([]) { |inner, _| [inner] }
p outcome { descend }, outcome { Fiber.new { descend }.resume }
p outcome { nested.inspect }, outcome { nested.hash }, outcome { Marshal.dump(nested) }
p outcome { Marshal.load("\x04\b#{"[\x06" * 300_000}0") }

loop_of_arrays = (1..50).inject(innermost = []) { |inner, _| [inner] }
innermost << innermost
p loop_of_arrays.inspect.squeeze

p outcome { Array.new(2**62 - 1) }, outcome { "a" * 2**50 }, outcome { Random.bytes(2**50) }
p outcome { [1].pack("x#{2**50}") }

Same = Struct.new(:number) { def hash = 1 }
table = (1..1500).to_h { |number| [Same.new(number), number] }
table.delete(Same.new(7))
p table.size, table[Same.new(1499)], table[Same.new(7)]

p(/^(a+)+$/.match?("#{"a" * 50}b"), /(a*)*b|c/ =~ "#{"a" * 40}c")
p(/(?:x+x+)+y|(?>a|ab)bc/ =~ "#{"x" * 22}abc")

p outcome { Marshal.load("\x04\bo:\vMethod\x00") }
p Marshal.load("\x04\bo:\rKeyError\x06:\vframesi\x06").backtrace
p Time.at(0).strftime("%2147483648Y"), [1].values_at((2**62 - 1)..(2**62 - 2))
p format("%<a>%", a: 1), format("%.1a %.0a", 1.99, 1.5), (+"a").tr!("a", "a"), (+"a").tr_s!("b", "a")

full = File.open("/dev/full", "w")
full.write("kept")
p outcome { full.flush }, outcome { full.flush }, outcome { full.close }, full.closed?
p outcome { Fiber.allocate.backtrace }

before = GC.stat(:total_allocated_objects)
texts = Array.new(5000) { |number| number.to_s }
p GC.stat(:total_allocated_objects) - before >= texts.size
