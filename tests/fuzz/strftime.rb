# Formats awkward times with random directives.
require_relative "support"
require_relative "values"

FLAGS = ["-", "0", "^", "#", "_", ":", "::", ":::", "E", "O"].freeze
WIDTHS = ["", "", "", "1", "3", "6", "12", "30", "9" * 12].freeze
LETTERS = [*"a".."z", *"A".."Z", "%", "+", "é", ""].freeze

Fuzz.run(refusals: Fuzz::REFUSALS + [Errno::ERANGE]) do
  directives = Fuzz.several(1..2) do
    flag = Fuzz.chance(0.5) ? Fuzz.pick(FLAGS) : ""
    parts = [flag, Fuzz.pick(WIDTHS)]
    "%#{(flag.match?(/[:EO]/) ? parts.reverse : parts).join}#{Fuzz.pick(LETTERS)}"
  end
  template = directives.join("|")
  template = Fuzz.mutate(template, FLAGS) if Fuzz.chance(0.1) && !template.match?(/\d{3}/)
  time = Fuzz.time + (Fuzz.number(-400..400) * 86_399)
  Fuzz.check("#{time.inspect} #{template.dump}") { time.strftime(template) }
end
