Primitive.declares :rare

module FFI
  # The type of a pointer to a function.
  class FunctionType < Type::Mapped
    MOST_WORDS = 16
    MOST_FLOATS = 8
    MOST_CALLBACK_WORDS = 6
    private_constant :MOST_WORDS, :MOST_FLOATS, :MOST_CALLBACK_WORDS

    def initialize(result, params)
      super(Type::POINTER)
      @result = Type.find(result)
      @is_variadic = params.last == :varargs
      @params = (@is_variadic ? params[...-1] : params).map { Type.find(it) }
    end

    def return_type = @result
    def param_types = @params

    # Interprets the signature. A block stands for the last callback.
    def __call(address, args, block)
      callback_index = @params.rindex { FunctionType === it }
      args.insert(callback_index, block) if block && callback_index && args.size == @params.size - 1
      types, args = __typed_arguments(args)
      passed = types.zip(args).map { |type, arg| type.__pass(arg) }
      floats, words = passed.partition { Primitive.float?(it) }
      __check_counts(words.size, MOST_WORDS, floats.size)
      result = @result.__take(Primitive.ffi_call(address, words, floats, @result.__float?))
      types.zip(args, passed) do |type, arg, lent|
        Core.ffi_take_back(type.__name, arg, lent) unless type.equal?(Type::STRING)
      end
      result
    end

    # Each variadic argument follows its type.
    def __typed_arguments(args)
      count = @params.size
      unless @is_variadic ? args.size >= count : args.size == count
        raise ArgumentError, "wrong number of arguments (given #{args.size}, expected #{count})"
      end

      names, values = args.drop(count).partition.with_index { |_, index| index.even? }
      raise ArgumentError, "a variadic argument has no value" if names.size > values.size

      types = names.map { |name| name == :float ? Type::DOUBLE : Type.find(name) }
      [@params + types, args.take(count) + values]
    end

    def __check_counts(words, most_words, floats)
      return if words <= most_words && floats <= MOST_FLOATS

      raise NotImplementedError,
            "this function may take #{most_words} integers and pointers, and #{MOST_FLOATS} floats"
    end

    def __run(code, words, floats)
      args = @params.map { |type| type.__take(type.__float? ? floats.shift : words.shift) }
      @result.__pass(code.call(*args)) || 0
    end

    # The address of a C function that runs `code`, for as long as that lives.
    def __address_of(code)
      floats = @params.count(&:__float?)
      __check_counts(@params.size - floats, MOST_CALLBACK_WORDS, floats)
      Primitive.ffi_callback(Callbacks.slot_of(code, self), @result.__float?)
    end

    def __from_native(pointer) = pointer.null? ? nil : Function.new(@result, @params, pointer)

    def __to_native(value)
      Pointer === value || !value.respond_to?(:call) ? value : Pointer.new(__address_of(value))
    end
  end

  # The runtime's fixed set of C functions that run Ruby.
  module Callbacks
    SLOTS = 128
    CODES = ObjectSpace::WeakMap.new
    TYPES = []

    def self.any? = @is_used
    def self.expect = @is_used = true
    def self.run(slot, words, floats) = TYPES[slot].__run(CODES[slot], words, floats)

    def self.slot_of(code, type)
      slot = SLOTS.times.find { TYPES[it].equal?(type) && CODES[it].equal?(code) } || free_slot
      CODES[slot] = code
      TYPES[slot] = type
      slot
    end

    def self.free_slot
      2.times do
        slot = SLOTS.times.find { !CODES.key?(it) }
        return slot if slot

        GC.start
      end
      raise NotImplementedError, "more than #{SLOTS} callbacks are alive"
    end
  end
  private_constant :Callbacks

  class << Core
    def ffi_run_callback(slot, words, floats) = Callbacks.run(slot, words, floats)
  end

  # A C function to call, or a block for C to call.
  class Function < Pointer
    def initialize(result, params, target = nil, _options = nil, &block)
      @type = FunctionType.new(result, params)
      @code = block || target
      Callbacks.expect unless Pointer === @code
      super(Pointer === @code ? @code : @type.__address_of(@code))
    end

    def call(*args, &block) = @type.__call(__reach(0, 0), args, block)
  end
end
