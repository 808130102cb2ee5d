Primitive.declares :rare

module Core
  # A Time's zone is :local, :utc, an offset in seconds, or an object that converts times.
  module Zone
    CYCLE_SECONDS = 12_622_780_800

    # The zone that an argument names.
    def self.parse(value, time_class)
      return value if custom?(value)

      text = Core.try_convert(value, String, :to_str)
      return checked_offset(Core.to_exact(value)) unless text

      zone = parse_text(text) if text.ascii_only?
      zone ||= time_class.find_timezone(text) if Core.responds?(time_class, :find_timezone)
      forms = '"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z"'
      zone || raise(ArgumentError, "#{forms} expected for utc_offset: #{text.b}")
    end

    def self.custom?(value)
      !Primitive.string?(value) && !Core.exact?(value) &&
        (Core.responds?(value, :utc_to_local) || Core.responds?(value, :local_to_utc))
    end

    def self.parse_text(text)
      Primitive.declares :rare
      match = /\A[+-](\d\d)(?:(:?)(\d\d)(?:\2(\d\d))?)?\z/.__search(text, 0)
      return parse_name(text) unless match

      minutes = match[3].to_i
      seconds = match[4].to_i
      return if minutes > 59 || seconds > 59

      offset = checked_offset(match[1].to_i * 3600 + minutes * 60 + seconds)
      return offset if text.start_with?("+")

      text == "-00:00" || text == "-0000" ? :utc : -offset
    end

    def self.parse_name(text)
      return :utc if text.casecmp("UTC") == 0 || text == "Z"

      hours = "YXWVUTSRQPON ABCDEFGHIKLM".index(text) if text.size == 1 && text != " "
      hours && (hours - 12) * 3600
    end

    def self.checked_offset(seconds)
      seconds.abs < 86_400 ? seconds : raise(ArgumentError, "utc_offset out of range")
    end

    # The offset, the summer time flag and the abbreviation of the system's zone at a moment.
    # The calendar repeats, so a moment beyond the C library's range has a twin within it.
    def self.local_facts(seconds)
      limit = CYCLE_SECONDS * 100
      seconds = seconds % CYCLE_SECONDS + limit * (seconds <=> 0) if seconds.abs > limit
      Primitive.time_local_zone(seconds)
    end

    # The offset in force when the system's clocks show this. Of two, it takes the later moment
    # unless `summer` is true; in a gap, it takes the offset from before.
    def self.local_offset_at_wall(wall, summer)
      before, = local_facts(wall - 86_400)
      after, = local_facts(wall + 86_400)
      offsets = summer ? [before, after] : [after, before]
      offsets.find { |offset| local_facts(wall - offset)[0] == offset } || before
    end

    # Asks a custom zone to convert a reading of the clock, in seconds, and gives its answer so.
    def self.convert(zone, direction, seconds)
      Primitive.declares :rare
      unless Core.responds?(zone, direction)
        raise TypeError, "can't convert #{Core.class_name(zone)} into an exact number"
      end

      answer = zone.public_send(direction, Time.at(seconds, in: "UTC"))
      shown = direction == :utc_to_local && Primitive.kind_of?(answer, Time)
      answer = shown ? answer.__wall : Core.to_int(answer.to_i)
      checked_offset(answer - seconds)
      answer
    end
  end

  # An Integer or a Rational, for a number of seconds.
  def self.to_exact(value)
    return value if Primitive.integer?(value)

    convertible = !value.nil? && !Primitive.string?(value) && responds?(value, :to_int)
    number = responds?(value, :to_r) ? value.to_r : value.to_int if convertible
    raise TypeError, "can't convert #{describe(value)} into an exact number" unless exact?(number)

    number.denominator == 1 ? number.numerator : number
  end
end
