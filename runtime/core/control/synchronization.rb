# Locks and queues. No thread is preempted inside core code, so each test and its change are atomic.
class Thread
  class Mutex
    def locked? = @owner ? true : false
    def owned? = Primitive.same?(@owner, Core.current_fiber)

    def try_lock
      return false if @owner

      @owner = Core.current_fiber
      @owner.__thread.__locks << self
      true
    end

    def lock
      return self if try_lock
      raise ThreadError, "deadlock; recursive locking" if owned?
      if @owner.__local? && !Core.fiber_scheduler
        raise ThreadError, "deadlock; lock already owned by another fiber " \
                           "belonging to the same thread"
      end

      Core::Scheduler.wait_until(@waiters ||= []) { try_lock }
      self
    end

    def unlock
      raise ThreadError, "Attempt to unlock a mutex which is not locked" unless @owner
      unless owned?
        raise ThreadError, "Attempt to unlock a mutex which is locked by another thread/fiber"
      end

      locks = @owner.__thread.__locks
      Primitive.same?(locks.last, self) ? locks.pop : locks.delete(self)
      __release
    end

    def synchronize
      raise ThreadError, "must be called with a block" unless block_given?

      lock
      begin
        yield
      ensure
        unlock
      end
    end

    def sleep(timeout = nil)
      seconds = Core.interval(timeout) unless timeout.nil?
      unlock
      start = Core::Scheduler.now
      begin
        (Core::Scheduler.now - start).round if Core.sleep_for(seconds, true)
      ensure
        Thread.handle_interrupt(Object => :never) { lock } unless try_lock
      end
    end

    def __release
      @owner = nil
      Core::Scheduler.wake_all(@waiters) if @waiters
      self
    end
  end

  class ConditionVariable
    def initialize
      @waiters = []
    end

    def wait(mutex, timeout = nil)
      @waiters << (waiter = Core::Scheduler.current_waiter(self))
      mutex.sleep(timeout)
    ensure
      @waiters.delete(waiter)
    end

    def signal
      @waiters.shift&.wakeup
      self
    end

    def broadcast
      @waiters.shift.wakeup until @waiters.empty?
      self
    end

    def marshal_dump = raise(TypeError, "can't dump #{self.class}")
  end

  class Queue
    def initialize(items = undefined)
      @items = Primitive.undefined?(items) ? [] : [*Core.convert(items, Array, :to_a)]
      @readers = []
      @writers = []
      @waiting = 0
    end

    def closed? = @closed ? true : false
    def empty? = @items.empty?
    def num_waiting = @waiting
    def freeze = raise(TypeError, "cannot freeze #{inspect}")
    def marshal_dump = raise(TypeError, "can't dump #{self.class}")

    def length = @items.size
    alias size length

    def push(item) = __push(item)
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil)
      timeout = __timeout(non_block, timeout)
      if @items.empty?
        raise ThreadError, "queue empty" if non_block

        __wait(@readers, timeout) { @closed || !@items.empty? }
      end
      Core::Scheduler.wake_first(@writers)
      @items.shift
    end
    alias shift pop
    alias deq pop

    def clear
      @items.clear
      Core::Scheduler.wake_all(@writers)
      self
    end

    def close
      @closed = true
      Core::Scheduler.wake_all(@readers)
      Core::Scheduler.wake_all(@writers)
      self
    end

    def __push(item)
      raise ClosedQueueError, "queue closed" if @closed

      @items << item
      Core::Scheduler.wake_first(@readers)
      self
    end

    def __wait(waiters, timeout, &)
      @waiting += 1
      Core::Scheduler.wait_until(waiters, timeout, &)
    ensure
      @waiting -= 1
    end

    def __timeout(non_block, timeout)
      return if timeout.nil?
      raise ArgumentError, "can't set a timeout if non_block is enabled" if non_block
      return timeout.to_f if Primitive.kind_of?(timeout, Numeric)

      source = Primitive.string?(timeout) ? "string" : Core.describe(timeout)
      raise TypeError, "no implicit conversion to float from #{source}"
    end
  end

  class SizedQueue < Queue
    def initialize(max)
      super()
      self.max = max
    end

    def max = @max

    def max=(max)
      max = Core.to_long(max)
      raise ArgumentError, "queue size must be positive" unless max > 0

      @max = max
      Core::Scheduler.wake_all(@writers)
    end

    def push(item, non_block = false, timeout: nil)
      timeout = __timeout(non_block, timeout)
      if @items.size >= @max && !@closed
        raise ThreadError, "queue full" if non_block
        return unless __wait(@writers, timeout) { @closed || @items.size < @max }
      end
      __push(item)
    end
    alias << push
    alias enq push
  end
end

Mutex = Thread::Mutex
ConditionVariable = Thread::ConditionVariable
Queue = Thread::Queue
SizedQueue = Thread::SizedQueue
