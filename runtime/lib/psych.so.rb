# The half of Psych that CRuby writes in C. The other half, psych.rb, comes from the user's Ruby.
require "psych/syntax_error"

module Psych
  def self.libyaml_version = [0, 2, 5]

  class Handler
  end

  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3

    def mark = Mark.new(*@mark || [0, 0, 0])

    private

    def _native_parse(handler, source, path)
      parser = Primitive.yaml_parser(__utf8_text(source))
      loop do
        event = Primitive.yaml_parse(parser)
        raise Psych::SyntaxError.new(path, *event.drop(1)) if event[0].nil?

        @mark = [event[13], event[11], event[12]]
        handler.event_location(event[9], event[10], event[11], event[12])
        __deliver(handler, event)
        return self if event[0] == 2
      end
    end

    def __utf8_text(source)
      text = Core.to_str(source.respond_to?(:read) ? source.read : source)
      as_it_is = text.encoding == Encoding::BINARY || text.encoding == Encoding::US_ASCII
      as_it_is ? text : text.encode(Encoding::UTF_8)
    end

    def __deliver(handler, event)
      kind, value, anchor, tag, implicit, quoted, style, version, directives = event
      value &&= value.encode if Encoding.default_internal
      case kind
      when 6 then handler.scalar(value, anchor, tag, implicit, quoted, style)
      when 7 then handler.start_sequence(anchor, tag, implicit, style)
      when 8 then handler.end_sequence
      when 9 then handler.start_mapping(anchor, tag, implicit, style)
      when 10 then handler.end_mapping
      when 5 then handler.alias(anchor)
      when 3 then handler.start_document(version, directives.each_slice(2).to_a, implicit)
      when 4 then handler.end_document(implicit)
      when 1 then handler.start_stream(style)
      when 2 then handler.end_stream
      end
    end
  end

  class Emitter < Handler
    def initialize(io, options = nil)
      @io = io
      self.indentation = options ? options.indentation : 2
      self.line_width = options ? options.line_width : 0
      @canonical = options ? options.canonical : false
    end

    def indentation = @indentation
    def line_width = @line_width
    def canonical = @canonical

    def indentation=(columns)
      @indentation = Core.to_c_int(columns)
    end

    def line_width=(columns)
      @line_width = Core.to_c_int(columns)
    end

    def canonical=(canonical)
      @canonical = canonical
    end

    def start_stream(encoding) = __emit(1, style: encoding)
    def end_stream = __emit(2)
    def end_document(implicit = false) = __emit(4, implicit:)
    def alias(anchor) = __emit(5, anchor:)
    def start_sequence(anchor, tag, implicit, style) = __emit(7, anchor:, tag:, implicit:, style:)
    def end_sequence = __emit(8)
    def start_mapping(anchor, tag, implicit, style) = __emit(9, anchor:, tag:, implicit:, style:)
    def end_mapping = __emit(10)

    def start_document(version, tags, implicit)
      version = Core.check_type(version, Array).map { |number| Core.to_c_int(number) }
      directives = Core.check_type(tags || [], Array).flat_map do |pair|
        raise "tag tuple must be of length 2" if Core.check_type(pair, Array).size < 2

        pair.first(2).map { |text| __utf8(text) }
      end
      __emit(3, implicit:, version:, directives:)
    end

    def scalar(value, anchor, tag, plain, quoted, style)
      __emit(6, value:, anchor:, tag:, implicit: plain, quoted:, style:)
    end

    def __emit(kind, value: "", anchor: nil, tag: nil, implicit: false, quoted: false, style: 0,
               version: [], directives: [])
      @emitter ||= Primitive.yaml_emitter(@indentation, @line_width, @canonical)
      event = [kind, __utf8(value), anchor && __utf8(anchor), tag && __utf8(tag), implicit, quoted,
               Core.to_c_int(style), version, directives]
      text = Primitive.yaml_emit(@emitter, event)
      @io.write(text) unless text.empty?
      self
    end

    def __utf8(text)
      Core.check_type(text, String)
      if text.encoding == Encoding::UTF_8
        text
      else
        Core.quietly { text.encode(Encoding::UTF_8) } || text
      end
    end
  end

  class ClassLoader
    private

    def path2class(path)
      path.split("::").inject(Object) do |scope, name|
        raise ArgumentError, "undefined class/module #{path}" unless scope.const_defined?(name)

        scope.const_get(name)
      end
    end
  end

  module Visitors
    class Visitor
    end

    class ToRuby < Visitor
      private

      def build_exception(kind, message)
        kind.allocate.tap do |error|
          Exception.instance_method(:initialize).bind_call(error, message)
        end
      end
    end
  end
end
