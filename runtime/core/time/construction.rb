# The ways to make a Time.
class Time
  class << self
    def now(**options)
      return new(**options) unless options.empty? && Primitive.same?(self, Time)

      Primitive.allocate(Time).__fill(Primitive.time_now, :local)
    end

    def at(time, fraction = undefined, unit = :microsecond, in: nil)
      given = Primitive.kind_of?(time, Time) && Primitive.undefined?(fraction)
      nanoseconds = given ? time.__nanoseconds : Core.to_exact(time) * 1_000_000_000
      nanoseconds += Core.to_exact(fraction) * __unit(unit) unless Primitive.undefined?(fraction)
      zone = { in: }[:in]
      zone = zone.nil? ? (given ? time.__zone : :local) : Core::Zone.parse(zone, self)
      Primitive.allocate(self).__fill(nanoseconds, zone)
    end

    def __unit(unit)
      case unit
      when :millisecond then 1_000_000
      when :usec, :microsecond then 1000
      when :nsec, :nanosecond then 1
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end

    def utc(*fields) = __from_fields(fields, :utc)
    alias gm utc

    def local(*fields) = __from_fields(fields, :local)
    alias mktime local

    # Takes the fields from the year down, or the ten of Time#to_a.
    def __from_fields(fields, zone)
      summer = fields[8] ? true : false if fields.size == 10
      fields = fields.first(6).reverse if fields.size == 10
      Core.check_arity(fields.size, 1, 8)
      wall = Core::TimeFields.nanoseconds(fields)
      if fields.size == 7 && !fields[6].nil?
        micros = Core::TimeFields.exact(fields[6], 1_000_000, "subsecx")
        wall += micros * 1000 - wall % 1_000_000_000
      end
      Primitive.allocate(self).__fill_from_wall(wall, zone, summer)
    end
  end

  def initialize(*fields, in: nil, precision: 9)
    Core.check_arity(fields.size, 0, 7)
    zone = { in: }[:in]
    if fields.size == 1 && Primitive.string?(fields[0])
      fields = Core::TimeFields.parse(fields[0], precision.nil? ? -1 : Core.to_long(precision))
    elsif zone && fields[6]
      raise ArgumentError, "timezone argument given as positional and keyword arguments"
    end
    zone = fields[6] || zone
    summer = zone == :dst if zone == :dst || zone == :std
    zone = zone.nil? || !summer.nil? ? :local : Core::Zone.parse(zone, self.class)
    return __fill(Primitive.time_now, zone) if fields.empty?

    __fill_from_wall(Core::TimeFields.nanoseconds(fields), zone, summer)
  end

  # `wall` is what a clock in the zone shows, in nanoseconds.
  def __fill_from_wall(wall, zone, summer)
    seconds = wall.div(1_000_000_000)
    if zone == :local
      __fill(wall - Core::Zone.local_offset_at_wall(seconds, summer) * 1_000_000_000, zone)
    elsif zone == :utc || Core.exact?(zone)
      __fill(zone == :utc ? wall : wall - zone * 1_000_000_000, zone)
    else
      offset = seconds - Core::Zone.convert(zone, :local_to_utc, seconds)
      __fill(wall - offset * 1_000_000_000, offset).__set_zone(zone, offset, nil, nil)
    end
  end
end

module Core
  # Reads and checks the fields of a date and time.
  module TimeFields
    # What a clock that shows these fields reads, in nanoseconds since 1970.
    def self.nanoseconds(fields)
      year, month, day, hour, minute, second = fields
      hour = whole(hour, 0..24, "argument")
      minute = whole(minute, hour == 24 ? 0..0 : 0..59, "min")
      second = second.nil? ? 0 : exact(second, hour == 24 ? 1 : 61, "sec")
      day = whole(day, 1..31, "mday")
      month = month_number(month)
      Calendar.seconds(integer(year), month, day, hour, minute, second) * 1_000_000_000
    end

    def self.integer(value) = Primitive.string?(value) ? Integer(value, 10) : Core.to_int(value)

    def self.whole(value, range, name)
      number = value.nil? ? range.begin : integer(value)
      return number if range.cover?(number)

      limit = name == "min" ? 64 : name == "mon" ? 16 : 32
      raise ArgumentError, "#{number >= 0 && number < limit ? name : "argument"} out of range"
    end

    def self.exact(value, limit, name)
      number = Primitive.string?(value) ? integer(value) : Core.to_exact(value)
      return number if number >= 0 && number < limit

      named = name != "sec" || (number >= 0 && number < 64)
      raise ArgumentError, "#{named ? name : "argument"} out of range"
    end

    def self.month_number(value)
      text = Core.try_convert(value, String, :to_str) unless Primitive.integer?(value)
      index = text && Calendar.month_names.index { |name| name[0, 3].casecmp(text) == 0 }
      index ? index + 1 : whole(text || value, 1..12, "mon")
    end

    # The arguments of Time.new that a text such as "2024-12-25 00:00:00 +09:00" stands for.
    def self.parse(text, precision)
      Primitive.declares :rare
      unless text.encoding.ascii_compatible?
        raise ArgumentError, "time string should have ASCII compatible encoding"
      end

      match = /\A([+-]?\d+)(?:-(\d*)(?:-(\d*))?)?(?:(?:\s+|T)(\d[\d:.]*))?(?:\s*(\S+))?(\s.*)?\z/m
              .__search(text, 0)
      raise ArgumentError, "can't parse: #{text.inspect}" if match.nil? || text.rstrip != text

      year, month, day, clock, zone, rest = match.captures
      raise ArgumentError, "can't parse: #{text.inspect}" if year.count("0-9") < 4
      return [year] if year == text

      check_two_digits(month, "mon", "-")
      check_two_digits(day, "mday", "-")
      raise ArgumentError, "no time information in #{text.inspect}" unless clock
      raise ArgumentError, "can't parse Time from: #{text.inspect}" if rest

      [year, month, day, *parse_clock(clock, precision), zone]
    end

    def self.parse_clock(clock, precision)
      whole, dot, fraction = clock.partition(".")
      hour, minute, second = parts = whole.split(":", -1)
      check_two_digits(hour, "hour", nil)
      check_two_digits(minute, "min", ":")
      check_two_digits(second, "sec", ":")
      if parts.size < 3
        last, missing = parts.size == 1 ? %w[hour min] : %w[min sec]
        raise ArgumentError, "fractional #{last} is not supported: #{whole}." unless dot.empty?

        raise ArgumentError, "missing #{missing} part: #{whole} "
      end
      fraction = fraction[0, precision] if precision >= 0
      if dot == "." && fraction.empty?
        raise ArgumentError, "subsecond expected after dot: #{whole}. "
      end

      [hour, minute, second.to_i + Core.rational(fraction.to_i, 10**fraction.size)]
    end

    def self.check_two_digits(digits, name, separator)
      return if digits.nil? || digits.size == 2

      place = " after '#{separator}'" if separator
      raise ArgumentError, "two digits #{name} is expected#{place}: #{separator}#{digits}"
    end
  end
end
