class Sensor
  def initialize(settings)
    @gain = Marshal.load(settings)
  end

  def scale(reading) = @gain * reading
end

def total(sensor, rows)
  sum = 0.0
  rows.times do |row|
    1000.times { |column| sum += sensor.scale(row + column) }
  end
  sum
end

puts total(Sensor.new(Marshal.dump(1.5)), Integer(ARGV[0] || 10))
