module JSON
  module Ext
    class Parser
      def self.parse(source, options = nil) = new(source, options).parse

      def initialize(source, options = nil)
        @source = Core.to_str(source)
        @source = __in_utf8(@source) unless @source.encoding == Encoding::UTF_8
        @options = options && Core.to_hash(options)
        return unless @options && @options[:symbolize_names] && @options[:create_additions]

        raise ArgumentError,
              "options :symbolize_names and :create_additions cannot be  used in conjunction"
      end

      def source = @source.dup

      def parse
        raise TypeError, "uninitialized instance" unless @source
        return Primitive.json_parse(@source, 0, 100, nil) if @options.nil?

        limit = Core.to_long(@options.fetch(:max_nesting, 100) || 0)
        value = Primitive.json_parse(@source, __flags, limit, __decimal_reader)
        __rebuilds? ? __rebuild(value) : value
      end

      def __in_utf8(text)
        text.encoding == Encoding::BINARY ? text.dup.force_encoding("UTF-8") : text.encode("UTF-8")
      end

      # The flags of runtime/c/libraries/json.h.
      def __flags
        (@options[:allow_nan] ? 1 : 0) | (@options[:symbolize_names] ? 2 : 0) |
          (@options[:freeze] ? 4 : 0) | (@options[:allow_trailing_comma] ? 8 : 0) |
          (@options[:allow_duplicate_key] == false ? 16 : 0) |
          (@options[:allow_control_characters] ? 32 : 0)
      end

      def __decimal_reader
        kind = @options[:decimal_class]
        return if kind.nil? || kind == Float
        return ->(text) { kind.try_convert(text) } if kind.respond_to?(:try_convert)
        return ->(text) { kind.new(text) } if kind.respond_to?(:new)

        ->(text) { Kernel.send(kind.name, text) }
      end

      def __rebuilds?
        @options[:object_class] || @options[:array_class] || @options[:on_load] ||
          @options[:create_additions] || @options.fetch(:create_additions, false).nil?
      end

      # Makes the classes that the options ask for, from the leaves up.
      def __rebuild(value)
        if Primitive.hash?(value)
          value = __rebuild_object(value)
        elsif Primitive.array?(value)
          list = (@options[:array_class] || Array).new
          value = value.each_with_object(list) { |item, all| all << __rebuild(item) }
        elsif Primitive.string?(value) && @options[:create_additions] && @options[:match_string]
          value = __rebuild_string(value)
        end
        value = @options[:on_load].call(value) if @options[:on_load]
        @options[:freeze] ? value.freeze : value
      end

      def __rebuild_object(members)
        object = (@options[:object_class] || Hash).new
        members.each { |key, value| object[__rebuild(key)] = __rebuild(value) }
        name = members[@options[:create_id] || JSON.create_id]
        return object if name.nil? || @options.fetch(:create_additions, false) == false

        kind = Core.quietly { Object.const_get(name) }
        raise ArgumentError, "can't get const #{name}: uninitialized constant #{name}" unless kind

        __creatable?(kind) ? kind.json_create(object) : object
      end

      def __rebuild_string(text)
        _, kind = @options[:match_string].find do |pattern, candidate|
          __creatable?(candidate) && pattern.match?(text)
        end
        kind ? kind.json_create(text) : text
      end

      def __creatable?(kind)
        kind.respond_to?(:json_creatable?) ? kind.json_creatable? : kind.respond_to?(:json_create)
      end
    end
  end

  Parser = Ext::Parser
end

class << Core
  # A %s in the message stands for the token at the offset.
  def json_syntax_error(message, text, offset)
    before = text.byteslice(0, offset).b
    line = before.count("\n") + 1
    column = offset - (before.rindex("\n") || -1)
    rest = text.byteslice(offset, 32)
    token = rest.b[/\A[^\0\s]*/].force_encoding(Encoding::UTF_8).scrub("")
    shown = rest.empty? ? "EOF" : (token.empty? ? rest.scrub("") : "'#{token}'")
    error = JSON::ParserError.new("#{message.sub("%s") { shown }} at line #{line} column #{column}")
    Primitive.set(error, :line, line)
    Primitive.set(error, :column, column)
    raise error
  end
end
