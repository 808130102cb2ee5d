# Writes a table of orders as CSV, reads it back with headers and converters, and sums it.
require "csv"

CITIES = ["Oslo", "Lima", "St. John's", "Washington, D.C.", "Kyoto"].freeze

def orders(count)
  CSV.generate do |csv|
    csv << %w[id city note units price]
    count.times do |id|
      note = id % 9 == 0 ? "said \"rush\"" : "order #{id}"
      csv << [id, CITIES[id % CITIES.size], note, id % 13, id % 400 / 4.0]
    end
  end
end

totals = Hash.new(0)
fields = 0
(ARGV[0] || 12).to_i.times do |round|
  text = orders(5000 + round)
  CSV.parse(text, headers: true, converters: :numeric).each do |row|
    totals[row["city"]] += row["units"] * row["price"]
  end
  CSV.parse(text) { |row| fields += row.size }
end
p totals.sort, fields
