module Core
  # The mappings and options of runtime/c/text/case.c.
  module Case
    UP = 0
    DOWN = 1
    CAPITAL = 2
    SWAP = 3
    FOLD = 4
    ONLY_ASCII = 1
    TURKIC = 2

    # The mapping and the option bits that these arguments ask for.
    def self.parse(mapping, options)
      first, second = options
      raise ArgumentError, "too many options" if options.size > 2

      return [mapping, parse_language(first, second)] if first == :turkic || first == :lithuanian
      raise ArgumentError, "no option after :#{first} expected" if options.size > 1
      return [mapping, ONLY_ASCII] if first == :ascii
      raise ArgumentError, "invalid option" unless first == :fold
      raise ArgumentError, "option :fold only allowed for downcasing" unless mapping == DOWN

      [FOLD, 0]
    end

    def self.parse_language(first, second)
      partner = first == :turkic ? :lithuanian : :turkic
      raise ArgumentError, "invalid second option" unless second.nil? || second == partner

      first == :turkic || second ? TURKIC : 0
    end
  end
end

class String
  def upcase(*options) = __change_case(Core::Case::UP, options)
  def downcase(*options) = __change_case(Core::Case::DOWN, options)
  def capitalize(*options) = __change_case(Core::Case::CAPITAL, options)
  def swapcase(*options) = __change_case(Core::Case::SWAP, options)

  def upcase!(*options) = __update { __change_case(Core::Case::UP, options) }
  def downcase!(*options) = __update { __change_case(Core::Case::DOWN, options) }
  def capitalize!(*options) = __update { __change_case(Core::Case::CAPITAL, options) }
  def swapcase!(*options) = __update { __change_case(Core::Case::SWAP, options) }

  def __change_case(mapping, options)
    options.empty? ? __map_case(mapping, 0) : __map_case(*Core::Case.parse(mapping, options))
  end

  def __map_case(mapping, options)
    index = Primitive.string_encoding(self)
    if index > Core::US_ASCII && options != Core::Case::ONLY_ASCII && __legacy_letters?(index)
      return __map_case_through_unicode(mapping, options)
    end

    Primitive.string_map_case(self, mapping, options) ||
      raise(ArgumentError, "input string invalid")
  end

  def __legacy_letters?(index)
    Primitive.declares :rare
    if Primitive.encoding_dummy?(index)
      raise Encoding::CompatibilityError, "incompatible encoding with this operation: #{encoding}"
    end

    !ascii_only? && Primitive.encoding_single_byte?(index) && Primitive.encoding_convertible?(index)
  end

  # A character stays as it is unless the encoding has its counterpart.
  def __map_case_through_unicode(mapping, options)
    Primitive.declares :rare
    each_char.with_object(__blank) do |character, result|
      here = mapping == Core::Case::CAPITAL && !result.empty? ? Core::Case::DOWN : mapping
      mapped = Core.quietly do
        character.encode(Encoding::UTF_8).__map_case(here, options).encode(encoding)
      end
      result << (mapped || character)
    end
  end

  def casecmp(other)
    other = __comparable_text(other)
    other && Primitive.string_compare_folding_ascii(self, other)
  end

  def casecmp?(other)
    other = __comparable_text(other)
    other && __map_case(Core::Case::FOLD, 0) == other.__map_case(Core::Case::FOLD, 0)
  end

  def __comparable_text(value)
    text = Core.try_convert(value, String, :to_str)
    text if text && Primitive.string_joint_encoding(self, text) >= 0
  end
end
