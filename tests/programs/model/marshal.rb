Point = Struct.new(:x, :y)
Size = Data.define(:width)

class Node
  attr_accessor :value, :link
end

class Packed
  attr_reader :items

  def initialize(*items) = @items = items
  def marshal_dump = @items
  def marshal_load(items) = @items = items
end

values = [nil, true, 0, -129, 2**40, -2**70, 0.1, 1e100, -0.0, 100.0, :é, "é", "\xff".b, /a/i, 1..,
          { a: [1] }, Hash.new(3), Point.new(1, "y"), Size.new(2), 1r / 3, 2i, Set[1], Comparable,
          Time.utc(2020, 1, 2, 3, 4, 5.25r)]
values.each do |value|
  bytes = Marshal.dump(value)
  puts "#{bytes.dump} #{Marshal.load(bytes).inspect}"
end

ring = Node.new
ring.value = +"shared"
ring.link = ring
copy, text = Marshal.load(Marshal.dump([ring, ring.value]))
p copy.link.equal?(copy), copy.value.equal?(text)
p Marshal.load(Marshal.dump(Packed.new(1, 2))).items

[-> { Marshal.dump(proc {}) }, -> { Marshal.load("\x04\x08[\x07i") }].each do |action|
  action.call
rescue TypeError, ArgumentError => error
  puts error.message
end
