# Strings of `n` lines, and Regexps.
def time_strings(n, text, twin)
  Timing.measure("Encoding.find", n) { Encoding.find("utf-8") }
  Timing.measure("MatchData#[]", n) { /(?<number>\d+)/.match(text)[:number] }
  Timing.measure("MatchData#begin", n) { /more\n\z/.match(text).then { it.end(0) - it.begin(0) } }
  Timing.measure("Regexp#===", n) { /z+q/ === text }
  Timing.measure("Regexp#=~", n) { /(\d+)x/ =~ text }
  Timing.measure("Regexp#hash", n) { /(\w+) more/i.hash }
  Timing.measure("Regexp#match", n) { /(\w+) (\w+)\n\z/.match(text).to_a }
  Timing.measure("Regexp#match?", n) { /z+q/.match?(text) }
  Timing.measure("Regexp#to_s", n) { /(\w+) more/i.to_s }
  Timing.measure("Regexp.escape", n) { Regexp.escape(text) }
  Timing.measure("Regexp.new", n) { Regexp.new("a(b|c)+#{n}") }
  Timing.measure("Regexp.union", n) { Regexp.union("a.b", /c+/i, n.to_s) }
  Timing.measure("String#%", n) { "%s: %5d" % [text, n] }
  Timing.measure("String#*", n) { text * 3 }
  Timing.measure("String#+", n) { text + twin }
  Timing.measure("String#-@", n) { -text }
  Timing.measure("String#<<", n) { +"" << text << twin }
  Timing.measure("String#<=>", n) { text <=> twin }
  Timing.measure("String#==", n) { text == twin }
  Timing.measure("String#=~", n) { text =~ /\d+x/ }
  Timing.measure("String#[]", n) { text[1..-2] }
  Timing.measure("String#[]=", n) { text.dup[2, 1] = "abc" }
  Timing.measure("String#ascii_only?", n) { text.b.ascii_only? }
  Timing.measure("String#b", n) { text.b }
  Timing.measure("String#byteslice", n) { text.byteslice(1, n) }
  Timing.measure("String#capitalize", n) { text.capitalize }
  Timing.measure("String#chars", n) { text.chars }
  Timing.measure("String#chomp", n) { text.chomp }
  Timing.measure("String#chomp!", n) { text.dup.chomp! }
  Timing.measure("String#concat", n) { text.dup.concat(twin, twin) }
  Timing.measure("String#count", n) { text.count("a-f") }
  Timing.measure("String#delete", n) { text.delete("aeiou") }
  Timing.measure("String#delete!", n) { text.dup.delete!("aeiou") }
  Timing.measure("String#delete_prefix", n) { text.delete_prefix("W") }
  Timing.measure("String#delete_suffix", n) { text.delete_suffix("\n") }
  Timing.measure("String#downcase", n) { text.downcase }
  Timing.measure("String#downcase!", n) { text.dup.downcase! }
  Timing.measure("String#dump", n) { text.dump }
  Timing.measure("String#dup", n) { text.dup }
  Timing.measure("String#each_line", n) { text.each_line { $item = it } }
  Timing.measure("String#encode", n) { text.encode("UTF-16LE") }
  Timing.measure("String#encode!", n) { text.dup.encode!("ISO-8859-1") }
  Timing.measure("String#end_with?", n) { text.end_with?(twin) }
  Timing.measure("String#force_encoding", n) { text.dup.force_encoding("BINARY") }
  Timing.measure("String#getbyte", n) { n.times { $item = text.getbyte(it) } }
  Timing.measure("String#gsub", n) { text.gsub(/\d+/) { "<#{it}>" } }
  Timing.measure("String#gsub!", n) { text.dup.gsub!(/o(r)/, '\1') }
  Timing.measure("String#gsub(String)", n) { text.gsub("or", "and") }
  Timing.measure("String#hash", n) { text.hash }
  Timing.measure("String#include?", n) { text.include?("absent") }
  Timing.measure("String#index", n) { text.index("absent") }
  Timing.measure("String#insert", n) { text.dup.insert(2, "abc") }
  Timing.measure("String#inspect", n) { text.inspect }
  Timing.measure("String#length", n) { "é#{text}".length }
  Timing.measure("String#lines", n) { text.lines }
  Timing.measure("String#ljust", n) { text.ljust(n * 20) }
  Timing.measure("String#lstrip", n) { text.lstrip }
  Timing.measure("String#lstrip!", n) { " #{text}".lstrip! }
  Timing.measure("String#match", n) { text.match(/(\d+) more/) }
  Timing.measure("String#match?", n) { text.match?(/z+q/) }
  Timing.measure("String#ord", n) { text.ord }
  Timing.measure("String#partition", n) { text.partition("1") }
  Timing.measure("String#replace", n) { (+"").replace(text) }
  Timing.measure("String#rindex", n) { text.rindex("absent") }
  Timing.measure("String#rjust", n) { text.rjust(n * 20) }
  Timing.measure("String#rstrip!", n) { text.dup.rstrip! }
  Timing.measure("String#scan", n) { text.scan(/\w+/) }
  Timing.measure("String#scrub", n) { text.b.force_encoding("UTF-8").scrub }
  Timing.measure("String#scrub!", n) { "\xff#{text}".scrub! }
  Timing.measure("String#setbyte", n) { text.dup.then { |copy| n.times { copy.setbyte(it, 65) } } }
  Timing.measure("String#split", n) { text.split }
  Timing.measure("String#split(String)", n) { text.split("\n") }
  Timing.measure("String#squeeze", n) { text.squeeze }
  Timing.measure("String#squeeze!", n) { text.dup.squeeze!("a-z") }
  Timing.measure("String#start_with?", n) { text.start_with?(twin) }
  Timing.measure("String#strip", n) { text.strip }
  Timing.measure("String#strip!", n) { text.dup.strip! }
  Timing.measure("String#sub", n) { text.sub(/\d/, "#") }
  Timing.measure("String#sub!", n) { text.dup.sub!("more", "less") }
  Timing.measure("String#to_sym", n) { text.to_sym }
  Timing.measure("String#tr", n) { text.tr("a-y", "b-z") }
  Timing.measure("String#tr!", n) { text.dup.tr!("a-y", "b-z") }
  Timing.measure("String#upcase", n) { text.upcase }
  Timing.measure("String#valid_encoding?", n) { "é#{text}".valid_encoding? }
  Timing.measure("String.new", n) { String.new(text) }
end

def time_symbols(n, symbol)
  Timing.measure("Symbol#[]", n) { symbol[1, 3] }
  Timing.measure("Symbol#inspect", n) { symbol.inspect }
  Timing.measure("Symbol#match", n) { symbol.match(/_(a)/) }
  Timing.measure("Symbol#match?", n) { symbol.match?(/z+q/) }
end
