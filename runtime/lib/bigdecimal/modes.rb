class BigDecimal < Numeric
  EXCEPTION_INFINITY = EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16
  EXCEPTION_ALL = 255

  ROUND_MODE = 256
  ROUND_UP = 1
  ROUND_DOWN = 2
  ROUND_HALF_UP = 3
  ROUND_HALF_DOWN = 4
  ROUND_CEILING = 5
  ROUND_FLOOR = 6
  ROUND_HALF_EVEN = 7

  def self.mode(which, value = nil)
    modes = Core::DecimalModes
    if which == ROUND_MODE
      value.nil? ? modes[:rounding] : modes[:rounding] = modes.rounding(value)
    elsif Core.check_type(which, Integer).nobits?(EXCEPTION_ALL)
      raise ArgumentError, "first argument for BigDecimal.mode invalid"
    elsif value.nil?
      modes[:exceptions]
    else
      unless [true, false].include?(value)
        raise ArgumentError, "second argument must be true or false"
      end

      modes[:exceptions] = value ? modes[:exceptions] | (which & 23) : modes[:exceptions] & ~which
    end
  end

  def self.limit(digits = nil)
    previous = Core::DecimalModes[:limit]
    return previous if digits.nil?
    raise ArgumentError, "argument must be positive" if (digits = Core.to_c_int(digits)) < 0

    Core::DecimalModes[:limit] = digits
    previous
  end

  def self.save_exception_mode(&) = Core::DecimalModes.restoring(:exceptions, &)
  def self.save_rounding_mode(&) = Core::DecimalModes.restoring(:rounding, &)
  def self.save_limit(&) = Core::DecimalModes.restoring(:limit, &)
end

# BigDecimal's settings, which each fiber has for itself.
module Core::DecimalModes
  DEFAULTS = { exceptions: 0, rounding: BigDecimal::ROUND_HALF_UP, limit: 0 }.freeze
  ROUNDINGS = { up: 1, down: 2, truncate: 2, half_up: 3, default: 3, half_down: 4, ceiling: 5,
                ceil: 5, floor: 6, half_even: 7, banker: 7 }.freeze

  def self.all = Primitive.get(Fiber.current, :decimal_modes) || DEFAULTS
  def self.[](name) = all[name]

  def self.[]=(name, value)
    Primitive.set(Fiber.current, :decimal_modes, all.merge(name => value))
  end

  def self.restoring(name)
    previous = self[name]
    yield
  ensure
    self[name] = previous
  end

  # The number of a rounding mode that is given by number, by name or as `half:`.
  def self.rounding(mode)
    if Primitive.hash?(mode)
      return mode[:half] ? ROUNDINGS[:"half_#{Core.rounding_mode(mode[:half])}"] : self[:rounding]
    end

    number = Primitive.symbol?(mode) ? ROUNDINGS[mode] : Core.to_c_int(mode)
    number&.between?(1, 7) ? number : raise(ArgumentError, "invalid rounding mode")
  end

  # Raises for an infinity or NaN, if the mode asks for that.
  def self.check(float)
    flag = float.nan? ? BigDecimal::EXCEPTION_NaN : BigDecimal::EXCEPTION_INFINITY
    refuse(float) if !float.finite? && self[:exceptions].anybits?(flag)
  end

  def self.refuse(float)
    raise FloatDomainError, "Computation results in '#{float}'#{" (Not a Number)" if float.nan?}"
  end
end
