# Patterns that Ruby and PCRE2 read differently, and seeded random patterns.
$VERBOSE = nil

def attempt
  yield
rescue RegexpError, IndexError => error
  "#{error.class}: #{error.message}"
end

[
  ['\h+\v', "zff\v"], ['\Q.\N', "QxN"], ['\xC3\xA9\u{41 42}', "éAB"], ["(?m:a.)b.", "a\nb\na\nbc"],
  ['\bé\w', "aéb éc"], ["[[:upper:]][[:^alpha:]]", "aÉ1"], ["[a-z&&[^aeiou]]+", "eabcde"],
  ["a{2}?b", "ab"], ["a{1,2}+a", "aaa"], ["a{,2}", "aaa"], ["a(?i)b|c", "c aC"], ["a**", "aa"],
  ['\p{Han}+\P{Alnum}', "か東京。"], ['(a)(?<n>b)\k<n>', "abb"], ["(?<n>a)|(?<n>b)", "b"],
  ['(?<p>\((?:[^()]|\g<p>)*\))', "x(a(b))"], ['(a)?(?(1)b|c)\k<-1>?', "c"], ['^b$\n\z', "a\nb\n"],
  ["(?x) a + # c\n b", "aab"], ['(?<=a|bc)d\K.', "bcde"], ['/\*(?~\*/)\*/', "/* a */ b */"],
  ["^(a+)+$", "#{"a" * 40}b"], ["[]a]+", "a]"], ["(", ""], ["[b-a]", ""], ["*", ""], ['\k<x>', ""],
  ['(?<s>(?<q>[xy]).*?\k<q>){0}\g<s>-\g<s>', "xax-ybxy"], ['\g<2>(a)((?i)b)\1', "Baba"],
  ['(?:(?<=([A-Z\d]))|\b)x', "ax1x"], ['(?i)(?<=[^\wа-я]|^)x', "Яx x"],
  ["(?~foo)", "afoo"], ["(?<=a*)b", ""], ['\p{Nope}', ""]
].each { |source, subject| p attempt { Regexp.new(source).match(subject) } }

match = /(?<year>\d{4})-(?<month>\d\d)(x)?/.match("né 2024-05!")
p match, match.offset(:month), match.byteoffset(0), match.named_captures, match.pre_match, $'
p attempt { match[:day] }, /a\/#{/b/i}/mx, Regexp.union("a.b", /c/), Regexp.new("a/\n").to_s
p "東京a".encode("EUC-JP") =~ /a/, Regexp.union((1..9000).map { |n| "w#{n}x" }).match?("w8999x")

class PatternMaker
  ATOMS = %w[a b c é . \w \W \d \s [ab] [^a] [a-c&&[^b]] [[:alpha:]] \. 1].freeze
  ANCHORS = %w[^ $ \A \z \Z \b \B (?<=a) (?<!b) (?<=[\d[^a-c]])].freeze
  QUANTIFIERS = ["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{,2}", "++"].freeze

  def initialize(seed) = @random = Random.new(seed)
  def pick(list) = list[@random.rand(list.size)]
  def several(most, &maker) = Array.new(@random.rand(1..most), &maker)
  def subject = several(10) { pick(%W[a a b b c A é É 1 . \s \n]) }.join
  def pattern(depth) = several(2) { several(3) { term(depth) }.join }.join("|")

  # A repeated group always takes a character: the engines differ on captures in empty turns.
  def term(depth)
    case @random.rand(depth.zero? ? 6 : 9)
    when 0 then pick(ANCHORS)
    when 6, 7 then "#{pick(%w[( (?: (?i: (?>])}#{pick(ATOMS)}(?:#{pattern(depth - 1)}))#{pick(QUANTIFIERS)}"
    when 8 then "#{pick(%w[(?= (?!])}#{pattern(depth - 1)})"
    else pick(ATOMS) + pick(QUANTIFIERS)
    end
  end
end

maker = PatternMaker.new(5)
20.times do
  results = Array.new(50) do
    regexp = Regexp.new(maker.pattern(2))
    Array.new(20) { maker.subject.then { |text| [regexp.match(text), text.gsub(regexp, "<\\0>")] } }
  end
  puts results.inspect.sum(32)
end
p "a1 é_x".scan(/(?<=[a-z\d])./), "aя x".scan(/(?<=[^\wа-я]|^)\w/i), "a-b".scan(/(?<![\W&&[^-]])\w/)

p "a1b2".to_enum(:scan, /(\w)(\d)/).map { $~.begin(2) }
p "ab".gsub(/(.)/).with_index { |_, index| "#{$1}#{index}" }
p "aÉé1".scan(/[[:upper:]]/i)

high = /[\x80-\xBF]/n
p(/#{high}+/.encoding, /#{high}+/.match?("\x81".b))
p "ab".match(/(?=a\K)/).offset(0)

# A search for something short at the end starts near there.
long = "xé ab\n" * 100
p [/ab\n\z/, /b\Z/, /(é| )ab\n\z/, /x|b\n\z/, /(?:.{1,3}\n?){2}\z/, /x.*\z/m, /(?m:.{60}){9}\z/, /\A.\z/,
   /(?<=é) ab\Z/, /\G.{3}\z/m, /x(?:q\z)?/, /x\z?/, /(?i)B\Z/, /(x)é ab\n\1.{5}\z/m].map { it =~ long }
p long.rindex(/b\Z/), long.index(/b\Z/, 599), long.sub(/\n\z/, "").size, /a\/b/mix.to_s, /a+ b/i.to_s, /é/.to_s

# =~ gives where the attempt began, which \K does not move.
p "éab" =~ /a\Kb/, $~.begin(0), "éab".index(/a\Kb/), "東ab".encode("EUC-JP") =~ /a\Kb/
def attempt_of(text) = text =~ /a\Kb/
p attempt_of("xab")
