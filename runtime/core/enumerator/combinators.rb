# Enumerators made from other enumerables, or from a rule.
class Enumerator
  class Producer
    def each
      value = Primitive.undefined?(@first) ? @rule.call : @first
      while true
        yield value
        value = @rule.call(value)
      end
    rescue StopIteration
      value
    end

    def inspect = "#<Enumerator::Producer>"
  end

  def self.produce(first = undefined, size: Float::INFINITY, &rule)
    raise ArgumentError, "no block given" unless rule

    producer = Primitive.allocate(Producer)
    Primitive.set(producer, :first, first)
    Primitive.set(producer, :rule, rule)
    Primitive.allocate(Enumerator).__enumerate(producer, :each, [], nil, __checked_size(size))
  end

  # The text of a Chain or a Product.
  def __inspect_sources
    Core.guard_recursion(:inspect, self) do |recursive|
      shown = recursive ? "..." : @sources&.inspect || "uninitialized"
      "#<#{Core.class_name(self)}: #{shown}>"
    end
  end

  def __rewind_sources(sources)
    sources.each { |source| source.rewind if source.respond_to?(:rewind) }
    @cursor = nil
    self
  end

  class Chain < Enumerator
    def initialize(*sources)
      @sources = sources
      @started = 0
      self
    end

    def each(*args, &)
      return args.empty? ? self : Core.enumerator(self, :each, *args) unless block_given?

      @sources.__each_with_index do |source, index|
        @started = index + 1
        source.each(*args, &)
      end
      self
    end

    def size
      @sources.sum do |source|
        size = source.respond_to?(:size) ? source.size : nil
        Primitive.integer?(size) ? size : (return size)
      end
    end

    def rewind
      started = @sources.first(@started).reverse
      @started = 0
      __rewind_sources(started)
    end

    def inspect = __inspect_sources
  end

  class Product < Enumerator
    def initialize(*sources, **keywords)
      unless keywords.empty?
        raise ArgumentError, "unknown keywords: #{keywords.keys.map(&:inspect).join(", ")}"
      end

      @sources = sources
      self
    end

    def initialize_copy(original)
      return self if Primitive.same?(self, original)

      Core.check_frozen(self)
      unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(original))
        raise TypeError, "initialize_copy should take same class object"
      end

      @sources = Primitive.get(original, :sources) || raise(ArgumentError, "uninitialized product")
      self
    end

    def each(&)
      __extend_row([], &) if block_given?
      self
    end

    def __extend_row(row, &)
      return yield row if row.size == @sources.size

      @sources[row.size].each_entry { |item| __extend_row([*row, item], &) }
    end

    def size
      sizes = @sources.map do |source|
        size = source.respond_to?(:size) ? source.size : nil
        Core.equal(0, size) ? (return 0) : size
      end
      are_known = sizes.all? { |size| Primitive.integer?(size) || Float::INFINITY == size }
      sizes.inject(1, :*) if are_known
    end

    def rewind = __rewind_sources(@sources)
    def inspect = __inspect_sources
  end

  def self.product(*sources, **keywords, &)
    product = Product.new(*sources, **keywords)
    return product unless block_given?

    product.each(&)
    nil
  end
end
