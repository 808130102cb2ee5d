# Turns a light markup into HTML with regexps, and gathers its links and dates.
INLINE = { /\*\*(.+?)\*\*/ => '<b>\1</b>', /`([^`]+)`/ => '<code>\1</code>' }.freeze
ESCAPES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;" }.freeze
LINK = /\[(?<label>[^\]]+)\]\((?<url>https?:\/\/[\w.\/-]+)\)/

def inline(text)
  text = INLINE.reduce(text.gsub(/[&<>]/, ESCAPES)) { |html, (pattern, tag)| html.gsub(pattern, tag) }
  text.gsub(LINK) { %(<a href="#{$~[:url]}">#{$~[:label]}</a>) }
end

def render(line)
  case line
  when /\A(#+)\s+(.*)/ then "<h#{$1.size}>#{inline($2)}</h#{$1.size}>"
  when /\A\s*[-*]\s+(.*)/ then "<li>#{inline($1)}</li>"
  when /\A\s*\z/ then ""
  else "<p>#{inline(line.sub(/\s+\z/, ""))}</p>"
  end
end

def page(number)
  <<~TEXT
    ## Release #{number} of 2024-0#{number % 9 + 1}-1#{number % 10}

    This is **version #{number}** of `tool` & friends; see [notes](https://example.org/v#{number}).
    - Fixed a < b in `compare`
    - Mail ann#{number}@example.org about **anything else**
  TEXT
end

size = 0
months = Hash.new(0)
30_000.times do |number|
  text = page(number)
  size += text.each_line.sum { |line| render(line).size }
  text.scan(/(\d{4})-(\d\d)-\d\d/) { |_year, month| months[month] += 1 }
  size += text.split(/\W+/).size if text.match?(/\w+@\w+\.org/)
end
p size, months.sort.first(3)
