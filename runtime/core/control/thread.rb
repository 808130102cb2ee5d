# A Thread is a tree of fibers that the scheduler switches to.
class Thread
  Primitive.declares :interrupts
  @report_on_exception = true

  class << self
    def allocate = Core.raise_no_allocator(self)

    def new(...)
      thread = Primitive.allocate(self)
      thread.initialize(...)
      return thread if thread.__fiber

      Kernel.raise ThreadError, "uninitialized thread - check '#{self}#initialize'"
    end

    def start(*args, &block)
      Kernel.raise ArgumentError, "tried to create Proc object without a block" unless block

      Primitive.allocate(self).__start(args, block)
    end
    alias fork start
    Primitive.pass_keywords(Primitive.find_method(self, :start))

    def current
      Primitive.declares :inquiry
      Core.current_thread
    end

    def main
      Primitive.declares :inquiry
      list.first
    end

    def list = Core.current_thread && Core::Scheduler.living.dup
    def exit = current.kill
    def kill(thread) = thread.kill
    def pending_interrupt?(error = nil) = current.pending_interrupt?(error)
    def abort_on_exception = Primitive.get(Thread, :abort_on_exception) ? true : false
    def report_on_exception = Primitive.get(Thread, :report_on_exception) ? true : false
    def ignore_deadlock = Primitive.get(Thread, :ignore_deadlock) ? true : false

    def abort_on_exception=(enabled)
      Primitive.set(Thread, :abort_on_exception, enabled)
    end

    def report_on_exception=(enabled)
      Primitive.set(Thread, :report_on_exception, enabled)
    end

    def ignore_deadlock=(enabled)
      Primitive.set(Thread, :ignore_deadlock, enabled)
    end

    def pass
      Core::Scheduler.pass
      nil
    end

    def stop
      if list.size == 1
        Kernel.raise ThreadError, "stopping only thread\n\tnote: use sleep to stop forever"
      end

      Core.sleep_for(nil, true)
      nil
    end

    def handle_interrupt(mask, &block)
      Kernel.raise ArgumentError, "block is needed." unless block

      mask = Core.to_hash(mask)
      unless (mask.values - %i[immediate on_blocking never]).empty?
        Kernel.raise ArgumentError, "unknown mask signature"
      end

      current.__with_mask(mask, &block)
    end

    def each_caller_location(start = 1, length = nil, **nil)
      Kernel.raise LocalJumpError, "no block given" unless block_given?

      Core.slice_locations(Primitive.capture_frames, start, length)&.each { |place| yield place }
      nil
    end
  end

  def initialize(*args, &block)
    Kernel.raise ThreadError, "must be called with a block" unless block
    Kernel.raise ThreadError, "already initialized thread" if @fiber

    __start(args, block)
  end
  Primitive.pass_keywords(Primitive.find_method(self, :initialize))

  # The scheduler goes on changing a frozen thread.
  def frozen? = @is_frozen ? true : false
  def freeze = tap { @is_frozen = true }

  def alive? = !@ended
  def stop? = @ended || @blocked ? true : false
  def name = @name
  def group = @ended ? nil : @group
  def priority = @priority
  def abort_on_exception = @abort_on_exception ? true : false
  def report_on_exception = @report_on_exception ? true : false
  def native_thread_id = @ended ? nil : Process.pid

  def name=(name)
    name = Core.to_str(name).dup.freeze unless name.nil?
    if name && !name.encoding.ascii_compatible?
      Kernel.raise ArgumentError, "ASCII incompatible encoding (#{name.encoding})"
    end
    Kernel.raise ArgumentError, "string contains null byte" if name&.include?("\0")

    @name = name
  end

  def priority=(priority)
    @priority = Core.to_long(priority).clamp(-3, 3)
  end

  def abort_on_exception=(enabled)
    @abort_on_exception = enabled
  end

  def report_on_exception=(enabled)
    @report_on_exception = enabled
  end

  def status
    return @error ? nil : false if @ended
    return "sleep" if @blocked

    @killed ? "aborting" : "run"
  end

  def to_s
    path, line = @block&.source_location
    state = status || "dead"
    state = "sleep_forever" if @blocked && !@deadline && !@waits
    details = "#{"@#{@name}" if @name}#{" #{path}:#{line}" if path} #{state}"
    text = "#{Core.any_to_s(self).chop}#{details}>"
    text.ascii_only? ? text.b : text
  end
  alias inspect to_s

  def join(timeout = nil)
    Kernel.raise ThreadError, "Target thread must not be current thread" if equal?(Thread.current)
    Kernel.raise ThreadError, "Target thread must not be main thread" if equal?(Thread.main)
    unless timeout.nil? || Primitive.kind_of?(timeout, Numeric)
      Kernel.raise TypeError, "timeout must be non-negative Float or Integer"
    end

    return unless Core::Scheduler.wait_until(@joiners, timeout&.to_f) { @ended }

    @error ? Kernel.raise(@error) : self
  end

  def value
    join
    @result
  end

  def wakeup
    Kernel.raise ThreadError, "killed thread" if @ended

    @woken = true
    Core::Scheduler.wake(self)
    self
  end

  def run
    wakeup
    Thread.pass
    self
  end

  def kill
    return self if @ended || @killed

    __interrupt(equal?(Thread.main) ? SystemExit.new(0, "exit") : :kill)
    self
  end
  alias terminate kill
  alias exit kill

  def raise(error = undefined, message = undefined, backtrace = undefined, cause: undefined,
            **keywords)
    return if @ended

    __interrupt(Core.build_error(error, message, backtrace, cause, keywords))
    Thread.pass
  end

  def pending_interrupt?(error = nil) = error ? @interrupts.any?(error) : !@interrupts.empty?
  def backtrace_locations(start = 0, length = nil) = @fiber.backtrace_locations(start, length)
  def backtrace(start = 0, length = nil) = @fiber.backtrace(start, length)

  def [](key) = @fiber.__locals[Core.to_symbol(key)]
  def key?(key) = @fiber.__locals.key?(Core.to_symbol(key))
  def keys = @fiber.__locals.keys

  def []=(key, value)
    __store(@fiber.__locals, key, value)
  end

  def fetch(key, default = undefined)
    has_default = !Primitive.undefined?(default)
    Core.warn("block supersedes default value argument") if block_given? && has_default
    return self[key] if key?(key)
    return yield key if block_given?
    return default if has_default

    Kernel.raise KeyError.new("key not found: #{key.inspect}", receiver: self, key: key)
  end

  def thread_variable_get(key) = @variables[Core.to_symbol(key)]
  def thread_variable_set(key, value) = __store(@variables, key, value)
  def thread_variable?(key) = @variables.key?(Core.to_symbol(key))
  def thread_variables = @variables.keys

  def __store(table, key, value)
    key = Core.to_symbol(key)
    Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if @is_frozen

    value.nil? ? table.delete(key) : table[key] = value
    value
  end

  def __fiber = @fiber
  def __root_fiber = @root_fiber
  def __killed? = @killed
  def __locks = @locks

  def __attach(fiber, group)
    @fiber = @root_fiber = fiber
    @group = group
    @priority = 0
    @report_on_exception = Thread.report_on_exception
    @interrupts = []
    @masks = []
    @joiners = []
    @locks = []
    @variables = {}
    Core::Scheduler.add(self)
  end

  def __start(args, block)
    parent = Thread.current
    body = lambda do |_|
      __handle_interrupts(false)
      Primitive.call_proc(Core.with_own_match_cell(block), *args)
    ensure
      Core.close_fiber_scheduler
    end
    fiber = Primitive.allocate(Fiber).__attach(Primitive.coroutine_new(body, true), self, true)
    Primitive.set(fiber, :storage, Fiber.current.__inheritable_storage)
    fiber.__prepare
    __attach(fiber, parent.group)
    @block = block
    @priority = parent.priority
    @masks.concat(Primitive.get(parent, :masks))
    self
  end

  def __finish(result, error)
    @result = result
    @error = error
    Primitive.kind_of?(error, SystemExit) ? Thread.main.__interrupt(error) : error && __report_error
    @ended = true
    @locks.pop.__release until @locks.empty?
    Core::Scheduler.wake_all(@joiners)
    Core::Scheduler.retire(self)
  end

  def __report_error
    if @report_on_exception
      $stderr.write("#{inspect} terminated with exception (report_on_exception is true):\n" \
                    "#{@error.full_message(highlight: false)}")
    end
    Thread.main.__interrupt(@error) if @abort_on_exception || Thread.abort_on_exception
  rescue Exception # Nothing is left to rescue a failure of the report.
    nil
  end

  # Takes an exception or :kill.
  def __interrupt(signal)
    @interrupts << signal
    equal?(Thread.current) && !@blocked ? __handle_interrupts(false) : Core::Scheduler.wake(self)
  end

  # Runs signal handlers and says whether there were any, or raises a pending exception.
  def __handle_interrupts(is_blocking)
    was_signalled = Primitive.signal_pending? && equal?(Thread.main) && Core.run_signal_handlers
    index = @interrupts.index { |signal| __deliverable?(signal, is_blocking) }
    return was_signalled unless index

    signal = @interrupts.delete_at(index)
    return Core.unwind(signal) unless Primitive.same?(signal, :kill)

    @killed = true
    Primitive.abandon_coroutine
  end

  def __deliverable?(signal, is_blocking)
    ancestors = Primitive.ancestors(Primitive.same?(signal, :kill) ? Integer : signal.class)
    @masks.reverse_each do |mask|
      masked = ancestors.find { |mod| mask.key?(mod) } or next
      return mask[masked] == :immediate || (is_blocking && mask[masked] == :on_blocking)
    end
    true
  end

  def __with_mask(mask)
    @masks << mask
    begin
      __handle_interrupts(false)
      yield
    ensure
      @masks.pop
      __handle_interrupts(false)
    end
  end
end

class ThreadGroup
  Default = new

  def list = Thread.list.select { |thread| equal?(thread.group) }
  def enclosed? = @enclosed ? true : false

  def enclose
    @enclosed = true
    self
  end

  def add(thread)
    raise ThreadError, "can't move to the frozen thread group" if frozen?
    raise ThreadError, "can't move to the enclosed thread group" if @enclosed
    raise ThreadError, "can't move from the enclosed thread group" if thread.group&.enclosed?

    Primitive.set(thread, :group, self)
    self
  end
end
