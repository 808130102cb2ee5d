require "date/zones"
require "date/guessing"
require "date/standards"
require "date/strptime"

# A method whose name starts with an underscore gives the fields that it finds in a text.
class Date
  class << self
    def _parse(text, complete_year = true, limit: 128)
      Core::DateGuesser.new(__checked_text(text, limit)).fields(complete_year)
    end

    def parse(text = "-4712-01-01", complete_year = true, start = ITALY, limit: 128)
      __from_fields(_parse(text, complete_year, limit:), start)
    end

    def _strptime(text, template = __default_template)
      Core::DateScanner.new(Core.to_str(text)).fields(Core.to_str(template))
    end

    def strptime(text = undefined, template = __default_template, start = ITALY)
      Primitive.undefined?(text) ? jd : __from_fields(_strptime(text, template), start)
    end

    def __default_template = self <= DateTime ? "%FT%T%z" : "%F"

    %i[iso8601 rfc3339 xmlschema rfc2822 rfc822 httpdate jisx0301].each do |standard|
      define_method(:"_#{standard}") do |text, limit: 128|
        text.nil? ? {} : Core::DateStandards.public_send(standard, __checked_text(text, limit))
      end

      define_method(standard) do |text = undefined, start = ITALY, limit: 128|
        next jd if Primitive.undefined?(text)

        __from_fields(public_send(:"_#{standard}", text, limit:), start)
      end
    end

    def __checked_text(text, limit)
      text = Core.to_str(text)
      unless text.encoding.ascii_compatible?
        raise ArgumentError, "invalid string (not ASCII compatible)"
      end
      raise ArgumentError, "string length too long: #{text.size}" if limit && text.size > limit

      text
    end

    def __from_fields(fields, start)
      raise Error, "invalid date" if fields.nil? || fields.key?(:leftover)

      offset = fields[:offset] || 0
      if fields[:seconds]
        day, seconds = (fields[:seconds] + offset).divmod(86_400)
        day += Core::Days::UNIX_EPOCH
      else
        day = Core::DateFields.day(fields, start, self <= DateTime)
        seconds = Core::DateFields.seconds(fields) if self <= DateTime
      end
      if self <= DateTime
        allocate.__fill(day, seconds, offset.abs <= 86_400 ? offset.round : 0, start)
      else
        __make(day, start)
      end
    end
  end
end

# Completes parsed fields: larger units than those given are today's, and smaller ones are first.
module Core::DateFields
  # Each way to name a day: its fields from the largest, with their first values.
  SYSTEMS = {
    ordinal: { year: nil, yday: 1 },
    civil: { year: nil, mon: 1, mday: 1 },
    commercial: { cwyear: nil, cweek: 1, cwday: 1 },
    weekday: { wday: 0 },
    sunday_weeks: { year: nil, wnum0: 0, wday: 0 },
    monday_weeks: { year: nil, wnum1: 0, wday: 1 }
  }.freeze

  def self.day(fields, start, may_be_today)
    return fields[:jd] if fields[:jd]

    year, month, day = fields.values_at(:year, :mon, :mday)
    return Core::Days.of_civil(year, month, day, start) if year && month && day

    if fields[:cwday] && (fields[:wnum0] || fields[:wnum1])
      fields = { wday: fields[:cwday] % 7, **fields }
    end
    fields = { cwday: (fields[:wday] - 1) % 7 + 1, **fields } if fields[:wday] && fields[:cweek]
    name, firsts = SYSTEMS.max_by { |_, units| units.count { |unit, _| fields[unit] } }
    return number(name, complete(firsts, fields), start) if firsts.any? { |unit, _| fields[unit] }

    Date.today.jd if may_be_today && (fields[:hour] || fields[:min] || fields[:sec])
  end

  def self.complete(firsts, fields)
    leading = firsts.keys.take_while { |unit| fields[unit].nil? }
    firsts.map { |unit, first| fields[unit] || (leading.include?(unit) ? current(unit) : first) }
  end

  def self.current(unit) = Date.today.public_send(unit)

  def self.number(system, values, start)
    case system
    when :ordinal then Core::Days.of_ordinal(*values, start)
    when :civil then Core::Days.of_civil(*values, start)
    when :commercial then Core::Days.of_commercial(*values, start)
    when :weekday then Date.today.jd - Date.today.wday + values[0]
    else Core::Days.of_week(*values, system == :sunday_weeks ? 0 : 1, start)
    end
  end

  def self.seconds(fields)
    hour, minute, second = %i[hour min sec].map { |unit| fields[unit] || 0 }
    total = hour * 3600 + minute * 60 + [second, 59].min
    raise Date::Error, "invalid date" if minute > 59 || second > 60 || total > 86_400

    total + (fields[:sec_fraction] || 0)
  end

  def self.fraction(digits) = Core.rational(digits.to_i, 10**digits.size)
  def self.full_year(year) = year + (year >= 69 ? 1900 : 2000)

  # These two go by the first three letters.
  def self.month(name) = Date::ABBR_MONTHNAMES.index(name[0, 3].capitalize)
  def self.weekday(name) = Date::ABBR_DAYNAMES.index(name[0, 3].capitalize)

  def self.era_year(letter, year)
    Core::JAPANESE_ERAS.find { |era, _, _| era.casecmp?(letter) }[2] + year.to_i
  end
end
