# Times the core methods on inputs whose types the compiler cannot know.
require_relative "cases"

sweep { |input| Marshal.load(Marshal.dump(input)) }
