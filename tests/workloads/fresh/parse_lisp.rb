# Tokenises and parses S-expressions character by character, and prints them back.
Token = Struct.new(:kind, :text, :line)

class Lexer
  def initialize(source)
    @chars = source.chars
    @index = 0
    @line = 1
  end

  def tokens
    list = []
    while (char = @chars[@index])
      case char
      when "(", ")" then list << Token.new(:bracket, advance, @line)
      when "\n" then @line += 1 if advance
      when " " then advance
      when "0".."9" then list << Token.new(:number, take_while { |c| c.between?("0", "9") }, @line)
      else list << Token.new(:name, take_while { |c| !"() \n".include?(c) }, @line)
      end
    end
    list
  end

  private

  def advance = @chars[(@index += 1) - 1]

  def take_while
    text = +""
    text << advance while @chars[@index] && yield(@chars[@index])
    text
  end
end

def parse(tokens)
  token = tokens.shift
  return token.kind == :number ? Integer(token.text) : token.text.to_sym unless token.text == "("

  list = []
  list << parse(tokens) until tokens.first.text == ")"
  tokens.shift
  list
end

def show(tree) = tree.is_a?(Array) ? "(#{tree.map { |item| show(item) }.join(" ")})\n" : tree.to_s

def grow(random, depth)
  return random.rand(2).zero? ? random.rand(10_000) : %i[alpha beta list-ref].sample(random:) if depth.zero?

  [%i[define lambda if +].sample(random:), *Array.new(1 + random.rand(3)) { grow(random, depth - 1) }]
end

random = Random.new(9)
same = 2500.times.count do
  tree = grow(random, 6)
  parse(Lexer.new(show(tree)).tokens) == tree
end
p same
