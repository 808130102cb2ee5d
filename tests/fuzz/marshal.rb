# Loads damaged dumps, and uses what comes out.
require_relative "support"
require_relative "values"

class Plain
  def initialize(field) = @field = field
end

class Text < String; end

CLASSES = %w[Set Range Time Rational Complex Regexp Exception KeyError Hash Array String Object Class
             Proc Method Binding Thread Fiber Enumerator Random Encoding MatchData Dir File Integer
             Kernel Fuzz::Point Fuzz::Pair].freeze
FIELDS = %w[E encoding @hash excl begin end mesg bt cause frames locations message table program
            offset zone nano_num nano_den K].freeze

def symbol_bytes(name) = ":#{(name.size + 5).chr}#{name}"

PIECES = (CLASSES + FIELDS).map { symbol_bytes(it) } + "0TFiflu\"[{}SUoIeCc/@;dm".chars +
         ["\x04\xFF\xFF\xFF\x7F", "\xFC\x00\x00\x00\x80", "\x00"]

def sample
  Fuzz.pick([-> { Fuzz.value }, -> { Fuzz.time }, -> { Plain.new(Fuzz.value) }, -> { Text.new("x") },
             -> { KeyError.new("lost") }, -> { Fuzz.array.then { it << it } }, -> { Comparable }]).call
end

# An object of any class with any fields, which no program could have dumped.
def forgery
  fields = Fuzz.several(0..3) { symbol_bytes(Fuzz.pick(FIELDS)) + Marshal.dump(Fuzz.scalar)[2..] }
  count = (fields.empty? ? 0 : fields.size + 5).chr
  "\x04\bo#{symbol_bytes(Fuzz.pick(CLASSES))}#{count}".b + fields.join
end

# A half-made object may fail in any way but a crash.
def use(value)
  value.hash
  value.full_message if value.is_a?(Exception)
  Marshal.dump(value)
  value.inspect
rescue StandardError
  "unusable"
end

Fuzz.run do
  bytes = Fuzz.chance(0.2) ? forgery : Marshal.dump(Fuzz.several(1..3) { sample })
  bytes = Fuzz.mutate(bytes, PIECES) if Fuzz.chance(0.8)
  Fuzz.check(bytes.dump) { use(Marshal.load(bytes)) }
end
