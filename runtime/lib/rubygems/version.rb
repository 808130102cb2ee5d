module Gem
  class Version
    include Comparable

    VERSION_PATTERN = '[0-9]+(?>\.[0-9a-zA-Z]+)*(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?'

    def self.correct?(version) = version.to_s.match?(/\A\s*(#{VERSION_PATTERN})?\s*\z/o)
    def self.create(input) = input.nil? || Version === input ? input : new(input)

    def initialize(version)
      raise ArgumentError, "Malformed version number string #{version}" unless Version.correct?(version)

      text = version.to_s.strip.gsub("-", ".pre.")
      @version = (text.empty? ? "0" : text).freeze
    end

    def version = @version.dup
    alias to_s version

    def inspect = "#<#{self.class} #{@version.inspect}>"

    def segments
      @version.scan(/\d+|[a-z]+/i).map { |segment| segment.match?(/\d/) ? segment.to_i : segment }
    end

    # The segments without the zeros that end the release part and the prerelease part.
    def canonical_segments
      release = __release_segments
      [release, segments.drop(release.size)].flat_map do |part|
        part.reverse.drop_while { |segment| segment == 0 }.reverse
      end
    end

    def __release_segments = segments.take_while { |segment| Integer === segment }

    def prerelease? = @version.match?(/[a-z]/i)
    def release = prerelease? ? self.class.new(__release_segments.join(".")) : self

    def bump
      numbers = __release_segments
      numbers.pop if numbers.size > 1
      numbers[-1] += 1
      self.class.new(numbers.join("."))
    end

    def approximate_recommendation
      "~> #{(__release_segments + [0]).first(2).join(".")}#{".a" if prerelease?}"
    end

    def <=>(other)
      other = Version.new(other) if String === other && Version.correct?(other)
      return unless Version === other

      both = [canonical_segments, other.canonical_segments]
      length = both.map(&:size).max
      # A word comes before any number.
      own, theirs = both.map do |list|
        Array.new(length) { |index| [String === list[index] ? 0 : 1, list[index] || 0] }
      end
      own <=> theirs
    end

    def eql?(other) = Version === other && @version == other.version
    def hash = canonical_segments.hash
  end
end
