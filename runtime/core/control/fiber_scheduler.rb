# A program's own scheduler, which takes over when a non-blocking fiber would block.
Primitive.declares :rare

class Fiber
  class << self
    def scheduler = Primitive.get(Thread.current, :fiber_scheduler)
    def current_scheduler = Core.fiber_scheduler

    def set_scheduler(new_scheduler)
      %i[block unblock io_wait kernel_sleep].each do |name|
        next if new_scheduler.nil? || Core.responds?(new_scheduler, name)

        raise ArgumentError, "Scheduler must implement ##{name}"
      end
      Core.close_fiber_scheduler
      Primitive.set(Thread.current, :fiber_scheduler, new_scheduler)
    end

    def schedule(...) = (scheduler || raise("No scheduler is available!")).fiber(...)
  end
end

module Core
  def self.fiber_scheduler = (Fiber.scheduler if has_fibers? && !current_fiber.blocking?)

  def self.close_fiber_scheduler
    scheduler = Fiber.scheduler or return
    call_if_possible(scheduler, responds?(scheduler, :scheduler_close) ? :scheduler_close : :close)
  ensure
    Primitive.set(Thread.current, :fiber_scheduler, nil)
  end

  # Stands on a list of waiters for a fiber that its scheduler has blocked.
  class BlockedFiber
    def initialize(scheduler, blocker)
      @scheduler = scheduler
      @blocker = blocker
      @fiber = Fiber.current
    end

    def block(timeout) = @scheduler.block(@blocker, timeout)
    def wakeup = @scheduler.unblock(@blocker, @fiber)
  end
end
