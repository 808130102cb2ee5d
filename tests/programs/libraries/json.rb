require "json"

def attempt
  yield
rescue JSON::JSONError => error
  "#{error.class}: #{error.message}"
end

Point = Struct.new(:x, :y) do
  def to_json(*arguments) = { json_class: "Point", at: [x, y] }.to_json(*arguments)
  def self.json_create(fields) = new(*fields["at"])
end

text = '{"a": [1, -2.5e3, 12345678901234567890, null, true], "é\u00e9\n": {"b": "\ud83d\ude00"}}'
p JSON.parse(text), JSON.parse(text, symbolize_names: true, freeze: true).values.map(&:frozen?)
p JSON.parse('[{"ab": 1, "ac": 2}, /* x */ {"ab": 3, "a\u0062": 4},]', allow_trailing_comma: true)
p JSON.parse("[1.10]", decimal_class: String), JSON.load(nil), JSON.parse!("[NaN]")

["", "[1,]", "[1 2]", "{a: 1}", '{"a" 1}', '"\q"', "01", "nul", "[] x", "[" * 101].each do |wrong|
  puts attempt { JSON.parse(wrong) }
end

data = { name: "a\"\e/é", 1 => [1e20, 1.5e-7, 0.1, 2**70, :b, nil], empty: [{}, []], at: Point.new(1, 2) }
puts data.to_json, JSON.pretty_generate(data), JSON.generate(data, ascii_only: true, script_safe: true)
p JSON.parse(JSON.dump(data), create_additions: true)["at"], "x".to_json, nil.to_json, (1..2).to_json
puts attempt { JSON.generate(Float::NAN) }, attempt { JSON.generate("\xFF") }
puts attempt { JSON.generate([1..2], strict: true) }, JSON::Coder.new { |range| range.to_a }.dump([1..2])

p JSON.parse("[[], { }]", max_nesting: 1)
