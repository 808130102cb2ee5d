OPENING_BALANCE = 1234
OVERDRAFT_FEE = 25

class Entry
  attr_reader :day, :amount, :note

  def initialize(day, amount, note)
    @day = day
    @amount = amount
    @note = note
  end

  def debit?
    amount < 0
  end

  def to_s
    format("%2d %6d %s", day, amount, note)
  end
end

class Ledger
  include Enumerable

  def initialize(owner)
    @owner = owner
    @entries = []
  end

  def record(day, amount, note)
    @entries << Entry.new(day, amount, note)
    charge_fee(day) if balance < 0
    self
  end

  def each(&block)
    @entries.each(&block)
  end

  def balance
    total = OPENING_BALANCE
    @entries.each do |entry|
      total += entry.amount
    end
    total
  end

  def largest_debit
    select(&:debit?).min_by(&:amount)
  end

  def title
    "Ledger of #{@owner}"
  end

  private

  def charge_fee(day)
    @entries << Entry.new(day, -OVERDRAFT_FEE, "fee")
  end
end

module Statement
  def self.drift(expected, actual)
    (actual - expected).abs
  end

  def self.previous_number(number)
    number.pred
  end

  def self.print(ledger, number)
    puts ledger.title
    puts "follows statement #{previous_number(number)}"
    ledger.each do |entry|
      puts entry
    end
    puts "balance #{ledger.balance}"
  end
end

ledger = Ledger.new("shop")
ledger.record(1, 300, "sales")
ledger.record(2, -900, "rent")
ledger.record(5, -700, "stock")
ledger.record(9, 450, "sales")

Statement.print(ledger, 1234)

debit = ledger.largest_debit
if debit
  puts "largest debit: #{debit.note}"
else
  puts "no debits"
end

by_note = ledger.group_by(&:note)
puts by_note.keys.sort.join(", ")
puts "entries: #{ledger.count}"
puts "drift: #{Statement.drift(0.25, 1.5)}"
