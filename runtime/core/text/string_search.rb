# Finding text and patterns in a String.
class String
  def include?(other) = !Primitive.string_find(self, Core.to_str(other), 0).nil?

  def index(pattern, start = 0)
    Primitive.pass_frame
    start = Core.to_long(start)
    start += Primitive.string_length(self) if start < 0
    offset = __find(pattern, start < 0 ? -1 : Primitive.string_offset_of(self, start))
    offset && Primitive.string_index_of(self, offset)
  end

  def byteindex(pattern, offset = 0)
    Primitive.pass_frame
    offset = Core.to_long(offset)
    offset += bytesize if offset < 0
    offset = -1 if offset > bytesize
    __check_boundary(offset) if offset > 0
    __find(pattern, offset)
  end

  def rindex(pattern, start = undefined)
    Primitive.pass_frame
    offset = bytesize
    unless Primitive.undefined?(start)
      length = Primitive.string_length(self)
      start = Core.to_long(start)
      start += length if start < 0
      offset = start < 0 ? -1 : Primitive.string_offset_of(self, start) if start < length
    end
    offset = __find_last(pattern, offset)
    offset && Primitive.string_index_of(self, offset)
  end

  def byterindex(pattern, offset = undefined)
    Primitive.pass_frame
    offset = Primitive.undefined?(offset) ? bytesize : Core.to_long(offset)
    offset += bytesize if offset < 0
    offset = bytesize if offset > bytesize
    __check_boundary(offset) if offset > 0
    __find_last(pattern, offset)
  end

  # Both take an offset, which is negative if it was out of bounds, and give one.
  def __find(pattern, offset)
    if Primitive.kind_of?(pattern, Regexp)
      match = $~ = offset < 0 ? nil : pattern.__search(self, offset)
      match && Primitive.match_start(match, 0)
    elsif offset >= 0
      Primitive.string_find(self, Core.to_str(pattern), offset)
    end
  end

  def __find_last(pattern, offset)
    if Primitive.kind_of?(pattern, Regexp)
      match = $~ = offset < 0 ? nil : pattern.__search_backwards(self, offset)
      match && Primitive.match_start(match, 0)
    elsif offset >= 0
      Primitive.string_find_last(self, Core.to_str(pattern), offset)
    end
  end

  def start_with?(first = undefined, *others)
    Primitive.pass_frame
    return false if Primitive.undefined?(first)

    __starts_with?(first) || (!others.empty? && __starts_with_any?(others))
  end

  def __starts_with_any?(prefixes)
    Primitive.pass_frame
    prefixes.shift until prefixes.empty? || __starts_with?(prefixes[0])
    !prefixes.empty?
  end

  def __starts_with?(prefix)
    if Primitive.kind_of?(prefix, Regexp)
      match = $~ = Primitive.regexp_match_at(prefix, prefix.__program, self, 0)
      !match.nil?
    else
      Primitive.string_starts_with(self, Core.to_str(prefix))
    end
  end

  def end_with?(first = undefined, *others)
    return false if Primitive.undefined?(first)

    __ends_with?(first) || others.any? { |suffix| __ends_with?(suffix) }
  end

  def __ends_with?(suffix) = Primitive.string_ends_with(self, Core.to_str(suffix))

  def =~(other)
    Primitive.pass_frame
    raise TypeError, "type mismatch: String given" if Primitive.string?(other)

    other =~ self
  end

  def match(pattern, start = undefined)
    Primitive.pass_frame
    regexp = Core.to_regexp(pattern)
    match = Primitive.undefined?(start) ? regexp.match(self) : regexp.match(self, start)
    match && block_given? ? yield(match) : match
  end

  def match?(pattern, start = 0) = Core.to_regexp(pattern).match?(self, start)

  def partition(pattern)
    if Primitive.kind_of?(pattern, Regexp)
      match = $~ = pattern.__search(self, 0)
      return [match.pre_match, match.to_s, match.post_match] if match
    else
      pattern = Core.to_pattern(pattern)
      offset = Primitive.string_find(self, pattern, 0)
      return __parts_around(offset, pattern) if offset
    end
    [Primitive.string_copy(self), __blank, __blank]
  end

  def rpartition(pattern)
    if Primitive.kind_of?(pattern, Regexp)
      match = $~ = pattern.__search_backwards(self, bytesize)
      return [match.pre_match, match.to_s, match.post_match] if match
    else
      pattern = Core.to_pattern(pattern)
      offset = Primitive.string_find_last(self, pattern, bytesize)
      return __parts_around(offset, pattern) if offset
    end
    [__blank, __blank, Primitive.string_copy(self)]
  end

  def __parts_around(offset, separator)
    [__before(offset), Primitive.string_copy(separator), __after(offset + separator.bytesize)]
  end
end
