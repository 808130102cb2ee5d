class Numeric
  include Comparable

  def +@ = self

  def -@
    zero, number = Core.coerce_pair(0, self, true)
    zero - number
  end

  def <=>(other) = Core.equal(self, other) ? 0 : nil

  def eql?(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && Core.equal(self, other)
  end

  def coerce(other)
    return [other, self] if Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))

    [Core.strict_float(other), Core.strict_float(self)]
  end

  def dup = self

  def clone(freeze: true)
    return self if freeze.nil? || Primitive.same?(freeze, true)
    raise ArgumentError, "can't unfreeze #{Core.class_name(self)}" unless freeze

    raise ArgumentError, "unexpected value for freeze: #{Core.class_name(freeze)}"
  end

  def singleton_method_added(name)
    Primitive.remove_method(Primitive.singleton_class(self), name) if Primitive.symbol?(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Core.class_name(self)}"
  end

  def integer? = false
  def real? = true
  def finite? = true
  def infinite? = nil
  def zero? = Core.equal(self, 0)
  def nonzero? = zero? ? nil : self
  def positive? = Primitive.integer?(self) ? self > 0 : __compare_with_zero(:>)
  def negative? = Primitive.integer?(self) ? self < 0 : __compare_with_zero(:<)

  def __compare_with_zero(operator)
    unless Core.responds?(self, operator)
      raise ArgumentError, "comparison of #{Core.class_name(self)} with 0 failed"
    end

    Primitive.send(self, operator, 0) ? true : false
  end

  def abs = __compare_with_zero(:<) ? -self : self
  alias magnitude abs

  def div(other)
    Core.divided_by_zero if Core.equal(0, other)
    (self / other).floor
  end

  def %(other) = self - other * div(other)
  alias modulo %

  def divmod(other) = [div(other), self % other]
  def fdiv(other) = Core.strict_float(self) / other

  def quo(other)
    Primitive.float?(other) ? fdiv(other) : Core.convert(self, Rational, :to_r) / other
  end

  def remainder(other)
    number = self
    number, other = Core.coerce_pair(self, other, true) unless Primitive.kind_of?(other, Numeric)
    rest = number % other
    return rest if Core.equal(rest, 0)
    return rest unless (number < 0 && other > 0) || (number > 0 && other < 0)

    Primitive.float?(other) && other.infinite? ? number : rest - other
  end

  def to_int = to_i
  def floor(*digits) = Core.strict_float(self).floor(*digits)
  def ceil(*digits) = Core.strict_float(self).ceil(*digits)
  def round(*digits) = Core.strict_float(self).round(*digits)
  def truncate(*digits) = Core.strict_float(self).truncate(*digits)
  def numerator = to_r.numerator
  def denominator = to_r.denominator

  def real = self
  def imaginary = 0
  alias imag imaginary

  def conjugate = self
  alias conj conjugate

  def arg = __compare_with_zero(:<) ? Math::PI : 0
  alias angle arg
  alias phase arg

  def rectangular = [self, 0]
  alias rect rectangular

  def abs2 = self * self
  def polar = [abs, arg]
  def to_c = Core.complex(self, 0)
  def i = Core.complex(0, self)
end
