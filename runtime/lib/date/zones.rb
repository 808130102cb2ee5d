# The names of time zones in dates.
module Core::DateZones
  NAMES_BY_HOURS = {
    -12 => "y idlw", -11 => "x nt", -10 => "w hst hast ahst hawaiian",
    -9 => "v akst hdt hadt yst alaskan",
    -8 => "u pst akdt ydt pacific", -7 => "t mst pdt mountain", -6 => "s cst mdt central",
    -5 => "r est cdt eastern", -4 => "q ast edt clt atlantic", -7/2r => "nst newfoundland",
    -3 => "p adt art brt clst", -5/2r => "ndt", -2 => "o brst", -1 => "n",
    0 => "z ut utc gmt wet greenwich", 1 => "a cet met mez bst west wat",
    2 => "b eet cest mest mesz sast cat", 3 => "c msk eest eat", 4 => "d msd gst", 5 => "e pkt",
    11/2r => "ist india", 23/4r => "npt nepal", 6 => "f", 7 => "g ict wib",
    8 => "h sgt hkt awst pht china", 9 => "i jst kst tokyo korea", 19/2r => "acst",
    10 => "k aest", 21/2r => "acdt", 11 => "l aedt", 12 => "m nzst nzt idle", 13 => "nzdt"
  }.freeze

  # In seconds, or nil for an unknown zone.
  def self.offset(zone)
    zone = zone.downcase.split.join(" ")
    match = /\A(.*?)(?: (?:(daylight)|standard) time| (dst))?\z/m.match(zone)
    hours, = NAMES_BY_HOURS.find { |_, names| names.split.include?(match[1]) }
    return (hours * 3600).to_i + (match[2] || match[3] ? 3600 : 0) if hours

    match = /\A(?:gmt|utc?)?([+-])(\d[\d:.,]*)/.match(match[1])
    seconds = match && magnitude(match[2])
    seconds && (match[1] == "-" ? -seconds : seconds)
  end

  def self.magnitude(text)
    if text.count(".,") > 0 && !text.include?(":")
      return Core.to_exact(text.tr(",", ".").to_r * 3600)
    end

    parts =
      if text.include?(":")
        text.split(":")
      else
        text.rjust(text.size + text.size % 2, "0").scan(/../)
      end
    hours, minutes, seconds = parts.values_at(0, 1, 2).map(&:to_i)
    hours * 3600 + minutes * 60 + seconds if hours < 24 && minutes < 60 && seconds < 60
  end
end
