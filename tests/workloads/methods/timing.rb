# Times blocks, and compares them with an earlier run whose output is named on the command line.
module Timing
  SECONDS_PER_TRY = 0.002
  TRIES = 3
  BASELINE = ARGV.flat_map { File.readlines(it, chomp: true) }.to_h { it.split("\t") }

  # The process's clock turns coarse once a timer on it has been set, as a Thread's first turn does.
  def self.now = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)

  def self.seconds(calls)
    start = now
    calls.times { $kept = yield }
    now - start
  end

  # Prints the name, the size, nanoseconds for each call, and how many times the baseline that is.
  def self.measure(name, size)
    calls = 1
    times = []
    while times.size < TRIES
      elapsed = seconds(calls) { yield }
      elapsed < SECONDS_PER_TRY && times.empty? ? calls *= 2 : times << elapsed
    end
    report("#{name} #{size}", times.min / calls * 1e9)
  end

  def self.report(label, nanoseconds)
    columns = [label, nanoseconds.round(1)]
    columns << (nanoseconds / BASELINE[label].to_f).round(2) if BASELINE.key?(label)
    puts columns.join("\t")
  end
end
