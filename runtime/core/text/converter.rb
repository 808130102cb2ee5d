Primitive.declares :rare

class Encoding
  # Converts a stream piece by piece, and reports each error rather than only raising it.
  class Converter
    INVALID_MASK = 0xf
    INVALID_REPLACE = 0x2
    UNDEF_MASK = 0xf0
    UNDEF_REPLACE = 0x20
    UNDEF_HEX_CHARREF = 0x30
    UNIVERSAL_NEWLINE_DECORATOR = 0x100
    CRLF_NEWLINE_DECORATOR = 0x1000
    CR_NEWLINE_DECORATOR = 0x2000
    LF_NEWLINE_DECORATOR = 0x4000
    XML_TEXT_DECORATOR = 0x8000
    XML_ATTR_CONTENT_DECORATOR = 0x10000
    PARTIAL_INPUT = 0x20000
    AFTER_OUTPUT = 0x40000
    XML_ATTR_QUOTE_DECORATOR = 0x100000

    def self.search_convpath(source, destination, flags = nil, **options)
      new(source, destination, flags, **options).convpath
    end

    def self.asciicompat_encoding(encoding)
      encoding = Core::Transcoder.resolve(encoding)
      return if Primitive.string?(encoding) || encoding.ascii_compatible?
      return STATELESS_ISO_2022_JP if encoding == ISO_2022_JP

      UTF_8 if encoding.name.start_with?("UTF-16", "UTF-32")
    end

    def initialize(source, destination = undefined, flags = nil, **options)
      if Primitive.undefined?(destination)
        pairs, decorators = Core.to_ary(source).partition { |step| Primitive.array?(step) }
        source = pairs.first[0]
        destination = pairs.last[1]
        options = decorators.to_h { |name| [name.to_sym, true] }
      end
      @source = Core::Transcoder.resolve(source)
      @destination = Core::Transcoder.resolve(destination)
      if Primitive.string?(@source) || Primitive.string?(@destination) || @source == @destination
        Core::Transcoder.not_found(@source, @destination)
      end
      @options = flags.nil? ? options : __options_of(Core.to_int(flags))
      @transcoder = Core::Transcoder.new(@source, @destination, @options)
      @transcoder.check_convertible
      @unread = "".b
      @unwritten = "".b
      @status = :source_buffer_empty
    end

    def __options_of(flags)
      { invalid: (:replace if flags & INVALID_MASK == INVALID_REPLACE),
        undef: (:replace if flags & UNDEF_MASK == UNDEF_REPLACE),
        xml: (:text if flags.anybits?(XML_TEXT_DECORATOR)),
        universal_newline: flags.anybits?(UNIVERSAL_NEWLINE_DECORATOR),
        crlf_newline: flags.anybits?(CRLF_NEWLINE_DECORATOR),
        cr_newline: flags.anybits?(CR_NEWLINE_DECORATOR),
        lf_newline: flags.anybits?(LF_NEWLINE_DECORATOR) }
    end

    def source_encoding = @source
    def destination_encoding = @destination
    def replacement = @transcoder.replacement.dup
    def last_error = @error
    def inspect = "#<Encoding::Converter: #{@source} to #{@destination}>"

    def ==(other)
      Converter === other && convpath == other.convpath && replacement == other.replacement
    end

    def replacement=(text)
      text = Core.to_str(text)
      text.encode(@destination)
      @transcoder.replacement = text.dup
    end

    def convpath
      steps = [[@source, UTF_8], [UTF_8, @destination]].reject { |from, to| from == to }
      return steps unless @transcoder.newline

      steps.insert(@destination.ascii_compatible? ? -1 : -2, "#{@transcoder.newline}_newline")
    end

    def convert(text) = __convert_or_raise(Core.to_str(text).dup, true)
    def finish = __convert_or_raise(+"", false)

    def __convert_or_raise(text, partial_input)
      primitive_convert(text, out = +"", nil, nil, partial_input:)
      @error ? raise(@error) : out
    end

    def primitive_convert(source, out, offset = nil, size = nil, flags = nil, **options)
      offset = offset.nil? ? out.bytesize : Core.to_long(offset)
      size = Core.to_long(size) unless size.nil?
      raise ArgumentError, "negative output_byteoffset" if offset < 0
      raise ArgumentError, "output_byteoffset too big" if offset > out.bytesize
      raise ArgumentError, "negative output_bytesize" if size && size < 0

      options = flags if Primitive.hash?(flags)
      partial = options[:partial_input] || (Integer === flags && flags.anybits?(PARTIAL_INPUT))
      __read(source.nil? ? +"" : source, partial)
      written = @unwritten.slice!(0, size || @unwritten.bytesize)
      out.replace(out.byteslice(0, offset).append_as_bytes(written)).force_encoding(@destination)
      @status = :destination_buffer_full unless @unwritten.empty?
      @status
    end

    # Converts up to the first error, and leaves in `source` what follows it.
    def __read(source, partial)
      text = (@unread + source.b).force_encoding(@source)
      @unread.clear
      @error = nil
      @status = partial ? :source_buffer_empty : :finished
      offset = @source.dummy? || @destination.dummy? ? __read_piece(text, 0, text.bytesize) : 0
      while offset < text.bytesize && @error.nil?
        valid = Primitive.string_code_at(text, offset) >= 0
        offset += valid ? __read_char(text, offset) : __read_invalid(text, offset, partial)
      end
      source.replace(text.__after(offset).force_encoding(source.encoding))
    end

    # Each of these three gives the size of what it took.
    def __read_char(text, offset)
      __read_piece(text, offset, Primitive.string_char_size(text, offset))
    end

    def __read_piece(text, offset, size)
      @unwritten.append_as_bytes(@transcoder.convert(text.byteslice(offset, size)))
      size
    rescue UndefinedConversionError, InvalidByteSequenceError => error
      @error = error
      @status = UndefinedConversionError === error ? :undefined_conversion : :invalid_byte_sequence
      size
    end

    def __read_invalid(text, offset, partial)
      size = Primitive.string_invalid_size(text, offset)
      if partial && Primitive.string_cut_short?(text, offset)
        @unread.append_as_bytes(text.__after(offset))
        return size
      end
      return __read_piece(text, offset, size) if @options[:invalid]

      @error = @transcoder.invalid_error(text, offset, size)
      @status = @error.incomplete_input? ? :incomplete_input : :invalid_byte_sequence
      @unread << (@error.readagain_bytes || "")
      size + @unread.bytesize
    end

    def primitive_errinfo
      return [@status, nil, nil, nil, nil] unless @error

      undefined_char = UndefinedConversionError === @error
      [@status, @error.source_encoding_name, @error.destination_encoding_name,
       undefined_char ? @error.error_char.b : @error.error_bytes,
       (@error.readagain_bytes unless undefined_char) || ""]
    end

    def putback(size = nil)
      size = size.nil? ? @unread.bytesize : [Core.to_long(size), @unread.bytesize].min
      @unread.slice!(@unread.bytesize - size, size).force_encoding(@source)
    end

    def insert_output(text)
      @unwritten.append_as_bytes(Core.to_str(text).encode(@destination))
      nil
    end
  end
end
