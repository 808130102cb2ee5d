# A long run of `when`s on Fixnum literals becomes a table, which must answer as the calls would.
def classify(value)
  case value
  when String then :text
  when 0, 1, 2 then :small
  when -1, -4_611_686_018_427_387_904 then :negative
  when 3 then :three
  when 4, 5, 6, 7 then :middling
  when 3, 8 then :eight
  when 1000, 4_611_686_018_427_387_903 then :large
  when 9..20 then :ranged
  when nil then :nothing
  else :other
  end
end

class Seven
  def ==(other) = other == 7
end

VALUES = [*-2..10, 1000, 1001, 2**62 - 1, 2**62, -2**62, 2.0, 2.5, 8r, Seven.new, nil, :a, "3"].freeze
p(VALUES.map { classify(it) })
p((0..2000).sum { classify(it % 12).size })

class Integer
  alias same_case ===
  def ===(other) = other.is_a?(Integer) ? same_case(other - 1) : same_case(other)
end
p(VALUES.map { classify(it) })
