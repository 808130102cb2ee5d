# Edits a document that is kept as a rope, with an undo list of earlier versions.
Leaf = Struct.new(:text) do
  def size = text.size
  def depth = 0
  def split_at(index) = [Leaf.new(text[0, index]), Leaf.new(text[index..])]
  def each_leaf = yield(self)
end

class Branch
  attr_reader :left, :right, :size, :depth

  def initialize(left, right)
    @left = left
    @right = right
    @size = left.size + right.size
    @depth = [left.depth, right.depth].max + 1
  end

  def split_at(index)
    if index < left.size
      before, after = left.split_at(index)
      [before, Branch.new(after, right)]
    else
      before, after = right.split_at(index - left.size)
      [Branch.new(left, before), after]
    end
  end

  def each_leaf(&)
    left.each_leaf(&)
    right.each_leaf(&)
  end
end

def balanced(leaves)
  return leaves.first if leaves.size == 1

  Branch.new(balanced(leaves.take(leaves.size / 2)), balanced(leaves.drop(leaves.size / 2)))
end

def rebuild(rope)
  leaves = []
  rope.each_leaf { |leaf| leaves << leaf unless leaf.size.zero? }
  balanced(leaves.each_slice(2).map { |pair| Leaf.new(pair.map(&:text).join) })
end

random = Random.new(7)
rope = Leaf.new("start")
undo = []
300_000.times do |edit|
  before, after = rope.split_at(random.rand(rope.size))
  _, after = after.split_at([after.size, 8].min) if rope.size > 20_000 && after.size.positive?
  rope = Branch.new(Branch.new(before, Leaf.new("w#{edit % 997} ")), after)
  rope = rebuild(rope) if rope.depth > 40
  undo << rope
  undo.shift if undo.size > 2000
end
p rope.size, undo.sum(&:depth)
