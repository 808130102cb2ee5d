module Shouting
  refine String do
    def shout = "#{upcase}!"
    def length = super * 10
  end

  refine Integer do
    def +(other) = "#{self} plus #{other}"
  end
end

def before_using(text) = [text.length, text.respond_to?(:shout), 1 + 2]

using Shouting

def after_using(text) = [text.length, text.shout, 1 + 2]

class Quiet < String
  def shout = "hush"
end

p before_using("ab"), after_using("ab")
p %w[a b].map(&:shout), "a".send(:shout), Quiet.new("a").shout
p Module.used_modules, Shouting.refinements.map(&:target)
begin
  :symbol.shout
rescue NoMethodError => error
  puts error.message
end

module Loud
  refine(Symbol) { def shout = "#{upcase}!" }
end

module UsesLoud
  send(:using, Loud)
  p eval(%w[:quiet shout].join("."))
end

# A long `case` sees a refinement of `===` too.
module Halved
  refine(Integer) { def ===(other) = self * 2 == other }
end
using Halved
p((0..3).map { |number| case number when 0, 2, 3, 4, 5, 6, 7, 8, 9 then :first when 1 then :one end })
