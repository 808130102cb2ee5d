module Core
  # The singleton methods of a class that Struct.new makes.
  module StructClass
    def new(...)
      struct = Primitive.allocate(self)
      struct.initialize(...)
      struct
    end
    alias [] new

    def members = Primitive.array_copy(Record.members_of_class(self))
    def keyword_init? = Primitive.get(Record.defining_class(self), :keyword_init)
    def inspect = keyword_init? ? "#{self}(keyword_init: true)" : to_s
  end
end

class Struct
  include Enumerable

  @members = [].freeze

  def self.new(*names, keyword_init: nil, &body)
    Primitive.declares :new_struct
    first = Primitive.array_entry(names, 0)
    unless Primitive.symbol?(first)
      constant = first
      names.shift
    end
    members = Core::Record.member_names(names)
    klass = Core::Record.new_class(self, members, Core::StructClass)
    Primitive.set(klass, :keyword_init, keyword_init.nil? ? nil : !!keyword_init)
    members.__each { |member| Primitive.define_writer(klass, :"#{member}=", member) }
    __name_struct(Core.to_str(constant), klass) unless constant.nil?
    inherited(klass)
    klass.class_eval(&body) if body
    klass
  end

  def self.__name_struct(name, klass)
    unless name.match?(/\A[[:upper:]][[:word:]]*\z/)
      raise NameError.new("identifier #{name} needs to be constant", name, receiver: self)
    end

    if const_defined?(name, false)
      Core.warn("redefining constant #{self}::#{name}")
      remove_const(name)
    end
    const_set(name, klass)
  end

  def initialize(...)
    values = Core.list(...)
    if Primitive.array_size(values) == Primitive.record_arity(self) &&
       !Primitive.hash?(Primitive.array_entry(values, 0)) && !Primitive.frozen?(self)
      Primitive.fill_slots(self, values)
    else
      __initialize_generally(...)
    end
    nil
  end

  def __initialize_generally(*values, **keywords)
    Core.check_frozen(self)
    by_keyword = Primitive.class_of(self).keyword_init?
    return __initialize_by_name(keywords) if by_keyword != false && values.empty?

    values << keywords unless keywords.empty?
    if by_keyword
      Core.check_arity(values.size, 0, 0) unless values.size == 1 && Primitive.hash?(values[0])
      return __initialize_by_name(values[0])
    end
    raise ArgumentError, "struct size differs" if values.size > __size

    Primitive.array_fill(values, __size, 0, nil)
    Primitive.fill_slots(self, values)
  end

  def __initialize_by_name(keywords)
    return if Primitive.record_fill_from(self, keywords)

    Primitive.fill_slots(self, Array.new(__size))
    unknown = []
    keywords.__each do |key, value|
      index = Core::Record.index(self, key)
      index ? Primitive.slot_put(self, index, value) : unknown << key
    end
    raise ArgumentError, "unknown keywords: #{unknown.join(", ")}" unless unknown.empty?
  end

  def initialize_copy(original) = Core::Record.copy(self, original)

  def members = Primitive.array_copy(Primitive.record_members(self))

  def __size = Core::Record.size(self)
  def size = __size
  alias length size

  def to_a = Core::Record.values(self)
  alias values to_a
  alias deconstruct to_a

  def to_h(&) = Core::Record.to_h(self).to_h(&)
  def deconstruct_keys(keys) = Core::Record.deconstruct_keys(self, keys)

  def [](key) = Primitive.slot_at(self, __slot(key))

  def []=(key, value)
    index = __slot(key)
    Core.check_frozen(self)
    Primitive.slot_put(self, index, value)
    value
  end

  def __slot(key) = Core::Record.index(self, key) || __raise_no_slot(key)

  def __raise_no_slot(key)
    if Primitive.symbol?(key) || Primitive.string?(key)
      raise NameError.new("no member '#{key}' in struct", key, receiver: self)
    end

    index = Core.to_long(key)
    fault = index < 0 ? "small" : "large"
    raise IndexError, "offset #{index} too #{fault} for struct(size:#{__size})"
  end

  def dig(key, *keys)
    index = Core::Record.index(self, key)
    Core.dig(index && Primitive.slot_at(self, index), keys)
  end

  def values_at(*selectors)
    values = Core::Record.values(self)
    selectors.flat_map do |selector|
      next values.values_at(selector) if Primitive.kind_of?(selector, Range)

      [values[__slot(Core.to_long(selector))]]
    end
  end

  def each
    return __enumerator(:each) unless block_given?

    __size.times { |index| yield Primitive.slot_at(self, index) }
    self
  end

  def each_pair
    return __enumerator(:each_pair) unless block_given?

    Primitive.record_members(self).__each_with_index do |member, index|
      yield [member, Primitive.slot_at(self, index)]
    end
    self
  end

  def select(&) = block_given? ? Core::Record.values(self).select(&) : __enumerator(__callee__)
  alias filter select

  def ==(other) = Core::Record.alike?(:==, self, other) { |own, theirs| Core.equal(own, theirs) }
  def eql?(other) = Core::Record.alike?(:eql?, self, other) { |own, theirs| Core.eql(own, theirs) }
  def hash = Core::Record.hash_code(self)

  def inspect = Core::Record.describe(self, "struct")
  alias to_s inspect
end
