# Numbers of about `n` bits, paths and Times.
def time_scalars(n, integer, float, time)
  Timing.measure("File.basename", n) { File.basename("/usr/lib/ruby/set.rb", ".rb") }
  Timing.measure("File.dirname", n) { File.dirname("/usr/lib/ruby/set.rb") }
  Timing.measure("File.expand_path", n) { File.expand_path("../lib/set.rb", "/usr/bin") }
  Timing.measure("File.extname", n) { File.extname("/usr/lib/ruby/set.rb") }
  Timing.measure("File.fnmatch?", n) { File.fnmatch?("**/s*.rb", "/usr/lib/ruby/set.rb") }
  Timing.measure("File.join", n) { File.join("usr", "lib", "set.rb") }
  Timing.measure("Float#floor", n) { float.floor(1) }
  Timing.measure("Float#round", n) { float.round(2) }
  Timing.measure("Float#to_s", n) { float.to_s }
  Timing.measure("Integer#%", n) { integer % 1_000_003 }
  Timing.measure("Integer#&", n) { integer & (integer >> 1) }
  Timing.measure("Integer#*", n) { integer * integer }
  Timing.measure("Integer#**", n) { integer**3 }
  Timing.measure("Integer#+", n) { integer + integer }
  Timing.measure("Integer#-", n) { integer - 1 }
  Timing.measure("Integer#/", n) { integer / (integer >> (n / 2)) }
  Timing.measure("Integer#<<", n) { integer << 5 }
  Timing.measure("Integer#<=>", n) { integer <=> integer.succ }
  Timing.measure("Integer#>>", n) { integer >> 5 }
  Timing.measure("Integer#chr", n) { (n % 128).chr }
  Timing.measure("Integer#coerce", n) { integer.coerce(2) }
  Timing.measure("Integer#divmod", n) { integer.divmod(97) }
  Timing.measure("Integer#fdiv", n) { integer.fdiv(integer / 7) }
  Timing.measure("Integer#gcd", n) { integer.gcd(integer / 3) }
  Timing.measure("Integer#pow", n) { 3.pow(integer, 1_000_003) }
  Timing.measure("Integer#to_f", n) { (integer >> n * 3 / 2).to_f }
  Timing.measure("Integer#to_r", n) { integer.to_r }
  Timing.measure("Integer#to_s", n) { integer.to_s }
  Timing.measure("Integer#|", n) { integer | 0xff }
  Timing.measure("Integer.sqrt", n) { Integer.sqrt(integer) }
  Timing.measure("Kernel#String", n) { String(float) }
  Timing.measure("Kernel#format", n) { format("%8.3f %x", float, integer) }
  Timing.measure("Kernel#rand", n) { rand(integer) }
  Timing.measure("Kernel#srand", n) { srand(n) }
  Timing.measure("Math.hypot", n) { Math.hypot(float, 2.0) }
  Timing.measure("Math.sqrt", n) { Math.sqrt(float) }
  Timing.measure("Numeric#abs2", n) { integer.abs2 }
  Timing.measure("Numeric#quo", n) { integer.quo(12) }
  Timing.measure("Rational#+", n) { integer.quo(7) + 1.quo(3) }
  Timing.measure("String#to_f", n) { "12345.678".to_f }
  Timing.measure("String#to_i", n) { integer.to_s.to_i }
  Timing.measure("Time#-", n) { time - (time - 1.5) }
  Timing.measure("Time#<=>", n) { time <=> time + 1 }
  Timing.measure("Time#getutc", n) { time.getutc }
  Timing.measure("Time#localtime", n) { time.dup.localtime("+02:00") }
  Timing.measure("Time#strftime", n) { time.strftime("%Y-%m-%d %H:%M:%S") }
  Timing.measure("Time#xmlschema", n) { time.xmlschema }
  Timing.measure("Time.utc", n) { Time.utc(2020, 2, n % 28 + 1, 12, 30) }
end

def time_rationals(n, ratio, third)
  Timing.measure("Rational#*", n) { ratio * third }
  Timing.measure("Rational#-", n) { ratio - third }
  Timing.measure("Rational#<=>", n) { ratio <=> third }
  Timing.measure("Rational#==", n) { ratio == third }
  Timing.measure("Rational#abs", n) { (-ratio).abs }
  Timing.measure("Rational#coerce", n) { ratio.coerce(2) }
  Timing.measure("Rational#inspect", n) { ratio.inspect }
  Timing.measure("Rational#quo", n) { ratio.quo(third) }
end
