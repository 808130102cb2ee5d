module Gem
  module Deprecate
    @skip = false

    def self.skip = @skip

    def self.skip=(skip)
      @skip = skip
    end

    def self.skip_during
      previous = skip
      self.skip = true
      yield
    ensure
      self.skip = previous
    end

    # Makes the method warn each time that it is called.
    def deprecate(name, replacement, year, month)
      original = instance_method(name)
      advice = replacement == :none ? " with no replacement" : "; use #{replacement} instead"
      removal = format("It will be removed on or after %4d-%02d.", year, month)
      define_method(name) do |*args, **keywords, &block|
        label = Module === self ? "#{self}.#{name}" : "#{self.class}##{name}"
        place = caller_locations(1, 1).first
        unless Gem::Deprecate.skip
          Kernel.warn "NOTE: #{label} is deprecated#{advice}. #{removal}\n" \
                      "#{label} called from #{place.path}:#{place.lineno}."
        end
        original.bind_call(self, *args, **keywords, &block)
      end
    end
  end
end
