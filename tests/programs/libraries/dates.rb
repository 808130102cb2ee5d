require "date"

def attempt
  yield
rescue ArgumentError => error
  "#{error.class}: #{error.message}"
end

date = Date.new(2024, 1, 31)
p date, date >> 1, date.cweek, date.yday, date - Date.new(1582, 10, 4), Date.new(1582, 10, 4) + 1
p Date.commercial(2020, 53, -1), Date.ordinal(1500, 60), attempt { Date.new(2023, 2, 29) }
p (date..date + 2).map(&:to_s), date.strftime("%a %e %b %G-%V %j %s"), date.jisx0301, date.httpdate

moment = DateTime.new(2001, 2, 3, 4, 5, 6.5r, "+07:00")
p moment, moment.new_offset("-03:30").iso8601(2), (moment + 0.25).to_s, moment.to_time, moment.ajd
p Marshal.load(Marshal.dump(moment)) == moment, Time.utc(2020, 5, 6, 7).to_datetime.rfc2822

["2001-02-03", "20010203T040506+0700", "3rd Feb 2001", "Sat Aug 28 21:45:09 JST 1999", "H31.04.30",
 "Feb 3, 01 4:05 pm", "2001/2/3 04:05:06.789 -03:30", "03.02.2001", "2001-W05-6", "2001-034", "May",
 "Thu, 06 Oct 2011 02:26:12 GMT", "3-Feb-2001", "10:20 EST", "Oct 1999", "1 Jan 44 BC", "010203",
 "2020-01-02T03:04:05Z", "12/25", "5pm", "nothing"].each do |text|
  p Date._parse(text).sort.to_h
end

p Date.strptime("03 feb 01", "%d %b %y"), Date._strptime("20010203 4pm x", "%Y%m%d %I%p").sort
p DateTime.strptime("1000000000 +0900", "%s %z"), Date.strptime("2001 04 6", "%Y %U %w")
p Date.iso8601("2001-W05-6"), DateTime.rfc3339("2001-02-03T04:05:06Z"), attempt { Date.parse("?") }
p DateTime.rfc2822("Sat, 3 Feb 2001 04:05 +0700"), Date.httpdate("Saturday, 03-Feb-01 04:05:06 GMT")
