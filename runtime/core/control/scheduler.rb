module Core
  # Runs one thread at a time. A thread runs until it blocks or its time slice ends.
  module Scheduler
    READABLE = 1
    WRITABLE = 4

    @living = []
    @ready = []
    # Blocked threads that time or a descriptor will wake.
    @watched = []

    def self.living = @living
    def self.alone? = @living.size <= 1
    def self.now = Primitive.clock_nanoseconds(Process::CLOCK_MONOTONIC) / 1e9
    def self.deadline_after(seconds) = seconds && now + seconds

    def self.add(thread)
      @living << thread
      return if alone?

      @ready << thread
      Primitive.set_time_slicing(true) if @living.size == 2
    end

    def self.wake(thread)
      return thread.wakeup if Primitive.kind_of?(thread, BlockedFiber)
      return unless Primitive.get(thread, :blocked)

      Primitive.set(thread, :blocked, false)
      @watched.delete(thread)
      @ready << thread
    end

    # Blocks until the thread is woken, the deadline passes, or one of `waits` is ready. Those are
    # descriptors, each followed by its events. It may return early, so callers test again.
    def self.block(deadline = nil, waits = nil, may_deadlock: true)
      return block_alone(deadline, waits) if !Core.has_fibers? && (deadline || waits)

      thread = Core.current_thread
      return if thread.__handle_interrupts(true)

      Primitive.set(thread, :blocked, true)
      Primitive.set(thread, :deadline, deadline)
      Primitive.set(thread, :waits, waits)
      @watched << thread if deadline || waits || !may_deadlock
      switch(thread)
      thread.__handle_interrupts(true)
    end

    def self.block_alone(deadline, waits)
      return Core.run_signal_handlers if Primitive.signal_pending?

      IO.__flush_stdout
      Primitive.poll(waits || [], deadline ? (deadline - now).clamp(0.0, 86_400.0) : -1.0)
      Primitive.signal_pending? && Core.run_signal_handlers
    end

    # Blocks until the block gives a true value, and gives that; or nil if time runs out first.
    # Meanwhile the thread is on the list of `waiters`, for others to wake.
    def self.wait_until(waiters, timeout = nil)
      deadline = deadline_after(timeout)
      until (result = yield)
        return if deadline && now >= deadline

        wait_on(waiters, deadline)
      end
      result
    end

    def self.wait_on(waiters, deadline)
      waiters << (waiter = current_waiter(waiters))
      return block(deadline) if Primitive.kind_of?(waiter, Thread)

      waiter.block(deadline && (deadline - now))
    ensure
      waiters.delete(waiter)
    end

    def self.current_waiter(blocker)
      delegate = Core.fiber_scheduler
      delegate ? BlockedFiber.new(delegate, blocker) : Core.current_thread
    end

    def self.wake_first(waiters) = waiters.empty? || wake(waiters.shift)

    def self.wake_all(waiters)
      wake(waiters.shift) until waiters.empty?
    end

    def self.pass
      thread = Core.current_thread
      poll(0) unless @watched.empty?
      @ready << thread
      switch(thread)
      thread.__handle_interrupts(false)
    end

    def self.switch(thread)
      successor = take_ready
      successor.__fiber.__enter(nil) unless successor.equal?(thread)
    end

    def self.retire(thread)
      @living.delete(thread)
      Primitive.set_time_slicing(false) if alone?
      take_ready.__fiber.__enter_for_good(nil, nil)
    end

    def self.take_ready
      while @ready.empty?
        @watched.empty? && !Core.expects_signals? ? report_deadlock : poll(time_to_next_deadline)
      end
      @ready.shift
    end

    def self.time_to_next_deadline
      deadline = @watched.filter_map { |thread| Primitive.get(thread, :deadline) }.min
      deadline ? (deadline - now).clamp(0, 86_400) : -1
    end

    def self.poll(seconds)
      IO.__flush_stdout unless seconds == 0
      waits = @watched.flat_map { |thread| Primitive.get(thread, :waits) || [] }
      events = Primitive.poll(waits, seconds.to_f)
      time = now
      @watched.dup.each do |thread|
        own_events = events.shift((Primitive.get(thread, :waits)&.size || 0) / 2)
        deadline = Primitive.get(thread, :deadline)
        wake(thread) if own_events.any?(&:positive?) || (deadline && deadline <= time)
      end
      wake(@living.first) if Primitive.signal_pending?
    end

    def self.report_deadlock
      fatal = Primitive.new_class(Exception)
      Primitive.set_module_name(fatal, +"fatal", true)
      @living.first.__interrupt(fatal.new("No live threads left. Deadlock?"))
    end

    # In a forked child, only the thread that forked goes on.
    def self.keep_only(thread)
      (@living - [thread]).each { |other| Primitive.set(other, :ended, true) }
      @living = [thread]
      @ready.clear
      @watched.clear
    end
  end

  def self.current_thread = current_fiber.__thread

  # Until something asks for a Thread or a Fiber, there is nothing to schedule.
  def self.has_fibers? = !@fiber.nil?

  # Makes the Thread and the Fiber that have been running all along.
  def self.start_main_thread
    thread = Primitive.allocate(Thread)
    @fiber = Primitive.allocate(Fiber).__attach(Primitive.coroutine_current, thread, true, :resumed)
    Primitive.set(@fiber, :guards, @guards)
    thread.__attach(@fiber, ThreadGroup::Default)
    @fiber
  end

  # The runtime calls this when a signal has come or a time slice has ended.
  def self.interrupted
    return run_signal_handlers unless has_fibers?

    Scheduler.wake(Thread.main) if Primitive.signal_pending?
    Scheduler.pass
  end

  # A duration in seconds, as a Float.
  def self.interval(value)
    unless Primitive.kind_of?(value, Numeric)
      unless responds?(value, :divmod)
        raise TypeError, "can't convert #{class_name(value)} into time interval"
      end

      value = value.divmod(1).sum
    end
    raise ArgumentError, "time interval must not be negative" if value < 0
    raise RangeError, "NaN out of Time range" if value.to_f.nan?

    value.to_f
  end

  # Sleeps until the time is up or Thread#wakeup is called.
  def self.sleep_for(seconds, may_deadlock)
    return fiber_scheduler.kernel_sleep(*seconds) if fiber_scheduler

    thread = current_thread
    deadline = Scheduler.deadline_after(seconds)
    Primitive.set(thread, :woken, false)
    begin
      Scheduler.block(deadline, may_deadlock: may_deadlock)
    end until Primitive.get(thread, :woken) || (deadline && Scheduler.now >= deadline)
    Primitive.get(thread, :woken)
  end
end

module Kernel
  def sleep(duration = nil)
    start = Core::Scheduler.now
    duration = Core.interval(duration) unless duration.nil? || Core.fiber_scheduler
    Core.sleep_for(duration, false)
    (Core::Scheduler.now - start).round
  end

  module_function :sleep
end
