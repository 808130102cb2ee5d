# The last match is @start...@stop. Only that of a Regexp has a @match, which holds its groups.
class StringScanner
  class Error < StandardError
  end

  Version = "3.1.6"
  Id = "$Id$"

  def self.must_C_version = self

  def initialize(string, _obsolete = nil, fixed_anchor: false)
    @string = Core.to_str(string)
    @fixed_anchor = fixed_anchor ? true : false
    @position = 0
    @previous = 0
    @start = 0
    @stop = -1
    @match = nil
  end

  def initialize_copy(other)
    Primitive.copy_variables(self, Core.check_type(other, StringScanner))
    self
  end

  def string = @string
  def __string = @string || raise(ArgumentError, "uninitialized StringScanner object")
  def fixed_anchor? = @fixed_anchor

  def string=(string)
    @string = Core.to_str(string)
    reset
  end

  def concat(more)
    @string << Core.to_str(more)
    self
  end
  alias << concat

  def pos = @position
  alias pointer pos

  def pos=(offset)
    offset = Core.to_long(offset)
    offset += @string.bytesize if offset < 0
    raise RangeError, "index out of range" if offset < 0 || offset > @string.bytesize

    @position = offset
  end
  alias pointer= pos=

  def charpos = Primitive.string_index_of(@string, @string.bytesize - rest_size)
  def reset = __jump(0)
  def terminate = __jump(@string.bytesize)

  def __jump(offset)
    @position = offset
    @stop = -1
    @regexp = nil
    self
  end

  def unscan
    raise Error, "unscan error: previous match record not exist" unless matched?

    __jump(@previous)
  end

  def eos? = @position >= @string.bytesize
  def rest? = !eos?
  def rest_size = eos? ? 0 : @string.bytesize - @position
  def rest = __text(@position, @string.bytesize) || @string.__blank

  def beginning_of_line?
    @position == 0 || @string.getbyte(@position - 1) == 10 if @position <= @string.bytesize
  end
  alias bol? beginning_of_line?

  def scan(pattern) = __match(pattern, true) ? __advance && __passed : nil
  def scan_until(pattern) = __match(pattern, false) ? __advance && __passed : nil
  def skip(pattern) = __match(pattern, true) ? __advance : nil
  def skip_until(pattern) = __match(pattern, false) ? __advance : nil
  def check(pattern) = __match(pattern, true) ? __passed : nil
  def check_until(pattern) = __match(pattern, false) ? __passed : nil
  def match?(pattern) = __match(pattern, true) ? @stop - @previous : nil
  def exist?(pattern) = __match(pattern, false) ? @stop - @previous : nil
  def scan_full(pattern, advances, gives_text) = __scan(pattern, true, advances, gives_text)
  def search_full(pattern, advances, gives_text) = __scan(pattern, false, advances, gives_text)

  def __scan(pattern, anchored, advances, gives_text)
    return unless __match(pattern, anchored)

    __advance if advances
    gives_text ? __passed : @stop - @previous
  end

  def __advance = (@position = @stop) - @previous
  def __passed = Primitive.string_piece(@string, @previous, @stop - @previous)

  def __match(pattern, anchored)
    return __match_text(Core.to_str(pattern), anchored) unless Primitive.kind_of?(pattern, Regexp)

    @stop = -1
    return false if @position > @string.bytesize

    base = @fixed_anchor ? 0 : @position
    match = Primitive.regexp_scan(pattern, pattern.__program, @string, base, @position, anchored)
    @regexp = pattern
    return false unless match

    __found(Primitive.match_start(match, 0), Primitive.match_end(match, 0), match)
  end

  def __match_text(text, anchored)
    @stop = -1
    @regexp = nil
    Primitive.string_check_compatible(__string, text)
    return false if @position + text.bytesize > @string.bytesize

    stop = anchored ? @position + text.bytesize : @string.bytesize
    found = Primitive.string_find_bytes(@string, text, @position, stop)
    found ? __found(found, found + text.bytesize, nil) : false
  end

  def __found(start, stop, match)
    @previous = @position
    @start = start
    @stop = stop
    @match = match
    true
  end

  # Matches the next bytes, as many as the block says, unless there are none.
  def __step
    @stop = -1
    @regexp = nil
    !eos? && __found(@position, @position + yield, nil) && __advance
  end

  def getch = __step { Primitive.string_char_size(@string, @position) } ? __passed : nil
  def get_byte = __step { 1 } ? __passed : nil
  def scan_byte = __step { 1 } ? Primitive.string_byte(@string, @previous) : nil
  def peek_byte = @string.getbyte(@position)
  def peek(count) = __text(@position, @position + Core.string_size(count)) || @string.__blank

  def scan_integer(base: 10)
    unless base == 10 || base == 16
      raise ArgumentError, "Unsupported integer base: #{base.inspect}, expected 10 or 16"
    end

    Core.check_ascii_compatible(__string)
    digits = scan(base == 10 ? /[+-]?\d+/ : /[+-]?(?:0x)?\h+/)
    @regexp = @match = nil
    digits&.to_i(base)
  end

  # The String may have shrunk since the offsets were found.
  def __text(start, stop) = start < 0 ? nil : @string.__byte_piece(start, stop - start)

  def matched? = @stop >= 0
  def matched = matched? ? __text(@start, @stop) : nil
  def matched_size = matched? ? @stop - @start : nil
  def pre_match = matched? ? __text(0, @start) : nil
  def post_match = matched? ? __text(@stop, @string.bytesize) : nil
  def size = matched? ? (@match ? Primitive.match_size(@match) : 1) : nil
  def captures = matched? ? (1...size).map { |group| self[group] } : nil
  def values_at(*groups) = matched? ? groups.map { |group| self[group] } : nil
  def named_captures = @regexp ? @regexp.names.to_h { |name| [name, self[name]] } : {}

  def [](group)
    return unless matched?

    group =
      if Primitive.symbol?(group) || Primitive.string?(group)
        __named(group)
      else
        Core.to_long(group)
      end
    group += size if group < 0
    return matched if group == 0
    return if group < 0 || group >= size

    __text(Primitive.match_start(@match, group), Primitive.match_end(@match, group))
  end

  def __named(name)
    @match ? @match.__named(name) : raise(IndexError, "undefined group name reference: #{name}")
  end

  def inspect
    return "#<StringScanner fin>" if eos?

    after = "#{peek(5).b}#{"..." if rest_size > 5}".dump
    start = @position > 5 ? @position - 5 : 0
    before = "#{"..." if start > 0}#{__text(start, @position).b}".dump
    "#<StringScanner #{@position}/#{@string.bytesize} #{"#{before} " if @position > 0}@ #{after}>"
  end
end

ScanError = StringScanner::Error
