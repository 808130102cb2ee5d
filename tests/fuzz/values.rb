# Awkward values of the core classes, each made afresh.
module Fuzz
  Point = Struct.new(:x, :y)
  Pair = Data.define(:left, :right)

  INTEGERS = [0, 1, -1, 2, 3, -3, 7, 10, 36, 64, 255, 256, -129, 2**31, -(2**31) - 1, (2**62) - 1,
              2**62, -(2**62), -(2**63), 2**64, -(10**30)].freeze
  FLOATS = [0.0, -0.0, 0.5, 1.0, -1.5, 2.5, 0.1, 123.456, 1e-7, 1e15, 1e16, 1e20, -1e300, 5e-324,
            Float::INFINITY, -Float::INFINITY, Float::NAN].freeze
  STRINGS = ["", "a", "z9", "abc", "Hello World", "  pad \n", "a,b,,c,", "line\r\nnext\n\n", "12",
             "-1.5e3", "0x1f", "1_0", "3/4", "a-z", "^a", "\\1", "\0", "héllo wörld", "日本語", "ǅß",
             "a\xFFb", "\xE3\x81".b, "é".encode("ISO-8859-1"), "ab".encode("UTF-16LE"),
             "日本".encode("Shift_JIS"), "x".encode("US-ASCII")].freeze

  class << self
    def integer = pick(INTEGERS)
    def float = pick(FLOATS)
    def string = pick(STRINGS).dup
    def symbol = pick(%i[a b x + size upcase a? a= @a A é] + [:"", :"a b"])
    def rational = pick([0r, 1r, 1/3r, -7/2r, 5/2r, Rational(2**70, 3)])
    def complex = pick([0i, 1i, 1 + 2i, 1.5 - 0.5i, Complex(3, 0), Complex(1/2r, 2)])
    def regexp = pick([//, /a/, /l+/, /(\w)(\w)?/, /(?<n>\d+)/, /\s*/, /é/, /^|$/, /[A-Z]/i])
    def record = pick([Point.new(1, 2), Point.new("a", nil), Pair.new(1, [2])])
    def set = Set.new(several(0..3) { scalar })
    def array = chance(0.5) ? several(0..5) { number(-2..5) } : several(0..4) { nested }
    def table = several(0..3) { [scalar, nested] }.to_h
    def time = Time.at(pick([0, -1, 951_782_400, 1_704_067_199.5, 2**33, -(2**36)]), in: zone)

    def range
      pick([0..2, 1...4, 1..-1, -3..-2, 3..1, 0...0, (1..), (..2), 1.0..2.5, 0.5...3, "a".."e",
            "9".."11", nil..nil])
    end

    def scalar = send(pick(%i[integer integer small small float string string symbol special]))

    def value
      send(pick(%i[scalar scalar scalar scalar scalar array array table range range regexp
                   rational complex record set]))
    end

    private

    def small = number(-4..6)
    def special = pick([nil, true, false])
    def nested = chance(0.25) ? several(0..2) { scalar } : scalar
    def zone = pick(["UTC", "+09:00", "-03:30", "+00:00"])
  end
end
