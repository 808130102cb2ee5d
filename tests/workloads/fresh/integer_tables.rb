# Dynamic programming and graph search over Integer tables.
def common_subsequence(left, right)
  table = Array.new(left.size + 1) { Array.new(right.size + 1, 0) }
  left.each_with_index do |a, i|
    right.each_with_index do |b, j|
      table[i + 1][j + 1] = a == b ? table[i][j] + 1 : [table[i][j + 1], table[i + 1][j]].max
    end
  end
  table.last.last
end

def shortest_paths(weights)
  size = weights.size
  size.times do |via|
    size.times do |from|
      size.times do |to|
        through = weights[from][via] + weights[via][to]
        weights[from][to] = through if through < weights[from][to]
      end
    end
  end
  weights.sum(&:sum)
end

def ways_to_pay(amount, coins)
  ways = [1] + [0] * amount
  coins.each { |coin| coin.upto(amount) { |sum| ways[sum] = (ways[sum] + ways[sum - coin]) % 1_000_000_007 } }
  ways[amount]
end

def queens(size, row = 0, columns = 0, rising = 0, falling = 0)
  return 1 if row == size

  (0...size).sum do |column|
    bit = 1 << column
    next 0 if (columns | rising | falling).anybits?(bit)

    queens(size, row + 1, columns | bit, (rising | bit) << 1, (falling | bit) >> 1)
  end
end

random = Random.new(5)
p common_subsequence(Array.new(2000) { random.rand(20) }, Array.new(2000) { random.rand(20) })
p shortest_paths(Array.new(220) { Array.new(220) { 1 + random.rand(900) } })
p ways_to_pay(100_000, (1..60).to_a), queens(11)
