# Wires signals together from lambdas, and pushes events through them.
class Stream
  def initialize = @listeners = []
  def listen(&listener) = @listeners << listener
  def emit(value) = @listeners.each { |listener| listener.call(value) }

  def derive
    Stream.new.tap { |stream| listen { |value| yield stream, value } }
  end

  def map(&change) = derive { |stream, value| stream.emit(change.(value)) }
  def filter(&test) = derive { |stream, value| stream.emit(value) if test.(value) }
  def scan(state) = derive { |stream, value| stream.emit(state = yield(state, value)) }
end

def memoized(function)
  known = {}
  ->(key) { known.fetch(key) { known[key] = function.(key) } }
end

add = ->(left, right) { left + right }.curry
double = ->(value) { value * 2 }
weight = memoized(->(value) { (1..value).sum { |part| part % 7 } })
pipeline = add[3] >> double >> ->(value) { value % 101 }

source = Stream.new
total = peak = count = 0
weights = source.map(&pipeline).filter(&:odd?).map(&weight)
weights.scan(0) { |sum, value| (sum + value) % 1_000_003 }.listen { |sum| total = sum }
weights.listen { |value| peak = value if value > peak }
source.filter { |value| value % 3 == 0 }.listen { count += 1 }
1_500_000.times { |event| source.emit(event) }
p total, peak, count
