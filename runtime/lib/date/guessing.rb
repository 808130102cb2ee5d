# Date._parse. Each step cuts what it recognises out of the text, and the first form of date that
# fits is taken.
class Core::DateGuesser
  MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
  ERA = '(c(?:e|\.e\.)|b(?:ce|\.c\.e\.)|a(?:d|\.d\.)|b(?:c|\.c\.))(?![a-z])'
  ORDINAL = '(?:(?:st|nd|rd|th)\b)?'
  ZONE = '(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|' \
         '(?-i:[[:alpha:].\s]+)(?:standard|daylight)\stime\b|' \
         '(?-i:[[:alpha:]]+)(?:\sdst)?\b'
  MERIDIAN = '([ap])(?:m\b|\.m\.)'
  CLOCK = /(?<!\d)(\d+)
           (?:\s*:\s*(\d+)(?:\s*:\s*(\d+)(?:[,.](\d*))?(?:\s*s\b)?)?
             |\s*h(?:\s*(\d+)m(?:\s*(\d+)s)?)?\b
             |(?=\s*[ap](?:m\b|\.m\.)))
           (?:\s*#{MERIDIAN})?(?:\s*(#{ZONE}))?/ix
  DAY_FIRST = /('?(?<!\d)\d+)[^-\d\s]*\s*#{MONTH}[^-\d\s']*
               (?:\s*(?:\b#{ERA})?\s*('?-?\d+#{ORDINAL}))?/ix
  MONTH_FIRST = /\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*(?:#{ERA})?\s*('?-?\d+))?/i
  DIGITS = /('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?
            (?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d+[^\]]*\]))?/ix

  def initialize(text)
    @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
    @fields = {}
    @short_year = true
  end

  def fields(complete_year)
    cut(/\b(sun|mon|tue|wed|thu|fri|sat)[^-\/\d\s]*/i) do |name|
      set(wday: Core::DateFields.weekday(name))
    end
    cut(CLOCK) { |*parts| set_clock(*parts) }
    named_month || separated_numbers || weeks_and_partial_dates || lone_field || run_of_digits
    cut(/\b(bc\b|bce\b|b\.c\.|b\.c\.e\.)/i) { @before_christ = true }
    cut(/\A\s*(\d{1,2})\s*\z/) { |number| set_leftover(number.to_i) }
    %i[year cwyear].each { |unit| adjust_year(unit, complete_year) if @fields[unit] }
    @fields[:offset] ||= Core::DateZones.offset(@fields[:zone]) if @fields[:zone]
    @fields
  end

  # Yields the groups, and gives whether there was a match.
  def cut(pattern)
    match = pattern.match(@text) or return false
    @text = "#{match.pre_match} #{match.post_match}"
    yield(*match.captures)
    true
  end

  def set(**fields) = @fields.merge!(fields.compact)

  def set_clock(hour, minute, second, fraction, unit_minute, unit_second, meridian, zone)
    hour = meridian ? hour.to_i % 12 + (meridian.casecmp?("p") ? 12 : 0) : hour.to_i
    set(hour:, min: (minute || unit_minute)&.to_i, sec: (second || unit_second)&.to_i)
    set(sec_fraction: (Core::DateFields.fraction(fraction) unless fraction.to_s.empty?), zone:)
  end

  def named_month
    cut(DAY_FIRST) { |day, month, era, year| set_named(year, month, day, era) } ||
      cut(MONTH_FIRST) { |month, day, era, year| set_named(year, month, day, era) }
  end

  def set_named(year, month, day, era = nil)
    @before_christ = true if era&.match?(/\Ab/i)
    set_date(year, Core::DateFields.month(month).to_s, day)
  end

  def separated_numbers
    cut(/('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/) { |*parts| set_date(*parts) } ||
      cut(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) do |era, year, month, day|
        set(year: Core::DateFields.era_year(era, year), mon: month.to_i, mday: day.to_i)
      end ||
      cut(/('?-?(?<!\d)\d+)-#{MONTH}[^-.]*-('?-?\d+)/io) do |day, month, year|
        set_named(year, month, day)
      end ||
      cut(/\b#{MONTH}[^-.]*-('?-?\d+)(?:-('?-?\d+))?/io) do |month, day, year|
        set_named(year, month, day)
      end ||
      cut(%r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) { |*parts| set_date(*parts) } ||
      cut(/('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/) { |*parts| set_date(*parts) }
  end

  def weeks_and_partial_dates
    cut(/\b(\d{2}|\d{4})?-?w(\d{2})(?:-?(\d))?\b/i) do |year, week, day|
      set(cwyear: year&.to_i, cweek: week.to_i, cwday: day&.to_i)
    end ||
      cut(/-w-(\d)\b/i) { |day| set(cwday: day.to_i) } ||
      cut(/--(\d{2})?-(\d{2})\b/) { |month, day| set(mon: month&.to_i, mday: day.to_i) } ||
      cut(/--(\d{2})(\d{2})?\b/) { |month, day| set(mon: month.to_i, mday: day&.to_i) } ||
      cut(/(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b/) do |year, day|
        set(year: year.to_i, yday: day.to_i)
      end ||
      cut(/\B-(\d{3})\b/) { |day| set(yday: day.to_i) }
  end

  def lone_field
    cut(/'(\d+)\b/) { |year| set(year: year.to_i) } ||
      cut(/\b#{MONTH}\S*/io) { |name| set(mon: Core::DateFields.month(name)) } ||
      cut(/(?<!\d)(\d+)(?:st|nd|rd|th)\b/i) { |day| set(mday: day.to_i) }
  end

  # Puts three numbers in order: one with an apostrophe or more than two digits is the year.
  def set_date(year, month, day)
    year, month, day = day, year, month if year && month && day.nil?
    year, day = day, nil if year.nil? && year_like?(day)
    year, day = day, year[/\d+/] if year&.match?(/\d\D/)
    year, month, day = month, day, year if year_like?(month)
    year, day = day, year if year_like?(day)
    @short_year = false if year && (year.count("'+-") > 0 || year.count("0-9") > 2)
    set(year: year&.delete("'")&.to_i)
    set(mon: month&.slice(/\d+/)&.to_i, mday: day&.slice(/\d+/)&.to_i)
  end

  def year_like?(text) = text && (text.start_with?("'") || text.size > 2)

  def run_of_digits
    cut(DIGITS) do |sign, date, clock, fraction, zone|
      fraction && clock.nil? ? set_from_right(date) : set_from_left(sign, date)
      if clock
        fraction ? set_from_right(clock) : set_pairs(%i[hour min sec], clock)
      end
      set(sec_fraction: Core::DateFields.fraction(fraction)) unless fraction.to_s.empty?
      set(zone: zone&.delete("[]"))
    end
  end

  def set_from_left(sign, digits)
    return set(mday: digits.to_i) if digits.size == 2
    return set(yday: digits.to_i) if digits.size == 3
    return set_pairs(%i[mon mday], digits) if digits.size == 4 && !sign.include?("'")
    return if digits.size.odd? && digits.size > 7

    year = digits.slice!(0, digits.size >= 7 ? 4 : 2)
    @short_year = false if year.size == 4
    set(year: sign.include?("-") ? -year.to_i : year.to_i)
    digits.size == 3 ? set(yday: digits.to_i) : set_pairs(%i[mon mday hour min sec], digits)
  end

  def set_pairs(units, digits) = set(**units.zip(digits.scan(/../).map(&:to_i)).to_h)

  # Digits before a fraction end with the seconds.
  def set_from_right(digits)
    %i[sec min hour mday mon].each do |unit|
      @fields[unit] = digits.slice!(-[digits.size, 2].min..).to_i unless digits.empty?
    end
    @short_year = false if digits.size > 2
    set(year: digits.to_i) unless digits.empty?
  end

  def set_leftover(number)
    if @fields[:hour] && !@fields[:mday]
      set(mday: number) if number.between?(1, 31)
    elsif @fields[:mday] && !@fields[:hour]
      set(hour: number) if number <= 24
    end
  end

  def adjust_year(unit, complete_year)
    year = @fields[unit]
    if @before_christ
      @fields[unit] = 1 - year
    elsif complete_year && @short_year && year.between?(0, 99)
      @fields[unit] = Core::DateFields.full_year(year)
    end
  end
end
