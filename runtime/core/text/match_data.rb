class MatchData
  class << self
    undef :new, :allocate
  end

  def [](index, length = nil)
    if Primitive.fixnum?(index) && length.nil?
      Primitive.match_group(self, index)
    elsif !length.nil?
      to_a[index, length]
    elsif Primitive.symbol?(index) || Primitive.string?(index)
      Primitive.match_group(self, __named(index))
    else
      to_a[index]
    end
  end

  # The number of a group that is given by name or number.
  def __number(group)
    Primitive.symbol?(group) || Primitive.string?(group) ? __named(group) : Core.to_c_int(group)
  end

  def __named(name)
    group = Primitive.match_named(self, name.to_sym)
    group < 0 ? raise(IndexError, "undefined group name reference: #{name}") : group
  end

  def __existing(group)
    number = __number(group)
    number >= 0 && number < size ? number : raise(IndexError, "index #{number} out of matches")
  end

  # The match of the same pattern that follows this one.
  def __next(pattern)
    Primitive.regexp_search(pattern, pattern.__program, string, Primitive.match_resume(self))
  end

  def size = Primitive.match_size(self)
  alias length size

  def string = Primitive.match_string(self)
  def to_s = Primitive.match_group(self, 0)
  def pre_match = string.__before(Primitive.match_start(self, 0))
  def post_match = string.__after(Primitive.match_end(self, 0))
  def to_a = __groups_from(0)

  def captures = __groups_from(1)
  alias deconstruct captures

  def __groups_from(group)
    groups = []
    while group < size
      groups << Primitive.match_group(self, group)
      group += 1
    end
    groups
  end

  def regexp
    pattern = Primitive.match_pattern(self)
    Primitive.string?(pattern) ? @regexp ||= Regexp.new(Regexp.escape(pattern)) : pattern
  end

  def names = regexp.names

  def named_captures(symbolize_names: false)
    names.to_h { |name| [symbolize_names ? name.to_sym : name, self[name]] }
  end

  def deconstruct_keys(keys)
    captures = named_captures(symbolize_names: true)
    return captures if keys.nil?
    return {} if Core.check_type(keys, Array).size > captures.size

    captures.slice(*keys.take_while { |key| captures.key?(Core.check_type(key, Symbol)) })
  end

  def values_at(*indices)
    groups = to_a
    indices.flat_map do |index|
      Primitive.symbol?(index) || Primitive.string?(index) ? [self[index]] : groups.values_at(index)
    end
  end

  def bytebegin(group) = __known(Primitive.match_start(self, __existing(group)))
  def byteend(group) = __known(Primitive.match_end(self, __existing(group)))
  def begin(group) = __index_of(bytebegin(group))
  def end(group) = __index_of(byteend(group))
  def offset(group) = byteoffset(group).map! { |offset| __index_of(offset) }
  def match(group) = Primitive.match_group(self, __existing(group))
  def match_length(group) = match(group)&.length

  def byteoffset(group)
    number = __existing(group)
    [bytebegin(number), byteend(number)]
  end

  def __known(offset) = offset < 0 ? nil : offset
  def __index_of(offset) = offset && Primitive.string_index_of(string, offset)
  def __identity = [string, regexp, Array.new(size) { |group| byteoffset(group) }]

  def ==(other) = Primitive.kind_of?(other, MatchData) && __identity == other.__identity
  alias eql? ==

  def hash = __identity.hash
  def clone(freeze: frozen?) = freeze ? dup.freeze : dup

  def dup
    copy = Primitive.match_copy(self)
    Primitive.copy_variables(copy, self)
    copy
  end

  def inspect
    labels = Primitive.regexp_names(regexp.__program)
    groups = (1...size).map { |group| " #{labels[group - 1] || group}:#{self[group].inspect}" }
    "#<MatchData #{to_s.inspect}#{groups.join}>"
  end
end
