# Calls the methods of the core's value classes with awkward arguments.
require_relative "support"
require_relative "values"

# These give what differs from run to run, or act outside the program.
UNSTABLE = %i[hash sample shuffle shuffle! crypt pretty_print pretty_print_cycle].freeze
# These take an Integer as an amount of work or memory, which would take long or never end.
SIZED = %i[* ** pow << >> [] []= slice times upto downto step % ljust rjust center fill insert round
           floor ceil truncate cycle repeated_combination repeated_permutation values_at sum
           each_slice each_cons first last max min max_by min_by take].freeze
# These are all that may be asked of a Range that has no end.
FINITE = %i[begin end size cover? === == eql? inspect to_s exclude_end? overlap?].freeze

RECEIVERS = %i[integer float string string string symbol rational complex regexp record set array
               array array table table time range range].freeze
BLOCKS = { "" => nil, "{ it }" => proc { |item| item }, "{ nil }" => proc {},
           "{ all }" => proc { |*all| all }, "{ 1 }" => proc { 1 },
           "{ <=> }" => proc { |left, right| left <=> right } }.freeze

NAMES = Hash.new do |names, klass|
  names[klass] = (klass.instance_methods - Object.instance_methods - UNSTABLE +
                  %i[inspect to_s == eql? <=> === dup]).uniq.sort
end

def huge?(value)
  case value
  when Integer, Float, Rational then !(value.abs < 300)
  when Range then value.begin.nil? || value.end.nil?
  else false
  end
end

def endless?(receiver, name, arguments)
  return !FINITE.include?(name) if receiver.is_a?(Range) && huge?(receiver)
  return true if name == :cycle || (%i[step %].include?(name) && !receiver.is_a?(String))
  return true if name.start_with?("repeated_") && arguments.any? { it.is_a?(Numeric) && it.abs > 4 }

  is_counted = %i[times upto downto].include?(name)
  (is_counted && huge?(receiver)) || (SIZED.include?(name) && arguments.any? { huge?(it) }) ||
    (name == :upto && receiver.is_a?(String) && arguments.first.to_s.bytesize > 3) ||
    (receiver.is_a?(Enumerable) && arguments.any? { it.is_a?(Range) && huge?(it) } &&
     !%i[[] slice slice!].include?(name))
end

def settled(result) = result.is_a?(Enumerator) ? [result.size, result.first(6)] : result

# Here a missing method is often the right answer, as for `[nil].sum`.
# `pack("p")` is not implemented.
Fuzz.run(refusals: Fuzz::REFUSALS + [StandardError, NotImplementedError]) do
  kind = Fuzz.pick(RECEIVERS)
  receiver = Fuzz.send(kind)
  name = Fuzz.pick(NAMES[receiver.class])
  arity = receiver.method(name).arity
  arguments = Array.new(2) { Fuzz.chance(0.3) ? Fuzz.send(kind) : Fuzz.value }
  count = Fuzz.number(0..2)
  arguments = arguments.first(arity < 0 ? count : arity)
  label = Fuzz.chance(0.5) ? "" : Fuzz.pick(BLOCKS.keys)
  next if endless?(receiver, name, arguments)

  shown = arguments.map { |argument| Fuzz.show(argument) }.join(", ")
  Fuzz.check("#{receiver.class}##{name} #{Fuzz.show(receiver)} (#{shown}) #{label}") do
    result = settled(receiver.public_send(name, *arguments, &BLOCKS[label]))
    [result, (result.encoding if result.is_a?(String)), receiver]
  end
end
