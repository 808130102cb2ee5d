class NilClass
  def to_s = Core::NIL_TEXT
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def to_r = Rational(0, 1)
  def to_c = Complex(0, 0)
  def rationalize(_tolerance = nil) = to_r
  def inspect = Core.ascii("nil")
  def ===(other) = Core.equal(self, other)
  def =~(_other) = nil

  # Every item of an Array may be nil, which would bring these into all arithmetic on bits.
  def &(_other)
    Primitive.declares :rare
    false
  end

  def |(other)
    Primitive.declares :rare
    other ? true : false
  end
  alias ^ |

  class << self
    undef new
  end
end

class TrueClass
  def to_s = Core::TRUE_TEXT
  alias inspect to_s
  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
  def ===(other) = Core.equal(self, other)

  class << self
    undef new
  end
end

class FalseClass
  def to_s = Core::FALSE_TEXT
  alias inspect to_s
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
  def ===(other) = Core.equal(self, other)

  class << self
    undef new
  end
end

module Core
  US_ASCII_INDEX = 2

  # A new US-ASCII String.
  def self.ascii(text)
    copy = Primitive.string_copy(text)
    Primitive.string_set_encoding(copy, US_ASCII_INDEX)
    copy
  end

  NIL_TEXT = ascii("").freeze
  TRUE_TEXT = ascii("true").freeze
  FALSE_TEXT = ascii("false").freeze
end
