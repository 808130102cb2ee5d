class Enumerator
  # Each stage is a Proc that is given the consumer's block, and feeds it from the stage before.
  class Lazy < Enumerator
    def self.__over(source)
      lazy = Primitive.allocate(Lazy).__enumerate(source, nil, [], nil, -> { source.__size })
      lazy.__fed_by(->(consumer) { source.each(&consumer) })
    end

    def initialize(source, size = nil, &block)
      raise ArgumentError, "tried to call lazy new without a block" unless block

      generator = Generator.new do |yielder, *args|
        source.each(*args) { |*values| block.call(yielder, *values) }
      end
      @shown_source = source
      __enumerate(generator, :each, [], nil, size)
    end

    def __fed_by(stage)
      @stage = stage
      self
    end

    def __run(&consumer) = @stage ? Primitive.call_proc(@stage, consumer) : super

    def __with_arguments(more)
      return super unless @stage

      source = @receiver
      origin = @name ? source.__with_arguments(more) : source.to_enum(:each, *more).lazy
      @name ? origin.__then(@name, @args, nil, &@step) : origin
    end

    # The next stage, whose block gets the source and the consumer.
    def __then(name, args, size, &step)
      lazy = Primitive.allocate(Lazy).__enumerate(self, name, args, nil, size)
      Primitive.set(lazy, :step, step)
      lazy.__fed_by(->(consumer) { Primitive.call_proc(step, self, consumer) })
    end

    def __need(block, name)
      raise ArgumentError, "tried to call lazy #{name} without a block" unless block
    end

    def __source_text
      source = Core.inspect_of(@shown_source || @receiver)
      @name ? "#{source}:#{__call_text(@name, __all_arguments)}" : source
    end

    def lazy = self
    def force(...) = __items(...)
    def eager = Primitive.allocate(Enumerator).__enumerate(self, :each, [], nil, -> { size })

    # Under this name, the methods that are lazy here are the eager ones of Enumerable.
    def to_enum(name = :each, *args, **keywords, &size)
      name = Core.to_symbol(name)
      target = Lazy.method_defined?(name, false) && Enumerator.method_defined?(name) ? eager : self
      sizer = size && -> { size.call(*args, **keywords) }
      Primitive.allocate(Lazy).__enumerate(target, name, args, keywords, sizer)
    end
    alias enum_for to_enum

    def chain(...) = super.lazy
    def chunk(...) = super.lazy
    def chunk_while(...) = super.lazy
    def slice_after(...) = super.lazy
    def slice_before(...) = super.lazy
    def slice_when(...) = super.lazy

    def map(&block)
      __need(block, :map)
      __then(:map, [], -> { size }) do |source, consumer|
        source.each { |*values| consumer.call(Primitive.call_proc(block, *values)) }
      end
    end
    alias collect map

    def flat_map(&block)
      __need(block, :flat_map)
      __then(:flat_map, [], nil) do |source, consumer|
        source.each do |*values|
          result = Primitive.call_proc(block, *values)
          is_lazy = result.respond_to?(:force) && result.respond_to?(:each)
          items = is_lazy ? result : Core.try_convert(result, Array, :to_ary)
          items ? items.each { |packed| consumer.call(packed) } : consumer.call(result)
        end
      end
    end
    alias collect_concat flat_map

    def select(&block)
      __need(block, :select)
      __then(:select, [], nil) do |source, consumer|
        source.each { |packed| consumer.call(packed) if block.call(packed) }
      end
    end
    alias filter select
    alias find_all select

    def reject(&block)
      __need(block, :reject)
      __then(:reject, [], nil) do |source, consumer|
        source.each { |packed| consumer.call(packed) unless block.call(packed) }
      end
    end

    def filter_map(&block)
      __need(block, :filter_map)
      __then(:filter_map, [], nil) do |source, consumer|
        source.each do |*values|
          result = Primitive.call_proc(block, *values)
          consumer.call(result) if result
        end
      end
    end

    def grep(pattern, &)
      Primitive.pass_frame
      __lazy_grep(:grep, pattern, true, &)
    end

    def grep_v(pattern, &)
      Primitive.pass_frame
      __lazy_grep(:grep_v, pattern, false, &)
    end

    def __lazy_grep(name, pattern, wanted)
      Primitive.pass_frame
      __then(name, [pattern], nil) do |source, consumer|
        source.each do |packed|
          next if !(pattern === packed) == wanted

          consumer.call(block_given? ? yield(packed) : packed)
        end
      end
    end

    def compact
      __then(:compact, [], nil) do |source, consumer|
        source.each { |packed| consumer.call(packed) unless packed.nil? }
      end
    end

    def uniq(&block)
      __then(:uniq, [], nil) do |source, consumer|
        seen = Set.new
        source.each do |packed|
          consumer.call(packed) if seen.add?(block ? block.call(packed) : packed)
        end
      end
    end

    def take(count)
      limit = Core.to_count(count, "attempt to take negative size")
      __then(:take, [count], -> { (total = size) && [total, limit].min }) do |source, consumer|
        next if limit == 0

        remaining = limit
        source.each do |packed|
          consumer.call(packed)
          break if (remaining -= 1) == 0
        end
      end
    end

    def take_while(&block)
      __need(block, :take_while)
      __then(:take_while, [], nil) do |source, consumer|
        source.each do |*values|
          break unless Primitive.call_proc(block, *values)

          consumer.call(Core.pack_yielded(*values))
        end
      end
    end

    def drop(count)
      limit = Core.to_count(count, "attempt to drop negative size")
      __then(:drop, [count], -> { (total = size) && [total - limit, 0].max }) do |source, consumer|
        remaining = limit
        source.each { |packed| remaining > 0 ? remaining -= 1 : consumer.call(packed) }
      end
    end

    def drop_while(&block)
      __need(block, :drop_while)
      __then(:drop_while, [], nil) do |source, consumer|
        dropping = true
        source.each do |*values|
          dropping &&= Primitive.call_proc(block, *values)
          consumer.call(Core.pack_yielded(*values)) unless dropping
        end
      end
    end

    def zip(*others)
      return super if block_given?

      arrays = others.map { |other| Core.try_convert(other, Array, :to_ary) }
      others.__each { |other| Core.check_iterable(other) } unless arrays.all?
      __then(:zip, others, -> { size }) do |source, consumer|
        source.eager.zip(*(arrays.all? ? arrays : others)) { |row| consumer.call(row) }
      end
    end

    def with_index(offset = 0, &block)
      __then(:with_index, [offset], -> { size }) do |source, consumer|
        index = (offset.nil? ? 0 : Core.to_int(offset)) - 1
        source.each do |packed|
          index += 1
          block&.call(packed, index)
          consumer.call(block ? packed : [packed, index])
        end
      end
    end

    def each_with_index(*, &) = with_index(0, &)
  end
end
