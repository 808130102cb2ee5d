# A Set's members are the keys of a Hash.
class Set
  include Enumerable

  def self.[](*members)
    set = Primitive.allocate(self)
    members.__each { |member| set.__table.__store(member, true) }
    set
  end

  def initialize(source = nil)
    Core.check_frozen(self)
    @table ||= {}
    return if source.nil?

    __each_of(source) { |item| @table.__store(block_given? ? yield(item) : item, true) }
  end

  def initialize_copy(original)
    @table = Primitive.hash_copy(original.__table)
    self
  end

  # A subclass's `initialize` need not call this class's.
  def __table = @table || (Primitive.frozen?(self) ? {} : @table = {})

  def __each_of(source, &)
    return source.__each(&) if Primitive.array?(source) || Primitive.kind_of?(source, Set)
    return source.each_entry(&) if source.respond_to?(:each_entry)
    return source.each(&) if source.respond_to?(:each)

    raise ArgumentError, "value must be enumerable"
  end

  def __each
    table = __table
    table.__each_index { |index| yield Primitive.hash_key_at(table, index) }
    self
  end

  def each(&) = block_given? ? __each(&) : __enumerator(:each)

  def size = Primitive.hash_size(__table)
  alias length size
  def empty? = Primitive.hash_size(__table) == 0

  def include?(item) = __table.__has?(item)
  alias member? include?
  alias === include?

  def to_a = Primitive.hash_keys(__table)

  def to_set(*args, &)
    is_plain = Primitive.same?(Primitive.class_of(self), Set)
    is_plain && args.empty? && !block_given? ? self : super
  end

  def add(item)
    Core.check_frozen(self)
    __add_in_ruby(item) unless Primitive.hash_store(__table, item, true)
    self
  end
  alias << add

  def __add_in_ruby(item)
    if Primitive.hash_iterating?(@table) && !@table.__has?(item)
      raise RuntimeError, "can't add a new item into set during iteration"
    end

    @table.__store(item, true)
  end

  def add?(item)
    size = Primitive.hash_size(__table)
    Core.check_frozen(self)
    __add_in_ruby(item) unless Primitive.hash_store(@table, item, true)
    self if Primitive.hash_size(@table) > size
  end

  def delete(item)
    Core.check_frozen(self)
    __table.delete(item)
    self
  end

  def delete?(item)
    Core.check_frozen(self)
    self if __table.delete(item)
  end

  def clear
    Core.check_frozen(self)
    __table.clear
    self
  end

  def __check_changeable(complaint)
    Core.check_frozen(self)
    raise RuntimeError, complaint if Primitive.hash_iterating?(__table)
  end

  def merge(*sources, **nil)
    __check_changeable("cannot add to set during iteration")
    sources.__each { |source| __each_of(source) { |item| @table.__store(item, true) } }
    self
  end

  def subtract(source)
    Core.check_frozen(self)
    __each_of(source) { |item| __table.delete(item) }
    self
  end

  def replace(source)
    __check_changeable("cannot replace set during iteration")
    return initialize_copy(source) if Primitive.kind_of?(source, Set)

    table = @table.__empty_copy
    __each_of(source) { |item| table.__store(item, true) }
    @table = table
    self
  end

  def compare_by_identity? = Primitive.identity_hash?(__table)

  def compare_by_identity
    return self if compare_by_identity?

    __check_changeable("compare_by_identity during iteration")
    @table.compare_by_identity
    self
  end

  def reset
    __check_changeable("reset during iteration")
    @table.rehash
    self
  end

  def __keep
    Core.check_frozen(self)
    self if __table.__keep { |member, _| yield member }
  end

  def select!(&) = block_given? ? __keep(&) : __enumerator(__callee__)
  alias filter! select!
  def keep_if(&) = block_given? ? __keep(&) || self : __enumerator(:keep_if)
  def reject! = block_given? ? __keep { |member| !yield(member) } : __enumerator(:reject!)

  def delete_if
    block_given? ? __keep { |member| !yield(member) } || self : __enumerator(:delete_if)
  end

  def map!(&)
    return __enumerator(__callee__) unless block_given?

    Core.check_frozen(self)
    replace(__with_members(to_a.map(&)))
  end
  alias collect! map!

  def __with_members(members) = Primitive.class_of(self)[*members]

  def |(other) = dup.merge(other)
  alias + |
  alias union |

  def -(other) = dup.subtract(other)
  alias difference -

  def &(other)
    common = Primitive.allocate(Primitive.class_of(self))
    kept = common.__table
    walks_self = Primitive.kind_of?(other, Set) && other.size >= size
    table = walks_self ? other.__table : __table
    __each_of(walks_self ? self : other) { |item| kept.__store(item, true) if table.__has?(item) }
    common
  end
  alias intersection &

  def ^(other)
    result = dup
    other = Set.new(other) unless Primitive.kind_of?(other, Set)
    other.__each { |item| result.add?(item) || result.delete(item) }
    result
  end

  def __checked(other)
    Primitive.kind_of?(other, Set) ? other : raise(ArgumentError, "value must be a set")
  end

  def __subset?(other, spare) = __table.__subset?(other.__table, spare)

  def subset?(other) = __subset?(__checked(other), 0)
  alias <= subset?
  def proper_subset?(other) = __subset?(__checked(other), 1)
  alias < proper_subset?
  def superset?(other) = __checked(other).__subset?(self, 0)
  alias >= superset?
  def proper_superset?(other) = __checked(other).__subset?(self, 1)
  alias > proper_superset?

  def <=>(other)
    return unless Primitive.kind_of?(other, Set)

    order = size <=> other.size
    order if order > 0 ? other.__subset?(self, 0) : __subset?(other, 0)
  end

  def intersect?(other)
    return other.intersect?(self) if Primitive.kind_of?(other, Set) && other.size > size

    __each_of(other) { |item| return true if __table.__has?(item) }
    false
  end

  def disjoint?(other) = !intersect?(other)

  def ==(other) = Primitive.kind_of?(other, Set) && __table == other.__table
  alias eql? ==
  def hash = __table.hash

  def flatten = __with_members(__flat_members([]))
  def flatten! = (replace(flatten) if any?(Set))

  def __flat_members(members)
    Core.guard_recursion(:flatten, self) do |recursive|
      raise ArgumentError, "tried to flatten recursive Set" if recursive

      __each do |item|
        Primitive.kind_of?(item, Set) ? item.__flat_members(members) : members << item
      end
    end
    members
  end

  def classify(&)
    return __enumerator(:classify) unless block_given?

    to_a.group_by(&).transform_values { |members| __with_members(members) }
  end

  def divide(&block)
    return __enumerator(:divide) unless block

    Set.new(block.arity == 2 ? __components(&block) : classify(&block).values)
  end

  # The Sets of members that the block links, directly or through others.
  def __components
    members = to_a
    groups = members.map { |member| [member] }
    members.each_index.to_a.combination(2) do |left, right|
      next if Primitive.same?(groups[left], groups[right])
      next unless yield(members[left], members[right]) && yield(members[right], members[left])

      absorbed = groups[right]
      joined = groups[left].concat(absorbed)
      groups.map! { |group| Primitive.same?(group, absorbed) ? joined : group }
    end
    groups.uniq(&:object_id).map { |group| __with_members(group) }
  end

  def join(separator = nil) = to_a.join(separator)

  def inspect
    is_plain = Primitive.same?(Primitive.class_of(self), Set)
    Core.guard_recursion(:inspect, self) do |recursive|
      members = recursive ? "..." : to_a.map { |member| Core.inspect_of(member) }.join(", ")
      is_plain ? "Set[#{members}]" : "#<#{Core.class_name(self)}: {#{members}}>"
    end
  end
  alias to_s inspect
end
