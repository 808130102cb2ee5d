module Core
  # Writes values in Marshal's format, version 4.8.
  class MarshalDumper
    ERROR_DETAILS = %i[cause receiver key name status errno signo result].freeze

    def initialize
      @bytes = "\x04\x08".b
      @symbols = {}
      @encoding_names = {}
      @objects = {}.compare_by_identity
    end

    def bytes = @bytes

    # A negative depth is no limit.
    def write(value, depth)
      raise ArgumentError, "exceed depth limit" if depth == 0
      if Primitive.fixnum?(value) && value >= -0x4000_0000 && value < 0x4000_0000
        return tag("i").long(value)
      end
      return tag("0") if value.nil?
      return tag(value ? "T" : "F") if !value || Primitive.same?(value, true)
      return symbol(value) if Primitive.symbol?(value)

      index = Primitive.hash_lookup(@objects, value)
      Primitive.undefined?(index) ? write_new(value, depth - 1) : tag("@").long(index)
    end

    def write_new(value, depth)
      return remember(value).tag("f").text(float_text(value)) if Primitive.float?(value)
      return remember([]).bignum(value) if Primitive.fixnum?(value)
      return remember(value).bignum(value) if Primitive.integer?(value)
      return user_marshaled(value, depth) if Core.responds?(value, :marshal_dump, true)
      return user_dumped(value, depth) if Core.responds?(value, :_dump, true)

      remember(value)
      return array(value, depth) if bare?(value, Array)
      return table(value, depth) if bare?(value, Hash) && !Primitive.ruby2_keywords_hash?(value)

      case value
      when Module then module_reference(value)
      when String then wrapped(value, String, depth) { tag("\"").text(value) }
      when Regexp then wrapped(value, Regexp, depth) { regexp(value) }
      when Array then wrapped(value, Array, depth) { array(value, depth) }
      when Hash then wrapped(value, Hash, depth) { table(value, depth) }
      when Struct, Data then wrapped(value, nil, depth) { record(value, depth) }
      else object(value, depth)
      end
    end

    # Whether it is a direct instance, with nothing to write around its contents.
    def bare?(value, base)
      Primitive.same?(Primitive.dispatch_class(value), base) &&
        Primitive.variable_names(value).empty?
    end

    def remember(value)
      Primitive.hash_store(@objects, value, Primitive.hash_size(@objects))
      self
    end

    def tag(letter)
      Primitive.string_append_bytes(@bytes, letter)
      self
    end

    def byte(number)
      Primitive.string_append_byte(@bytes, number & 255)
      self
    end

    def text(string) = long(Primitive.string_bytesize(string)).tag(string)

    def long(number)
      return byte(0) if number == 0
      return byte(number > 0 ? number + 5 : number - 5) if number >= -123 && number <= 122

      magnitude = number < 0 ? -1 - number : number
      count = 1
      count += 1 while magnitude >> (8 * count) > 0
      byte(number < 0 ? -count : count)
      while (count -= 1) >= 0
        byte(number)
        number >>= 8
      end
      self
    end

    def bignum(number)
      digits = number.abs.to_s(16)
      digits = digits.rjust((digits.size + 3) / 4 * 4, "0")
      tag("l").tag(number < 0 ? "-" : "+").long(digits.size / 4).tag([digits].pack("H*").reverse)
    end

    def float_text(number)
      return "nan" if number.nan?
      return number > 0 ? "inf" : "-inf" if number.infinite?

      plain = number.to_s
      return plain.delete_suffix(".0") unless plain.end_with?("0.0") || plain.include?("e")

      sign = "-" if plain.start_with?("-")
      mantissa, exponent = number.abs.to_s.split("e")
      whole, fraction = mantissa.split(".")
      digits = (whole + fraction).sub(/\A0+/, "")
      point = exponent.to_i + digits.size - fraction.size
      "#{sign}#{digits.empty? ? "0" : placed_digits(digits.sub(/0+\z/, ""), point)}"
    end

    def placed_digits(digits, point)
      if point < -3 || point > digits.size
        "#{digits[0]}#{".#{digits[1..]}" if digits.size > 1}e#{point - 1}"
      elsif point > 0
        point == digits.size ? digits : "#{digits[0, point]}.#{digits[point..]}"
      else
        "0.#{"0" * -point}#{digits}"
      end
    end

    def symbol(name)
      return tag(";").long(@symbols[name]) if @symbols.key?(name)

      @symbols[name] = @symbols.size
      extras = name.encoding == Encoding::US_ASCII ? [] : encoding_pairs(name.encoding)
      with_pairs(extras, -1) { tag(":").text(name.name) }
    end

    def pairs(list, depth)
      long(list.size)
      list.each { |name, value| symbol(name).write(value, depth) }
      self
    end

    def with_pairs(list, depth)
      tag("I") unless list.empty?
      yield
      list.empty? ? self : pairs(list, depth)
    end

    def encoding_pairs(encoding)
      case encoding
      when Encoding::BINARY then []
      when Encoding::UTF_8 then [[:E, true]]
      when Encoding::US_ASCII then [[:E, false]]
      else [[:encoding, @encoding_names[encoding] ||= encoding.name.b]]
      end
    end

    def variables(value)
      Primitive.variable_names(value).map { |name| [name, Primitive.variable_get(value, name)] }
    end

    def extras(value)
      leading = case value
                when String then encoding_pairs(Core.encoding(Primitive.string_encoding(value)))
                when Regexp then encoding_pairs(value.encoding)
                when Hash then Primitive.ruby2_keywords_hash?(value) ? [[:K, true]] : []
                else []
                end
      Primitive.variable_names(value).empty? ? leading : leading + variables(value)
    end

    def path(mod)
      unless Primitive.permanently_named?(mod)
        raise TypeError, "can't dump anonymous #{Core.module_noun(mod)} #{Core.module_path(mod)}"
      end

      Primitive.module_name(mod)
    end

    def class_symbol(value) = symbol(path(Primitive.class_of(value)).to_sym)

    def extensions(value)
      singleton = Core.singleton_of(value) or return self
      unless Primitive.own_method_names(singleton).empty? && variables(singleton).empty?
        raise TypeError, "singleton can't be dumped"
      end

      (Core.own_ancestors(singleton) - [singleton]).each { |mod| tag("e").symbol(path(mod).to_sym) }
      self
    end

    # A built-in layout, with its variables, its extensions, and its class if that is not `base`.
    def wrapped(value, base, depth)
      with_pairs(extras(value), depth) do
        extensions(value)
        tag("C").class_symbol(value) if base && !Primitive.same?(Primitive.class_of(value), base)
        yield
      end
    end

    def module_reference(mod)
      raise TypeError, "singleton class can't be dumped" if Primitive.attached_object(mod)

      name = path(mod)
      with_pairs(name.ascii_only? ? [] : encoding_pairs(name.encoding), -1) do
        tag(Primitive.class?(mod) ? "c" : "m").text(name)
      end
    end

    def regexp(value) = tag("/").text(value.source).byte(value.options)

    def array(value, depth)
      tag("[").long(Primitive.array_size(value))
      Core.each_item(value) { |item| write(item, depth) }
    end

    def table(value, depth)
      raise TypeError, "can't dump hash with default proc" if Primitive.hash_default_proc(value)

      default = Primitive.hash_default(value)
      tag("C").symbol(:Hash) if Primitive.identity_hash?(value)
      tag(default.nil? ? "{" : "}").long(Primitive.hash_size(value))
      Primitive.hash_keys(value).zip(Primitive.hash_values(value)) do |key, item|
        write(key, depth)
        write(item, depth)
      end
      write(default, depth) unless default.nil?
    end

    def record(value, depth) = tag("S").class_symbol(value).pairs(Record.to_h(value).to_a, depth)

    def user_marshaled(value, depth)
      state = value.marshal_dump
      remember(value).tag("U").class_symbol(value).write(state, depth)
    end

    def user_dumped(value, depth)
      state = value._dump(depth < 0 ? -1 : depth)
      raise TypeError, "_dump() must return string" unless Primitive.string?(state)

      details = extras(state) + (Primitive.get(state, :marshal_details)&.to_a || [])
      with_pairs(details, depth) { tag("u").class_symbol(value).text(state) }
      remember(value)
    end

    def object(value, depth)
      fields = hidden_fields(value) + variables(value)
      extensions(value).tag("o").class_symbol(value).pairs(fields, depth)
    end

    def hidden_fields(value)
      case value
      when Range then [[:excl, value.exclude_end?], [:begin, value.begin], [:end, value.end]]
      when Set then [[:@hash, Primitive.hash_copy(value.__table).tap { it.default = false }]]
      when Exception then exception_fields(value)
      when IO then raise TypeError, "instance of IO needed"
      when MatchData then raise TypeError, "can't dump MatchData"
      else
        return [] unless Primitive.proc?(value) || Primitive.hiding_variables?(value) ||
                         Thread::Mutex === value

        raise TypeError, "no _dump_data is defined for class #{Core.class_name(value)}"
      end
    end

    def exception_fields(error)
      fields = [[:mesg, Primitive.get(error, :message)], [:bt, error.backtrace]]
      names = NameError === error ? ERROR_DETAILS - [:receiver] : ERROR_DETAILS
      names.select { |name| Primitive.ivar_defined?(error, name) }.each do |name|
        fields << [name, Primitive.variable_get(error, name)]
      end
      fields
    end
  end
end
