# Times the core methods on inputs whose types the compiler can infer.
require_relative "cases"

sweep { |input| input }
