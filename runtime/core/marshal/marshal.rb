module Marshal
  MAJOR_VERSION = 4
  MINOR_VERSION = 8

  def dump(value, stream = undefined, depth = undefined)
    if Primitive.undefined?(depth) && Primitive.fixnum?(stream)
      depth = stream
      stream = undefined
    end
    has_stream = !Primitive.undefined?(stream)
    Kernel.raise TypeError, "instance of IO needed" if has_stream && !Core.responds?(stream, :write)

    dumper = Core::MarshalDumper.new
    dumper.write(value, Primitive.undefined?(depth) || depth.nil? ? -1 : Core.to_long(depth))
    return dumper.bytes unless has_stream

    Core.call_if_possible(stream, :binmode)
    stream.write(dumper.bytes)
    stream
  end
  module_function :dump

  class << self
    def load(source, observer = nil, freeze: false)
      text = Core.try_convert(source, String, :to_str)
      unless text || (Core.responds?(source, :getbyte) && Core.responds?(source, :read))
        raise TypeError, "instance of IO needed"
      end

      Core.call_if_possible(source, :binmode) unless text
      Core::MarshalLoader.new(text || source, observer, freeze).read_all
    end
    alias restore load
  end
end

module Core
  def self.copy_listed_variables(target, source)
    Primitive.variable_names(source).each do |name|
      Primitive.variable_put(target, name, Primitive.variable_get(source, name))
    end
  end
end

# A Time is two words of UTC fields. The rest goes with the String, under names without an `@`.
class Time
  private def _dump(_depth = -1)
    utc = getutc
    year = utc.year.clamp(1900, 1900 + 0xffff)
    date = (1 << 31) | ((utc? ? 1 : 0) << 30) | ((year - 1900) << 14) | ((utc.mon - 1) << 10) |
           (utc.day << 5) | utc.hour
    state = [date, (utc.min << 26) | (utc.sec << 20) | usec].pack("VV")
    if year != utc.year
      digits = (utc.year - year).abs.digits(256).pack("C*")
      state << Core::MarshalDumper.new.text(digits).bytes.byteslice(2..)
    end
    Core.copy_listed_variables(state, self)
    Primitive.set(state, :marshal_details, __marshal_details)
    state
  end

  def __marshal_details
    nanoseconds = subsec * 1_000_000_000 % 1000
    details = {}
    details[:nano_num] = nanoseconds.numerator if nanoseconds != 0
    details[:nano_den] = nanoseconds.denominator if nanoseconds != 0
    if nanoseconds >= 1
      digits = Kernel.format("%03d0", nanoseconds.floor).delete_suffix("00")
      details[:submicro] = [digits].pack("H*")
    end
    details[:offset] = utc_offset unless utc?
    details.update(zone: zone.nil? || Primitive.string?(zone) ? zone : zone.name)
  end

  private_class_method def self._load(state)
    raise TypeError, "marshaled time format differ" if state.bytesize < 8

    date, clock = state.unpack("VV")
    details = Primitive.get(state, :marshal_details) || {}
    time = date[31] == 0 ? at(date, clock) : __from_marshal_fields(date, clock, state, details)
    Core.copy_listed_variables(time, state)
    time
  end

  def self.__from_marshal_fields(date, clock, state, details)
    year = 1900 + date[14, 16]
    if state.bytesize > 8
      excess = Core::MarshalLoader.new(state.byteslice(8..), nil, false).text.reverse.unpack1("H*")
      year += year == 1900 ? -excess.to_i(16) : excess.to_i(16)
    end
    start = Time.utc(year, date[10, 4] + 1, date[5, 5], date[0, 5], clock[26, 6], clock[20, 6])
    nanoseconds = clock[0, 20] * 1000 + Rational(details[:nano_num] || 0, details[:nano_den] || 1)
    time = at(start.to_i, nanoseconds, :nanosecond, in: date[30] == 1 ? "UTC" : details[:offset])
    Primitive.set(time, :zone_name, details[:zone]) if details[:zone] && date[30] == 0
    time
  end
end
