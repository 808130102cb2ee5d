# Fibers and threads, in ways whose outcome does not depend on scheduling.
squares = Fiber.new do |limit|
  (1..limit).each { |number| Fiber.yield(number * number) }
  :done
ensure
  puts "fiber ends"
end
p [squares.resume(2), squares.resume, squares.resume, squares.alive?]

failing = Fiber.new { Fiber.yield }
failing.resume
begin
  failing.raise(IOError, "stop")
rescue IOError => error
  p error, failing.alive?
end

jobs = SizedQueue.new(2)
lock = Mutex.new
total = 0
workers = Array.new(3) do
  Thread.new do
    while (job = jobs.pop)
      lock.synchronize { total += job }
    end
  end
end
100.times { |job| jobs << job }
jobs.close
workers.each(&:join)
p total

ready = Queue.new
sleeper = Thread.new do
  ready << true
  sleep
ensure
  puts "killed"
end
ready.pop
Thread.pass until sleeper.stop?
p sleeper.kill.join.status

broken = Thread.new do
  Thread.current.report_on_exception = false
  raise "inside"
end
begin
  broken.value
rescue RuntimeError => error
  p error
end

reader, writer = IO.pipe
listener = Thread.new { reader.readlines(chomp: true) }
writer.puts "a" * 100_000, "b"
writer.close
p listener.value.map(&:size)

monitor = Monitor.new
p(monitor.synchronize { monitor.synchronize { monitor.mon_owned? } })

begin
  Queue.new.pop
rescue Exception => error
  puts error.class, error.message.lines.first
end

matchers = %w[a b].map do |letter|
  Thread.new do
    letter =~ /(.)/
    Thread.pass
    $1
  end
end
p matchers.map(&:value)
