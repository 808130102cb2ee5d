class Encoding
  class CompatibilityError < EncodingError
  end

  class << self
    undef :new

    def list = Core::ENCODINGS.dup
    def name_list = Core::ENCODINGS.flat_map(&:__own_names) + __roles.keys
    def default_external = Core.default_external
    def default_internal = Core.default_internal
    def locale_charmap = "UTF-8".encode(US_ASCII)

    def aliases
      pairs = Core::ENCODINGS.flat_map do |encoding|
        encoding.names.drop(1).map { |name| [name, encoding.name] }
      end
      pairs.to_h
    end

    def find(name)
      return name if Primitive.kind_of?(name, Encoding)

      name = Core.to_str(name)
      return default_internal if name.casecmp("internal") == 0

      Core.encoding(Core.encoding_index(name))
    end

    def default_external=(encoding)
      Core.warn_verbose("setting Encoding.default_external")
      raise ArgumentError, "default external can not be nil" if encoding.nil?

      Core.set_default_encodings(find(encoding), default_internal)
    end

    def default_internal=(encoding)
      Core.warn_verbose("setting Encoding.default_internal")
      Core.set_default_encodings(default_external, encoding.nil? ? nil : find(encoding))
    end

    def compatible?(left, right)
      if Primitive.string?(left) && Primitive.string?(right)
        index = Primitive.string_joint_encoding(left, right)
        return index < 0 ? nil : Core.encoding(index)
      end
      first = __of(left)
      second = __of(right)
      return unless first && second
      return first if first == second || (Primitive.string?(right) && right.empty?)
      return unless first.ascii_compatible? && second.ascii_compatible?
      return first if second == US_ASCII && !Primitive.string?(right)
      return second if first == US_ASCII && !Primitive.string?(left)

      second if [left, right].any? { |value| Primitive.string?(value) && value.ascii_only? }
    end

    def _load(name) = find(name)

    def __of(value)
      case value
      when Encoding then value
      when String, Symbol, Regexp then value.encoding
      when IO then value.internal_encoding || value.external_encoding
      end
    end

    # The names whose meaning a program can change.
    def __roles
      { "locale" => UTF_8, "external" => default_external, "filesystem" => default_external,
        "internal" => default_internal }.transform_keys { |name| name.encode(US_ASCII).freeze }
    end
  end

  undef :clone

  def __fill(index)
    @index = index
    Primitive.set_frozen(self)
    self
  end

  def __index = @index
  def __own_names = Primitive.encoding_names(@index).each(&:freeze)

  def __name_once
    Primitive.declares :rare
    name = Primitive.array_at(Primitive.encoding_names(@index), 0).freeze
    Primitive.variable_put(self, :name, name)
    name
  end

  def name = @name || __name_once
  alias to_s name

  def names = __own_names + Encoding.__roles.select { |_, encoding| encoding == self }.keys
  def dummy? = Primitive.encoding_dummy?(@index)
  def ascii_compatible? = Primitive.encoding_ascii_compatible?(@index)
  def inspect = "#<Encoding:#{__label}#{" (dummy)" if dummy?}>".force_encoding(US_ASCII)
  def __label = @index == Core::BINARY ? "BINARY (ASCII-8BIT)" : name
  def dup = raise(TypeError, "can't copy singleton #{name}")
  def _dump(_depth = nil) = name
end

module Core
  # Indices of encodings.def.
  BINARY = 0
  UTF_8 = 1
  US_ASCII = 2

  def self.define_encodings
    encodings = []
    while (index = Primitive.array_size(encodings)) < Primitive.encoding_count
      encoding = Primitive.allocate(Encoding).__fill(index)
      Primitive.array_push(encodings, encoding)
      names = Primitive.encoding_constants(index, Primitive.core_trimmed?)
      each_item(names) { |name| Primitive.constant_set(Encoding, name, encoding) }
    end
    Primitive.forbid_allocation(Encoding)
    encodings
  end

  def self.encoding(index) = Primitive.array_at(ENCODINGS, index)
  def self.default_external = @default_external
  def self.default_internal = @default_internal

  # The index of the encoding in which `inspect` leaves characters as they are.
  def self.readable_encoding = @readable_encoding

  def self.set_default_encodings(external, internal)
    @default_external = external
    @default_internal = internal
    shown = internal || external
    @readable_encoding = shown.ascii_compatible? ? shown.__index : US_ASCII
  end

  # The index of an Encoding or a name.
  def self.encoding_index(value)
    return value.__index if Primitive.kind_of?(value, Encoding)

    name = to_str(value)
    find_encoding(name) || raise(ArgumentError, "unknown encoding name - #{name}")
  end

  def self.find_encoding(name)
    Primitive.declares :rare
    index = Primitive.encoding_find(name)
    return index if index >= 0
    unless name.encoding.ascii_compatible?
      raise ArgumentError, "invalid encoding name (non ASCII)"
    end
    raise ArgumentError, "invalid encoding name (NUL byte)" if name.b.include?("\0")

    role = name.b.downcase
    role == "internal" ? default_internal&.__index || BINARY : Encoding.__roles[role]&.__index
  end

  ENCODINGS = define_encodings
  set_default_encodings(encoding(UTF_8), nil)
end
