# A String's encoding, and its validity in it.
class String
  def encoding = Core.encoding(Primitive.string_encoding(self))
  def ascii_only? = Primitive.string_ascii?(self)
  def valid_encoding? = Primitive.string_valid?(self)
  def b = __relabelled(Core::BINARY)

  def __relabelled(index)
    copy = Primitive.string_copy(self)
    Primitive.string_set_encoding(copy, index)
    copy
  end

  def force_encoding(encoding)
    Core.check_frozen(self)
    Primitive.string_set_encoding(self, Core.encoding_index(encoding))
    self
  end

  def encode(to = undefined, from = undefined, **options)
    Core::Transcoder.encode(self, to, from, options)
  end

  def encode!(to = undefined, from = undefined, **options)
    Core.check_frozen(self)
    __become(Core::Transcoder.encode(self, to, from, options))
  end

  def scrub(replacement = nil)
    raise ArgumentError, "both of block and replacement given" if replacement && block_given?
    return Primitive.string_copy(self) if valid_encoding?

    replacement = __checked_replacement(replacement.nil? ? __replacement_char : replacement)
    result = __blank
    Primitive.string_frozen_copy(self).__each_run do |run, valid|
      run = block_given? ? __checked_replacement(yield(run)) : replacement unless valid
      Primitive.string_append_bytes(result, run)
    end
    result
  end

  def scrub!(replacement = nil, &block)
    scrubbed = scrub(replacement, &block)
    valid_encoding? ? self : __become(scrubbed)
  end

  def __replacement_char
    index = Primitive.string_encoding(self)
    Primitive.encoding_char(index, Primitive.encoding_unicode?(index) ? 0xfffd : 63)
  end

  def __checked_replacement(value)
    text = Core.to_str(value)
    unless text.valid_encoding?
      raise ArgumentError, "replacement must be valid byte sequence '#{text.inspect}'"
    end

    Primitive.string_check_compatible(self, text)
    text
  end

  # Yields each run of valid text with true, and each invalid sequence with false.
  def __each_run
    offset = 0
    while offset < bytesize
      size = Primitive.string_valid_size(self, offset)
      valid = size > 0
      size = Primitive.string_invalid_size(self, offset) unless valid
      yield Primitive.string_piece(self, offset, size), valid
      offset += size
    end
  end

  def unicode_normalize(form = :nfc)
    number = %i[nfc nfd nfkc nfkd].index(form)
    raise ArgumentError, "Invalid normalization form #{form}." unless number
    return Primitive.string_copy(self) if encoding == Encoding::US_ASCII
    unless Primitive.encoding_unicode?(Primitive.string_encoding(self))
      raise Encoding::CompatibilityError, "Unicode Normalization not appropriate for #{encoding}"
    end

    __check_valid
    Primitive.string_normalize(encode(Encoding::UTF_8), number).encode(encoding)
  end

  def unicode_normalize!(form = :nfc) = __become(unicode_normalize(form))
  def unicode_normalized?(form = :nfc) = unicode_normalize(form) == self
end
