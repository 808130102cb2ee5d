def show(lines) = puts(lines.map { |line| File.basename(line) })

module Parser
  def self.parse(items) = items.map { |item| Item.new(item) }

  class Item
    def initialize(text)
      @number = Integer(text)
    end
  end
end

begin
  Parser.parse(%w[1 x])
rescue ArgumentError => error
  show error.backtrace
  begin
    raise KeyError, "outer\nsecond line"
  rescue KeyError => outer
    p outer.cause.class, outer.detailed_message(highlight: false)
  end
end

def inner = caller(0, 2)
def middle = [1].each { return inner }
show middle

def needs_two(first, second) = [first, second]
begin
  needs_two(1)
rescue ArgumentError => error
  puts error.message
  show error.backtrace
end

p(catch(:done) { 3.times { |index| throw :done, index if index == 1 } })
at_exit { puts "exiting with #{$!.inspect}" }
exit
