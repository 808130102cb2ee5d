# Parses damaged documents, and generates awkward ones.
require "json"
require_relative "support"
require_relative "values"

PIECES = %w[{ } [ ] , : " \\ \\u \\ud83d \\ude00 \\u0000 - + . e E 0 00 1e999 null true NaN
            -Infinity /* */ // é].push("\n", "\t", "[" * 120).freeze
OPTIONS = [{}, {}, { symbolize_names: true }, { allow_nan: true }, { max_nesting: 2 },
           { freeze: true }, { allow_trailing_comma: true }].freeze

def document(depth)
  case depth == 0 ? 2 : Fuzz.number(4)
  when 0 then Fuzz.several(0..3) { document(depth - 1) }
  when 1 then Fuzz.several(0..3) { [Fuzz.pick(["a", "é", "", "\"\n"]), document(depth - 1)] }.to_h
  else Fuzz.pick([nil, true, Fuzz.integer, 1.5, -2e-9, "text", "é😀\u2028\e/\\"])
  end
end

Fuzz.run(refusals: Fuzz::REFUSALS + [JSON::JSONError]) do
  if Fuzz.chance(0.2)
    value = Fuzz.value
    Fuzz.check("generate #{Fuzz.show(value)}") { JSON.pretty_generate(value) }
  else
    text = Fuzz.mutate(JSON.generate(document(3), ascii_only: Fuzz.chance(0.5)), PIECES)
    options = Fuzz.pick(OPTIONS)
    Fuzz.check("parse #{text.dump} #{options}") { JSON.parse(text, **options) }
  end
end
