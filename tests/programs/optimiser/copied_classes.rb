# The methods of a copy of a class run the same code, but see the copy's constants.
module Units
  STEP = 1

  class Meter
    RATE = 1

    def rate = RATE
    def total = 100.times.sum { RATE }
    def steps = 100.times.sum { STEP }
  end
end

module Coarse
  STEP = 10
end

def report(klass) = p([100.times.sum { klass.new.rate }, klass.new.total, klass.new.steps])

Double = Units::Meter.dup
Triple = Double.clone
[Units::Meter, Double, Triple].each { report(it) }

Triple.send(:remove_const, :RATE)
Triple.const_set(:RATE, 3)
Double.const_set(:STEP, 5)
[Units::Meter, Double, Triple].each { report(it) }

# kind_of? sees a module that is included after it has been asked.
meter = Units::Meter.new
p Array.new(2) { meter.is_a?(Coarse) }
Units::Meter.include(Coarse)
p Array.new(2) { meter.is_a?(Coarse) }

# One attribute, on objects and on modules whose variables are in different orders.
module Sized
  attr_accessor :size
end
holders = [Class.new { include Sized }.new, Module.new.extend(Sized), Class.new.extend(Sized)]
holders.last.instance_variable_set(:@other, :other)
p holders.map(&:size)
holders.each_with_index { |holder, index| holder.size = index }
p (holders * 2).map(&:size)

# A copy of a copy outlives the one between.
class Gauge
  RATE = 1

  def rate = RATE
end
gauges = Array.new(5) { Gauge.dup.dup }
2.times { GC.start }
gauges.each do |gauge|
  gauge.send(:remove_const, :RATE)
  gauge.const_set(:RATE, 3)
end
p gauges.map { |gauge| 100.times.sum { gauge.new.rate } }, 100.times.sum { Gauge.new.rate }
