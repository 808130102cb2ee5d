# Scanning for a pattern, and replacing it.
class String
  def sub(pattern, replacement = undefined, &block)
    Primitive.pass_frame
    __substitute(pattern, replacement, false, &block) || Primitive.string_copy(self)
  end

  def gsub(pattern, replacement = undefined, &block)
    Primitive.pass_frame
    return to_enum(:gsub, pattern) if Primitive.undefined?(replacement) && !block_given?

    __substitute(pattern, replacement, true, &block) || Primitive.string_copy(self)
  end

  def sub!(pattern, replacement = undefined, &block)
    Primitive.pass_frame
    Core.check_frozen(self)
    result = __substitute(pattern, replacement, false, &block)
    result && __become(result)
  end

  def gsub!(pattern, replacement = undefined, &block)
    Primitive.pass_frame
    Core.check_frozen(self)
    return to_enum(:gsub!, pattern) if Primitive.undefined?(replacement) && !block_given?

    result = __substitute(pattern, replacement, true, &block)
    result && __become(result)
  end

  # Gives nil if nothing matches.
  def __substitute(pattern, replacement, all, &block)
    Primitive.pass_frame
    if Primitive.string?(replacement)
      __replace_with_template(Core.to_pattern(pattern), replacement, all)
    elsif Primitive.undefined?(replacement)
      raise ArgumentError, "wrong number of arguments (given 1, expected 1..2)" unless block_given?

      __replace_each(Core.to_pattern(pattern), all, &block)
    elsif (table = Core.try_convert(replacement, Hash, :to_hash))
      __replace_each(Core.to_pattern(pattern), all) { |text| table[text] }
    else
      template = Core.to_str(replacement)
      __replace_with_template(Core.to_pattern(pattern), template, all)
    end
  end

  def __replace_with_template(pattern, template, all)
    result = __blank
    match = $~ = Primitive.regexp_replace(pattern, pattern.__program, self, template, all, result)
    match && result
  end

  def __replace_each(pattern, all)
    match = Primitive.regexp_search(pattern, pattern.__program, self, 0)
    return $~ = nil unless match

    text = Primitive.match_string(match)
    result = Primitive.string_with_capacity(bytesize, Primitive.string_encoding(self))
    copied = 0
    while match
      last = $~ = match
      replacement = Core.as_string(yield(Primitive.match_group(match, 0)))
      raise "string modified" unless bytesize == text.bytesize

      Primitive.string_append_piece(result, text, copied, Primitive.match_start(match, 0) - copied)
      Primitive.string_append(result, replacement)
      copied = Primitive.match_end(match, 0)
      match = all ? match.__next(pattern) : nil
    end
    $~ = last
    Primitive.string_append_piece(result, text, copied, text.bytesize - copied)
    result
  end

  def scan(pattern)
    pattern = Core.to_pattern(pattern)
    found = block_given? ? self : []
    size = bytesize
    last = nil
    match = Primitive.regexp_search(pattern, pattern.__program, self, 0)
    while match
      last = match
      item = Primitive.match_size(match) == 1 ? Primitive.match_group(match, 0) : match.captures
      if block_given?
        $~ = match
        yield item
        raise "string modified" unless bytesize == size
      else
        found << item
      end
      match = match.__next(pattern)
    end
    $~ = last
    found
  end

  def __each_match(regexp)
    match = regexp.__search(self, 0)
    while match
      yield match
      match = match.__next(regexp)
    end
  end

  # As a pattern, a String is its own program.
  def __program = self
end

module Core
  # Stands for a String in an Enumerator of its matches, and sets the `$~` of the method that made
  # the Enumerator, as `text.to_enum(:scan, pattern).map { $~ }` expects.
  class MatchSource
    def initialize(string, frame)
      @string = string
      @frame = frame
    end

    def scan(*args, &block) = Primitive.send_with_frame(@string, :scan, args, block, @frame)
    def gsub(*args, &block) = Primitive.send_with_frame(@string, :gsub, args, block, @frame)
    def gsub!(*args, &block) = Primitive.send_with_frame(@string, :gsub!, args, block, @frame)
    def inspect = @string.inspect
  end

  def self.match_source(string, name, frame)
    frame && %i[scan gsub gsub!].include?(name) ? MatchSource.new(string, frame) : string
  end
end
