# The parts of Ruby's expressions that call back into Ruby. The front end emits calls to these.
module Core
  # The items of `*value`. The result may be `value` itself.
  def self.splat(value) = Primitive.array?(value) ? value : convert_for_splat(value)

  def self.convert_for_splat(value)
    return [] if value.nil?

    Core.try_convert(value, Array, :to_a) || [value]
  end

  # Long Array literals, which the front end packs into a String.
  def self.fixnum_table(bytes) = Primitive.array_of_packed_fixnums(bytes)
  def self.symbol_table(text) = Primitive.array_of_terminated_words(text).map { it.to_sym }

  def self.string_table(text, frozen)
    words = Primitive.array_of_terminated_words(text)
    frozen ? words.map { |word| -word } : words
  end

  # The item for one of the `after` targets that follow a splat in a multiple assignment.
  def self.trailing_item(array, before, after, index)
    start = Primitive.array_size(array) - after
    Primitive.array_entry(array, (start < before ? before : start) + index)
  end

  # `**other`.
  def self.merge_splat(hash, other)
    return if other.nil?

    other = Core.to_hash(other) unless Primitive.hash?(other)
    hash.__merge(other)
  end

  def self.push_keywords(array, hash)
    Primitive.array_push(array, hash) if Primitive.hash_size(hash) > 0
  end

  # `&value`, for a value that is neither nil nor a Proc.
  def self.to_proc(value)
    Primitive.symbol?(value) ? value.to_proc : Core.convert(value, Proc, :to_proc)
  end

  def self.range(first, last, exclude_end)
    check_range_ends(first, last) unless Primitive.fixnum?(first) && Primitive.fixnum?(last)
    # Slots come from a class's own methods, so a trimmed core must reach the one that sets them.
    range = Primitive.allocate(Range).__set(first, last, exclude_end)
    Primitive.set_frozen(range)
    range
  end

  def self.check_range_ends(first, last)
    Primitive.declares :rare
    return if first.nil? || last.nil?

    raise ArgumentError, "bad value for range" if (first <=> last).nil?
  end

  # For a run of `when`s on the Fixnums in a table: the one that the value matches, or another word.
  def self.case_key(value, table)
    is_plain = Primitive.fixnum?(value) && Primitive.core_method?(value, :===)
    is_plain ? value : first_case_equal(table, value)
  end

  def self.first_case_equal(table, value)
    Primitive.declares :rare
    fixnum_table(table).__each { |number| return number if number === value }
    nil
  end

  # `when *patterns`.
  def self.any_case_equal?(patterns, value)
    Primitive.pass_frame
    patterns.any? { |pattern| pattern === value }
  end

  def self.standard_error?(error) = Primitive.kind_of?(error, StandardError)

  def self.check_rescue_class(value)
    return if Primitive.kind_of?(value, Module)

    raise TypeError, "class or module required for rescue clause"
  end

  # `rescue *classes`.
  def self.any_rescues?(classes, error)
    classes.any? do |candidate|
      check_rescue_class(candidate)
      candidate === error
    end
  end

  def self.raise_implicit_super
    raise RuntimeError, "implicit argument passing of super from method defined by " \
                        "define_method() is not supported. Specify all arguments explicitly."
  end

  def self.raise_syntax_error(message, path)
    error = SyntaxError.new(message)
    Primitive.set(error, :path, path)
    raise error
  end

  # Makes DATA. The script may be gone by now, so its text goes into a file with no name.
  def self.define_data(source, offset)
    path = "#{ENV["TMPDIR"] || "/tmp"}/spinel-data-#{Process.pid}-#{Random.new_seed}"
    file = File.new(path, File::RDWR | File::CREAT | File::EXCL, 0o600)
    File.unlink(path)
    file.write(source)
    file.seek(offset)
    file.set_encoding(source.encoding)
    Object.const_set(:DATA, file)
  end
end
