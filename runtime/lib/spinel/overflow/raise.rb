# For --int-overflow=raise.
require_relative "operators"

class << Core
  def overflow(_exact) = raise(RangeError, "integer overflow: the result does not fit in 64 bits")
end
