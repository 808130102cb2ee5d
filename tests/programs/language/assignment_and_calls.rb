a, (b, *c), *d, e = 1, [2, 3, 4], 5, 6, 7
p [a, b, c, d, e]
a, b = b, a
*f, g, h = [1]
p [a, b, f, g, h]
list = [0, 0]
index = 0
index, list[index] = 1, 2
p list, [index, index += 1, index]

Box = Struct.new(:value)
box = Box.new
box.value ||= 1
box.value += 2
none = nil
none&.value += 1
list[*[1]] += 5
LIMIT ||= 3
p box, list, LIMIT

def shapes(a, b = a + 1, *c, d, e:, f: e * 2, **g, &h) = [a, b, c, d, e, f, g, h&.call]
def forwards(...) = shapes(0, ...)
def forwards_later(...) = -> { shapes(...) }.call
def anonymous(*, **, &) = shapes(*, **, &)
p forwards(1, e: 2), forwards_later(1, 2, 3, 4, e: 5, z: 6) { 7 }, anonymous(*[1, 2], **{ e: 3 })

class Base
  def greet(name, (x, y), mark: "!") = "#{name}#{x}#{y}#{mark}#{yield if block_given?}"
end

class Derived < Base
  def greet(name, (x, y), mark: "?")
    name = name.upcase
    [1].map { super }.first
  end
end
puts Derived.new.greet("hi", [1, 2]) { "." }

counters = Array.new(2) { count = 0; -> { count += 1 } }
p counters.map(&:call), counters[0].call
p [[1, 2]].map { |x,| x }, [[1, 2]].map { it }, [[1, 2]].map { _2 }
p "#{1}#{nil}#{:a}" "b", :"a#{1}", 2**64 == 18_446_744_073_709_551_616, -0x4000_0000_0000_0001
p(/(?<year>\d+)/ =~ "in 1999", year, $~[0], $`)

alias $BEFORE $`
p "abc" =~ /b/, $BEFORE
