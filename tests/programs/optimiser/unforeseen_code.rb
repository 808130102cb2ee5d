# Methods that inference does not reach, in a program that the library makes large enough for them
# to be optimised on guesses.
require "date"

def call(object, name, ...) = object.__send__(name.to_s.reverse.reverse, ...)

module Odd
  refine(Integer) { def +(_) = 42 }
  refine(Array) { def size = :refined }
end

class Base
  LIMIT = 1

  def add(left, right) = left + right
  def grep(words) = words.grep(/(o)/) { $1 }
  def inside(object) = object.instance_eval { [self.class, frozen?, LIMIT] }
  def local(value) = [1].map { binding.local_variable_get(:value) }
  def context = [1].map { [block_given?, __method__, caller(0, 3).size] }
  def tests(object) = [object.nil?, !object]
  def endless(depth) = [depth].each { endless(depth + 1) }

  def match(text)
    text =~ /b/
    [1].each { "z" =~ /z/ }
    $~[0]
  end

  def private_call(object)
    object.puts
  rescue NoMethodError => error
    error.class
  end

  def changing_constant
    Array.new(2) do
      seen = LIMIT
      Base.send(:remove_const, :LIMIT)
      Base.const_set(:LIMIT, "changed")
      seen
    end
  end

  def changing_method(items)
    Array.new(2) do
      seen = items.rindex(1)
      Array.define_method(:rindex) { |_| :changed }
      seen
    end
  end
end

class Derived < Base
  def add(left, right) = [1].map { super(left, right) }
  def nil? = :own
  def ! = :own
end

using Odd

class Refined
  def both(number) = [number + 1, [number].size]
end

base = Base.new
p call(base, :add, 1, 2), call(base, :add, 2**62, 2**62), call(base, :add, "a", "b")
p call(Derived.new, :add, 1.5, 2), call(base, :match, "abc"), call(base, :grep, %w[foo bar])
p call(base, :private_call, 1), call(base, :inside, 3), call(base, :local, 4)
p call(base, :context) {}, call(base, :tests, Derived.new), call(base, :tests, nil)
p call(Refined.new, :both, 1), call(base, :changing_constant), call(base, :changing_method, [1])
begin
  call(base, :endless, 0)
rescue SystemStackError => error
  p error.class
end
