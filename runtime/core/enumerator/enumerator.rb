module Core
  # The Enumerator that a method gives when it has no block. The block here gives its size.
  def self.enumerator(receiver, name, *args, **keywords, &size)
    klass = Primitive.kind_of?(receiver, Enumerator::Lazy) ? Enumerator::Lazy : Enumerator
    Primitive.allocate(klass).__enumerate(receiver, name, args, keywords, size)
  end

  # An optional argument, as a list of what was passed.
  def self.given(argument) = Primitive.undefined?(argument) ? [] : [argument]
end

module Kernel
  def to_enum(name = :each, *args, **keywords, &size)
    sizer = size && -> { size.call(*args, **keywords) }
    name = Core.to_symbol(name)
    source = Primitive.string?(self) ? Core.match_source(self, name, Primitive.caller_frame) : self
    Core.enumerator(source, name, *args, **keywords, &sizer)
  end
  alias enum_for to_enum
end

class Enumerator
  include Enumerable

  class Yielder
    def initialize(&block)
      raise LocalJumpError, "no block given" unless block

      @block = block
      self
    end

    def yield(...) = Primitive.call_proc(@block, ...)

    def <<(value)
      Primitive.call_proc(@block, value)
      self
    end

    def to_proc = method(:yield).to_proc
  end

  class Generator
    include Enumerable

    def initialize(&block)
      raise LocalJumpError, "no block given" unless block

      @block = block
      self
    end

    def each(*args, &) = Primitive.call_proc(@block, Yielder.new(&), *args)
  end

  def initialize(size = nil, &block)
    raise ArgumentError, "no block given" unless block

    __enumerate(Generator.new(&block), :each, [], nil, Enumerator.__checked_size(size))
  end

  def self.__checked_size(size)
    is_ready = size.nil? || size.respond_to?(:call) || Core.equal(Float::INFINITY, size)
    is_ready ? size : Core.to_int(size)
  end

  def initialize_copy(original)
    raise TypeError, "can't copy execution context" if Primitive.get(original, :cursor)

    self
  end

  # `size` is nil, a number, or something to call for it.
  def __enumerate(receiver, name, args, keywords, size)
    @receiver = receiver
    @name = name
    @args = args
    @keywords = keywords.nil? || keywords.empty? ? nil : keywords
    @size = size
    self
  end

  def each(*more, &)
    return more.empty? ? self : __with_arguments(more) unless block_given?
    return __with_arguments(more).each(&) unless more.empty?

    __run(&)
  end

  def __run(&)
    args = @args || raise(ArgumentError, "uninitialized enumerator")
    return Primitive.send(@receiver, @name, *args, **@keywords, &) if @keywords

    args.empty? ? Primitive.send(@receiver, @name, &) : Primitive.send(@receiver, @name, *args, &)
  end

  def __with_arguments(more)
    copy = Primitive.allocate(Primitive.class_of(self))
    copy.__enumerate(@receiver, @name, __all_arguments + more, nil, nil)
  end

  def size = @size.respond_to?(:call) ? @size.call : @size

  def with_index(offset = 0)
    return __enumerator(:with_index, offset) unless block_given?

    index = (offset.nil? ? 0 : Core.to_int(offset)) - 1
    each { |packed| yield packed, index += 1 }
  end

  def each_with_index(&) = block_given? ? with_index(0, &) : __enumerator(:each_with_index)

  def with_object(memo)
    return __enumerator(:with_object, memo) unless block_given?

    each { |packed| yield packed, memo }
    memo
  end
  alias each_with_object with_object

  def +(other) = chain(other)

  def inspect
    return "#<#{Core.class_name(self)}: uninitialized>" unless @args

    Core.guard_recursion(:inspect, self) do |recursive|
      "#<#{Core.class_name(self)}: #{recursive ? "..." : __source_text}>"
    end
  end

  def __all_arguments = @keywords ? [*@args, @keywords] : @args
  def __source_text = "#{Core.inspect_of(@receiver)}:#{__call_text(@name, __all_arguments)}"

  def __call_text(name, args)
    return name.name if args.empty?

    shown = args.map { |arg| Core.inspect_of(arg) }
    last = args.last
    shown[-1] = shown[-1][1..-2] if Primitive.hash?(last) && !last.empty? && last.keys.all?(Symbol)
    "#{name}(#{shown.join(", ")})"
  end
end
