# The parts of pattern matching that call back into Ruby, and its error messages.
module Core
  # The value's `deconstruct`, or nil if it has none.
  def self.array_for_pattern(value)
    return value if Primitive.array?(value) && Primitive.same?(Primitive.dispatch_class(value), Array)
    return unless value.respond_to?(:deconstruct)

    array = value.deconstruct
    raise TypeError, "deconstruct must return Array" unless Primitive.array?(array)

    array
  end

  # The value's `deconstruct_keys`, or nil if it has none. The pattern keeps `keys` for reuse.
  def self.hash_for_pattern(value, keys)
    return value if Primitive.same?(Primitive.class_of(value), Hash)
    return unless value.respond_to?(:deconstruct_keys)

    hash = value.deconstruct_keys(keys && Primitive.array_copy(keys))
    raise TypeError, "deconstruct_keys must return Hash" unless Primitive.hash?(hash)

    hash
  end

  def self.other_pairs(hash, keys) = hash.except(*keys)

  def self.raise_no_matching_pattern(value) = raise(NoMatchingPatternError, Core.inspect_of(value))

  def self.raise_pattern_mismatch(value, reason, first = nil, second = nil)
    message = "#{Core.inspect_of(value)}: #{mismatch_text(reason, first, second)}"
    raise NoMatchingPatternError, message unless reason == :key

    raise NoMatchingPatternKeyError.new(message, key: second, matchee: first)
  end

  def self.mismatch_text(reason, first, second)
    shown = Core.inspect_of(first)
    case reason
    when :case_equality then "#{shown} === #{Core.inspect_of(second)} does not return true"
    when :guard then "guard clause does not return true"
    when :deconstruct, :deconstruct_keys then "#{shown} does not respond to ##{reason}"
    when :length then "#{shown} length mismatch (given #{first.size}, expected #{second})"
    when :least_length then "#{shown} length mismatch (given #{first.size}, expected #{second}+)"
    when :find then "#{shown} does not match to find pattern"
    when :key then "key not found: #{Core.inspect_of(second)}"
    when :empty then "#{shown} is not empty"
    when :empty_rest then "rest of #{shown} is not empty"
    end
  end
end
