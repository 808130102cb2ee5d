class DateTime < Date
  class << self
    undef_method :today

    def now(start = Date::ITALY) = Time.now.__to_datetime(self, start)

    def jd(number = 0, hour = 0, minute = 0, second = 0, offset = 0, start = Date::ITALY)
      day, fraction = __number(number, "jd").divmod(1)
      allocate.__fill_clock(day, fraction, [hour, minute, second], offset, start)
    end

    def ordinal(year = -4712, day = 1, hour = 0, minute = 0, second = 0, offset = 0,
                start = Date::ITALY)
      jd(Date.ordinal(year, day, start).jd + day % 1, hour, minute, second, offset, start)
    end

    def commercial(year = -4712, week = 1, day = 1, hour = 0, minute = 0, second = 0, offset = 0,
                   start = Date::ITALY)
      number = Date.commercial(year, week, day, start).jd + day % 1
      jd(number, hour, minute, second, offset, start)
    end

    # An offset is a fraction of a day or the name of a zone. One that is neither counts as zero.
    def __offset_seconds(offset)
      seconds = Primitive.string?(offset) ? Core::DateZones.offset(offset) : (offset * 86_400).round
      seconds && seconds.abs <= 86_400 ? seconds.round : 0
    end
  end

  def initialize(year = -4712, month = 1, day = 1, hour = 0, minute = 0, second = 0, offset = 0,
                 start = Date::ITALY)
    number = Date.new(year, month, day, start).jd
    __fill_clock(number, day % 1, [hour, minute, second], offset, start)
  end

  # Only the last field that is not zero may have a fraction.
  def __fill_clock(day, day_fraction, clock, offset, start)
    clock.zip(%w[hour minute second]) { |value, name| Date.__number(value, name) }
    fractional = [day_fraction, clock[0] % 1, clock[1] % 1].index(&:nonzero?)
    if fractional && clock.drop(fractional).any?(&:nonzero?)
      raise Date::Error, "invalid fraction"
    end

    hour, minute, second = clock.zip([24, 60, 60]).map do |value, limit|
      value < 0 ? value + limit : value
    end
    seconds = day_fraction * 86_400 + hour * 3600 + minute * 60
    valid = [hour, minute, second].min >= 0 && minute < 60 && second < 60 &&
      seconds + second <= 86_400
    second = second.to_r.round(9) if Primitive.float?(second)
    seconds = seconds.to_r.round(9) + second.to_r
    __fill(valid ? day : nil, seconds, DateTime.__offset_seconds(offset), start)
  end

  public :hour, :min, :sec, :minute, :second

  def sec_fraction = (__seconds % 1).to_r
  alias second_fraction sec_fraction

  def offset = __offset.quo(86_400)
  def zone = __text("%:z")

  def new_offset(offset = 0)
    seconds = DateTime.__offset_seconds(offset)
    __with(jd, __seconds - __offset + seconds, seconds)
  end

  def to_datetime = self
  def to_date = Date.jd(jd, start)
  def to_time = Time.at(__instant - Core::Days::UNIX_EPOCH * 86_400, in: __offset)
  def __fields = super.merge(hour:, min:, sec:, sec_fraction:, zone:)
end

class Time
  def to_time = self
  def to_date = Date.jd(__days + Core::Days::UNIX_EPOCH)
  def to_datetime = __to_datetime(DateTime, Date::ITALY)

  def __to_datetime(kind, start)
    kind.allocate.__fill(Core::Days::UNIX_EPOCH, to_r + utc_offset, utc_offset.round, start)
  end
end
