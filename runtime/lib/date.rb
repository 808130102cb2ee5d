require "date/calendar"

# A day, as a Julian day number in its own zone, and a time within it. Its calendar is Julian before
# the day @start and Gregorian from then on.
class Date
  include Comparable

  VERSION = "3.5.1"

  class Error < ArgumentError
  end

  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  MONTHNAMES = [nil, *Core::Calendar.month_names].map { |name| name&.encode("ASCII").freeze }.freeze
  DAYNAMES = Core::Calendar.day_names.map { |name| name.encode("US-ASCII").freeze }.freeze
  ABBR_MONTHNAMES = MONTHNAMES.map { |name| name && name[0, 3].freeze }.freeze
  ABBR_DAYNAMES = DAYNAMES.map { |name| name[0, 3].freeze }.freeze

  class << self
    def civil(...) = new(...)
    def today(start = ITALY) = __make(Time.now.to_date.jd, start)
    def jd(number = 0, start = ITALY) = __make(__number(number, "jd").floor, start)

    def ordinal(year = -4712, day = 1, start = ITALY)
      __make(Core::Days.of_ordinal(__whole(year, "year"), __whole(day, "yday"), start), start)
    end

    def commercial(year = -4712, week = 1, day = 1, start = ITALY)
      fields = [__whole(year, "year"), __whole(week, "cweek"), __whole(day, "cwday")]
      __make(Core::Days.of_commercial(*fields, start), start)
    end

    def valid_jd?(number, _start = ITALY) = number.respond_to?(:to_int)
    def valid_ordinal?(year, day, start = ITALY) = __valid?(:of_ordinal, [year, day], start)

    def valid_civil?(year, month, day, start = ITALY)
      __valid?(:of_civil, [year, month, day], start)
    end
    alias valid_date? valid_civil?

    def valid_commercial?(year, week, day, start = ITALY)
      __valid?(:of_commercial, [year, week, day], start)
    end

    def julian_leap?(year) = __number(year, "year") % 4 == 0

    def gregorian_leap?(year) = julian_leap?(year) && (year % 100 != 0 || year % 400 == 0)
    alias leap? gregorian_leap?

    def _load(text) = allocate.tap { |date| date.marshal_load(Marshal.load(text)) }

    def __valid?(conversion, fields, start)
      fields.all? { |field| field.respond_to?(:to_int) } &&
        !Core::Days.public_send(conversion, *fields.map(&:to_int), start).nil?
    end

    def __number(value, name)
      Primitive.kind_of?(value, Numeric) ? value : raise(TypeError, "invalid #{name} (not numeric)")
    end

    def __whole(value, name) = Primitive.fixnum?(value) ? value : __number(value, name).to_i
    def __make(day, start) = allocate.__fill(day, 0, 0, start)
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    number = Core::Days.of_civil(Date.__whole(year, "year"), Date.__whole(month, "month"),
                                 Date.__whole(day, "day"), start)
    __fill(number, 0, 0, start)
  end

  # The seconds are exact, and may lie outside the day.
  def __fill(day, seconds, offset, start)
    raise Error, "invalid date" if day.nil?

    @jd = day + seconds.div(86_400)
    @seconds = Core.to_exact(seconds % 86_400)
    @offset = offset
    @start = Core::Days.checked_start(start)
    @year, @month, @day = Core::Days.civil(@jd, @start)
    self
  end

  def __with(day, seconds = @seconds, offset = @offset, start = @start)
    self.class.allocate.__fill(day, seconds, offset, start)
  end

  def jd = @jd
  def mjd = @jd - 2_400_001
  def ld = @jd - 2_299_160
  def ajd = __instant.quo(86_400) - 1/2r
  def amjd = ajd - 4_800_001/2r
  def day_fraction = @seconds == 0 && !(DateTime === self) ? 0 : @seconds.quo(86_400)
  def start = @start.to_f

  # Seconds since the start of day zero in UTC.
  def __instant = @jd * 86_400 + @seconds - @offset
  def __seconds = @seconds
  def __offset = @offset

  def year = @year

  def month = @month
  alias mon month

  def day = @day
  alias mday day

  def wday = (@jd + 1) % 7
  def yday = @jd - Core::Days.first_of_year(@year, @start) + 1
  def cwday = @jd % 7 + 1
  def cwyear = Core::Days.commercial_week(@jd, @start)[0]
  def cweek = Core::Days.commercial_week(@jd, @start)[1]

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def hour = @seconds.floor / 3600
  def min = @seconds.floor / 60 % 60
  def sec = @seconds.floor % 60
  alias minute min
  alias second sec
  private :hour, :min, :sec, :minute, :second

  def julian? = @jd < @start
  def gregorian? = !julian?
  def leap? = gregorian? ? Date.leap?(@year) : Date.valid_civil?(@year, 2, 29, @start)
  def infinite? = false

  def new_start(start = ITALY) = __with(@jd, @seconds, @offset, start)
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(days)
    return __with(@jd + days) if Primitive.integer?(days)
    raise TypeError, "expected numeric" unless Primitive.kind_of?(days, Numeric)

    seconds = days.to_r * 86_400
    __with(@jd, @seconds + (Primitive.float?(days) ? seconds.round(9) : seconds))
  end

  def -(other)
    return (__instant - other.__instant).quo(86_400) if Primitive.kind_of?(other, Date)
    raise TypeError, "expected numeric" unless Primitive.kind_of?(other, Numeric)

    self + -other
  end

  def >>(months)
    raise TypeError, "expected numeric" unless Primitive.kind_of?(months, Numeric)

    year, month = (@year * 12 + @month - 1 + months).floor.divmod(12)
    day = @day
    day -= 1 until (number = Core::Days.of_civil(year, month + 1, day, @start)) || day == 1
    __with(number)
  end

  def <<(months)
    raise TypeError, "expected numeric" unless Primitive.kind_of?(months, Numeric)

    self >> -months
  end

  def next_day(count = 1) = self + count
  def prev_day(count = 1) = self - count
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> count * 12
  def prev_year(count = 1) = self << count * 12

  def succ = self + 1
  alias next succ

  def step(limit, stride = 1)
    return to_enum(:step, limit, stride) unless block_given?

    direction = stride <=> 0
    unless Primitive.integer?(direction)
      raise ArgumentError, "#{stride.inspect} not comparable with 0"
    end

    date = self
    until direction != 0 && (date <=> limit) == direction
      yield date
      date += stride
    end
    self
  end

  def upto(limit, &block) = block ? step(limit, 1, &block) : to_enum(:upto, limit)
  def downto(limit, &block) = block ? step(limit, -1, &block) : to_enum(:downto, limit)

  def <=>(other)
    return __instant <=> other.__instant if Primitive.kind_of?(other, Date)

    Primitive.kind_of?(other, Numeric) ? ajd <=> other : Core.coerce_comparison(self, other)
  end

  def ===(other)
    return @jd == other.jd if Primitive.kind_of?(other, Date)

    Primitive.kind_of?(other, Numeric) ? @jd == other : (self == other || nil)
  end

  def eql?(other) = Primitive.kind_of?(other, Date) && __instant == other.__instant
  def hash = __instant.hash

  def to_date = self
  def to_datetime = DateTime.allocate.__fill(@jd, 0, 0, @start)
  def to_time = gregorian.then { |date| Time.local(date.year, date.month, date.day) }

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Core.describe(keys)} (expected Array or nil)"
    end

    keys.nil? ? __fields : __fields.slice(*keys)
  end

  def __fields = { year:, month:, day:, yday:, wday: }

  # In UTC: a multiple of 213,447,717 days, the other days, the seconds and the nanoseconds.
  def marshal_dump
    days, seconds = __instant.divmod(86_400)
    [*days.divmod(213_447_717), seconds.floor, Core.to_exact(seconds % 1 * 10**9), @offset, start]
  end

  def marshal_load(fields)
    raise TypeError, "invalid size" unless Core.check_type(fields, Array).size == 6

    periods, days, seconds, nanoseconds, offset, start = fields
    __fill(periods * 213_447_717 + days, seconds + nanoseconds.quo(10**9) + offset, offset, start)
  end
end

require "date/infinity"
require "date/date_time"
require "date/formats"
require "date/parsing"
