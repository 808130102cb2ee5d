# The standard formats of dates. Each pattern names its groups after the fields.
module Core::DateStandards
  MONTH = "(?<month_name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
  WEEKDAY = "(?<day_name>sun|mon|tue|wed|thu|fri|sat)"
  FRACTION = '(?:[,.](?<sec_fraction>\d+))?'
  CLOCK = '(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)'
  ISO_CLOCK = "(?<hour>\\d\\d)(?<colon>:?)(?<min>\\d\\d)" \
              "(?:\\k<colon>(?<sec>\\d\\d)#{FRACTION})?" \
              '(?<zone>z|[-+]\d+(?::?\d\d)?)?'
  XML_ZONE = '(?<zone>z|[-+]\d\d:\d\d)'

  ISO_DAYS = [
    '(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d\d)?(?:-(?<mday>\d\d))?',
    '(?<year>[-+]?\d{2,})?-(?<yday>\d{3})',
    '(?<cwyear>\d{4}|\d\d)?-?w(?<cweek>\d\d)-?(?<cwday>\d)',
    '-w-(?<cwday>\d)',
    '(?:(?<year>\d{4}|\d\d)|--)(?:(?<mon>\d\d)|-)(?<mday>\d\d)',
    '(?<year>\d{4}|\d\d)(?<yday>\d{3})'
  ].freeze

  def self.iso8601(text)
    read(text, "(?:#{ISO_DAYS.join("|")})(?:t#{ISO_CLOCK})?", ISO_CLOCK)
  end

  def self.rfc3339(text)
    date = '(?<year>-?\d{4})-(?<mon>\d\d)-(?<mday>\d\d)'
    read(text, "#{date}[t\\s]#{CLOCK}#{FRACTION}#{XML_ZONE}")
  end

  def self.xmlschema(text)
    date = '(?<year>-?\d{4,})(?:-(?<mon>\d\d)(?:-(?<mday>\d\d))?)?'
    partial = '--(?<mon>\d\d)(?:-(?<mday>\d\d))?|---(?<mday>\d\d)'
    read(text, "(?:#{date}(?:t#{CLOCK}#{FRACTION})?|#{CLOCK}#{FRACTION}|#{partial})#{XML_ZONE}?")
  end

  def self.rfc2822(text)
    date = "(?:#{WEEKDAY}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{MONTH}\\s+(?<mail_year>-?\\d{2,})"
    clock = '(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d))?\s*(?<zone>[-+]\d{4}|[[:alpha:]]+\b)'
    read(text, "#{date}\\s+#{clock}")
  end

  def self.rfc822(text) = rfc2822(text)

  def self.httpdate(text)
    day = '(?<mday>\d\d)'
    read(text,
         "#{WEEKDAY}\\s*,\\s+#{day}\\s+#{MONTH}\\s+(?<year>-?\\d{4})\\s+#{CLOCK}\\s+(?<zone>gmt)",
         "#{WEEKDAY}[a-z]*day\\s*,\\s+#{day}\\s*-\\s*#{MONTH}\\s*-\\s*(?<year>\\d\\d)\\s+" \
         "#{CLOCK}\\s+(?<zone>gmt)",
         "#{WEEKDAY}\\s+#{MONTH}\\s+(?<mday>\\d\\d?)\\s+#{CLOCK}\\s+(?<year>\\d{4})")
  end

  def self.jisx0301(text)
    date = '(?<era_year>[mtshr]?\d\d)\.(?<mon>\d\d)\.(?<mday>\d\d)'
    fields = read(text, "#{date}(?:t(?:#{ISO_CLOCK})?)?")
    fields.empty? ? iso8601(text) : fields
  end

  def self.read(text, *patterns)
    patterns.each do |pattern|
      match = Regexp.new("\\A\\s*#{pattern}\\s*\\z", "i").match(text) or next
      fields = match.named_captures.compact.except("colon").to_h do |name, value|
        field(name, value)
      end
      return fields[:zone] ? fields.merge(offset: Core::DateZones.offset(fields[:zone])) : fields
    end
    {}
  end

  def self.field(name, text)
    number = text.to_i
    case name
    when "zone" then [:zone, text]
    when "sec_fraction" then [:sec_fraction, Core::DateFields.fraction(text)]
    when "month_name" then [:mon, Core::DateFields.month(text)]
    when "day_name" then [:wday, Core::DateFields.weekday(text)]
    when "era_year" then [:year, Core::DateFields.era_year(text[/\D/] || "h", text[/\d+/])]
    when "mail_year" then [:year, text.size < 4 ? number + (number >= 50 ? 1900 : 2000) : number]
    when "year", "cwyear"
      [name.to_sym, text.size < 4 ? Core::DateFields.full_year(number) : number]
    else [name.to_sym, number]
    end
  end
end
