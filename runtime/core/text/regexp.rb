class Regexp
  IGNORECASE = 1
  EXTENDED = 2
  MULTILINE = 4
  FIXEDENCODING = 16
  NOENCODING = 32

  class TimeoutError < RegexpError
  end

  class << self
    def compile(...) = new(...)
    def try_convert(value) = Core.try_convert(value, Regexp, :to_regexp)
    def timeout = Primitive.get(Regexp, :timeout)

    def timeout=(seconds)
      Primitive.set(Regexp, :timeout, Core.regexp_timeout(seconds))
    end

    def escape(text) = Primitive.regexp_quote(Core.match_subject(text))
    alias quote escape

    def last_match(group = undefined)
      match = $~
      return match if match.nil? || Primitive.undefined?(group)

      Primitive.match_group(match, match.__number(group))
    end

    def linear_time?(pattern, options = undefined, timeout: nil)
      Primitive.regexp_linear?(Regexp.new(pattern, options, timeout:).__program)
    end

    def union(*patterns)
      patterns = Core.try_convert(patterns[0], Array, :to_ary) || patterns if patterns.size == 1
      return Regexp.new("(?!)") if patterns.empty?
      return try_convert(patterns[0]) || Regexp.new(escape(patterns[0])) if patterns.size == 1

      patterns = patterns.map { |pattern| try_convert(pattern) || escape(pattern) }
      encoding = __union_encoding(patterns)
      sources = patterns.map { |pattern| pattern.to_s.b }
      Regexp.new(sources.join("|".encode(encoding).b).force_encoding(encoding))
    end

    def __union_encoding(patterns)
      encodings = patterns.map(&:encoding).uniq
      fixed = patterns.filter_map do |pattern|
        free = pattern.encoding == Encoding::US_ASCII
        pattern.encoding unless free && (Primitive.string?(pattern) || !pattern.fixed_encoding?)
      end.uniq
      raise ArgumentError, "incompatible encodings: #{fixed[0]} and #{fixed[1]}" if fixed.size > 1
      if encodings.size > 1 && !fixed[0].ascii_compatible?
        raise ArgumentError, "incompatible encodings: #{fixed[0]} and US-ASCII"
      end

      fixed[0] || Encoding::US_ASCII
    end
  end

  def initialize(source, options = undefined, timeout: nil)
    Core.check_frozen(self)
    raise TypeError, "already initialized regexp" if @program

    @timeout = Core.regexp_timeout(timeout)
    return __fill(Core.to_str(source), __parse_options(options)) unless Regexp === source

    Core.warn("flags ignored") unless Primitive.undefined?(options) || options.nil?
    __fill(source.source, source.options)
  end

  def initialize_copy(other)
    __fill(other.source, other.options)
  end

  def __fill(source, options)
    @program = Primitive.regexp_compile(source, options)
    @source = source.__relabelled(Primitive.regexp_encoding(@program)).freeze
    self
  end

  def __parse_options(options)
    Primitive.declares :rare
    return 0 if Primitive.undefined?(options) || !options
    return options & 0x37 if Primitive.fixnum?(options)
    return IGNORECASE if Primitive.same?(options, true)

    letters = Core.try_convert(options, String, :to_str)
    if letters.nil?
      Core.warn_verbose("expected true or false as ignorecase: #{Core.inspect_of(options)}")
      return IGNORECASE
    end
    letters.each_char.inject(0) do |bits, letter|
      bits | 1 << ("ixm".index(letter) || raise(ArgumentError, "unknown regexp option: #{letters}"))
    end
  end

  def __program = @program || raise(TypeError, "uninitialized Regexp")
  def __search(string, offset) = Primitive.regexp_search(self, __program, string, offset)

  def __search_backwards(string, offset)
    Primitive.regexp_search_backwards(self, __program, string, offset)
  end

  # Where the first attempt that matches begins, or nil. Makes a MatchData only if someone may look
  # at it.
  def __find(string)
    return Primitive.regexp_find(self, __program, string, 0) unless Primitive.match_wanted?

    match = $~ = __search(string, 0)
    match && Primitive.match_attempt(match)
  end

  def =~(subject)
    return $~ = nil if subject.nil?

    string = Core.match_subject(subject)
    offset = __find(string)
    offset && Primitive.string_index_of(string, offset)
  end

  def ===(subject)
    subject = subject.__text if Primitive.symbol?(subject)
    string = Primitive.string?(subject) ? subject : Core.try_convert(subject, String, :to_str)
    return !__find(string).nil? if string

    $~ = nil
    false
  end

  def ~
    line = $_
    Primitive.string?(line) ? self =~ line : $~ = nil
  end

  def match(subject, start = 0)
    __program
    start = Core.to_long(start)
    return $~ = nil if subject.nil?

    string = Core.match_subject(subject)
    offset = __start_offset(string, start)
    match = $~ = offset && __search(string, offset < 0 ? string.bytesize : offset)
    match && block_given? ? yield(match) : match
  end

  def match?(subject, start = 0)
    start = Core.to_long(start)
    return false if subject.nil?

    string = Core.match_subject(subject)
    offset = __start_offset(string, start)
    !offset.nil? && offset >= 0 && !Primitive.regexp_find(self, __program, string, offset).nil?
  end

  # Gives nil for an index before the start, and -1 for one past the end.
  def __start_offset(string, index)
    return 0 if Primitive.same?(index, 0)

    index = Core.to_long(index)
    index += Primitive.string_length(string) if index < 0
    Primitive.string_offset_of(string, index) if index >= 0
  end

  def source = __program && @source
  def options = Primitive.regexp_options(__program)
  def encoding = @program ? Core.encoding(Primitive.regexp_encoding(@program)) : Encoding::BINARY
  def timeout = @timeout
  def casefold? = options.anybits?(IGNORECASE)
  def fixed_encoding? = options.anybits?(FIXEDENCODING)
  def names = Primitive.regexp_names(__program).uniq.map(&:to_s)
  def hash = [source, options & 7].hash

  def named_captures
    Primitive.regexp_names(__program).each_with_index.with_object({}) do |(name, index), groups|
      (groups[name.to_s] ||= []) << index + 1
    end
  end

  def ==(other)
    Primitive.kind_of?(other, Regexp) && source == other.source && encoding == other.encoding &&
      options & ~NOENCODING == other.options & ~NOENCODING
  end
  alias eql? ==

  def inspect = @program ? Core.regexp_literal_text(@source, options) : Core.any_to_s(self)

  def to_s
    unless encoding.ascii_compatible?
      return Regexp.new(source.encode("UTF-8"), options).to_s.encode(encoding)
    end

    body, bits = __without_outer_options || [source, options]
    text = "(?#{Core.regexp_letters(bits)}#{bits & 7 == 7 ? "" : "-"}#{Core.regexp_letters(~bits)}:"
    Primitive.string_append_bytes(text, Core.regexp_body_text(body, encoding))
    Primitive.string_append_bytes(text, ")")
    Primitive.string_set_encoding(text, Primitive.regexp_encoding(__program))
    text
  end

  # The body and options of a source that is a single (?flags:...) group.
  def __without_outer_options
    Primitive.declares :rare
    return unless source.start_with?("(?")

    match = /\A((?:\(\?[mix]*(?:-[mix]*)?\))*)(?:(?!\(\?)(.*)|(\(\?[mix]*(?:-[mix]*)?:)(.*)\))\z/m
            .__search(source, 0)
    body = match && (match[2] || match[4])
    return unless body && Core.quietly { Primitive.regexp_compile(body, options) }

    bits = options
    "#{match[1]}#{match[3]}".__each_match(/([mix]*)-?([mix]*)[:)]/) do |letters|
      bits = (bits | __parse_options(letters[1])) & ~__parse_options(letters[2])
    end
    [body, bits]
  end
