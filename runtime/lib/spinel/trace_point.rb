# Compiled code reports one event, the start of a class or module body, which autoloaders use.
class TracePoint
  def self.trace(...) = new(...).tap(&:enable)

  # Libraries that probe for TracePoint expect a StandardError from one that falls short.
  def initialize(*events, &block)
    raise ArgumentError, "must be called with a block" unless block
    raise ArgumentError, "TracePoint supports only the :class event" unless events == [:class]

    @block = block
  end

  def enabled? = Core.trace_points.include?(self)
  def enable(&) = __switch(true, &)
  def disable(&) = __switch(false, &)

  def event = __current && :class
  def self = __current[0]
  def path = __current[1].to_s
  def lineno = __current[2]

  def __current = @current || raise("access from outside")

  def __switch(is_enabled)
    was_enabled = enabled?
    Core.switch_trace_point(self, is_enabled)
    return was_enabled unless block_given?

    begin
      yield
    ensure
      Core.switch_trace_point(self, was_enabled)
    end
  end

  def __report(details)
    return if @current

    begin
      @current = details
      @block.call(self)
    ensure
      @current = nil
    end
  end
end

class << Core
  def trace_points = @trace_points || []

  def switch_trace_point(point, is_enabled)
    @trace_points = is_enabled ? trace_points | [point] : trace_points - [point]
    Primitive.set_tracing_bodies(!@trace_points.empty?)
  end

  def trace_module_body(*details) = trace_points.each { |point| point.__report(details) }
end
