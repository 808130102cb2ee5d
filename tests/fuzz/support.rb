# What the fuzzers share. Each is run as `NAME [SEED [COUNT [FIRST]]]`, and prints a line for each
# case, so that a crash shows its input and CRuby's output can be compared with `diff`.
# `SPINEL_FUZZ_SECONDS` keeps it going until it has had that much processor time.
module Fuzz
  # Bad data may raise these. Any other exception, such as NoMethodError, is a finding.
  REFUSALS = [ArgumentError, EncodingError, FrozenError, IndexError, IOError, NoMemoryError,
              RangeError, RegexpError, SystemStackError, TypeError, ZeroDivisionError].freeze

  class << self
    # Yields for each case. The block calls `check` once.
    def run(refusals: REFUSALS)
      seed, count, first = ARGV.map { |argument| Integer(argument) }
      $stdout.sync = true
      $VERBOSE = nil
      @refusals = refusals
      @findings = 0
      seconds = Integer(ENV.fetch("SPINEL_FUZZ_SECONDS", 0))
      (first || 0).step.with_index do |number, done|
        break if done >= (count || 1000) && Process.times.then { it.utime + it.stime } >= seconds

        @number = number
        @random = Random.new(((seed || 1) << 32) + number)
        yield
      end
      abort "#{@findings} unexpected exceptions" if @findings > 0
    end

    def check(input)
      print "#{@number} #{input} => "
      puts show(yield)
    rescue *@refusals => error
      puts error.class
    rescue StandardError, ScriptError => error
      @findings += 1
      puts "UNEXPECTED #{error.class}: #{error.message.b.dump}"
    end

    # Addresses differ from run to run.
    def show(value)
      text = value.inspect.b.gsub(/0x\h{16}/, "0x").byteslice(0, 300).dump
      value.is_a?(String) ? "#{text} #{value.encoding}" : text
    end

    def number(range) = @random.rand(range)
    def chance(probability) = @random.rand < probability
    def pick(choices) = choices[number(choices.size)]
    def several(counts, &) = Array.new(number(counts), &)
    def bytes(counts) = @random.bytes(number(counts))

    # A few random edits of the bytes. `pieces` are the texts that may be put in.
    def mutate(text, pieces)
      result = text.b
      number(1..3).times do
        place = number(0..result.bytesize)
        result[place, number(0..3)] = replacement(result, pieces)
      end
      result.force_encoding(text.encoding)
    end

    private

    def replacement(text, pieces)
      case number(4)
      when 0 then ""
      when 1 then bytes(1..1)
      when 2 then text.byteslice(number(0..text.bytesize), number(1..12))
      else pick(pieces).b
      end
    end
  end
end
