# Packs and unpacks with random templates.
require_relative "support"
require_relative "values"

DIRECTIVES = "aAZbBhHcCsSiIlLqQjJnNvVUwdDfFeEgGmMuxX@".chars.freeze
COUNTS = ["", "", "", "*", "0", "1", "2", "3", "9", "70", "9" * 20].freeze
MODIFIERS = ["", "", "", "", "", "", "", "", "", "<", ">", "_", "!", " ", "#c\n", "y"].freeze

def item(directive)
  return Fuzz.scalar if Fuzz.chance(0.1)

  case directive
  when /[aAZbBhHmMu]/ then Fuzz.string
  when /[dDfFeEgG]/ then Fuzz.float
  else Fuzz.integer
  end
end

Fuzz.run(refusals: Fuzz::REFUSALS + [RuntimeError]) do
  directives = Fuzz.several(1..3) { Fuzz.pick(DIRECTIVES) }
  template = directives.map { it + Fuzz.pick(MODIFIERS) + Fuzz.pick(COUNTS) }.join
  if Fuzz.chance(0.5)
    items = directives.flat_map { |directive| Fuzz.several(1..2) { item(directive) } }
    Fuzz.check("#{Fuzz.show(items)}.pack(#{template.dump})") { items.pack(template) }
  else
    data = Fuzz.pick([Fuzz.bytes(0..20), Fuzz.mutate([Fuzz.string].pack(Fuzz.pick(%w[m M u])), ["="])])
    Fuzz.check("#{data.b.dump}.unpack(#{template.dump})") { data.unpack(template) }
  end
end
