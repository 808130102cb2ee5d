# Run by CRuby. For each method of the value classes and each count of arguments, looks for a plain
# call that it answers, and prints the sections that complete `builtin_row.txt` for that op.

SAMPLES = {
  Integer => %w[7 0 -3 4611686018427387904],
  Float => %w[2.5 -0.0 1.0e20 Float::NAN],
  String => ['+"hello world"', '+""', '+"é 12\n"'],
  Symbol => %w[:hello :""],
  Array => ["[3, 1, 2]", "[]", "[[1, 2], [3, 4]]", '[+"b", nil, 2.5]'],
  Hash => ["{a: 1, b: 2}", "{}", '{1 => [2], "k" => nil}'],
  Range => ["(1..4)", "(3...3)", '("a".."d")', "(1.0..2.5)"],
  NilClass => %w[nil],
  TrueClass => %w[true],
  Rational => %w[Rational(7,2) Rational(-1,3)],
  Regexp => ["/l(l)/", "/(?<word>\\w+)/i"],
  MatchData => ['"hello".match(/(?<first>l)(?<rest>l.)/)'],
}.freeze

ARGUMENTS = ["2", '+"l"', "[1, 2]", ":a", "{a: 3}", "(0..1)", "/l/", '+"UTF-8"', '+"C*"', ":+"].freeze

# Their answers differ from run to run, or are left to the implementation.
UNSPECIFIED = %i[hash object_id sample shuffle shuffle! crypt].freeze

# With a block that is no order, their answer depends on the algorithm.
COMPARING = %i[sort sort! min max minmax].freeze

def names_of(type)
  owners = type.ancestors - Object.ancestors
  (owners.flat_map { |owner| owner.public_instance_methods(false) }.uniq - UNSPECIFIED).sort
end

def outcome(sample, name, arguments, has_block)
  turns = 0
  block = proc { |one| (turns += 1) > 20 ? throw(:endless) : one } if has_block
  answer = catch(:endless) { eval(sample).public_send(name, *arguments.map { eval(_1) }, &block) }
  answer.is_a?(Enumerator) ? :enumerator : :value
rescue StandardError => error
  error.message.start_with?("wrong number of arguments") ? :arity : :error
end

# The arguments, and whether there is a block. A call that gives a value beats an Enumerator.
def baseline(sample, name, count)
  candidates = ARGUMENTS.repeated_permutation(count).to_a.product([false, true])
  plain, with_block = candidates.first(2).map { outcome(sample, name, *_1) }
  return if with_block == :arity && %i[arity enumerator].include?(plain)

  %i[value enumerator].each do |wanted|
    found = candidates.find { outcome(sample, name, *_1) == wanted }
    return found if found
  end
  nil
end

def print_op(type, name, arguments, has_block)
  title = "#{type}##{name}/#{arguments.size}"
  uses = arguments.each_index.map { "«logged «argument#{_1}»»," }
  blocks = has_block ? ["«a_block»", ""] : ["", "«a_block»"]
  puts title, "[texts]", "title: #{title}", "name: #{name}"
  puts "arguments: #{uses.join(" ")}", "fewer: #{uses[0...-1].join(" ")}"
  blocks = ["", "{ |one, other| other <=> one }"] if COMPARING.include?(name)
  puts "all_invalid: #{"«argument0.invalid «argument1.invalid»»" if arguments.size > 1}"
  puts "own_block: #{blocks[0]}", "other_block: #{blocks[1]}", "[sample] factor"
  SAMPLES[type].each_with_index { |sample, index| puts "#{index}: #{sample}" }
  arguments.each_with_index do |argument, index|
    puts "[argument#{index}] factor", "typed: #{argument}", "mixed: «mixed #{argument}»", "nil: nil"
    puts "wrong: «wrong»", "mixed_wrong: «mixed «wrong»»"
    puts "*.invalid: «it»", "typed.invalid:", "mixed.invalid:"
  end
  puts
end

$VERBOSE = nil
SAMPLES.each do |type, samples|
  names_of(type).product([0, 1, 2]) do |name, count|
    found = samples.lazy.filter_map { baseline(_1, name, count) }.first
    print_op(type, name, *found) if found
  end
end
