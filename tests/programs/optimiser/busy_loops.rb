# Loops that make no call still give way to other threads, and to signals.
class Flag
  def raise_soon = Thread.new { sleep(0.01) && @is_up = true }

  def wait
    turns = 0
    turns += 1 until @is_up
    :seen
  end
end

flag = Flag.new
flag.raise_soon
p flag.wait

def spin = loop {}

spinner = Thread.new do
  spin
rescue IOError => error
  error.message
end
sleep 0.01
spinner.raise(IOError, "stopped")
p spinner.value

is_trapped = false
trap("USR1") { is_trapped = true }
Thread.new { sleep(0.01) && Process.kill("USR1", Process.pid) }
nil until is_trapped
p :trapped
