# Parses an XML catalogue with REXML, queries it, changes it and prints it.
require "rexml/document"

def catalogue(count)
  books = Array.new(count) do |id|
    <<~XML
      <book id="b#{id}" year="#{1950 + id % 70}">
        <title>Volume #{id} &amp; notes</title><!-- checked -->
        <price currency="EUR">#{id % 90 + 5}.50</price>
      </book>
    XML
  end
  "<?xml version='1.0'?>\n<catalogue>\n#{books.join}</catalogue>\n"
end

sum = 0
(ARGV[0] || 20).to_i.times do |round|
  document = REXML::Document.new(catalogue(300 + round))
  document.root.each_element do |book|
    sum += book.attributes["year"].to_i + book.elements["price"].text.to_i
    book.add_attribute("seen", "yes")
  end
  sum += REXML::XPath.match(document, "//book[@year='1960']/title").size
  sum += document.to_s.size
end
puts sum
