# A Fiber is a coroutine that knows who resumed it.
class Fiber
  def self.current = Core.current_fiber
  def self.blocking? = Core.current_fiber.blocking? && 1
  def self.[](key) = Core.current_fiber.__storage[Core.to_symbol(key)]

  def self.[]=(key, value)
    storage = Core.current_fiber.__storage
    value.nil? ? storage.delete(Core.to_symbol(key)) : storage[Core.to_symbol(key)] = value
  end

  def self.yield(*values) = Core.current_fiber.__yield(Core.pack_values(values))
  def self.blocking(&) = Core.current_fiber.__while_blocking(&)

  def initialize(blocking: false, storage: true, &block)
    Kernel.raise ArgumentError, "tried to create Proc object without a block" unless block

    parent = Core.current_fiber
    @block = block
    @storage = Primitive.same?(storage, true) ? parent.__inheritable_storage : __checked(storage)
    body = ->(args) { Primitive.call_proc(Core.with_own_match_cell(block), *args) }
    __attach(Primitive.coroutine_new(body, false), parent.__thread, blocking)
  end

  def alive? = !Primitive.same?(@state, :terminated)
  def blocking? = @blocking ? true : false

  def resume(*args)
    __check_resumable unless __waiting?
    __resume(Primitive.same?(@state, :created) ? args : Core.pack_values(args))
  end

  def transfer(*args)
    __check_reachable
    Kernel.raise FiberError, "attempt to transfer to a yielding fiber" if @yielding
    Kernel.raise FiberError, "attempt to transfer to a resuming fiber" if @resumed
    Kernel.raise FiberError, "dead fiber called" unless alive?

    value = @state == :created || args.size > 1 ? args : args[0]
    equal?(Core.current_fiber) ? value : __enter(value)
  end

  def raise(error = undefined, message = undefined, backtrace = undefined, cause: undefined,
            **keywords)
    error = Core.build_error(error, message, backtrace, cause, keywords)
    Kernel.raise FiberError, "cannot raise exception on unborn fiber" if @state == :created
    Kernel.raise FiberError, "dead fiber called" unless alive?

    __interrupt(error)
  end

  def kill
    Kernel.raise FiberError, "Attempt to kill a fiber belonging to another thread" unless __local?

    @state = :terminated if @state == :created
    __interrupt(:kill) if alive?
    self
  end

  def storage
    __check_current
    @storage ? @storage.dup : {}
  end

  def storage=(storage)
    __check_current
    @storage = __checked(storage)
  end

  def backtrace_locations(start = 0, length = nil)
    Kernel.raise FiberError, "uninitialized Fiber" unless @state
    return unless alive?

    Core.slice_locations(Primitive.coroutine_frames(@coroutine), start, length)
  end

  def backtrace(start = 0, length = nil) = backtrace_locations(start, length)&.map(&:to_s)

  def to_s
    path, line = @block&.source_location
    "#{Core.any_to_s(self).chop}#{" #{path}:#{line}" if path} (#{@state})>"
  end
  alias inspect to_s

  def __attach(coroutine, thread, blocking, state = :created)
    @coroutine = coroutine
    @thread = thread
    @blocking = blocking
    @state = state
    @guards = []
    self
  end

  def __thread = @thread
  def __catchers = @catchers ||= []
  def __locals = @locals ||= {}
  def __storage = @storage ||= {}
  def __inheritable_storage = @storage&.dup
  def __local? = Primitive.same?(@thread, Primitive.get(Core.current_fiber, :thread))

  # Whether it has yielded, on the running thread.
  def __waiting? = @yielding && __local?

  def __while_blocking
    was_blocking = @blocking
    @blocking = true
    yield self
  ensure
    @blocking = was_blocking
  end

  def __checked(storage)
    return if storage.nil?

    Kernel.raise TypeError, "storage must be a hash" unless Primitive.hash?(storage)
    Kernel.raise FrozenError, "storage must not be frozen" if storage.frozen?
    storage.each_key { |key| Core.check_type(key, Symbol) }
    storage.compact
  end

  def __check_current
    return if equal?(Core.current_fiber)

    Kernel.raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to"
  end

  def __check_reachable
    Kernel.raise FiberError, "uninitialized Fiber" unless @state
    Kernel.raise FiberError, "fiber called across threads" unless __local?
  end

  def __check_resumable
    __check_reachable
    return if @yielding || Primitive.same?(@state, :created)

    problem = if !alive? then "a terminated fiber"
              elsif equal?(Core.current_fiber) then "the current fiber"
              elsif @resumer then "a resumed fiber (double resume)"
              elsif @resumed then "a resuming fiber"
              else "a transferring fiber"
              end
    Kernel.raise FiberError, "attempt to resume #{problem}"
  end

  def __resume(value)
    __prepare if Primitive.same?(@state, :created)
    @yielding = false
    @resumer = Core.current_fiber
    Primitive.set(@resumer, :resumed, self)
    __enter(value)
  end

  def __yield(value)
    Kernel.raise FiberError, "attempt to yield on a not resumed fiber" unless @resumer

    @yielding = true
    __release_resumer.__enter(value)
  end

  def __release_resumer
    resumer = @resumer
    @resumer = nil
    Primitive.set(resumer, :resumed, nil)
    resumer
  end

  # Makes the fiber raise an exception, or with :kill unwind to its end.
  def __interrupt(signal)
    return @resumed.__interrupt(signal) if @resumed && signal != :kill

    __check_reachable
    @signal = signal
    return __arrive if equal?(Core.current_fiber)
    return if @resumed

    @yielding ? __resume(nil) : __enter(nil)
  end

  def __prepare
    unless Primitive.coroutine_prepare(@coroutine)
      Kernel.raise FiberError, "can't allocate a stack for a fiber"
    end

    @state = :suspended
  end

  # Switches to this fiber, and gives what the running one is next sent.
  def __enter(value)
    __prepare if Primitive.same?(@state, :created)
    leaving = __take_over
    Primitive.set(leaving, :state, :suspended)
    value = Primitive.coroutine_switch(@coroutine, value)
    Primitive.get(leaving, :signal) ? leaving.__arrive : value
  end

  # As __enter, from a fiber that has ended.
  def __enter_for_good(value, signal)
    __prepare if Primitive.same?(@state, :created)
    @signal = signal if signal
    Primitive.set(__take_over, :state, :terminated)
    Primitive.coroutine_exit(@coroutine, value)
  end

  def __take_over
    @state = :resumed
    Primitive.set(@thread, :fiber, self)
    Core.swap_fiber(self, @guards)
  end

  def __arrive
    signal = @signal
    @signal = nil
    signal == :kill ? Primitive.abandon_coroutine : Core.unwind(signal)
  end

  def __finish(result, error)
    return @thread.__finish(result, error) if equal?(@thread.__root_fiber)

    successor = @resumer ? __release_resumer : @thread.__root_fiber.__innermost
    successor.__enter_for_good(result, @thread.__killed? ? :kill : error)
  end

  def __innermost = @resumed ? @resumed.__innermost : self
end

module Core
  def self.current_fiber = @fiber || start_main_thread

  def self.swap_fiber(fiber, guards)
    previous = @fiber
    @guards = guards
    @fiber = fiber
    previous
  end

  def self.finish_coroutine(result, error) = @fiber.__finish(result, error)
end
