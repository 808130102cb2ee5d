# Strings as sequences of bytes, characters, lines and fields.
# Those that walk characters or lines walk a copy, because the block may change self.
class String
  def each_byte
    return Core.enumerator(self, :each_byte) { bytesize } unless block_given?

    offset = 0
    while offset < Primitive.string_bytesize(self)
      yield Primitive.string_byte(self, offset)
      offset += 1
    end
    self
  end

  def each_char(&block)
    block_given? ? __each_char(&block) : Core.enumerator(self, :each_char) { length }
  end

  def each_codepoint(&block)
    block_given? ? __each_code(&block) : Core.enumerator(self, :each_codepoint) { length }
  end

  def each_grapheme_cluster(&block)
    return __each_cluster(&block) if block_given?

    Core.enumerator(self, :each_grapheme_cluster) { grapheme_clusters.size }
  end

  def bytes(&block) = block_given? ? each_byte(&block) : Primitive.string_bytes(self)
  def chars(&block) = block_given? ? __each_char(&block) : Primitive.string_chars(self)

  def codepoints(&block)
    return __each_code(&block) if block_given?

    codes = []
    __each_code { |code| codes << code }
    codes
  end

  def grapheme_clusters(&block)
    return __each_cluster(&block) if block_given?

    clusters = []
    __each_cluster { |cluster| clusters << cluster }
    clusters
  end

  def __each_char
    text = Primitive.string_frozen_copy(self)
    ascii = Primitive.string_ascii?(text)
    offset = 0
    while offset < Primitive.string_bytesize(text)
      size = ascii ? 1 : Primitive.string_char_size(text, offset)
      yield Primitive.string_piece(text, offset, size)
      offset += size
    end
    self
  end

  def __each_code(&block)
    text = Primitive.string_frozen_copy(self)
    if text.ascii_only? || Primitive.encoding_single_byte?(Primitive.string_encoding(text))
      text.each_byte(&block)
      return self
    end
    offset = 0
    while offset < Primitive.string_bytesize(text)
      code = Primitive.string_code_at(text, offset)
      __invalid! if code < 0
      yield code
      offset += Primitive.string_char_size(text, offset)
    end
    self
  end

  def __each_cluster(&block)
    return __each_char(&block) unless Primitive.encoding_unicode?(Primitive.string_encoding(self))

    regexp = Regexp.new(__ascii("\\X"))
    Primitive.string_frozen_copy(self).__each_run do |run, valid|
      next run.__each_char(&block) unless valid

      run.__each_match(regexp) { |match| yield match.to_s }
    end
    self
  end

  def each_line(separator = undefined, chomp: undefined, &block)
    unless block_given?
      options = Primitive.undefined?(chomp) ? {} : { chomp: }
      return to_enum(:each_line, *Core.given(separator), **options)
    end
    separator = $/ if Primitive.undefined?(separator)
    __each_line(separator, !Primitive.undefined?(chomp) && chomp, &block)
  end

  def lines(separator = $/, chomp: false, &block)
    return __each_line(separator, chomp, &block) if block_given?

    lines = []
    __each_line(separator, chomp) { |line| lines << line }
    lines
  end

  def __each_line(separator, chomp, &block)
    return self if empty? && !separator.nil?

    text = Primitive.string_frozen_copy(self)
    separator = Core.to_str(separator) unless separator.nil?
    if separator.nil? || Primitive.encoding_dummy?(Primitive.string_encoding(text))
      yield Primitive.string_copy(text)
    elsif separator.empty?
      text.__each_paragraph(chomp, &block)
    else
      text.__each_record(separator.__newline? ? __ascii("\n") : separator, chomp, &block)
    end
    self
  end

  def __each_record(separator, chomp)
    newline = separator.__newline?
    start = 0
    while (found = Primitive.string_find(self, separator, start))
      past = found + separator.bytesize
      line = Primitive.string_piece(self, start, (chomp && !newline ? found : past) - start)
      Primitive.string_keep(line, 0, Primitive.string_chomped_size(line)) if chomp && newline
      yield line
      start = past
    end
    yield __after(start) if start < bytesize
  end

  # A paragraph ends with its first blank line. Further blank lines belong to nothing.
  def __each_paragraph(chomp)
    Primitive.declares :rare
    paragraph = __blank
    skipping = false
    __each_record(__ascii("\n"), false) do |line|
      blank = Primitive.string_chomped_size(line) == 0 && line.__ends_with_newline?
      next if blank && skipping

      skipping = blank && !paragraph.empty?
      next paragraph << line unless skipping

      yield chomp ? paragraph.chomp("\n") : paragraph << line
      paragraph = __blank
    end
    yield paragraph unless paragraph.empty?
  end

  def split(pattern = nil, limit = 0, &block)
    fields = __split(pattern, Core.to_c_int(limit))
    return fields unless block_given?

    fields.each(&block)
    self
  end

  def __split(pattern, limit)
    return empty? ? [] : [Primitive.string_copy(self)] if limit == 1

    pattern = __default_field_separator if pattern.nil?
    pattern = Core.to_pattern(pattern) unless pattern.nil?
    return __split_at_matches(pattern, limit) if Primitive.kind_of?(pattern, Regexp)

    __check_valid
    if pattern.nil? || pattern.__lone_space?
      Primitive.string_split_words(self, limit)
    else
      pattern.__check_valid
      Primitive.string_check_compatible(self, pattern)
      Primitive.string_split(self, pattern, limit)
    end
  end

  def __default_field_separator
    separator = $;
    Core.warn("$; is set to non-nil value") if separator && Warning[:deprecated]
    separator
  end

  def __lone_space?
    !empty? && Primitive.string_code_at(self, 0) == 32 && Primitive.string_length(self) == 1
  end

  def __split_at_matches(regexp, limit)
    fields = []
    start = 0
    cuts = 1
    __each_match(regexp) do |match|
      past = Primitive.match_end(match, 0)
      next if past == start

      fields << Primitive.string_piece(self, start, Primitive.match_start(match, 0) - start)
      fields.concat(match.captures.compact) if Primitive.match_size(match) > 1
      start = past
      break if (cuts += 1) == limit
    end
    fields << __after(start) if start < bytesize || (limit != 0 && !empty?)
    fields.pop while limit == 0 && !fields.empty? && fields.last.empty?
    fields
  end

  def upto(last, exclusive = undefined, &block)
    return Core.enumerator(self, :upto, last, *Core.given(exclusive)) unless block_given?

    exclusive = false if Primitive.undefined?(exclusive)
    last = Core.to_str(last)
    Primitive.string_check_compatible(self, last)
    if bytesize == 1 && last.bytesize == 1 && ascii_only? && last.ascii_only?
      Range.new(ord, last.ord, exclusive).each { |code| yield __blank << code }
    elsif __plain_number? && last.__plain_number?
      Range.new(to_i, last.to_i, exclusive).each { |number| yield __blank << number.to_s }
    else
      __each_successor(last, exclusive, &block)
    end
    self
  end

  def __plain_number? = ascii_only? && count("0-9") == bytesize && to_i.to_s == self

  def __each_successor(last, exclusive)
    return if self > last || (exclusive && self == last)

    beyond = last.succ
    current = dup
    until current == beyond
      following = current.succ if exclusive || current != last
      yield current
      break if following.nil? || following.empty? || following.bytesize > last.bytesize
      break if exclusive && following == last

      current = following
      following = nil
    end
  end
end
