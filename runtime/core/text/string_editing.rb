# Trimming, padding and translating.
class String
  def strip(*sets) = sets.empty? ? __strip(true, true) : __trim(sets, true, true)
  def lstrip(*sets) = sets.empty? ? __strip(true, false) : __trim(sets, true, false)
  def rstrip(*sets) = sets.empty? ? __strip(false, true) : __trim(sets, false, true)
  def strip!(*sets) = __update { sets.empty? ? __strip(true, true) : __trim(sets, true, true) }
  def lstrip!(*sets) = __update { sets.empty? ? __strip(true, false) : __trim(sets, true, false) }
  def rstrip!(*sets) = __update { sets.empty? ? __strip(false, true) : __trim(sets, false, true) }

  def __trim(sets, left, right) = Primitive.string_trim(self, __char_sets(sets), left, right)

  def __strip(left, right)
    start = left ? Primitive.string_text_start(self) : 0
    __invalid! if start < 0
    past = right ? Primitive.string_text_end(self) : bytesize
    raise Encoding::CompatibilityError, "invalid byte sequence in #{encoding}" if past < 0

    Primitive.string_piece(self, start, past > start ? past - start : 0)
  end

  def chomp(separator = $/) = __before(__chomped_size(separator))
  def chop = __before(__chopped_size)
  def delete_suffix(suffix) = __before(bytesize - __suffix_size(suffix))
  def delete_prefix(prefix) = __after(__prefix_size(prefix))

  def chomp!(separator = $/) = __shorten { empty? ? 0 : __chomped_size(separator) }
  def chop! = __shorten { __chopped_size }
  def delete_suffix!(suffix) = __shorten { bytesize - __suffix_size(suffix) }

  def delete_prefix!(prefix)
    Core.check_frozen(self)
    size = __prefix_size(prefix)
    return if size == 0

    Primitive.string_keep(self, size, bytesize - size)
    self
  end

  # The block gives the new size.
  def __shorten
    Core.check_frozen(self)
    size = yield
    return if size >= bytesize

    Primitive.string_keep(self, 0, size)
    self
  end

  def __prefix_size(prefix)
    prefix = Core.to_str(prefix)
    Primitive.string_starts_with(self, prefix) ? prefix.bytesize : 0
  end

  def __suffix_size(suffix)
    suffix = Core.to_str(suffix)
    suffix.valid_encoding? && Primitive.string_ends_with(self, suffix) ? suffix.bytesize : 0
  end

  def __chomped_size(separator)
    return bytesize if separator.nil?

    separator = Core.to_str(separator)
    return Primitive.string_chomped_size(self) if separator.__newline?
    return bytesize - __suffix_size(separator) unless separator.empty?

    rest = Primitive.string_copy(self)
    rest.chomp!("\n") while rest.__ends_with_newline?
    rest.bytesize
  end

  def __newline?
    !empty? && Primitive.string_code_at(self, 0) == 10 &&
      Primitive.string_char_size(self, 0) == bytesize
  end

  def __last_char_offset = empty? ? 0 : Primitive.string_char_start(self, bytesize - 1)
  def __ends_with_newline? = !empty? && Primitive.string_code_at(self, __last_char_offset) == 10

  def __chopped_size
    __ends_with_newline? ? Primitive.string_chomped_size(self) : __last_char_offset
  end

  def ljust(width, filler = undefined) = __pad(width, filler) { 0 }
  def rjust(width, filler = undefined) = __pad(width, filler) { |count| count }
  def center(width, filler = undefined) = __pad(width, filler) { |count| count / 2 }

  # The block says how many of the added characters go in front.
  def __pad(width, filler)
    width = Core.to_long(width)
    filler = Primitive.undefined?(filler) ? __ascii(" ") : Core.to_str(filler)
    raise ArgumentError, "zero width padding" if filler.empty?

    length = Primitive.string_length(self)
    if width <= length
      Primitive.string_check_compatible(self, filler)
      return Primitive.string_copy(self)
    end
    before = yield width - length
    Primitive.string_pad(self, filler, before, width - length - before)
  end

  # ASCII text in a form that can be joined to self.
  def __ascii(text)
    index = Primitive.string_encoding(self)
    return text if Primitive.encoding_ascii_compatible?(index)

    text.each_byte.with_object(__blank) { |code, wide| wide << code }
  end

  def reverse = Primitive.string_reverse(self)
  def reverse! = __update { Primitive.string_reverse(self) } || self

  def succ = Primitive.string_successor(self)
  alias next succ

  def succ! = __update { Primitive.string_successor(self) } || self
  alias next! succ!

  def tr(from, to) = __translate(from, to, false)
  def tr_s(from, to) = __translate(from, to, true)
  def tr!(from, to) = __translate!(from, to, false)
  def tr_s!(from, to) = __translate!(from, to, true)

  # A character that is translated to itself counts as a change.
  def __translate!(from, to, squeeze)
    from = Core.to_str(from)
    __update { __translate(from, to, squeeze) } || (self if !empty? && count(from) > 0)
  end

  def __translate(from, to, squeeze)
    from = Core.to_str(from)
    to = Core.to_str(to)
    return Primitive.string_copy(self) if empty?
    return Primitive.string_delete(self, [from]) if to.empty?

    Primitive.string_translate(self, from, to, squeeze)
  end

  def count(*sets) = Primitive.string_count(self, __required_char_sets(sets))
  def delete(*sets) = __delete(sets)
  def delete!(*sets) = __update { __delete(sets) }
  def squeeze(*sets) = Primitive.string_squeeze(self, __char_sets(sets))
  def squeeze!(*sets) = __update { Primitive.string_squeeze(self, __char_sets(sets)) }

  def __delete(sets) = Primitive.string_delete(self, empty? ? [""] : __required_char_sets(sets))
  def __char_sets(sets) = sets.map! { |set| Core.to_str(set) }

  def __required_char_sets(sets)
    raise ArgumentError, "wrong number of arguments (given 0, expected 1+)" if sets.empty?

    __char_sets(sets)
  end
end
