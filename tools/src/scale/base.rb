$total = 0

class Report
  def initialize(store) = @store = store
  def render = "#{title}: #{lines.join(", ")}"
end
