def computed(*parts) = parts.join

total = 1
eval(computed("total += ", 2))
p total, eval("total * 2"), eval(computed("[__FILE__, __LINE__]"), nil, "named.rb", 7)
p eval(computed("(1..3).sum + ", "[4, 5, 6][1..].size"))

def context(secret) = binding
kept = context(5)
kept.eval(computed("added = secret + 1"))
p kept.local_variables.sort, eval(computed("added"), kept), kept.local_variable_get(:added)
p TOPLEVEL_BINDING.eval(computed("total"))

class Account
  RATE = 3
  %w[deposit withdraw].each_with_index do |name, index|
    class_eval <<~RUBY, __FILE__, __LINE__ + 1
      def #{name}(amount, *notes, fee: #{index}, &block)
        raise ArgumentError, "negative" if amount < 0

        [amount * RATE - fee, notes, block&.call]
      end
    RUBY
  end
  class_eval computed("def forward(...) = deposit(...)")
end
p Account.new.withdraw(2, :a) { :b }, Account.new.forward(1, fee: 9), Account.new.method(:deposit).parameters
begin
  Account.new.deposit(-1)
rescue ArgumentError => error
  p error.backtrace_locations.first.then { [it.lineno, it.label] }
end
p Account.new.instance_eval(computed("@x = 4; self.class"))

p eval(computed(<<~'RUBY'))
  log = []
  found = [1, 2, 3].each do |n|
    break n if n == 2
  ensure
    log << n
  end
  case { found:, log: }
  in { found: Integer => n, log: [_, *rest] } then "#{n} #{rest} #{"ab"[/(b)/] && $1}"
  end
RUBY

def double(n) = n * 2
before = double(2)
eval(computed("def double(n) = 'redefined'"))
p before, double(2)
begin
  eval(computed("1 +"))
rescue SyntaxError => error
  p error.class
end
begin
  eval(computed("def down(n) = down(n + 1); down(0)"))
rescue SystemStackError => error
  p error.class
end

path = "#{ENV.fetch("TMPDIR", "/tmp")}/spinel-evaluation-#{Process.pid}.rb"
File.write(path, "module Late; def self.answer = 42; end")
p require(path), require(path), Late.answer
File.delete(path)

# A constant that `class_eval` has read may change afterwards.
class Shelf
  LIMIT = 1
end

def nested(depth, &block) = depth == 0 ? block.call : [nested(depth - 1, &block)].first

2.upto(40) do |limit|
  nested(limit % 7) { Shelf.class_eval("LIMIT") }
  nested(limit % 5) { Shelf.send(:remove_const, :LIMIT) }
  Shelf.const_set(:LIMIT, limit)
end
p Shelf.class_eval("LIMIT")
