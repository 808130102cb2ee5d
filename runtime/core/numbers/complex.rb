class Complex < Numeric
  class << self
    undef :new, :allocate

    def rectangular(real, imaginary = 0)
      Primitive.allocate(self).__fill(__real_part(real), __real_part(imaginary))
    end
    alias rect rectangular

    def polar(radius, angle = 0) = Core.polar(__real_part(radius), __real_part(angle))

    def __real_part(value)
      return value.real if Primitive.kind_of?(value, Complex) && value.imaginary == 0
      return value if Primitive.kind_of?(value, Numeric) && value.real?

      raise TypeError, "not a real"
    end
  end

  undef :%, :div, :divmod, :floor, :ceil, :modulo, :remainder, :round, :step, :truncate, :i,
        :positive?, :negative?, :<, :<=, :>, :>=, :between?, :clamp

  def __fill(real, imaginary)
    @real = real
    @imaginary = imaginary
    Primitive.set_frozen(self)
    self
  end

  I = Primitive.allocate(self).__fill(0, 1)

  def real = @real

  def imaginary = @imaginary
  alias imag imaginary

  def +(other)
    if Primitive.kind_of?(other, Complex)
      Core.complex(@real + other.real, @imaginary + other.imaginary)
    elsif Core.real?(other)
      Core.complex(@real + other, @imaginary)
    else
      Core.coerce_binary(self, :+, other)
    end
  end

  def -(other)
    if Primitive.kind_of?(other, Complex)
      Core.complex(@real - other.real, @imaginary - other.imaginary)
    elsif Core.real?(other)
      Core.complex(@real - other, @imaginary)
    else
      Core.coerce_binary(self, :-, other)
    end
  end

  def *(other)
    if Primitive.kind_of?(other, Complex)
      Core.complex(__times(@real, other.real) - __times(@imaginary, other.imaginary),
                   __times(@real, other.imaginary) + __times(@imaginary, other.real))
    elsif Core.real?(other)
      Core.complex(@real * other, @imaginary * other)
    else
      Core.coerce_binary(self, :*, other)
    end
  end

  # A product of parts, in which an infinity times zero is zero.
  def __times(left, right)
    floats = Primitive.float?(left) && Primitive.float?(right)
    product = floats ? Primitive.float_multiply(left, right) : left * right
    Primitive.float?(product) && product.nan? ? __undefined_product(left, right) : product
  end

  def __undefined_product(left, right)
    Primitive.declares :rare
    left = left <=> 0 if left.infinite? && right == 0
    right = right <=> 0 if right.infinite? && left == 0
    (left * right).to_f
  end

  def /(other) = __divide(other, :quo) { |top, bottom| __simplify(top.quo(bottom)) }
  alias quo /

  def fdiv(other) = __divide(other, :fdiv) { |top, bottom| top.fdiv(bottom) }

  # Smith's method, which divides by the larger part first so that nothing overflows.
  def __divide(other, operator)
    unless Primitive.kind_of?(other, Complex)
      return Core.coerce_binary(self, operator, other) unless Core.real?(other)

      return Core.complex(yield(@real, other), yield(@imaginary, other))
    end
    if other.real.abs > other.imaginary.abs
      ratio = yield(other.imaginary, other.real)
      scale = other.real * (1 + ratio * ratio)
      Core.complex(yield(@real + @imaginary * ratio, scale),
                   yield(@imaginary - @real * ratio, scale))
    else
      ratio = yield(other.real, other.imaginary)
      scale = other.imaginary * (1 + ratio * ratio)
      Core.complex(yield(@real * ratio + @imaginary, scale),
                   yield(@imaginary * ratio - @real, scale))
    end
  end

  def __simplify(part) = Core.exact?(part) && part.denominator == 1 ? part.numerator : part

  def **(other)
    return Core.complex(1, 0) if Primitive.kind_of?(other, Numeric) && Core.exact_zero?(other)

    other = other.real if Primitive.kind_of?(other, Complex) && Core.exact_zero?(other.imaginary)
    other = __simplify(other)
    return Core.complex(0, 0) if self == 0 && Primitive.kind_of?(other, Numeric)
    return __complex_power(other) if Primitive.kind_of?(other, Complex)
    return __integer_power(other) if Primitive.fixnum?(other)
    return Core.coerce_binary(self, :**, other) unless Core.real?(other)

    Core.polar(abs**other, arg * other)
  end

  def __complex_power(other)
    logarithm = Math.log(abs)
    Core.polar(Math.exp(other.real * logarithm - other.imaginary * arg),
               arg * other.real + other.imaginary * logarithm)
  end

  def __integer_power(exponent)
    return (1r / self).__integer_power(-exponent) if exponent < 0

    power = square = self
    exponent -= 1
    while exponent > 0
      while exponent.even?
        square = Core.complex(square.real * square.real - square.imaginary * square.imaginary,
                              2 * square.real * square.imaginary)
        exponent /= 2
      end
      power *= square
      exponent -= 1
    end
    power
  end

  def -@ = Core.complex(-@real, -@imaginary)

  def conjugate = Core.complex(@real, -@imaginary)
  alias conj conjugate

  def ==(other)
    if Primitive.kind_of?(other, Complex)
      Core.equal_numbers?(@real, other.real) && Core.equal_numbers?(@imaginary, other.imaginary)
    elsif Core.real?(other)
      Core.equal_numbers?(@real, other) && Core.equal_numbers?(@imaginary, 0)
    else
      Core.equal_numbers?(other, self)
    end
  end

  def <=>(other)
    return Core.coerce_comparison(self, other) unless Primitive.kind_of?(other, Numeric)
    return unless @imaginary == 0
    return @real <=> other if other.real?

    @real <=> other.real if other.imaginary == 0
  end

  def eql?(other)
    Primitive.kind_of?(other, Complex) && @real.class == other.real.class &&
      @imaginary.class == other.imaginary.class && self == other
  end

  def hash = [Complex, @real, @imaginary].hash

  def coerce(other)
    return [other, self] if Primitive.kind_of?(other, Complex)
    return [Core.complex(other, 0), self] if Core.real?(other)

    raise TypeError, "#{Core.class_name(other)} can't be coerced into #{Core.class_name(self)}"
  end

  def abs
    return Math.hypot(@real, @imaginary) unless @real.zero? || @imaginary.zero?

    size = @real.zero? ? @imaginary.abs : @real.abs
    Primitive.float?(@real) || Primitive.float?(@imaginary) ? size.to_f : size
  end
  alias magnitude abs

  def arg = Math.atan2(@imaginary, @real)
  alias angle arg
  alias phase arg

  def rectangular = [@real, @imaginary]
  alias rect rectangular

  def abs2 = @real * @real + @imaginary * @imaginary
  def polar = [abs, arg]
  def real? = false
  def finite? = @real.finite? && @imaginary.finite?
  def infinite? = @real.infinite? || @imaginary.infinite? ? 1 : nil
  def denominator = @real.denominator.lcm(@imaginary.denominator)

  def numerator
    Core.complex(@real.numerator * (denominator / @real.denominator),
                 @imaginary.numerator * (denominator / @imaginary.denominator))
  end

  def to_c = self
  def to_i = __only_real("Integer").to_i
  def to_f = __only_real("Float").to_f
  def to_r = (0.0.eql?(@imaginary) ? @real : __only_real("Rational")).to_r

  def rationalize(*tolerance)
    Core.check_arity(tolerance.size, 0, 1)
    __only_real("Rational").rationalize(*tolerance)
  end

  def __only_real(target)
    Core.exact_zero?(@imaginary) ? @real : raise(RangeError, "can't convert #{self} into #{target}")
  end

  def to_s = __format { |part| Core.as_string(part) }
  def inspect = __format { |part| Core.inspect_of(part) }.prepend("(") << ")"

  def __format
    negative = Primitive.float?(@imaginary) ? @imaginary.__sign_bit? : @imaginary < 0
    text = yield(@real) + (negative ? "-" : "+") << yield(@imaginary.abs)
    text << (text.getbyte(-1).between?(48, 57) ? "i" : "*i")
  end

  def marshal_dump = [@real, @imaginary]
  private :marshal_dump
