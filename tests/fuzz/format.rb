# Formats awkward values with random directives.
require_relative "support"
require_relative "values"

FLAGS = ["-", "+", " ", "0", "#"].freeze
SIZES = ["", "", "", "1", "5", "12", "40", "*", "9" * 20].freeze
NAMES = ["", "", "", "", "", "", "", "", "1$", "2$", "<a>", "{a}"].freeze
TYPES = "diuboxXBfeEgGaAcsp%y".chars.freeze

def directive
  flags = Fuzz.several(0..2) { Fuzz.pick(FLAGS) }.join
  precision = Fuzz.chance(0.4) ? ".#{Fuzz.pick(SIZES)}" : ""
  "%#{Fuzz.pick(NAMES)}#{flags}#{Fuzz.pick(SIZES)}#{precision}#{Fuzz.pick(TYPES)}"
end

def argument = Fuzz.send(Fuzz.pick(%i[integer integer float float rational string scalar]))

Fuzz.run do
  template = Fuzz.several(1..2) { directive }.join(Fuzz.pick(["", "é", "|"]))
  template = Fuzz.mutate(template, FLAGS + TYPES) if Fuzz.chance(0.1) && !template.match?(/\d{3}/)
  arguments = Fuzz.several(2..4) { argument }
  arguments = [{ a: argument }] if template.b.match?(/[<{]/)
  # A width of two thousand million is legal, and takes seconds to fill.
  arguments.map! { Fuzz.number(-9..20) } if template.b.include?("*")
  Fuzz.check("#{template.dump} #{Fuzz.show(arguments)}") { format(template, *arguments) }
end
