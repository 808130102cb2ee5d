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
