# An exception holds its backtrace as return addresses, in @frames, until someone asks for it.
class Exception
  def self.exception(...)
    error = Primitive.allocate(self)
    error.initialize(...)
    error
  end

  def self.to_tty? = STDERR.equal?($stderr) && STDERR.tty?

  def initialize(message = nil, *)
    @message = message
  end

  def exception(message = undefined)
    return self if Primitive.undefined?(message) || Primitive.same?(message, self)

    copy = clone(freeze: false)
    Primitive.set(copy, :message, message)
    copy
  end

  def to_s = @message.nil? ? Core.class_name(self).dup : Kernel.String(@message)
  def message = Core.as_string(to_s)
  def cause = @cause

  def inspect
    text = Core.as_string(self)
    name = Core.class_name(self)
    return name.dup if text.empty?

    "#<#{name}:#{text.include?("\n") ? text.inspect : " #{text}"}>"
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) &&
      message == other.message && backtrace == other.backtrace
  end

  def backtrace
    return @backtrace if @backtrace || !@frames

    lines = backtrace_locations.map(&:to_s)
    Primitive.variable_put(self, :backtrace, lines)
    lines
  end

  def backtrace_locations
    Primitive.variable_put(self, :locations, Core.locations_of(@frames)) if @frames && !@locations
    @locations
  end

  def set_backtrace(backtrace)
    lines = Primitive.string?(backtrace) ? [backtrace] : backtrace
    if Primitive.array?(lines) && !lines.empty? && lines.all?(Thread::Backtrace::Location)
      @locations = lines
      lines = lines.map(&:to_s)
    elsif !lines.nil? && !(Primitive.array?(lines) && lines.all?(String))
      Kernel.raise TypeError, "backtrace must be an Array of String or an Array of " \
                              "Thread::Backtrace::Location"
    end
    backtrace_locations
    @frames = nil
    @backtrace = lines
  end

  def detailed_message(highlight: false, **)
    Core::ErrorReport.new(Core.check_boolean(highlight || false, "highlight")).headline(self)
  end

  def full_message(highlight: nil, order: nil, **options)
    highlight = highlight.nil? ? Exception.to_tty? : Core.check_boolean(highlight, "highlight")
    unless order.nil? || order == :top || order == :bottom
      Kernel.raise ArgumentError, "expected :top or :bottom as order: #{order.inspect}"
    end

    report = Core::ErrorReport.new(highlight, options)
    order == :bottom ? report.bottom_first(self) : report.top_first(self)
  end
end
