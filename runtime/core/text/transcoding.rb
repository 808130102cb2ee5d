Primitive.declares :rare

class Encoding
  class ConverterNotFoundError < EncodingError
  end

  class UndefinedConversionError < EncodingError
    def __fill(source, destination, character)
      @source = source
      @destination = destination
      @character = character
      self
    end

    def source_encoding = @source
    def destination_encoding = @destination
    def source_encoding_name = @source&.name
    def destination_encoding_name = @destination&.name
    def error_char = @character
  end

  class InvalidByteSequenceError < EncodingError
    def __fill(source, destination, bytes, following, incomplete)
      @source = source
      @destination = destination
      @bytes = bytes
      @following = following
      @incomplete = incomplete
      self
    end

    def source_encoding = @source
    def destination_encoding = @destination
    def source_encoding_name = @source&.name
    def destination_encoding_name = @destination&.name
    def error_bytes = @bytes
    def readagain_bytes = @following
    def incomplete_input? = @incomplete
  end
end

module Core
  # Converts text between two encodings by way of UTF-8, under the options of String#encode.
  class Transcoder
    def self.encode(string, to, from, options)
      if Primitive.undefined?(to)
        to = Core.default_internal || string.encoding
        options = { invalid: :replace, undef: :replace, **options } if Core.default_internal
      end
      destination = resolve(to)
      source = Primitive.undefined?(from) || from.nil? ? string.encoding : resolve(from)
      return string.b if Primitive.string?(source) && source == destination

      not_found(source, destination) if Primitive.string?(source) || Primitive.string?(destination)
      text = string.__relabelled(source.__index)
      (options.empty? && convert_plainly(text, destination)) ||
        new(source, destination, options).convert(text)
    end

    # Gives nil if the text takes two steps, or if something in it cannot be converted.
    def self.convert_plainly(text, destination)
      source = text.encoding
      return text if source.equal?(destination)
      return text.force_encoding(destination) if text.ascii_only? && destination.ascii_compatible?

      other = source == Encoding::UTF_8 ? destination : (source if destination == Encoding::UTF_8)
      return if other.nil? || other.dummy? || other == Encoding::UTF8_MAC
      return unless Primitive.encoding_convertible?(other.__index)

      out = Primitive.string_with_capacity(text.bytesize, destination.__index)
      out if Primitive.transcode(out, text, 0) == text.bytesize
    end

    # An Encoding, or the name if there is none of that name.
    def self.resolve(value)
      return value if Primitive.kind_of?(value, Encoding)

      name = Core.to_str(value)
      index = Core.find_encoding(name)
      index ? Core.encoding(index) : name
    end

    def self.not_found(source, destination)
      raise Encoding::ConverterNotFoundError,
            "code converter not found (#{source} to #{destination})"
    end

    def initialize(source, destination, options)
      @source = source
      @destination = destination
      @replaces_invalid = replaces?(options[:invalid], "invalid byte sequence")
      @replaces_undefined = replaces?(options[:undef], "undefined character")
      @replacement = Core.to_str(options[:replace]) unless options[:replace].nil?
      @fallback = options[:fallback]
      @xml = choice(options[:xml], %i[text attr], "xml")
      @newline = choice(options[:newline], %i[universal crlf cr lf], "newline") ||
                 %i[universal crlf cr lf].find { |name| options[:"#{name}_newline"] }
    end

    def replaces?(option, subject)
      return !option.nil? if option.nil? || option == :replace

      raise ArgumentError, "unknown value for #{subject}"
    end

    def choice(option, known, name)
      return option if option.nil? || known.include?(option)

      detail = ": #{option}" if Primitive.symbol?(option)
      raise ArgumentError, "unexpected value for #{name} option#{detail}"
    end

    def xml = @xml
    def newline = @newline
    def replacement = @replacement || default_replacement

    def replacement=(text)
      @replacement = text
    end

    def default_replacement
      unicode = Primitive.encoding_unicode?(@destination.__index) || marked?(@destination)
      unicode ? "\uFFFD" : "?".__relabelled(US_ASCII)
    end

    def convert(text)
      Primitive.declares :rare
      same = @source == @destination
      if @source.ascii_compatible? && @destination.ascii_compatible? && (same || text.ascii_only?)
        text = text.scrub(@replacement) if @replaces_invalid
        return decorate(text.b).force_encoding(@destination)
      end
      return @replaces_invalid ? text.scrub(@replacement) : text if same && !@xml && !@newline

      check_convertible
      from_utf8(decorate(to_utf8(text)))
    end

    def check_convertible
      return if [@source, @destination].all? { |one| Primitive.encoding_convertible?(one.__index) }

      Transcoder.not_found(@source, @destination)
    end

    def decorate(text)
      text = escape_xml(text) if @xml
      case @newline
      when :universal, :lf then text.gsub("\r\n", "\n").gsub("\r", "\n")
      when :crlf then text.gsub("\n", "\r\n")
      when :cr then text.gsub("\n", "\r")
      else text
      end
    end

    def escape_xml(text)
      text = text.gsub("&", "&amp;").gsub("<", "&lt;").gsub(">", "&gt;")
      @xml == :text ? text : text.gsub('"', "&quot;").gsub("'", "&apos;").prepend('"') << '"'
    end

    # UTF-16 and UTF-32 start with a byte order mark.
    def marked?(encoding) = encoding == Encoding::UTF_16 || encoding == Encoding::UTF_32

    def to_utf8(text)
      text = without_mark(text) if marked?(text.encoding)
      return text if text.encoding == Encoding::UTF_8 && text.valid_encoding?

      text = text.unicode_normalize if text.encoding == Encoding::UTF8_MAC && text.valid_encoding?
      transcode(text, Encoding::UTF_8) do |offset, out|
        broken = Primitive.string_code_at(text, offset) < 0 || text.encoding.dummy?
        size = Primitive.string_invalid_size(text, offset)
        found = broken ? on_invalid(text, offset, size) : on_undefined(text.byteslice(offset, size))
        out << found.encode(Encoding::UTF_8)
        size
      end
    end

    def without_mark(text)
      little = text.getbyte(0) == 0xff
      text = text.dup.force_encoding("#{text.encoding}#{little ? "LE" : "BE"}")
      text.delete_prefix(0xfeff.chr(text.encoding))
    end

    def from_utf8(text)
      if marked?(@destination)
        text = "\uFEFF#{text}" unless text.empty?
        return text.encode("#{@destination}BE").force_encoding(@destination)
      end
      text = text.unicode_normalize(:nfd) if @destination == Encoding::UTF8_MAC
      transcode(text, @destination) do |offset, out|
        character = text.byteslice(offset, Primitive.string_char_size(text, offset))
        Primitive.string_append_bytes(out, substitute(on_undefined(character)))
        character.bytesize
      end
    end

    def substitute(text)
      text.encode(@destination)
    rescue Encoding::UndefinedConversionError
      raise ArgumentError, "too big fallback string" unless @replaces_undefined

      Transcoder.not_found(@source, @destination)
    end

    # The block deals with what is at an offset, and gives its size.
    def transcode(text, encoding)
      out = Primitive.string_with_capacity(text.bytesize, encoding.__index)
      offset = 0
      while (offset = Primitive.transcode(out, text, offset)) < text.bytesize
        offset += yield(offset, out)
      end
      out
    end

    # Both give a replacement, or raise.
    def on_invalid(text, offset, size)
      @replaces_invalid ? replacement : raise(invalid_error(text, offset, size))
    end

    def on_undefined(character)
      return "&#x#{character.ord.to_s(16).upcase};" if @xml && character.encoding == Encoding::UTF_8
      return replacement if @replaces_undefined

      callable = Primitive.proc?(@fallback) || Primitive.kind_of?(@fallback, Method)
      found = @fallback[character] if callable || Core.responds?(@fallback, :[])
      found.nil? ? raise(undefined_error(character)) : Core.to_str(found)
    end

    def invalid_error(text, offset, size)
      bytes = text.byteslice(offset, size).b
      incomplete = Primitive.string_cut_short?(text, offset)
      begun = Primitive.string_cut_short?(text.byteslice(offset, size), 0)
      unit = Primitive.encoding_unit_size(Primitive.string_encoding(text))
      following = text.byteslice(offset + size, unit).b if begun && !incomplete
      message = "#{"incomplete " if incomplete}#{bytes.dump}"
      message << " followed by #{following.dump}" if following
      target = @source == Encoding::UTF_8 ? @destination : Encoding::UTF_8
      Encoding::InvalidByteSequenceError.new("#{message} on #{@source}")
                                        .__fill(@source, target, bytes, following, incomplete)
    end

    def undefined_error(character)
      from = character.encoding
      to = from == Encoding::UTF_8 ? @destination : Encoding::UTF_8
      shown = from == Encoding::UTF_8 ? format("U+%04X", character.ord) : character.b.dump
      message = if from == @source && to == @destination
                  "#{shown} from #{from.__label} to #{to.__label}"
                else
                  "#{shown} to #{to} in conversion from #{@source} to UTF-8 to #{@destination}"
                end
      Encoding::UndefinedConversionError.new(message).__fill(from, to, character)
    end
  end
end
