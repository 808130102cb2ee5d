# Lowers damaged Ruby. The evaluator holds the compiler's own front end, so a text is lowered by
# evaluating it as the body of a lambda, which is never called.
require_relative "support"

SOURCES = Dir[File.join(__dir__, "../programs/**/*.rb")].map { |path| File.readlines(path) }
PIECES = ["break", "next", "redo", "retry", "return", "yield", "super", "self", "it", "_1", "*",
          "**", "&", "...", "&.", "::", " ||= ", " += ", ", ", " => ", " in ", " rescue ", "..",
          "defined?(", ")", "(", "binding", "eval('x')", "$~", "$1", "@@a", "^", "|", " while ",
          " if ", "\nensure\n", "->{", "}", "END {}", "class << self;", "def m(...)", "x, *y"].freeze
TOKEN = /[@$]*\w+[?!]?|\s+|./m

# A top-level statement, taken to run from one unindented line to the next that starts something.
def statement
  starts = /\A(?!end|else|elsif|when|in |rescue|ensure)[\w@$\[]/
  Fuzz.pick(Fuzz.pick(SOURCES).slice_before(starts).to_a).join
end

def damaged(text)
  tokens = text.scrub.scan(TOKEN)
  Fuzz.number(1..2).times do
    piece = Fuzz.pick([Fuzz.pick(PIECES), Fuzz.pick(PIECES), Fuzz.pick(tokens) || "", ""])
    tokens[Fuzz.number(0..tokens.size), Fuzz.number(0..1)] = piece
  end
  tokens.join
end

Fuzz.run(refusals: [SyntaxError]) do
  text = damaged(statement)
  # The first statement leaves the text, so that damage which closes the lambda runs nothing.
  Fuzz.check(text.dump) { catch(:lowered) { eval("throw :lowered, true; lambda do\n#{text}\nend") } }
end
