module JSON
  module Ext
    module Generator
      # The options of a generation, and how deep it is.
      class State
        LAYOUT = %i[indent space space_before object_nl array_nl].freeze
        DEFAULTS = {
          indent: "", space: "", space_before: "", object_nl: "", array_nl: "", as_json: false,
          allow_nan: false, ascii_only: false, max_nesting: 100, script_safe: false, strict: false,
          depth: 0, buffer_initial_length: 1024
        }.freeze
        PLAIN_LAYOUT = DEFAULTS.values_at(*LAYOUT).freeze
        private_constant :LAYOUT, :DEFAULTS, :PLAIN_LAYOUT

        def self.from_state(options) = Primitive.kind_of?(options, State) ? options : new(options)
        def self.generate(object, options, io) = new(options).generate(object, io)

        # The settings are never changed in place, so copies may share them.
        def initialize(options = nil)
          @settings = DEFAULTS
          @layout = PLAIN_LAYOUT
          @depth = 0
          configure(options) if options
        end

        def configure(options)
          options = options.respond_to?(:to_hash) ? options.to_hash : options.to_h
          @settings = @settings.merge(options)
          @settings[:script_safe] = options[:escape_slash] if options.key?(:escape_slash)
          @layout = LAYOUT.map { |name| Core.to_str(@settings[name] || "") }
          @depth = Core.to_long(options[:depth] || 0) if options.key?(:depth)
          self
        end
        alias merge configure

        def to_h = @settings.slice(*DEFAULTS.keys).merge(max_nesting:, depth:)
        alias to_hash to_h

        def [](name) = respond_to?(name) ? public_send(name) : @settings[name.to_sym]

        def []=(name, value)
          configure(name.to_sym => value)
        end

        [*LAYOUT, :as_json, :buffer_initial_length].each do |name|
          define_method(name) { @settings[name] }
        end

        %i[allow_nan ascii_only script_safe strict].each do |name|
          define_method(:"#{name}?") { @settings[name] ? true : false }
        end

        DEFAULTS.each_key { |name| define_method(:"#{name}=") { |value| configure(name => value) } }

        alias script_safe script_safe?
        alias strict strict?

        def depth = @depth
        def max_nesting = @settings[:max_nesting] || 0
        def check_circular? = max_nesting != 0

        def generate(object, io = nil)
          text =
            if Core.json_custom?(object)
              Core.json_text(object, self, @depth)
            else
              __builtin(object)
            end
          io ? io.tap { io.write(text) } : text
        end

        # The flags are those of runtime/c/libraries/json.h.
        def __builtin(object)
          flags = (@settings[:allow_nan] ? 1 : 0) | (@settings[:ascii_only] ? 2 : 0) |
                  (@settings[:script_safe] ? 4 : 0)
          Primitive.json_generate(object, self, @layout, flags, Core.to_long(max_nesting), @depth)
        end

        def __at_depth(depth)
          return self if depth == @depth

          copy = dup
          Primitive.set(copy, :depth, depth)
          copy
        end
      end

      module GeneratorMethods
        module Builtin
          def to_json(state = nil, *) = State.from_state(state).__builtin(self)
        end

        module Fallback
          def to_json(state = nil, *) = State.from_state(state).__builtin(Core.to_str(to_s))
        end
      end
    end
  end

  State = Ext::Generator::State
end

class Object
  include JSON::Ext::Generator::GeneratorMethods::Fallback
end

[Hash, Array, String, Integer, Float, TrueClass, FalseClass, NilClass].each do |builtin|
  builtin.include(JSON::Ext::Generator::GeneratorMethods::Builtin)
end

# What the generator's C asks of Ruby.
class << Core
  # Whether the value may have a to_json of its own.
  def json_custom?(value)
    kind = Primitive.dispatch_class(value)
    !Primitive.immediate?(value) && !kind.equal?(Hash) && !kind.equal?(Array) &&
      !kind.equal?(String)
  end

  def json_text(value, state, depth)
    state = state.__at_depth(depth)
    return value.json if Primitive.kind_of?(value, JSON::Fragment)
    return state.__builtin(value.name) if Primitive.symbol?(value) && state.strict?
    return json_converted(value, state) if state.strict? || Primitive.float?(value)

    responds?(value, :to_json) ? to_str(value.to_json(state)) : state.__builtin(as_string(value))
  end

  def json_converted(value, state)
    converted = state.as_json && state.strict? ? state.as_json.call(value, false) : value
    return state.generate(converted) if !converted.equal?(value) && json_native?(converted)

    subject = Primitive.float?(converted) ? converted : class_name(converted)
    raise JSON::GeneratorError.new("#{subject} not allowed in JSON", converted)
  end

  def json_native?(value)
    Primitive.immediate?(value) || [String, Array, Hash, JSON::Fragment].any? { it === value }
  end

  def json_key(key, state)
    key = state.as_json.call(key, true) if state.strict? && state.as_json && !Primitive.string?(key)
    if state.strict? && !Primitive.string?(key) && !Primitive.symbol?(key)
      raise JSON::GeneratorError.new("#{class_name(key)} not allowed as object key in JSON", key)
    end

    text = key.to_s
    Primitive.string?(text) ? text : raise_misconverted(key, String, :to_s, text)
  end

  def json_utf8(text)
    relabelled = text.__relabelled(Core::UTF_8)
    return relabelled if text.encoding == Encoding::BINARY && relabelled.valid_encoding?
    if text.encoding == Encoding::UTF_8
      raise JSON::GeneratorError.new("source sequence is illegal/malformed utf-8", text)
    end

    text.encode(Encoding::UTF_8)
  rescue EncodingError => error
    raise JSON::GeneratorError.new(error.message, text)
  end
end