end

module Core
  def self.complex(real, imaginary) = Primitive.allocate(Complex).__fill(real, imaginary)
  def self.imaginary_literal(number) = complex(0, number)
  def self.real?(value) = Primitive.kind_of?(value, Numeric) && value.real?
  def self.equal_numbers?(left, right) = left == right ? true : false

  def self.polar(radius, angle)
    return complex(radius, 0.0) if radius == 0 || angle == 0
    return complex(-radius, 0.0) if angle == Math::PI
    return complex(0.0, radius) if angle == Math::PI / 2

    complex(radius * Math.cos(angle), radius * Math.sin(angle))
  end

  # As polar(radius, turns * PI), but exact on the imaginary axis.
  def self.complex_of_half_turns(radius, turns)
    return complex(0.0, turns % 2.0 == 0.5 ? radius : -radius) if turns % 1.0 == 0.5

    complex(radius * Math.cos(turns * Math::PI), radius * Math.sin(turns * Math::PI))
  end

  # Kernel#Complex.
  def self.strict_complex(real, imaginary)
    Primitive.declares :rare
    raise TypeError, "can't convert nil into Complex" if real.nil? || imaginary.nil?

    real = complex_operand(real)
    if Primitive.undefined?(imaginary)
      return convert(real, Complex, :to_c) unless Primitive.kind_of?(real, Numeric)

      return real.real? ? complex(real, 0) : real
    end
    imaginary = complex_operand(imaginary)
    return real if Primitive.kind_of?(real, Complex) && Primitive.same?(imaginary, 0)
    unless Primitive.kind_of?(real, Numeric) && Primitive.kind_of?(imaginary, Numeric)
      raise TypeError, "not a real"
    end

    [real.real?, imaginary.real?].all? ? complex(real, imaginary) : real + imaginary * Complex::I
  end

  def self.complex_operand(value)
    value = NumberReader.new(value).only_complex if Primitive.string?(value)
    Primitive.kind_of?(value, Complex) && exact_zero?(value.imaginary) ? value.real : value
  end
end

module Kernel
  def Complex(real, imaginary = undefined, exception: true)
    if !Core.check_boolean(exception, :exception)
      Core.check_ascii_compatible(real) if Primitive.string?(real)
      Core.quietly { Core.strict_complex(real, imaginary) }
    elsif (Primitive.float?(real) || Primitive.integer?(real)) &&
          (Primitive.float?(imaginary) || Primitive.integer?(imaginary))
      Core.complex(real, imaginary)
    else
      Core.strict_complex(real, imaginary)
    end
  end
  module_function :Complex
end

class NilClass
  def to_c = Core.complex(0, 0)
end
