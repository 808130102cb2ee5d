# Instance variables in slots and beyond them, constants, class variables and globals.
class Bag
  def fill(names) = names.each { |name| instance_variable_set(name, name.size) }
end

first = Bag.new
first.fill(%i[@a @bb @ccc])
second = Bag.new
second.fill(%i[@ccc @a])
p first.instance_variables, second.instance_variables, second.dup.instance_variables
second.remove_instance_variable(:@ccc)
second.fill(%i[@bb @ccc])
p second.instance_variables

early = Array.new(20) { Bag.new }
names = Array.new(300) { |index| :"@v#{index}" }
early.last.fill(names)
GC.start
p early.last.instance_variables == names, early.last.clone.instance_variable_get(:@v299)

text = +"text"
text.instance_variable_set(:@note, [1])
GC.start
p text.dup.instance_variable_get(:@note)

LEVEL = :top
module Outer
  class Inner
    def level = LEVEL
  end
end
inner = Outer::Inner.new
levels = [inner.level]
Outer.const_set(:LEVEL, :outer)
levels << inner.level
Outer.send(:remove_const, :LEVEL)
p levels << inner.level

anonymous = Module.new
anonymous.const_set(:Part, Class.new)
Named = anonymous
p Named::Part.name

module Outer
  SECRET = 1
  private_constant :SECRET
end
begin
  Outer::SECRET
rescue NameError => error
  puts error.message
end

class Counter
  @@count = 0
  @own = 0

  def self.bump = [@@count += 1, @own = (@own || 10) + 1]
end
class SubCounter < Counter; end
p Counter.bump, SubCounter.bump, Counter.bump

$old = 1
alias $new $old
trace_var(:$old) { |value| puts "traced #{value}" }
$new = 2
p $old

# Variables are listed in the order of first assignment, however many orders a class sees.
class Optional
  attr_accessor :a, :b, :c, :d, :e, :f

  def fill = @a = @b = @c = @d = @e = @f = 0
end

names = %i[@a @b @c @d @e @f]
wrong = names.permutation.reject do |order|
  object = Optional.new
  order.each { object.public_send(:"#{it[1..]}=", it) }
  first, *rest = order
  object.remove_instance_variable(first)
  copy = object.dup
  object.instance_variable_set(first, 1)
  object.instance_variable_set(:"@late#{order.last[1]}", 2)
  copy.instance_variables == rest && copy.fill && copy.instance_variables == [*rest, first] &&
    object.instance_variables == [*rest, first, :"@late#{order.last[1]}"]
end
p wrong

Noted = Struct.new(:value) { attr_accessor :first, :second }
noted = Noted.new(1)
noted.second = 2
noted.first = 1
noted.value = 3
p noted.instance_variables, noted
