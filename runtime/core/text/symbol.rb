class Symbol
  include Comparable

  class << self
    undef :new

    def all_symbols = Primitive.interned_symbols
  end

  def ==(other) = Primitive.same?(self, other)
  alias === ==

  def <=>(other) = Primitive.symbol?(other) ? Primitive.symbol_compare(self, other) : nil
  def casecmp(other) = Primitive.symbol?(other) ? __text.casecmp(other.__text) : nil
  def casecmp?(other) = Primitive.symbol?(other) ? __text.casecmp?(other.__text) : nil

  def __text = Primitive.symbol_to_string(self)

  def to_s = Primitive.symbol_to_string(self)
  alias id2name to_s

  def name = Primitive.string_deduplicate(__text)

  def to_sym = self
  alias intern to_sym

  def inspect
    text = __text
    readable = text.ascii_only? || Primitive.string_encoding(text) == Core.readable_encoding
    (readable && Primitive.symbol_plain?(self) ? text : text.inspect).prepend(":")
  end

  def to_proc = Core.symbol_procs[self] ||= __new_proc

  def __new_proc
    name = self
    sender = ->(receiver, *args, &block) { Primitive.public_send(receiver, name, *args, &block) }
    Primitive.pass_keywords(sender)
    Primitive.set(sender, :symbol, self)
    sender
  end

  def length = __text.length
  alias size length

  def empty? = __text.empty?
  def encoding = __text.encoding
  def upcase(*options) = __text.upcase(*options).to_sym
  def downcase(*options) = __text.downcase(*options).to_sym
  def capitalize(*options) = __text.capitalize(*options).to_sym
  def swapcase(*options) = __text.swapcase(*options).to_sym
  def end_with?(*suffixes) = __text.end_with?(*suffixes)
  def match?(pattern, start = 0) = __text.match?(pattern, start)

  def succ = Primitive.string_successor(__text).to_sym
  alias next succ

  def [](index, length = undefined)
    Primitive.pass_frame
    __text[index, length]
  end
  alias slice []

  def =~(other)
    Primitive.pass_frame
    __text =~ other
  end

  def match(pattern, start = undefined, &block)
    Primitive.pass_frame
    __text.match(pattern, start, &block)
  end

  def start_with?(*prefixes)
    Primitive.pass_frame
    __text.__starts_with_any?(prefixes)
  end
end

module Core
  def self.symbol_procs = @symbol_procs ||= {}
end
