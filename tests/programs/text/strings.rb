# String's methods, each on ASCII, multibyte, long and empty receivers.
def attempt
  yield
rescue ArgumentError, IndexError, RangeError, TypeError, EncodingError, FrozenError => error
  "#{error.class}: #{error.message}"
end

def checksum(values) = values.inspect.bytes.inject(0) { |sum, byte| (sum * 31 + byte) % 1_000_003 }

RECEIVERS = ["", "a", " Hello,  wOrld \r\n", "Az", "zz99", "1.9", "straße ÉÈ 東京\n\n\nǆ", "a,b,,c,,",
             "héllo wörld " * 30, "plain text " * 30, "\xFFa\x00".b].freeze
CALLS = {
  %i[length upcase downcase capitalize swapcase reverse succ strip lstrip rstrip chomp chop chars
     bytes lines split squeeze inspect dump sum to_sym codepoints chr ord upcase! strip! chop!] => [[]],
  %i[[] slice! byteslice] => [[0], [-1], [3], [999], [1, 3], [-4, 9], [2..], [1...-1], [200, 250]],
  %i[index rindex partition rpartition start_with? split scan slice] => [["l"], [""], [/o\b|,/]],
  %i[include? end_with? delete_prefix delete_suffix chomp casecmp <=> + lines] => [["a"], [""], [" "]],
  %i[index rindex split] => [["l", 4], [",", -3], [/\s/, 2]],
  %i[count delete squeeze] => [["a-l"], ["^a-z"], ["é-ö", "^ö"], ["l\\-"]],
  %i[tr tr_s tr!] => [%w[a-y b-z], %w[^lé-龥 *], %w[él 1], ["lo", ""], %w[z-a x]],
  %i[sub gsub gsub!] => [["l", "<\\0>"], [/(?<v>[aeo])/, "\\k<v>\\\\"], [//, "-"], [/o/, { "o" => 0 }]],
  %i[ljust rjust center] => [[4], [24, "12"], [3, ""]],
  %i[insert []=] => [[0, "x"], [-2, "yz"], [40, ""]],
  %i[* <<] => [[0], [2], [-1]]
}.freeze

CALLS.each do |names, argument_lists|
  names.each do |name|
    results = RECEIVERS.product(argument_lists).map do |receiver, arguments|
      copy = receiver.dup
      [attempt { copy.send(name, *arguments) }, copy]
    end
    puts "#{name} #{checksum(results)}"
  end
end

long = "é" * 300
tail = long[10..]
long[20] = "x"
long << "y"
p tail.count("é"), long.length, long[20], long[300], (0...long.size).count { |i| long[i] == "é" }
p (-"abc").equal?(-"abc".dup), attempt { "a".freeze << "b" }, "a".upto("e").to_a, "9".upto("11").to_a

p "é".encode("ISO-8859-1"), "東".encode("Shift_JIS").bytes, "a😀".encode("UTF-16LE").reverse
p attempt { "é".encode("US-ASCII") }, attempt { "é" + "\xE9".b }, "é".encode("US-ASCII", undef: :replace)
p "a\xE3\x81b\xFF".scrub, "a\xE3\x81b".chars, "e\u0301".unicode_normalize.size, "🇯🇵e\u0301".grapheme_clusters
p "\e\u200b\#{é}\x7f".dump.undump, [:a, :"a b", :[]=, :"9", :@x, :a?, :"é"], :b <=> :a, %w[a].map(&:upcase)

puts format("%5d|%-5d|%+05d|%x|%#b|%#o|%.3x|%08b|%s|%-4p|%c|%%", 1, 2, 3, -255, 5, 8, 10, -5, :é, nil, 233)
puts format("%<a>5.1f %{b}", a: 2, b: "x"), format("%2$s %1$*3$d", 1, "b", 4), attempt { "%d" % [] }
packed = [1, -2, 3, 1.5, "ab", "hello", 0x20ac, 300, "1f"].pack("Cs>Q<Ga3m0UwH2")
p packed, packed.unpack("Cs>Q<GZ3a8UwH2"), ["a=é\n"].pack("M").unpack1("M"), ["abcd"].pack("u")

p "a\\b1".delete("\\1"), "a-b".tr("a\\-b", "123")

p "ǅǈǋǲ ᾈᾼῼ ᾀßİ".swapcase
