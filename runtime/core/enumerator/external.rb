# External enumeration, which runs `each` on a Fiber and stops it at every yield.
module Core
  class Cursor
    def initialize(enumerator)
      @enumerator = enumerator
      @feed = undefined
    end

    # The values of the next yield.
    def peek
      advance unless @values || @finished
      @values || raise_stop_iteration
    end

    def take
      values = peek
      @values = nil
      values
    end

    def feed(value)
      raise TypeError, "feed value already set" unless Primitive.undefined?(@feed)

      @feed = value
    end

    # An exception ends the Fiber, and the next call starts again.
    def advance
      return @fiber.__resume(nil) if @fiber&.__waiting?

      @fiber = Fiber.new(blocking: true) { run } unless @fiber&.alive?
      @fiber.resume
    end

    def run
      @result = @enumerator.each do |*values|
        @values = values
        Core.current_fiber.__yield(nil)
        fed = @feed
        @feed = undefined
        Primitive.undefined?(fed) ? nil : fed
      end
      @finished = true
    end

    def raise_stop_iteration
      error = StopIteration.new("iteration reached an end")
      Primitive.set(error, :result, @result)
      raise error
    end
  end
end

class Enumerator
  def __cursor
    Core.check_frozen(self)
    @cursor ||= Core::Cursor.new(self)
  end

  def next = Core.pack_values(__cursor.take)
  def next_values = __cursor.take
  def peek = Core.pack_values(peek_values)
  def peek_values = Primitive.array_copy(__cursor.peek)

  def feed(value)
    __cursor.feed(value)
    nil
  end

  def rewind
    Core.check_frozen(self)
    @receiver.rewind if @receiver.respond_to?(:rewind)
    @cursor = nil
    self
  end
end
