# Making, showing and moving Times.
ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"

time = Time.utc(2024, 2, 29, 23, 5, 9.25r)
p time, time.to_a, time.to_i, time.subsec, time + 86_400 * 366, time - Time.at(0)
p time.getlocal, time.getlocal("+05:30"), time.round, time.iso8601(3), time.ctime
p Time.local(2024, 7, 1, 12).zone, Time.local(2024, 3, 10, 2, 30), Time.local(2024, 11, 3, 1, 30)
p Time.new("2024-12-25 06:07:08.5 -03:00"), Time.new(1, 1, 1, in: "Z"), Time.at(-1.5, in: "UTC")
p Time.at(1, 500, :millisecond).usec, Time.utc(1900, "feb", 30), Time.utc(2000) <=> Time.utc(1999)

%w[%Y-%m-%d %H:%M:%S.%L %-d/%-m/%y %e|%k|%l%P %a|%^B|%10A %j|%U|%W|%G-%V-%u %s %z|%:z|%Z %c %D|%r
   %6N %5d|%_5d|%-5d %%|%q].each do |template|
  puts "#{time.strftime(template)} #{time.getlocal.strftime(template)}"
end

[-> { Time.utc(2024, 13) }, -> { Time.at("1") }, -> { time.getlocal("+25:00") }].each do |wrong|
  wrong.call
rescue ArgumentError, TypeError => error
  p error
end

p Time.at(0, in: -30).xmlschema, Time.utc(-12).xmlschema, Time.at(0, in: 3599.6r).xmlschema
p Time.utc(123_456, 2, 29).xmlschema(2), Time.utc(10**20, 12, 31).xmlschema, Time.at(-1).utc.xmlschema.encoding
p((-800_000..800_000).step(997).sum { |day| Time.at(day * 86_400).utc.to_a[3, 3].inject(:*) })
