Primitive.declares :rare

module GC
  # The collector keeps no figures for a profile beyond its total time.
  module Profiler
    class << self
      def enabled? = @enabled_at ? true : false
      def enable = (@enabled_at ||= GC.total_time) && nil
      def disable = @enabled_at = nil
      def clear = (@enabled_at &&= GC.total_time) && nil
      def total_time = @enabled_at ? (GC.total_time - @enabled_at) / 1e9 : 0.0
      def result = enabled? ? "GC #{GC.count} invokes.\n" : +""
      def report(output = $stdout) = output.print(result)
    end
  end

  @measures_time = true

  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true)
      Primitive.gc_start
      Core.run_due_finalizers
    end

    def count = stat(:count)
    def total_time = Primitive.gc_figures[2]
    def enable = Primitive.gc_set_disabled(false)
    def disable = Primitive.gc_set_disabled(true)
    def stress = @stress || false
    def measure_total_time = @measures_time
    def auto_compact = false

    def stress=(setting)
      Primitive.gc_set_stressed(setting)
      @stress = setting
    end

    def measure_total_time=(enabled)
      @measures_time = enabled ? true : false
    end

    def auto_compact=(enabled)
      raise NotImplementedError, "the collector does not move objects" if enabled
    end

    # There is nothing to configure.
    def config(options = nil)
      raise ArgumentError, "options must be a Hash" unless options.nil? || Primitive.hash?(options)
      if options&.key?(:implementation)
        raise ArgumentError, 'Attempting to set read-only key "Implementation"'
      end

      { implementation: +"spinel" }
    end

    def stat(key = nil)
      count, full_count, nanoseconds, bytes = Primitive.gc_figures
      figures = { count: count, minor_gc_count: count - full_count, major_gc_count: full_count,
                  time: nanoseconds / 1_000_000, heap_bytes: bytes,
                  total_allocated_objects: Primitive.gc_allocated_objects }
      return figures if key.nil?
      return key.update(figures) if Primitive.hash?(key)
      raise TypeError, "non-hash or symbol given" unless Primitive.symbol?(key)

      figures.fetch(key) { raise ArgumentError, "unknown key: #{key}" }
    end
  end

  def garbage_collect(**) = GC.start
end
