# A moment, as an exact number of nanoseconds since 1970, and the zone in which it is shown.
class Time
  include Comparable

  def __fill(nanoseconds, zone)
    @nanoseconds = Core.to_exact(nanoseconds)
    __move_to(zone)
  end

  def __move_to(zone)
    if Primitive.same?(zone, :local)
      offset, summer, name = Core::Zone.local_facts(to_i)
      __set_zone(zone, offset, summer, name)
    elsif Primitive.same?(zone, :utc) || Core.exact?(zone)
      __set_zone(zone, Primitive.symbol?(zone) ? 0 : zone, false, nil)
    else
      __set_zone(zone, Core::Zone.convert(zone, :utc_to_local, to_i) - to_i, false, nil)
    end
  end

  def __set_zone(zone, offset, summer, name)
    @zone = zone
    @offset = offset
    @summer = summer
    @zone_name = name
    self
  end

  def __nanoseconds = @nanoseconds || raise(TypeError, "uninitialized Time")
  def __zone = @zone
  def __custom_zone? = !Primitive.symbol?(@zone) && !Core.exact?(@zone)
  def __at(nanoseconds) = Primitive.allocate(Time).__fill(nanoseconds, @zone)

  def initialize_copy(other)
    @nanoseconds = other.__nanoseconds
    self
  end

  def to_i = __nanoseconds.div(1_000_000_000)
  alias tv_sec to_i

  def nsec = (__nanoseconds % 1_000_000_000).floor
  alias tv_nsec nsec

  def usec = nsec / 1000
  alias tv_usec usec

  def to_r = __nanoseconds.quo(1_000_000_000)
  def to_f = __in_seconds(__nanoseconds)
  def subsec = Core.to_exact(to_r % 1)

  def __in_seconds(nanoseconds)
    inexact = Primitive.fixnum?(nanoseconds) && nanoseconds % 1_000_000_000 != 0
    inexact ? nanoseconds / 1e9 : nanoseconds.fdiv(1_000_000_000)
  end

  # What a clock in the zone shows, in seconds and in days since 1970.
  def __wall = (__nanoseconds + @offset * 1_000_000_000).div(1_000_000_000)
  def __days = __wall / 86_400

  def sec = __wall % 60
  def min = __wall / 60 % 60
  def hour = __wall / 3600 % 24
  def year = Core::Calendar.date(__days)[0]
  def wday = (__days + 4) % 7
  def yday = __days - Core::Calendar.days(year, 1, 1) + 1

  def month = Core::Calendar.date(__days)[1]
  alias mon month

  def day = Core::Calendar.date(__days)[2]
  alias mday day

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def utc_offset = @offset
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def utc? = Primitive.same?(@zone, :utc)
  alias gmt? utc?

  def dst?
    summer = __custom_zone? && Core.responds?(@zone, :dst?) ? @zone.dst?(self) : @summer
    summer ? true : false
  end
  alias isdst dst?

  def zone
    return "UTC".encode(Encoding::US_ASCII) if utc?

    __custom_zone? ? @zone : @zone_name&.dup
  end

  def localtime(zone = nil)
    return __move_to(Core::Zone.parse(zone, self.class)) unless zone.nil?

    @zone == :local || __custom_zone? ? self : __move_to(:local)
  end

  def utc = utc? ? self : __move_to(:utc)
  alias gmtime utc

  def getlocal(zone = nil) = dup.__move_to(zone.nil? ? :local : Core::Zone.parse(zone, self.class))

  def getutc = dup.__move_to(:utc)
  alias getgm getutc

  def +(other)
    raise TypeError, "time + time?" if Primitive.kind_of?(other, Time)

    __at(__nanoseconds + Core.to_exact(other) * 1_000_000_000)
  end

  def -(other)
    if Primitive.kind_of?(other, Time)
      __in_seconds(__nanoseconds - other.__nanoseconds)
    else
      __at(__nanoseconds - Core.to_exact(other) * 1_000_000_000)
    end
  end

  def round(digits = nil) = __to_multiple(digits) { |units| (units + 1/2r).floor }
  def floor(digits = nil) = __to_multiple(digits, &:floor)
  def ceil(digits = nil) = __to_multiple(digits, &:ceil)

  def __to_multiple(digits)
    digits = digits.nil? ? 0 : Core.to_int(digits)
    raise ArgumentError, "negative ndigits given" if digits < 0

    unit = 10**(9 - digits)
    __at(yield(__nanoseconds.quo(unit)) * unit)
  end

  def <=>(other)
    return __nanoseconds <=> other.__nanoseconds if Primitive.kind_of?(other, Time)

    Core.reversed_comparison(self, other)
  end

  def eql?(other) = Primitive.kind_of?(other, Time) && __nanoseconds == other.__nanoseconds
  def hash = __nanoseconds.hash
  def to_a = [sec, min, hour, day, month, year, wday, yday, dst?, zone]

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Core.describe(keys)} (expected Array or nil)"
    end

    fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys.nil? ? fields : fields.merge(mon: month).slice(*keys)
  end

  def strftime(template)
    template = Core.to_str(template)
    unless template.encoding.ascii_compatible?
      raise ArgumentError, "format should have ASCII compatible encoding"
    end

    __format(template)
  end

  def __format(template)
    days, clock = __wall.divmod(86_400)
    year, month, day = Core::Calendar.date(days)
    week_year, week = Core::Calendar.commercial_week(days)
    fraction = __nanoseconds % 1_000_000_000
    name = template.b.include?("Z") ? __zone_name : ""
    fields = [year, month, day, days - Core::Calendar.days(year, 1, 1) + 1, (days + 4) % 7, clock,
              to_i, fraction.numerator, fraction.denominator * 1_000_000_000, @offset.round, name,
              week_year, week, utc? ? 1 : 0]
    Primitive.time_format(template, fields)
  end

  def __zone_name
    return zone.to_s unless __custom_zone?
    return Core.as_string(@zone.abbr(self)) if Core.responds?(@zone, :abbr)
    return Core.as_string(@zone.strftime("%Z", self)) if Core.responds?(@zone, :strftime)

    Core.responds?(@zone, :name) ? Core.as_string(@zone.name) : ""
  end

  def __text(template) = __format(template).force_encoding(Encoding::US_ASCII)
  def to_s = __text(utc? ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S %z")

  def ctime = __text("%a %b %e %T %Y")
  alias asctime ctime

  def inspect
    text = __text("%Y-%m-%d %H:%M:%S")
    if !Primitive.integer?(@nanoseconds)
      text << " " << subsec.to_s
    elsif nsec > 0
      text << __text(".%N").rstrip("0")
    end
    text << (utc? ? " UTC" : __text(@offset.round % 60 == 0 ? " %z" : " %::z").delete(":"))
  end

  def xmlschema(digits = 0)
    digits = Core.to_c_int(digits)
    fraction = digits > 0 ? __format(".%#{digits}N") : ""
    Primitive.time_iso8601(__wall, fraction, utc? ? nil : @offset.to_i)
  end
  alias iso8601 xmlschema
end
