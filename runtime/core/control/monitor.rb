# A lock that its owner may take again. CRuby programs have it without a `require`.
class Monitor
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @condition = Thread::ConditionVariable.new
    end

    def wait(timeout = nil)
      @monitor.mon_check_owner
      @monitor.wait_for_cond(@condition, timeout)
    end

    def wait_while
      wait while yield
    end

    def wait_until
      wait until yield
    end

    def signal
      @monitor.mon_check_owner
      @condition.signal
    end

    def broadcast
      @monitor.mon_check_owner
      @condition.broadcast
    end
  end

  def mon_locked? = __mutex.locked?
  def mon_owned? = __mutex.owned?
  def new_cond = ConditionVariable.new(self)

  def mon_check_owner
    raise ThreadError, "current thread not owner" unless mon_owned?
  end

  def try_enter
    return false unless mon_owned? || __mutex.try_lock

    @depth += 1
    true
  end
  alias try_mon_enter try_enter
  alias mon_try_enter try_enter

  def enter
    __mutex.lock unless mon_owned?
    @depth += 1
    nil
  end
  alias mon_enter enter

  def exit
    mon_check_owner
    @mutex.unlock if (@depth -= 1) == 0
    nil
  end
  alias mon_exit exit

  def synchronize
    enter
    begin
      yield
    ensure
      exit
    end
  end
  alias mon_synchronize synchronize

  def wait_for_cond(condition, timeout)
    depth = @depth
    @depth = 0
    condition.wait(@mutex, timeout) ? true : false
  ensure
    @depth = depth
  end

  def __mutex
    @depth ||= 0
    @mutex ||= Thread::Mutex.new
  end
end

module MonitorMixin
  ConditionVariable = Monitor::ConditionVariable

  def self.extend_object(object)
    super
    object.mon_initialize
  end

  def initialize(...)
    super
    mon_initialize
  end

  def mon_enter = @monitor.enter
  def mon_exit = @monitor.exit
  def mon_locked? = @monitor.mon_locked?
  def mon_owned? = @monitor.mon_owned?
  def new_cond = @monitor.new_cond

  def mon_try_enter = @monitor.try_enter
  alias try_mon_enter mon_try_enter

  def mon_synchronize(&) = @monitor.synchronize(&)
  alias synchronize mon_synchronize

  private def mon_check_owner = @monitor.mon_check_owner

  private def mon_initialize
    @monitor = Monitor.new unless Primitive.same?(@monitored_id, __id__)
    @monitored_id = __id__
  end
end
