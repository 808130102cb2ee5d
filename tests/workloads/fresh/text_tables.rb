# Formats records as aligned tables, slugs and ciphers.
NAMES = ["Ada Lovelace", "Émile Borel", "Grace Hopper", "Kurt Gödel", "Alan Turing"].freeze

def slug(text) = text.downcase.tr("éö", "eo").split.join("-")
def cipher(text, shift) = text.each_char.map { |char| char.ord < 128 ? ((char.ord + shift) % 95 + 32).chr : char }.join
def camel(text) = text.split("-").map(&:capitalize).join

def table(rows)
  widths = rows.transpose.map { |column| column.map(&:length).max }
  rule = "+#{widths.map { |width| "-" * (width + 2) }.join("+")}+"
  lines = rows.map do |row|
    cells = row.zip(widths).map { |cell, width| cell.start_with?("$") ? cell.rjust(width) : cell.ljust(width) }
    "| #{cells.join(" | ")} |"
  end
  [rule, *lines, rule].join("\n")
end

size = 0
12_000.times do |page|
  rows = NAMES.each_with_index.map do |name, index|
    [format("%04d", page + index), name, camel(slug(name)), cipher(name, index), format("$%.2f", page * 1.25)]
  end
  text = table(rows)
  size += text.squeeze(" ").length + text.index("Grace") + text.reverse.count("|") + text.sub("Ada", "A.").bytesize
end
p size
