module Gem
  class Requirement
    class BadRequirementError < ArgumentError; end

    def self.default = new
    def self.create(*inputs) = inputs.size == 1 && Requirement === inputs[0] ? inputs[0] : new(inputs)

    def self.parse(input)
      return ["=", input] if Version === input

      match = /\A\s*(=|!=|>=|<=|>|<|~>)?\s*(#{Version::VERSION_PATTERN})\s*\z/o.match(input.to_s)
      raise BadRequirementError, "Illformed requirement [#{input.inspect}]" unless match

      [match[1] || "=", Version.new(match[2])]
    end

    def initialize(*inputs)
      inputs = inputs.flatten.compact.uniq
      @requirements = (inputs.empty? ? [">= 0"] : inputs).map { |input| Requirement.parse(input) }
    end

    def requirements = @requirements

    def satisfied_by?(version)
      raise ArgumentError, "Need a Gem::Version: #{version.inspect}" unless Version === version

      @requirements.all? do |operator, bound|
        next version >= bound && version.release < bound.bump if operator == "~>"

        version.public_send(operator == "=" ? "==" : operator, bound)
      end
    end
    alias === satisfied_by?
    alias =~ satisfied_by?

    def as_list = @requirements.map { |operator, bound| "#{operator} #{bound}" }
    def to_s = as_list.join(", ")
    def ==(other) = Requirement === other && as_list.sort == other.as_list.sort
  end
end
