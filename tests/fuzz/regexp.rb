# Builds patterns from Ruby's syntax, damages some, and matches them.
require_relative "support"

ATOMS = %w[a b c A é 日 . \d \w \W \s \h \b \B ^ $ \A \z \Z \R \X \n \. \x41 \u00e9 \1 \k<n> \g<n>
           [ab] [^a] [a-c] [[:alpha:]] [[:^digit:]é] [a-z&&[^b]] [\w-] \p{L} \P{Upper} \p{Han} \K].freeze
OPENERS = %w[( ( (?: (?<n> (?<m> (?= (?! (?<= (?<! (?> (?i: (?m: (?x: (?-i: (?a: (?~].freeze
QUANTIFIERS = %w[* + ? *? +? ?? *+ ++ {2} {1,2} {,2} {2,} {1,2}?].freeze
LETTERS = ["a", "a", "b", "c", "A", "É", "é", "日", "1", " ", "\n", "_", "."].freeze

def term(depth)
  atom = depth > 0 && Fuzz.chance(0.3) ? "#{Fuzz.pick(OPENERS)}#{pattern(depth - 1)})" : Fuzz.pick(ATOMS)
  Fuzz.chance(0.3) ? atom + Fuzz.pick(QUANTIFIERS) : atom
end

def pattern(depth) = Fuzz.several(1..2) { Fuzz.several(1..3) { term(depth) }.join }.join("|")

Fuzz.run do
  source = pattern(2)
  source = Fuzz.mutate(source, ATOMS + OPENERS + QUANTIFIERS) if Fuzz.chance(0.3)
  options = Fuzz.pick([0, 0, 0, 1, 2, 4])
  subject = Fuzz.several(0..8) { Fuzz.pick(LETTERS) }.join
  Fuzz.check("#{source.dump} #{options} #{subject.dump}") do
    regexp = Regexp.new(source, options)
    [regexp.match(subject)&.then { [it.begin(0), *it] }, subject.gsub(regexp, "<\\0>")]
  end
end
