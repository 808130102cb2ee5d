class CGI
  module Escape
    def escape(text) = Primitive.escape_url(Core.to_str(text), true)
    def escapeURIComponent(text) = Primitive.escape_url(Core.to_str(text), false)
    def unescape(text, encoding = Encoding::UTF_8) = __unescape(text, encoding, true)
    def unescapeURIComponent(text, encoding = Encoding::UTF_8) = __unescape(text, encoding, false)

    def __unescape(text, encoding, plus_for_space)
      text = Core.to_str(text)
      plain = Primitive.unescape_url(text, plus_for_space).force_encoding(encoding)
      plain.valid_encoding? ? plain : plain.force_encoding(text.encoding)
    end

    def escapeHTML(text) = __in_ascii(text) { |plain| Primitive.escape_html(plain) }

    def unescapeHTML(text)
      __in_ascii(text) do |plain|
        limit = { Encoding::UTF_8 => 0x10ffff, Encoding::ISO_8859_1 => 256 }[plain.encoding] || 128
        bytes = plain.b.gsub(/&(?:apos|amp|quot|gt|lt|#\d+|#[xX]\h+);/) do |entity|
          __entity_bytes(entity[1...-1], limit) || entity
        end
        bytes.force_encoding(plain.encoding)
      end
    end

    def __entity_bytes(name, limit)
      named = %w[apos amp quot gt lt].index(name)
      return %('&"><)[named] if named

      code = name[1].casecmp?("x") ? name[2..].hex : name[1..].to_i
      [code].pack(limit > 256 ? "U" : "C").b if code < limit
    end

    # Yields the text in an encoding that extends ASCII, and converts the result back.
    def __in_ascii(text)
      text = Core.to_str(text)
      return yield text if text.encoding.ascii_compatible?

      yield(text.encode(Encoding::UTF_8)).encode(text.encoding)
    end

    def escapeElement(text, *names)
      names = names.flatten
      return text if names.empty?

      text.gsub(%r{</?(?:#{names.join("|")})\b[^<>]*>?}i) { |tag| escapeHTML(tag) }
    end

    def unescapeElement(text, *names)
      names = names.flatten
      return text if names.empty?

      inside = "(?:[^&]|&(?![gl]t;)\\w+;)*+"
      text.gsub(%r{&lt;/?(?:#{names.join("|")})\b#{inside}(?:&gt;)?}i) { |tag| unescapeHTML(tag) }
    end

    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
    alias escape_html escapeHTML
    alias h escapeHTML
    alias unescape_html unescapeHTML
    alias escape_element escapeElement
    alias unescape_element unescapeElement
  end

  include Escape
  extend Escape
end
