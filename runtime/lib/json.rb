module JSON
  VERSION = "2.18.0"
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Float::INFINITY
  JSON_LOADED = true

  class JSONError < StandardError
  end

  class ParserError < JSONError
    def line = @line
    def column = @column
  end

  class NestingError < ParserError
  end

  class GeneratorError < JSONError
    def initialize(message = nil, invalid_object = nil)
      super(message)
      @invalid_object = invalid_object
    end

    def invalid_object = @invalid_object

    def detailed_message(...)
      @invalid_object.nil? ? super : "#{super}\nInvalid object: #{@invalid_object.inspect}"
    end
  end

  # Text that is already JSON.
  Fragment = Struct.new(:json) do
    def initialize(json) = super(Core.to_str(json))
    def to_json(*) = json
  end

  autoload :GenericObject, "json/generic_object"
end

require "json/parser"
require "json/generator"

module JSON
  # A reusable pair of a strict generator and a parser. The block converts other objects.
  class Coder
    def initialize(options = nil, &as_json)
      @options = options || {}
      @state = State.new(@options.merge(strict: true, as_json:))
    end

    def dump(object, io = nil) = @state.generate(object, io)
    alias generate dump

    def load(source) = Parser.new(source, @options).parse
    alias parse load

    def load_file(path) = load(File.read(path, encoding: Encoding::UTF_8))
  end

  class << self
    def [](object, options = nil)
      source = object.to_str if object.respond_to?(:to_str)
      Primitive.string?(source) ? parse(source, options) : generate(object, options)
    end

    def parser = Parser
    def generator = Ext::Generator
    def state = State
    def create_id = Thread.current[:json_create_id] || "json_class"

    def load_default_options
      @load_options ||= { allow_nan: true, allow_blank: true, create_additions: nil }
    end

    def dump_default_options = @dump_options ||= { max_nesting: false, allow_nan: true }

    def create_id=(id)
      Thread.current[:json_create_id] = id.dup.freeze
    end

    def __load(source, callback, options)
      source = source.to_io if !source.respond_to?(:to_str) && source.respond_to?(:to_io)
      source = source.read if !source.respond_to?(:to_str) && source.respond_to?(:read)
      source = "null" if options[:allow_blank] && (source.nil? || Core.to_str(source).empty?)
      parse(source, callback ? options.merge(on_load: callback.to_proc) : options)
    end
  end

  module_function

  def parse(source, options = nil) = Parser.new(source, options).parse

  def parse!(source, options = nil)
    JSON.parse(source, { allow_nan: true, max_nesting: false, **options })
  end

  def load_file(path, options = nil) = JSON.parse(File.read(path, encoding: "UTF-8"), options)
  def load_file!(path, options = nil) = JSON.parse!(File.read(path, encoding: "UTF-8"), options)

  def load(source, callback = nil, options = nil)
    callback, options = nil, callback if Primitive.hash?(callback)
    JSON.__load(source, callback, { **JSON.load_default_options, **options })
  end

  def unsafe_load(source, callback = nil, options = nil)
    callback, options = nil, callback if Primitive.hash?(callback)
    JSON.load(source, callback, { max_nesting: false, create_additions: true, **options })
  end

  def generate(object, options = nil) = State.from_state(options).generate(object)

  def fast_generate(object, options = nil)
    JSON.generate(object, { max_nesting: false, **options })
  end

  def pretty_generate(object, options = nil)
    return options.generate(object) if Primitive.kind_of?(options, State)

    layout = { indent: "  ", space: " ", object_nl: "\n", array_nl: "\n" }
    JSON.generate(object, layout.merge(options.to_h))
  end

  # After the object come any of a stream, a limit on nesting and options.
  def dump(object, *arguments)
    options = JSON.dump_default_options.merge(Primitive.hash?(arguments.last) ? arguments.pop : {})
    limits, streams = arguments.compact.partition { |argument| Primitive.integer?(argument) }
    options[:max_nesting] = limits[0] unless limits.empty?
    io = streams[0].respond_to?(:to_io) ? streams[0].to_io : streams[0]
    State.new(options).generate(object, io)
  rescue NestingError
    raise ArgumentError, "exceed depth limit"
  end
end

module Kernel
  def JSON(object, options = nil) = JSON[object, options]

  def j(*objects)
    objects.each { |object| puts JSON.generate(object, allow_nan: true, max_nesting: false) }
    nil
  end

  def jj(*objects)
    objects.each { |object| puts JSON.pretty_generate(object, allow_nan: true, max_nesting: false) }
    nil
  end

  private :JSON, :j, :jj
end
