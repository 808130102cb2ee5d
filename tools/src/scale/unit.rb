class Model_N
  attr_reader :id, :name, :score

  def initialize(id, name, score)
    @id = id
    @name = name
    @score = score
  end

  def bonus = score.even? ? score * 2 : score + _N
  def label = "#{name}-#{id}"
end

class Store_N
  def initialize = @models = {}
  def add(model) = @models[model.id] = model
  def find(id) = @models.fetch(id)
  def best(count) = @models.values.sort_by { |model| -model.score }.first(count)

  def total
    sum = 0
    @models.each_value { |model| sum += model.bonus }
    sum
  end
end

class Report_N < Report
  def title = "report _N"
  def lines = @store.best(2).map(&:label)
end

def drive_N
  store = Store_N.new
  5.times { |id| store.add(Model_N.new(id, "m#{id}", id * 7 % 5)) }
  report = Report_N.new(store)
  store.total + store.find(1).score + report.render.size
end

$total += drive_N

