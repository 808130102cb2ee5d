# Runs tasks on Fibers, with timeouts, retries and early exits.
class Expired < StandardError; end

class Task
  attr_reader :result

  def initialize(&work) = @fiber = Fiber.new { @result = work.call }
  def step = @fiber.resume
  def done? = !@fiber.alive?
end

def with_deadline(ticks)
  yield -> { (ticks -= 1).negative? ? raise(Expired, "too slow") : Fiber.yield }
end

def first_factor(number)
  (2..number).each { |factor| return factor if (number % factor).zero? }
  nil
end

def work(id, log)
  attempts = 0
  begin
    attempts += 1
    with_deadline(attempts * 4) do |pause|
      catch(:found) do
        1.step do |round|
          pause.call
          throw :found, first_factor(id + round) if round > id % 11
        end
      end
    end
  rescue Expired
    retry if attempts < 3
    0
  ensure
    log[attempts] += 1
  end
end

log = Hash.new(0)
sum = 0
900.times do |batch|
  tasks = Array.new(100) { |index| Task.new { work((batch * 100 + index) % 500 + 2, log) } }
  until tasks.empty?
    tasks.each(&:step)
    finished, tasks = tasks.partition(&:done?)
    sum += finished.sum(&:result)
  end
end
p sum, log.sort
