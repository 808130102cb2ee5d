require "strscan"

# Date._strptime. Each step gives nil or false if the text does not fit.
class Core::DateScanner
  # For each directive: its field, its most digits and its range.
  NUMBERS = {
    "d" => [:mday, 2, 1..31], "e" => [:mday, 2, 1..31], "m" => [:mon, 2, 1..12],
    "H" => [:hour, 2, 0..24], "k" => [:hour, 2, 0..24], "I" => [:hour, 2, 1..12],
    "l" => [:hour, 2, 1..12], "M" => [:min, 2, 0..59], "S" => [:sec, 2, 0..60],
    "j" => [:yday, 3, 1..366], "U" => [:wnum0, 2, 0..53], "W" => [:wnum1, 2, 0..53],
    "V" => [:cweek, 2, 1..53], "u" => [:cwday, 1, 1..7], "w" => [:wday, 1, 0..6],
    "y" => [:year, 2, 0..99], "g" => [:cwyear, 2, 0..99]
  }.freeze

  NUMBER_AHEAD = /\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy]/

  COMBINATIONS = {
    "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "F" => "%Y-%m-%d",
    "T" => "%H:%M:%S", "X" => "%H:%M:%S", "R" => "%H:%M", "r" => "%I:%M:%S %p",
    "v" => "%e-%b-%Y", "+" => "%a %b %e %H:%M:%S %Z %Y", "n" => " ", "t" => " "
  }.freeze

  def initialize(text)
    @text = StringScanner.new(text)
    @fields = {}
  end

  def fields(template)
    return unless follow(template)

    @fields[:leftover] = @text.rest unless @text.eos?
    %i[year cwyear].each { |unit| @fields[unit] += @century * 100 if @century && @fields[unit] }
    @fields[:hour] = @fields[:hour] % 12 + @afternoon if @afternoon && @fields[:hour]
    @fields
  end

  def follow(template)
    steps = StringScanner.new(template)
    until steps.eos?
      fits = if steps.skip(/\s+/)
               @text.skip(/\s*/)
             elsif steps.skip(/%[-0^#_]?[EO]?:{0,3}(.)/m)
               directive(steps[1], steps.matched, steps.match?(NUMBER_AHEAD))
             else
               @text.skip(steps.getch)
             end
      return false unless fits
    end
    true
  end

  # A number that is `crowded`, with another right after it, has its usual width.
  def directive(letter, spelling, crowded)
    return bounded_number(letter) if NUMBERS.key?(letter)
    return follow(COMBINATIONS[letter]) if COMBINATIONS.key?(letter)

    case letter
    when "Y", "G" then year(letter == "Y" ? :year : :cwyear, crowded)
    when "C" then @century = @text.scan(crowded ? /[-+]?\d\d?/ : /[-+]?\d+/)&.to_i
    when "L", "N" then fraction(crowded && (letter == "L" ? 3 : 9))
    when "s" then @fields[:seconds] = @text.scan(/-?\d+/)&.to_i
    when "Q" then @fields[:seconds] = @text.scan(/-?\d+/)&.to_i&.quo(1000)
    when "A", "a" then @fields[:wday] = name_among(Date::DAYNAMES)
    when "B", "b", "h" then @fields[:mon] = name_among(Date::MONTHNAMES)
    when "P", "p" then meridian
    when "Z", "z" then zone
    else @text.skip(letter == "%" ? "%" : spelling)
    end
  end

  def bounded_number(letter)
    unit, width, range = NUMBERS[letter]
    padded = "deHkIlUW".include?(letter) && @text.scan(/ \d/)
    number = (padded || @text.scan([/\d/, /\d\d?/, /\d{1,3}/][width - 1]))&.to_i
    return unless number && range.cover?(number)

    @century ||= number >= 69 ? 19 : 20 if letter == "y" || letter == "g"
    @fields[unit] = number
  end

  def year(unit, crowded)
    @century = nil
    @fields[unit] = @text.scan(crowded ? /[-+]?\d{1,4}/ : /[-+]?\d+/)&.to_i
  end

  def fraction(width)
    digits = @text.scan(width ? /\d{1,#{width}}/ : /\d+/)
    @fields[:sec_fraction] = digits && Core::DateFields.fraction(digits)
  end

  def name_among(names)
    names.index { |name| name && @text.skip(/#{name}|#{name[0, 3]}/i) }
  end

  def meridian
    @afternoon = @text[1].casecmp?("p") ? 12 : 0 if @text.skip(/([ap])(?:m|\.m\.)/i)
  end

  def zone
    @fields[:zone] = @text.scan(/#{Core::DateGuesser::ZONE}/io) or return
    @fields[:offset] = Core::DateZones.offset(@fields[:zone])
    true
  end
end
