module Core
  # The proleptic Gregorian calendar. Days count from 1970-01-01.
  # The arithmetic starts years in March, which puts the leap day last.
  module Calendar
    DAYS_BEFORE_1970 = 719_468

    def self.month_names
      %w[January February March April May June July August September October November December]
    end

    def self.day_names = %w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday]

    def self.days(year, month, day)
      year -= 1 if month <= 2
      days_before_year(year) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1 - DAYS_BEFORE_1970
    end

    def self.days_before_year(year) = year * 365 + year / 4 - year / 100 + year / 400

    # The year, month and day.
    def self.date(days) = Primitive.time_date(days)

    def self.seconds(year, month, day, hour, minute, second)
      days(year, month, day) * 86_400 + hour * 3600 + minute * 60 + second
    end

    # The year and week of ISO 8601, in which a week belongs to the year of its Thursday.
    def self.commercial_week(days)
      thursday = days - (days + 3) % 7 + 3
      year, = date(thursday)
      [year, (thursday - days(year, 1, 1)) / 7 + 1]
    end
  end
end
