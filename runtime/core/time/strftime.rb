module Core
  # Time#strftime.
  class TimeFormatter
    def initialize(time)
      @time = time
      @year, @month, @day = Calendar.date(time.__days)
    end

    def year_day = @time.yday
    def commercial_week = Calendar.commercial_week(@time.__days)

    def format(template)
      text = template.b
      out = template.__blank
      copied = 0
      text.__each_match(/%([-0^#_]*)(\d*)(:*)[EO]?([a-zA-Z%+])/) do |match|
        Primitive.string_append_bytes(out, text.byteslice(copied, match.bytebegin(0) - copied))
        Primitive.string_append_bytes(out, directive(match) || match[0])
        copied = match.byteend(0)
      end
      out.append_as_bytes(text.__after(copied))
    end

    # Gives nil for an unknown directive.
    def directive(match)
      @flags, width, colons, letter = match.captures
      @width = width.empty? ? nil : width.to_i
      raise Errno::ERANGE, match.string if @width && @width > 1 << 24
      return offset(colons.size) if letter == "z"

      numeric(letter) || textual(letter) if colons.empty?
    end

    def numeric(letter)
      case letter
      when "Y" then number(@year, @year < 0 ? 5 : 4)
      when "C" then number(@year / 100, 2)
      when "y" then number(@year % 100, 2)
      when "m" then number(@month, 2)
      when "d" then number(@day, 2)
      when "e" then number(@day, 2, " ")
      when "j" then number(year_day, 3)
      when "H" then number(@time.hour, 2)
      when "k" then number(@time.hour, 2, " ")
      when "I" then number((@time.hour - 1) % 12 + 1, 2)
      when "l" then number((@time.hour - 1) % 12 + 1, 2, " ")
      when "M" then number(@time.min, 2)
      when "S" then number(@time.sec, 2)
      when "s" then number(@time.to_i, 1)
      when "L" then fraction(@width || 3)
      when "N" then fraction(@width || 9)
      else weekly(letter)
      end
    end

    def weekly(letter)
      year, week = commercial_week if "GgV".include?(letter)
      case letter
      when "u" then number((@time.wday - 1) % 7 + 1, 1)
      when "w" then number(@time.wday, 1)
      when "U" then number((year_day + 6 - @time.wday) / 7, 2)
      when "W" then number((year_day + 6 - (@time.wday - 1) % 7) / 7, 2)
      when "G" then number(year, year < 0 ? 5 : 4)
      when "g" then number(year % 100, 2)
      when "V" then number(week, 2)
      end
    end

    def textual(letter)
      case letter
      when "A" then word(Calendar.day_names[@time.wday])
      when "a" then word(Calendar.day_names[@time.wday][0, 3])
      when "B" then word(Calendar.month_names[@month - 1])
      when "b", "h" then word(Calendar.month_names[@month - 1][0, 3])
      when "p" then word(@time.hour < 12 ? "AM" : "PM", :downcase)
      when "P" then word(@time.hour < 12 ? "am" : "pm")
      when "Z" then word(zone_name, :downcase)
      when "n" then word("\n")
      when "t" then word("\t")
      when "%" then word("%")
      else combination(letter)
      end
    end

    def combination(letter)
      template = template_of(letter)
      template && word(dup.format(template), :itself)
    end

    def template_of(letter)
      case letter
      when "c" then "%a %b %e %H:%M:%S %Y"
      when "D", "x" then "%m/%d/%y"
      when "F" then "%Y-%m-%d"
      when "T", "X" then "%H:%M:%S"
      when "R" then "%H:%M"
      when "r" then "%I:%M:%S %p"
      when "v" then "%e-%^b-%Y"
      end
    end

    # The last flag that chooses one wins.
    def filler(default)
      flag = @flags.delete("^0_")[-1]
      flag ? flag.tr("_", " ") : default
    end

    def number(value, width, default_filler = "0")
      return value.to_s if @flags.include?("-")

      Primitive.format(filler(default_filler) == "0" ? "%0*d" : "%*d", [@width || width, value])
    end

    def fraction(digits) = (@time.subsec * 10**digits).floor.to_s.rjust(digits, "0")

    def word(text, other_case = :upcase)
      text = text.upcase if @flags.include?("^")
      text = text.send(other_case) if @flags.include?("#")
      @width && !@flags.include?("-") ? text.rjust(@width, filler(" ")) : text
    end

    def zone_name
      zone = @time.zone
      return zone.to_s unless @time.__custom_zone?
      return zone.abbr(@time).to_s if Core.responds?(zone, :abbr)
      return zone.strftime("%Z", @time).to_s if Core.responds?(zone, :strftime)

      Core.responds?(zone, :name) ? zone.name.to_s : ""
    end

    def offset(colons)
      return if colons > 3

      seconds = @time.utc_offset.round
      unpadded = @flags.include?("-")
      sign = seconds < 0 || (unpadded && @time.utc?) ? "-" : "+"
      hours, rest = seconds.abs.divmod(3600)
      tail = offset_tail(rest, colons)
      digits = [(@width || 0) - tail.size - 1, 2].max
      return "#{sign}#{hours.to_s.rjust(digits, "0")}#{tail}" if filler("0") == "0"

      "#{sign}#{hours}".rjust(unpadded && !@width ? 0 : digits + 1) << tail
    end

    def offset_tail(seconds, colons)
      return "" if colons == 3 && seconds == 0

      colons = seconds % 60 == 0 ? 1 : 2 if colons == 3
      Primitive.format(["%1$02d", ":%1$02d", ":%1$02d:%2$02d"][colons], seconds.divmod(60))
    end
  end
end
