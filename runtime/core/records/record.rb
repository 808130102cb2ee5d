# What Struct and Data share. A record's members are its first slots.
module Core
  module Record
    # Makes the class, without running `inherited`.
    def self.new_class(parent, members, class_methods)
      klass = Primitive.new_record_class(parent, class_methods)
      Primitive.set(klass, :members, members.freeze)
      Primitive.reserve_slots(klass, members)
      members.__each { |member| Primitive.define_reader(klass, member, member) }
      klass
    end

    def self.member_names(names)
      members = names.map { |name| Core.to_symbol(name) }
      twice, = members.tally.find { |_, count| count > 1 }
      raise ArgumentError, "duplicate member: #{twice}" if twice

      members
    end

    # A hidden variable of the class, or of the nearest superclass that has members.
    def self.defining_class(klass)
      klass = Primitive.superclass(klass) until Primitive.get(klass, :members)
      klass
    end

    def self.members_of_class(klass) = Primitive.get(defining_class(klass), :members)

    def self.size(record) = Primitive.array_size(Primitive.record_members(record))
    def self.values(record) = Array.__generate(size(record)) { |at| Primitive.slot_at(record, at) }

    def self.to_h(record)
      hash = {}
      Primitive.record_members(record).__each_with_index do |member, index|
        Primitive.hash_store(hash, member, Primitive.slot_at(record, index))
      end
      hash
    end

    # The slot that a name or a position stands for, or nil.
    def self.index(record, key)
      members = Primitive.record_members(record)
      return members.__index_of(key.to_sym) if Primitive.symbol?(key) || Primitive.string?(key)

      index = Core.to_long(key)
      index += members.size if index < 0
      index if index >= 0 && index < members.size
    end

    def self.deconstruct_keys(record, keys)
      return to_h(record) if keys.nil?
      unless Primitive.array?(keys)
        raise TypeError, "wrong argument type #{Core.class_name(keys)} (expected Array or nil)"
      end

      found = {}
      return found if keys.size > size(record)

      keys.__each do |key|
        key = yield key if block_given?
        slot = index(record, key)
        break unless slot

        found[key] = Primitive.slot_at(record, slot)
      end
      found
    end

    # Whether the block accepts each pair of members.
    def self.alike?(name, record, other, &)
      return true if Primitive.same?(record, other)
      return false unless Primitive.same?(Primitive.class_of(record), Primitive.class_of(other))
      return members_alike?(record, other, &) if flat?(record)

      Core.guard_recursion(name, record, other) do |recursive|
        recursive || members_alike?(record, other, &)
      end
    end

    def self.members_alike?(record, other)
      count = size(record)
      index = 0
      while index < count
        return false unless yield Primitive.slot_at(record, index), Primitive.slot_at(other, index)

        index += 1
      end
      true
    end

    # Whether no member can lead back to the record.
    def self.flat?(record)
      members_alike?(record, record) do |value, _|
        Primitive.immediate?(value) || Primitive.string?(value)
      end
    end

    def self.hash_code(record)
      flat?(record) ? combined_hash(record) : Core.hash_of_parts(record) { combined_hash(record) }
    end

    def self.combined_hash(record)
      code = Primitive.builtin_hash(Primitive.class_of(record))
      index = size(record)
      while (index -= 1) >= 0
        code = Primitive.hash_combine(code, Core.hash_of(Primitive.slot_at(record, index)))
      end
      code
    end

    def self.describe(record, kind)
      name = Primitive.module_name(Primitive.class_of(record))
      name = nil if name&.start_with?("#")
      Core.guard_recursion(:inspect, record) do |recursive|
        next "#<#{kind} #{name || Core.class_name(record)}:...>" if recursive

        fields = to_h(record).map { |member, value| "#{label(member)}=#{Core.inspect_of(value)}" }
        "#<#{kind} #{name}#{" " if name && !fields.empty?}#{fields.join(", ")}>"
      end
    end

    def self.label(member)
      is_plain = Primitive.symbol_label?(member) && !member.end_with?("?", "!")
      is_plain ? member.name : member.inspect
    end

    def self.copy(record, original)
      return record if Primitive.same?(record, original)

      Core.check_frozen(record)
      unless Primitive.same?(Primitive.class_of(record), Primitive.class_of(original))
        raise TypeError, "initialize_copy should take same class object"
      end

      Primitive.fill_slots(record, values(original))
      record
    end
  end
end
