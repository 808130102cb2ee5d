# The Japanese eras: a letter, the first day, and the year before the first.
Core::JAPANESE_ERAS = [["R", 2_458_605, 2018], ["H", 2_447_535, 1988], ["S", 2_424_875, 1925],
                 ["T", 2_419_614, 1911], ["M", 2_405_160, 1867]].freeze

class Date
  def strftime(template = "%F") = __format(Core.to_str(template))
  def __text(template) = __format(template).force_encoding(Encoding::US_ASCII)

  def __format(template)
    fraction = __seconds % 1
    name = template.b.count("Z+") > 0 ? __format("%:z") : ""
    epoch_seconds = __instant.floor - Core::Days::UNIX_EPOCH * 86_400
    fields = [year, month, day, yday, wday, __seconds.floor, epoch_seconds, fraction.numerator,
              fraction.denominator, __offset, name, *Core::Days.commercial_week(jd, start), 2]
    Primitive.time_format(template, fields)
  end

  def to_s
    text = Primitive.format("%0*d-%02d-%02d", [year < 0 ? 5 : 4, year, month, day])
    text.force_encoding(Encoding::US_ASCII)
  end

  def iso8601 = __text("%F")
  alias xmlschema iso8601

  def rfc3339 = __text("%FT%T%:z")

  def rfc2822 = __text("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822

  def httpdate = __with(jd, __seconds - __offset, 0).__text("%a, %d %b %Y %T GMT")

  def ctime = __text("%a %b %e %T %Y")
  alias asctime ctime

  def jisx0301
    letter, _, base = Core::JAPANESE_ERAS.find { |_, first_day, _| jd >= first_day }
    __text(letter ? "#{letter}#{(year - base).to_s.rjust(2, "0")}.%m.%d" : "%F")
  end

  def inspect
    days, seconds = __instant.divmod(86_400)
    fields = [days, seconds.floor, Core.to_exact(seconds % 1 * 10**9).inspect, __offset, start]
    details = Primitive.format("((%dj,%ds,%sn),%+ds,%.0fj)", fields)
    "#<#{self.class}: #{self} #{details}>".force_encoding("US-ASCII")
  end
end

class DateTime
  def strftime(template = "%FT%T%:z") = super
  def to_s = __text("%FT%T%:z")

  def iso8601(digits = 0) = __text("%F") << __clock_text(digits)
  alias xmlschema iso8601
  alias rfc3339 iso8601

  def jisx0301(digits = 0) = super() << __clock_text(digits)

  def __clock_text(digits)
    digits = Core.to_long(digits)
    __text("T%T#{".%#{digits}N" if digits > 0}%:z")
  end
end
