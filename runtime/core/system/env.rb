Primitive.declares :rare

ENV = Object.new

module Core
  def self.environment_text(value, role)
    text = to_str(value)
    problem = if !text.encoding.ascii_compatible?
                "ASCII incompatible encoding: #{text.encoding}"
              elsif text.b.include?("\0")
                "contains null byte"
              end
    problem ? raise(ArgumentError, "bad environment variable #{role}: #{problem}") : text
  end
end

class << ENV
  include Enumerable

  def [](name)
    value = Primitive.environment_get(Core.environment_text(name, "name"))
    value && Core.external_text(value, Encoding::UTF_8).freeze
  end

  def []=(name, value)
    name = Core.environment_text(name, "name")
    return delete(name) && nil if value.nil?

    result = Primitive.environment_set(name, Core.environment_text(value, "value"))
    Core.checked(result, "setenv(#{name})")
    value
  end
  alias store []=

  def fetch(name, default = undefined)
    name = Core.to_str(name)
    has_default = !Primitive.undefined?(default)
    Core.warn("block supersedes default value argument") if block_given? && has_default
    value = self[name]
    return value if value
    return yield name if block_given?
    return default if has_default

    raise KeyError.new("key not found: \"#{name}\"", receiver: self, key: name)
  end

  def delete(name)
    name = Core.to_str(name)
    value = self[name]
    Primitive.environment_unset(name)
    value.nil? && block_given? ? yield(name) : value
  end

  def to_hash
    Primitive.environment_entries.to_h do |entry|
      pair = entry.b.partition("=").values_at(0, 2)
      pair.map { |text| Core.external_text(text, Encoding::UTF_8).freeze }
    end
  end

  def include?(name) = !self[name].nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value)
    value = Core.try_convert(value, String, :to_str)
    value && values.include?(value)
  end
  alias has_value? value?

  def size = Primitive.environment_entries.size
  alias length size

  def to_h(&) = to_hash.to_h(&)
  def to_a = to_hash.to_a
  def to_s = +"ENV"
  def inspect = to_hash.inspect
  def keys = to_hash.keys
  def values = to_hash.values
  def empty? = size == 0
  def invert = to_hash.invert
  def rehash = nil
  def key(value) = to_hash.key(Core.to_str(value))
  def values_at(*names) = names.map { |name| self[name] }
  def slice(*names) = names.to_h { |name| [name, self[name]] }.compact
  def except(*names) = to_hash.except(*names.map { |name| Core.to_str(name) })
  def freeze = raise(TypeError, "ENV cannot be frozen")

  def assoc(name)
    name = Core.to_str(name)
    [name, self[name]] if key?(name)
  end

  def rassoc(value)
    value = Core.try_convert(value, String, :to_str)
    value && to_hash.rassoc(value)
  end

  def each(&block) = block ? to_hash.each(&block) && self : __enumerator(__callee__)
  alias each_pair each
  def each_key(&block) = block ? keys.each(&block) && self : __enumerator(:each_key)
  def each_value(&block) = block ? values.each(&block) && self : __enumerator(:each_value)

  def select(&block) = block ? to_hash.select(&block) : __enumerator(__callee__)
  alias filter select
  def reject(&block) = block ? to_hash.reject(&block) : __enumerator(:reject)

  def select!(&block) = block ? __delete_all(reject(&block)) : __enumerator(__callee__)
  alias filter! select!
  def reject!(&block) = block ? __delete_all(select(&block)) : __enumerator(:reject!)
  def keep_if(&block) = block ? select!(&block) || self : __enumerator(:keep_if)
  def delete_if(&block) = block ? reject!(&block) || self : __enumerator(:delete_if)
  def clear = __delete_all(to_hash) || self

  def shift
    name = keys.first
    [name, delete(name)] if name
  end

  def update(*hashes)
    hashes.each do |hash|
      Core.to_hash(hash).each do |name, value|
        self[name] = block_given? && key?(name) ? yield(name, self[name], value) : value
      end
    end
    self
  end
  alias merge! update

  def replace(hash)
    wanted = Core.to_hash(hash).to_h do |name, value|
      [Core.environment_text(name, "name"), Core.environment_text(value, "value")]
    end
    update(wanted).keep_if { |name, _| wanted.key?(name) }
  end

  def clone(freeze: nil)
    Core.check_freeze_option(self, freeze)
    raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
  end

  def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def __enumerator(name) = Core.enumerator(self, name) { size }
  def __delete_all(pairs) = pairs.empty? ? nil : pairs.each_key { |name| delete(name) } && self
end
