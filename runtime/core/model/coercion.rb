# Ruby's implicit conversions, and other steps that core methods share.
module Core
  # Loops over an Array before Array and Integer have methods.
  def self.each_item(items)
    index = 0
    while Primitive.fixnum_less(index, Primitive.array_size(items))
      yield Primitive.array_at(items, index)
      index = Primitive.fixnum_add(index, 1)
    end
    items
  end

  def self.to_int(value) = Primitive.integer?(value) ? value : convert_to_int(value)
  def self.to_long(value) = Primitive.fixnum?(value) ? value : convert_to_long(value)
  def self.to_str(value) = Primitive.string?(value) ? value : convert(value, String, :to_str)
  def self.to_ary(value) = Primitive.array?(value) ? value : convert(value, Array, :to_ary)
  def self.to_hash(value) = Primitive.hash?(value) ? value : convert(value, Hash, :to_hash)
  def self.to_symbol(value) = Primitive.symbol?(value) ? value : convert_to_symbol(value)

  def self.convert_to_int(value)
    Primitive.declares :rare
    convert(value, Integer, :to_int)
  end

  # 2**63.
  LONG_LIMIT = 9_223_372_036_854_775_808.0

  def self.convert_to_long(value)
    Primitive.declares :rare
    raise TypeError, "no implicit conversion from nil to integer" if value.nil?

    if Primitive.float?(value) && !(value >= -LONG_LIMIT && value < LONG_LIMIT)
      Primitive.raise_beyond_long(value)
    end
    integer = to_int(value)
    return integer if Primitive.fixnum?(integer)
    raise RangeError, "bignum too big to convert into 'long'" if integer.bit_length > 63

    integer > 0 ? 0x3fff_ffff_ffff_ffff : -0x4000_0000_0000_0000
  end

  def self.convert_to_symbol(value)
    text = try_convert(value, String, :to_str)
    raise TypeError, "#{inspect_of(value)} is not a symbol nor a string" unless text

    text.to_sym
  end

  def self.convert(value, klass, name)
    Primitive.declares :rare
    return value if Primitive.kind_of?(value, klass)

    result = call_if_possible(value, name)
    raise_unconvertible(value, klass, name) if Primitive.undefined?(result)
    Primitive.kind_of?(result, klass) ? result : raise_misconverted(value, klass, name, result)
  end

  def self.try_convert(value, klass, name)
    return value if Primitive.kind_of?(value, klass)

    result = call_if_possible(value, name)
    return if Primitive.undefined?(result) || result.nil?

    Primitive.kind_of?(result, klass) ? result : raise_misconverted(value, klass, name, result)
  end

  def self.raise_unconvertible(value, klass, name)
    implicit = %i[to_int to_ary to_str to_sym to_hash to_proc to_io].include?(name)
    failure = implicit ? "no implicit conversion of" : "can't convert"
    raise TypeError, "#{failure} #{describe(value)} into #{module_path(klass)}"
  end

  def self.raise_misconverted(value, klass, name, result)
    source = class_name(value)
    raise TypeError, "can't convert #{source} to #{module_path(klass)} " \
                     "(#{source}##{name} gives #{class_name(result)})"
  end

  # Calls a method that the value may lack, and gives undefined if it does.
  def self.call_if_possible(value, name, ...)
    Primitive.declares :rare
    return undefined if overrides?(value, :respond_to?) && !ask_respond_to(value, name, true)
    return Primitive.send(value, name, ...) if Primitive.responding?(value, name, true)
    return undefined unless overrides?(value, :method_missing)

    promised = overrides?(value, :respond_to_missing?)
    return undefined if promised && !value.respond_to_missing?(name, true)

    begin
      Primitive.send(value, name, ...)
    rescue NoMethodError => error
      raise if promised || !Primitive.same?(Primitive.get(error, :name), name)

      undefined
    end
  end

  # Whether the program has given the value its own method of this name. The optimiser can settle
  # the first test.
  def self.overrides?(value, name)
    !Primitive.core_method?(value, name) && Primitive.overriding?(value, name)
  end

  def self.takes_one?(object, name)
    method = Primitive.find_method(Primitive.dispatch_class(object), name)
    method && Primitive.callee_arity(method, true) == 1
  end

  def self.ask_respond_to(value, name, include_all)
    Primitive.declares :rare
    takes_one = !include_all || takes_one?(value, :respond_to?)
    takes_one ? value.respond_to?(name) : value.respond_to?(name, true)
  end

  def self.responds?(value, name, include_all = false)
    return !!ask_respond_to(value, name, include_all) if overrides?(value, :respond_to?)

    Primitive.responding?(value, name, include_all) ||
      responds_to_missing?(value, name, include_all)
  end

  def self.responds_to_missing?(value, name, include_all)
    overrides?(value, :respond_to_missing?) && !!value.respond_to_missing?(name, include_all)
  end

  def self.as_string(value)
    return value if Primitive.string?(value)

    text = value.to_s
    Primitive.string?(text) ? text : any_to_s(value)
  end

  # Escapes text that could not be joined to that of other values.
  def self.inspect_of(value)
    text = as_string(value.inspect)
    return text if Primitive.string_ascii?(text)

    text.encoding == (Encoding.default_internal || Encoding.default_external) ? text : escape(text)
  end

  def self.escape(text)
    escaped = ascii("")
    Primitive.string_chars(text).__each do |char|
      code = char.valid_encoding? ? char.ord : 128
      next Primitive.string_append_byte(escaped, code) if code < 128

      shown = char.inspect.ascii_only? ? char.inspect : char.b.inspect
      Primitive.string_append_bytes(escaped, Primitive.string_piece(shown, 1, shown.bytesize - 2))
    end
    escaped
  end

  def self.class_name(value) = module_path(Primitive.class_of(value))
  def self.any_to_s(value) = "#<#{class_name(value)}:#{address(value)}>"
  def self.address(value) = "0x#{Primitive.address_of(value).to_s(16).rjust(16, "0")}"
  def self.equal(left, right) = Primitive.same?(left, right) || (left == right ? true : false)

  def self.describe(value)
    return "nil" if value.nil?
    return "true" if Primitive.same?(value, true)

    value ? class_name(value) : "false"
  end

  # A module's name, or its address if it has none.
  def self.module_path(mod) = Primitive.module_name(mod) || any_to_s(mod)

  def self.check_frozen(value)
    raise_frozen(value) if Primitive.frozen?(value)
  end

  # `most` is nil if there is no limit.
  def self.check_arity(count, fewest, most)
    raise_arity(count, fewest, most, nil) if count < fewest || (most && count > most)
  end

  def self.check_type(value, klass)
    return value if Primitive.kind_of?(value, klass)

    raise TypeError, "wrong argument type #{describe(value)} (expected #{module_path(klass)})"
  end

  def self.check_boolean(value, name)
    return value if Primitive.same?(value, true) || Primitive.same?(value, false)

    raise ArgumentError, "expected true or false as #{name}: #{inspect_of(value)}"
  end

  # The operations in progress in this fiber, as triples of a name, a value and its pair.
  @guards = []
  SHALLOW_GUARDS = 96

  # Yields whether this operation is already in progress on this value and pair.
  def self.guard_recursion(name, value, pair = nil)
    guards = @guards
    return yield true if guarded?(guards, name, value, pair)

    count_deep_guard(value, 1) if guards.size >= SHALLOW_GUARDS
    guards << name << value << pair
    begin
      yield false
    ensure
      guards.pop
      guards.pop
      guards.pop
      count_deep_guard(value, -1) if guards.size >= SHALLOW_GUARDS
    end
  end

  # How often each address is among the guards past the shallow ones, of any fiber. This spares a
  # search of them all at every level of deeply nested data.
  def self.deep_guards = @deep_guards ||= {}

  def self.count_deep_guard(value, change)
    Primitive.declares :rare
    address = Primitive.address_of(value)
    count = Primitive.fixnum_add(deep_guards[address] || 0, change)
    count == 0 ? deep_guards.delete(address) : deep_guards.__store(address, count)
  end

  def self.guarded?(guards, name, value, pair)
    index = 0
    while index < guards.size
      return false if index == SHALLOW_GUARDS && !deep_guards[Primitive.address_of(value)]
      return true if Primitive.same?(guards[index + 1], value) &&
                     Primitive.same?(guards[index], name) &&
                     Primitive.same?(guards[index + 2], pair)

      index += 3
    end
    false
  end

  # The block checks each new value, and gives the one to keep.
  def self.define_global(name, value, &writer)
    Primitive.store_global(name, value)
    Primitive.hook_global(name, nil, writer)
  end

  def self.define_read_only_global(name, value)
    Primitive.store_global(name, value)
    Primitive.hook_global(name, nil, @refusing_writer)
  end

  # Without a writer, the variable is read-only.
  def self.define_virtual_global(name, reader, writer = nil)
    Primitive.hook_global(name, reader, writer || @refusing_writer)
  end

  @refusing_writer = ->(_, name) { raise NameError.new("#{name} is a read-only variable", name) }
end
