# What a call shows of its caller. This file needs no other, because class bodies use it.
module Core
  # Holds `$~` and `$_` for a method and its blocks.
  class MatchCell
    def match_cell = self
  end

  class Frame
    def receiver = @receiver
    def scope = @scope
    def block = @block

    # nil if the caller never reads `$~` or `$_`.
    def match_cell = @match_cell

    # The absolute path of the caller's file.
    def path = @path

    # The caller's visible locals, innermost first. Only `binding`, `eval` and the like get them.
    def local_names = @local_names
    def local_cells = @local_cells

    # A Proc that runs `source` as `eval` would here, or nil if the compiler did not foresee it.
    def compiled(source) = @compiled && @compiled[source.b]
  end

  def self.new_match_cell = Primitive.allocate(MatchCell)

  # The block of a Thread or a Fiber does not share `$~` and `$_` with the method around it.
  def self.with_own_match_cell(block) = Primitive.proc_recapturing(block, new_match_cell)

  def self.frame(receiver, scope, block, match_cell, path)
    frame = Primitive.allocate(Frame)
    Primitive.set(frame, :receiver, receiver)
    Primitive.set(frame, :scope, scope)
    Primitive.set(frame, :block, block)
    Primitive.set(frame, :match_cell, match_cell)
    Primitive.set(frame, :path, path)
    frame
  end

  def self.frame_with_locals(frame, names, cells)
    Primitive.set(frame, :local_names, names)
    Primitive.set(frame, :local_cells, cells)
    frame
  end

  def self.attach_implicit_parameter(frame, name, value)
    Primitive.set(frame, :implicit, { **Primitive.get(frame, :implicit), name => value })
  end

  def self.attach_evaluation(frame, source, code)
    Primitive.set(frame, :compiled, {}) unless Primitive.get(frame, :compiled)
    Primitive.get(frame, :compiled)[source.b] = code
  end

  # In these, `frame` is a Frame, a MatchCell or nil.

  def self.last_match(frame)
    cell = frame&.match_cell
    cell && Primitive.get(cell, :match)
  end

  def self.set_last_match(frame, match)
    cell = frame&.match_cell
    Primitive.set(cell, :match, match) if cell
  end

  def self.assign_last_match(frame, match)
    unless match.nil? || Primitive.kind_of?(match, MatchData)
      raise TypeError, "wrong argument type #{Core.describe(match)} (expected MatchData)"
    end

    set_last_match(frame, match)
  end

  def self.last_line(frame)
    cell = frame&.match_cell
    cell && Primitive.get(cell, :line)
  end

  def self.set_last_line(frame, line)
    cell = frame&.match_cell
    Primitive.set(cell, :line, line) if cell
  end

  # `$+`.
  def self.last_group(match) = match.captures.compact.last
end
