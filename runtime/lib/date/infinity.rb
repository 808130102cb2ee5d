class Date
  # A number beyond all others, on the side that its sign gives. With no sign, it is not a number.
  class Infinity < Numeric
    def initialize(sign = 1)
      @sign = sign <=> 0
    end

    def __sign = @sign
    def zero? = false
    def finite? = false
    def infinite? = @sign.nonzero?
    def nan? = @sign.zero?
    def abs = self.class.new
    def +@ = self.class.new(@sign)
    def -@ = self.class.new(-@sign)
    def to_f = nan? ? 0 : @sign * Float::INFINITY
    def coerce(other) = Primitive.kind_of?(other, Numeric) ? [-@sign, @sign] : super

    def <=>(other)
      return @sign <=> other.__sign if Primitive.kind_of?(other, Infinity)
      return Core.coerce_comparison(self, other) unless Primitive.kind_of?(other, Numeric)

      Primitive.float?(other) && other.infinite? ? @sign <=> other.infinite? : @sign
    end
  end
end
