# Generates and parses JSON documents, with String and with Symbol keys.
require "json"

def event(number)
  {
    "id" => number,
    "type" => %w[push fork issue][number % 3],
    "actor" => { "login" => "user#{number % 97}", "admin" => number.even?, "score" => number / 7.0 },
    "labels" => Array.new(number % 4) { |index| "label \"#{index}\"" },
    "body" => "Línea #{number}\nsecond line",
    "closed_at" => nil
  }
end

events = Array.new(2000) { |number| event(number) }
sum = 0
(ARGV[0] || 150).to_i.times do
  text = JSON.generate(events)
  sum += JSON.parse(text).sum { |event| event["labels"].size }
  sum += JSON.parse(text, symbolize_names: true).count { |event| event[:actor][:admin] }
  sum += JSON.pretty_generate(events.first(200)).size
end
puts sum
