module Core
  # The singleton methods of a class that Data.define makes.
  module DataClass
    def new(...)
      data = Primitive.allocate(self)
      if Primitive.core_method?(data, :initialize) && data.__fill(...)
        Primitive.set_frozen(data)
      else
        data.__initialize_by_name(...)
      end
      data
    end
    alias [] new

    def members = Primitive.array_copy(Record.members_of_class(self))
  end
end

class Data
  @members = [].freeze

  class << self
    undef new
  end

  def self.define(*names, &body)
    Primitive.declares :new_data
    members = Core::Record.member_names(names)
    writer = members.find { |member| member.end_with?("=") }
    raise ArgumentError, "invalid data member: #{writer}" if writer

    klass = Core::Record.new_class(self, members, Core::DataClass)
    Primitive.singleton_class(klass).undef_method(:define)
    inherited(klass)
    klass.class_eval(&body) if body
    klass
  end

  # Sets the members and gives true, if the arguments give exactly one value for each.
  def __fill(*values, **keywords)
    return Primitive.record_fill_from(self, keywords) if Primitive.array_size(values) == 0
    return false unless Primitive.array_size(values) == Primitive.record_arity(self)

    Primitive.fill_slots(self, values)
    Primitive.hash_size(keywords) == 0
  end

  def __initialize_by_name(*values, **keywords, &)
    unless values.empty?
      Core.check_arity(values.size + 1, 0, 0) unless keywords.empty?
      members = Primitive.record_members(self)
      Core.check_arity(values.size, members.size <= 1 ? members.size : 0, members.size)
      keywords = members.first(values.size).zip(values).to_h
    end
    initialize(**keywords, &)
  end

  def initialize(keywords = {})
    Core.check_frozen(self)
    Core.check_arity(1, 0, 0) unless Primitive.hash?(keywords)
    __fill_checking(keywords) unless Primitive.record_fill_from(self, keywords)
    Primitive.set_frozen(self)
  end

  def __fill_checking(keywords)
    missing = Primitive.array_copy(Primitive.record_members(self))
    unknown = []
    keywords.__each do |key, value|
      name = __name(key)
      index = Core::Record.index(self, name)
      next unknown << name unless index

      Primitive.slot_put(self, index, value)
      missing.delete(name.to_sym)
    end
    __raise_keywords("missing", missing) if keywords.size < Core::Record.size(self)
    __raise_keywords("unknown", unknown) unless unknown.empty?
    __raise_keywords("missing", missing) unless missing.empty?
  end

  def __raise_keywords(fault, names)
    shown = names.map { |name| Core.inspect_of(name) }.join(", ")
    raise ArgumentError, "#{fault} keyword#{"s" if names.size > 1}: #{shown}"
  end

  def initialize_copy(original)
    Primitive.set_frozen(Core::Record.copy(self, original))
    self
  end

  def with(*args, **changes)
    Core.check_arity(args.size, 0, 0)
    return self if changes.empty?

    data = Primitive.allocate(Primitive.class_of(self))
    data.initialize(**Core::Record.to_h(self), **changes)
    data
  end

  def members = Primitive.array_copy(Primitive.record_members(self))
  def to_h(&) = Core::Record.to_h(self).to_h(&)
  def deconstruct = Core::Record.values(self)
  def deconstruct_keys(keys) = Core::Record.deconstruct_keys(self, keys) { |key| __name(key) }

  # A Symbol or a String.
  def __name(key)
    return key if Primitive.symbol?(key)

    Core.try_convert(key, String, :to_str) || Core.to_symbol(key)
  end

  def ==(other) = Core::Record.alike?(:==, self, other) { |own, theirs| Core.equal(own, theirs) }
  def eql?(other) = Core::Record.alike?(:eql?, self, other) { |own, theirs| Core.eql(own, theirs) }
  def hash = Core::Record.hash_code(self)

  def inspect = Core::Record.describe(self, "data")
  alias to_s inspect
end
