module Racc
  class ParseError < StandardError
  end

  # The base of the parsers that racc generates. A subclass has its tables in Racc_arg.
  class Parser
    Racc_Runtime_Version = "1.8.1"
    Racc_Runtime_Core_Version = Racc_Runtime_Version
    Racc_Runtime_Type = "c"

    def self.racc_runtime_type = Racc_Runtime_Type

    def do_parse
      automaton = @automaton = Core::RaccAutomaton.new(self, self.class::Racc_arg)
      automaton.feed(*next_token) until automaton.run
      automaton.result
    end

    def yyparse(lexer, name)
      automaton = @automaton = Core::RaccAutomaton.new(self, self.class::Racc_arg)
      return automaton.result if automaton.run

      lexer.send(name) do |token, value|
        automaton.feed(token, value)
        return automaton.result if automaton.run
      end
      raise ArgumentError, "#{lexer.class}##{name} finished before the end of the input"
    end

    def next_token = raise(NotImplementedError, "#{self.class}#next_token is not defined")

    def on_error(token, value, _stack)
      raise ParseError, "parse error on value #{value.inspect} (#{token_to_str(token) || "?"})"
    end

    def yyerror = throw(:racc_jump, :error)
    def yyaccept = throw(:racc_jump, :accept)
    def yyerrok = @automaton.end_recovery
    def token_to_str(token) = self.class::Racc_token_to_s_table[token]
  end
end

ParseError = Racc::ParseError unless defined?(ParseError)

# An LALR(1) automaton over racc's packed tables. A positive action shifts, and a negative one
# reduces; the first number beyond each range accepts, or is an error.
class Core::RaccAutomaton
  END_TOKEN = 0
  ERROR_TOKEN = 1
  # After an error, this many tokens must shift before the next is reported.
  RECOVERY_TOKENS = 3

  def initialize(parser, tables)
    @parser = parser
    @actions, @action_owners, @default_actions, @action_rows,
      @gotos, @goto_owners, @default_gotos, @goto_rows,
      @first_nonterminal, @rules, @token_numbers, @accept, @reduce_count, passes_result = tables
    @passes_result = passes_result != false
    @states = [0]
    @values = []
    @recovering = 0
  end

  def result = @result
  def end_recovery = @recovering = 0

  def feed(token = nil, value = "$", *)
    @token = token ? @token_numbers[token] || ERROR_TOKEN : END_TOKEN
    @value = value
  end

  # Gives true when the parse is over, and false when it needs a token.
  def run
    until @finished
      state = @states.last
      return false if @token.nil? && @action_rows[state]

      perform(action_on(state, @token) || @default_actions[state])
    end
    true
  end

  def action_on(state, token)
    row = @action_rows[state]
    index = row ? row + token : -1
    @actions[index] if index >= 0 && @action_owners[index] == state
  end

  def perform(action)
    if action == @accept
      finish(@values[0])
    elsif action > 0
      @recovering -= 1 if @recovering > 0 && @token > ERROR_TOKEN
      push(action, @value)
      @token = nil unless @token == END_TOKEN
    elsif action == -@reduce_count
      @parser.on_error(@token, @value, @values) if @recovering == 0
      recover
    else
      reduce(-action)
    end
  end

  def push(state, value)
    @states << state
    @values << value
  end

  def finish(result)
    @result = result
    @finished = true
  end

  def reduce(rule)
    size = @rules[rule * 3]
    name = @rules[rule * 3 + 2]
    operands = @values.pop(size)
    @states.pop(size)
    value = operands[0]
    jump = name == :_reduce_none ? nil : catch(:racc_jump) do
      value = call_action(name, operands)
      nil
    end
    return push(next_state(@rules[rule * 3 + 1]), value) unless jump

    jump == :accept ? finish(@values[0]) : recover
  end

  def call_action(name, operands)
    return Primitive.send(@parser, name, operands, @values) unless @passes_result

    Primitive.send(@parser, name, operands, @values, operands[0])
  end

  def next_state(symbol)
    column = symbol - @first_nonterminal
    row = @goto_rows[column]
    index = row ? row + @states.last : -1
    (@gotos[index] if index >= 0 && @goto_owners[index] == column) || @default_gotos[column]
  end

  # Drops states until one takes the error token. A second error in a row drops the token too.
  def recover
    if @recovering == RECOVERY_TOKENS
      return finish(nil) if @token == END_TOKEN

      @token = nil
    end
    @recovering = RECOVERY_TOKENS
    until (action = action_on(@states.last, ERROR_TOKEN))
      return finish(nil) if @states.size == 1

      @states.pop
      @values.pop
    end
    action > 0 && action < @accept ? push(action, @value) : perform(action)
  end
end
