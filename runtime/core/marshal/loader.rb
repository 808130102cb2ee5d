module Core
  # Reads values in Marshal's format from a String or a stream.
  class MarshalLoader
    # The Symbol of each byte that can start a value.
    def self.letters = @letters ||= Array.new(256) { |code| code.chr.to_sym }

    def initialize(source, observer, freezes)
      @source = source
      @offset = 0
      @observer = observer
      @freezes = freezes
      @symbols = []
      @modules = {}
      @objects = []
      @unfinished = {}.compare_by_identity
    end

    def read_all
      major = byte
      minor = byte
      return read if major == 4 && minor <= 8

      raise TypeError, "incompatible marshal file format (can't be read)\n" \
                       "\tformat version 4.8 required; #{major}.#{minor} given"
    end

    def next_letter = MarshalLoader.letters[byte]

    def byte
      return @source.getbyte || raise(EOFError, "end of file reached") unless String === @source

      @offset += 1
      @source.getbyte(@offset - 1) || raise_short
    end

    def take(size)
      raise_short if size < 0
      bytes = String === @source ? @source.byteslice(@offset, size) : @source.read(size)
      @offset += size
      bytes && bytes.bytesize == size ? bytes.b : raise_short
    end

    def raise_short = raise(ArgumentError, "marshal data too short")
    def raise_malformed(what) = raise(ArgumentError, "dump format error#{what}")
    def text = take(long)

    def long
      first = byte
      first -= 256 if first > 127
      return first > 0 ? first - 5 : first + 5 if first.abs > 4

      number = first.abs.times.sum { |index| byte << (8 * index) }
      first < 0 ? number - (1 << (8 * -first)) : number
    end

    def read
      letter = next_letter
      return linked_object if letter == :"@"
      return linked_symbol if letter == :";"

      has_pairs = letter == :I
      letter = next_letter if has_pairs
      index = @objects.size
      value = read_body(letter, has_pairs, nil, [])
      finish(value, index)
    end

    def finish(value, index)
      @unfinished.delete(value) if @observer
      if @freezes && !Primitive.module?(value) && !Primitive.immediate?(value)
        is_plain = Primitive.same?(Primitive.dispatch_class(value), String) &&
                   Primitive.variable_names(value).empty?
        is_plain ? value = @objects[index] = -value : Primitive.set_frozen(value)
      end
      @observer ? @observer.call(value) : value
    end

    def linked_object
      value = @objects.fetch(long) { raise_malformed(" (unlinked)") }
      @observer && !@unfinished.key?(value) ? @observer.call(value) : value
    end

    def remember(value)
      @objects << value
      @unfinished[value] = true if @observer
      value
    end

    # `klass` is the user's subclass, or nil. `mixins` are the modules that extend the value.
    def read_body(letter, has_pairs, klass, mixins)
      case letter
      when :e then mixins << resolve(symbol.name, false)
      when :C then return read_subclass(has_pairs, klass, mixins)
      when :":" then return new_symbol(has_pairs)
      when :u then return extended(user_dumped(has_pairs), mixins)
      when :"/" then return extended(regexp(klass || Regexp, has_pairs), mixins)
      when :c, :m, :M then return module_reference(letter, has_pairs)
      else
        value = extended(read_plain(letter, klass), mixins)
        assign(value, pairs) if has_pairs
        return value
      end
      read_body(next_letter, has_pairs, klass, mixins)
    end

    # A Hash that compares by identity is marked as if Hash were its subclass.
    def read_subclass(has_pairs, outer, mixins)
      klass = class_named(symbol)
      return read_body(next_letter, has_pairs, klass, mixins) unless Primitive.same?(klass, Hash)

      @by_identity = true
      read_body(next_letter, has_pairs, outer, mixins)
    end

    def read_plain(letter, klass)
      raise_malformed(" (user class)") if klass && !"\"[{}".include?(letter.name)
      case letter
      when :"0" then nil
      when :T then true
      when :F then false
      when :i then long
      when :f then remember(float(text))
      when :l then remember(bignum)
      when :"\"" then remember(blank(klass, String)).tap { Primitive.string_replace(it, text) }
      when :"[" then array(remember(blank(klass, Array)))
      when :"{", :"}" then table(remember(blank(klass, Hash)), letter == :"}")
      when :S then record(class_named(symbol))
      when :U then user_marshaled(class_named(symbol))
      when :o then object(class_named(symbol))
      else raise_malformed("(0x#{letter.name.ord.to_s(16)})")
      end
    end

    def blank(klass, base)
      raise_malformed(" (user class)") if klass && !Primitive.descendant?(klass, base)
      Primitive.allocate(klass || base)
    end

    def extended(value, mixins)
      mixins.reverse_each { |mod| Core.mix_in(mod, Primitive.singleton_class(value), false) }
      value
    end

    def symbol
      letter = next_letter
      return linked_symbol if letter == :";"

      has_pairs = letter == :I
      letter = next_letter if has_pairs
      raise_malformed(" for symbol(0x#{letter.name.ord.to_s(16)})") unless letter == :":"
      new_symbol(has_pairs)
    end

    def linked_symbol = @symbols[long] || raise(ArgumentError, "bad symbol")

    def new_symbol(has_pairs)
      index = @symbols.size
      @symbols << nil
      @symbols[index] = encoded_text(has_pairs).to_sym
    end

    def encoded_text(has_pairs)
      string = text
      has_pairs ? assign(string, pairs) : string
    end

    def pairs
      list = {}
      long.times { list[symbol] = read }
      list
    end

    def assign(value, list)
      list.each do |name, item|
        next assign_special(value, name, item) unless name.start_with?("@")

        Core.check_frozen(value) if Primitive.immediate?(value)
        Primitive.variable_put(value, name, item)
      end
      value
    end

    def assign_special(value, name, item)
      if Primitive.string?(value) && name == :E
        value.force_encoding(item ? Encoding::UTF_8 : Encoding::US_ASCII)
      elsif Primitive.string?(value) && name == :encoding
        value.force_encoding(item)
      elsif Primitive.string?(value)
        details = Primitive.get(value, :marshal_details) || {}
        Primitive.set(value, :marshal_details, details.update(name => item))
      elsif Primitive.hash?(value) && name == :K
        Primitive.hash_mark_ruby2_keywords(value)
      end
    end

    def class_named(name) = @modules[name] ||= resolve(name.name, true)

    def resolve(path, is_class)
      path = path.dup.force_encoding(Encoding::UTF_8) if path.encoding == Encoding::BINARY
      found = path.split("::").inject(Object) do |mod, name|
        Primitive.module?(mod) ? Primitive.constant_get(mod, name.to_sym) : undefined
      end
      raise ArgumentError, "undefined class/module #{path}" if Primitive.undefined?(found)
      return found if Primitive.module?(found) && Primitive.class?(found) != !is_class
      return found if Primitive.module?(found) && is_class.nil?

      raise ArgumentError, "#{path} does not refer to #{is_class ? "class" : "module"}"
    end

    def module_reference(letter, has_pairs)
      index = @objects.size
      @objects << nil
      @objects[index] = resolve(encoded_text(has_pairs), { c: true, m: false }[letter])
    end

    def float(digits)
      case digits
      when "nan" then Float::NAN
      when "inf" then Float::INFINITY
      when "-inf" then -Float::INFINITY
      else digits.to_f
      end
    end

    def bignum
      sign = next_letter == :- ? -1 : 1
      sign * take(long * 2).reverse.unpack1("H*").to_i(16)
    end

    def regexp(klass, has_pairs)
      value = remember(blank(klass, Regexp))
      source = text
      options = byte
      Core.copy_listed_variables(value, assign(source, pairs)) if has_pairs
      value.__fill(String.new(source), options)
    end

    def array(value)
      long.times { Primitive.array_push(value, read) }
      value
    end

    def table(value, has_default)
      Primitive.hash_compare_by_identity(value) if @by_identity
      @by_identity = false
      long.times { value.__store(read, read) }
      Primitive.hash_set_default(value, read) if has_default
      value
    end

    def record(klass)
      raise TypeError, "class #{klass} not a struct" unless klass < Struct || klass < Data

      value = remember(Primitive.allocate(klass))
      members = Primitive.record_members(value)
      incompatible = "struct #{klass} not compatible"
      raise TypeError, "#{incompatible} (struct size differs)" if long != members.size

      members.each_with_index do |member, index|
        name = symbol
        raise TypeError, "#{incompatible} (:#{name} for :#{member})" if name != member

        Primitive.slot_put(value, index, read)
      end
      Primitive.set_frozen(value) if klass < Data
      value
    end

    def user_dumped(has_pairs)
      klass = class_named(symbol)
      unless Core.responds?(klass, :_load, true)
        raise TypeError, "class #{klass} needs to have method '_load'"
      end

      remember(klass._load(encoded_text(has_pairs)))
    end

    def user_marshaled(klass)
      return number_pair(klass) if klass == Rational || klass == Complex

      value = remember(Primitive.allocate(klass))
      unless Core.responds?(value, :marshal_load, true)
        raise TypeError, "instance of #{klass} needs to have method 'marshal_load'"
      end

      value.marshal_load(read)
      value
    end

    def number_pair(klass)
      index = @objects.size
      @objects << nil
      parts = Core.check_type(read, Array)
      unless parts.size == 2
        raise ArgumentError, "marshaled #{klass.name.downcase} must have an array whose length " \
                             "is 2 but #{parts.size}"
      end

      @objects[index] = klass == Rational ? Kernel.Rational(*parts) : Complex.rect(*parts)
    end

    def object(klass)
      Core.raise_no_allocator(klass) unless Core.responds?(klass, :allocate, true)
      value = remember(Primitive.allocate(klass))
      raise_malformed("") if more_than_fields?(value)

      fields = pairs
      restore_set(value, fields.delete(:@hash)) if Set === value
      assign(value, fields)
      restore_range(value, fields) if Range === value
      restore_exception(value, fields) if Exception === value
      value
    end

    def more_than_fields?(value)
      [String, Array, Hash, Module, IO, Regexp, Struct, Data, Time, Rational, Complex, Random,
       Encoding, MatchData, Dir, Thread, Fiber, Enumerator].any? { |klass| klass === value }
    end

    def restore_set(set, table)
      Primitive.set(set, :table, Primitive.hash_copy(Core.check_type(table, Hash)))
    end

    def restore_range(range, fields)
      Primitive.call_callee(Primitive.find_method(Range, :initialize), range,
                            *fields.values_at(:begin, :end, :excl))
    end

    def restore_exception(error, fields)
      renamed = { mesg: :message, bt: :backtrace }
      fields.slice(*renamed.keys, *MarshalDumper::ERROR_DETAILS).each do |name, item|
        Primitive.variable_put(error, renamed.fetch(name, name), item)
      end
    end
  end
end