end

module Core
  def self.regexp_literal(source, options)
    regexp = Primitive.allocate(Regexp).__fill(source, options)
    Primitive.set_frozen(regexp)
    regexp
  end

  # An escaped byte in an interpolated piece stands for a character of that piece's encoding.
  def self.regexp_source(source, pieces)
    foreign = pieces.find do |piece|
      encoding = Primitive.string_encoding(piece)
      encoding != US_ASCII && encoding != Primitive.string_encoding(source) &&
        escapes_high_byte?(piece)
    end
    foreign && source.ascii_only? ? source.force_encoding(foreign.encoding) : source
  end

  def self.escapes_high_byte?(text)
    Primitive.declares :rare
    text.ascii_only? && text.match?(/\\(?:x[89a-f]\h|[23][0-7]{2})/i)
  end

  def self.match_subject(value) = Primitive.symbol?(value) ? value.__text : to_str(value)

  # A Regexp or a String.
  def self.to_pattern(value)
    return value if Primitive.string?(value) || Primitive.kind_of?(value, Regexp)

    try_convert(value, String, :to_str) ||
      raise(TypeError, "wrong argument type #{describe(value)} (expected Regexp)")
  end

  def self.to_regexp(value)
    Primitive.kind_of?(value, Regexp) ? value : Regexp.new(to_pattern(value))
  end

  def self.regexp_error(message, source, options)
    raise RegexpError, "#{message}: #{regexp_literal_text(source, options)}"
  end

  def self.regexp_timeout(value)
    return if value.nil?

    seconds = implicit_float(value)
    raise ArgumentError, "invalid timeout: #{value}" unless seconds > 0

    [seconds, 18_446_744_073.709553].min
  end

  # Called now and then during a slow match. Gives the time of the first call.
  def self.check_regexp_timeout(regexp, started)
    now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    limit = regexp.timeout || Regexp.timeout
    raise Regexp::TimeoutError, "regexp match timeout" if limit && started && now - started > limit

    started || now
  end

  REGEXP_LETTERS = ["", "i", "x", "ix", "m", "mi", "mx", "mix"].freeze

  def self.regexp_letters(options)
    Primitive.array_at(REGEXP_LETTERS, options & 7)
  end

  def self.regexp_literal_text(source, options)
    Primitive.declares :rare
    body = regexp_body_text(source, encoding(readable_encoding))
    body.prepend("/") << "/" << regexp_letters(options) << (options.anybits?(32) ? "n" : "")
  end

  # The source as it would stand between slashes.
  def self.regexp_body_text(source, readable)
    return Primitive.string_copy(source) if plain_regexp_source?(source)

    text = source.encoding.ascii_compatible? ? source.__blank : +""
    escaped = false
    source.each_char do |character|
      text << "\\" if character == "/" && !escaped
      text << regexp_char_text(character, readable)
      escaped = !escaped && character == "\\"
    end
    text
  end

  # Whether it is all printable ASCII, with no slash.
  def self.plain_regexp_source?(source)
    index = 0
    while index < Primitive.string_bytesize(source)
      byte = Primitive.string_byte(source, index)
      return false if byte < 32 || byte > 126 || byte == 47

      index += 1
    end
    Primitive.string_ascii?(source)
  end

  def self.regexp_char_text(character, readable)
    code = Primitive.string_code_at(character, 0)
    return code.chr if code.between?(32, 126) || code.between?(9, 13)
    return format("\\x%02X", character.getbyte(0)) if code < 128
    return character if character.encoding == readable

    Primitive.string_inspect(character, US_ASCII)[1...-1]
  end
end
