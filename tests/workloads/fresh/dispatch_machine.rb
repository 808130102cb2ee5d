# Runs a stack machine whose instructions are objects, and one whose instructions are Symbols.
class Instruction
  def cost = 1
end

class Push < Instruction
  def initialize(value) = @value = value
  def run(machine) = machine.stack.push(@value)
end

class Load < Instruction
  def initialize(slot) = @slot = slot
  def run(machine) = machine.stack.push(machine.slots[@slot])
end

class Store < Instruction
  def initialize(slot) = @slot = slot
  def run(machine) = machine.slots[@slot] = machine.stack.pop
end

class Arithmetic < Instruction
  def initialize(operator) = @operator = operator
  def cost = super + 1

  def run(machine)
    right = machine.stack.pop
    machine.stack.push(apply(machine.stack.pop, right))
  end

  def apply(left, right)
    case @operator
    when :add then left + right
    when :multiply then left * right
    when :modulo then left % right
    when :less then left < right
    end
  end
end

class JumpIf < Instruction
  def initialize(target) = @target = target
  def run(machine) = (machine.counter = @target if machine.stack.pop)
end

class Machine
  attr_reader :stack, :slots
  attr_accessor :counter

  def initialize
    @stack = []
    @slots = [0, 1]
    @counter = 0
  end

  def execute(program)
    cost = 0
    while (instruction = program[@counter])
      @counter += 1
      instruction.run(self)
      cost += instruction.cost
    end
    cost
  end
end

def assemble(word)
  case word
  in Integer then Push.new(word)
  in [:load, slot] then Load.new(slot)
  in [:store, slot] then Store.new(slot)
  in [:jump_if, target] then JumpIf.new(target)
  in Symbol then Arithmetic.new(word)
  end
end

words = [[:load, 1], 31, :multiply, [:load, 0], :add, 1_000_003, :modulo, [:store, 1],
         [:load, 0], 1, :add, [:store, 0], [:load, 0], 3_000_000, :less, [:jump_if, 0]]
machine = Machine.new
p machine.execute(words.map { |word| assemble(word) }), machine.slots
