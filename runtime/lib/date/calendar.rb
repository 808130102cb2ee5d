# Julian day numbers under a calendar reform on the day `start`. Fields that name no day give nil,
# and negative ones count from the end.
module Core::Days
  UNIX_EPOCH = 2_440_588
  # The day before 1 March of year 0 in the Julian calendar.
  JULIAN_EPOCH = 1_721_117

  def self.checked_start(start)
    return start if Primitive.fixnum?(start) && start >= 2_298_874 && start <= 2_426_355

    start = Core.implicit_float(start)
    return start if start.infinite?

    start.finite? && start.between?(2_298_874, 2_426_355) ? start.to_i : Date::ITALY
  end

  # The year, month and day.
  def self.civil(number, start)
    return Core::Calendar.date(number - UNIX_EPOCH) if number >= start

    year = (4 * (number - JULIAN_EPOCH) - 1) / 1461
    rest = number - JULIAN_EPOCH - 1 - year * 365 - year / 4
    month = (5 * rest + 2) / 153
    day = rest - (153 * month + 2) / 5 + 1
    month < 10 ? [year, month + 3, day] : [year + 1, month - 9, day]
  end

  # Takes fields that may overflow.
  def self.number(year, month, day, start)
    gregorian = Core::Calendar.days(year, month, day) + UNIX_EPOCH
    return gregorian if gregorian >= start

    year -= 1 if month <= 2
    JULIAN_EPOCH + year * 365 + year / 4 + (153 * ((month + 9) % 12) + 2) / 5 + day
  end

  def self.of_civil(year, month, day, start)
    month += 13 if month < 0
    return if month < 1 || month > 12

    found =
      if day < 0
        number(year + month / 12, month % 12 + 1, 1, start) + day
      else
        number(year, month, day, start)
      end
    actual_year, actual_month, actual_day = civil(found, start)
    found if actual_year == year && actual_month == month && (day < 0 || actual_day == day)
  end

  def self.first_of_year(year, start) = number(year, 1, 1, start)

  def self.of_ordinal(year, day, start)
    found = day < 0 ? first_of_year(year + 1, start) + day : first_of_year(year, start) + day - 1
    found if civil(found, start)[0] == year
  end

  def self.first_monday(year, start)
    fourth = first_of_year(year, start) + 3
    fourth - fourth % 7
  end

  def self.of_commercial(year, week, day, start)
    day += 8 if day < 0
    monday =
      if week < 0
        first_monday(year + 1, start) + week * 7
      else
        first_monday(year, start) + (week - 1) * 7
      end
    monday + day - 1 if day.between?(1, 7) && commercial_week(monday, start)[0] == year
  end

  def self.commercial_week(number, start)
    year, = civil(number - number % 7 + 3, start)
    [year, (number - first_monday(year, start)) / 7 + 1]
  end

  # Weeks as %U and %W count them: week 1 starts on the year's first `first_day`.
  def self.of_week(year, week, weekday, first_day, start)
    january = first_of_year(year, start)
    found = january + (first_day - january - 1) % 7 + (week - 1) * 7 + (weekday - first_day) % 7
    found if civil(found, start)[0] == year
  end
end
