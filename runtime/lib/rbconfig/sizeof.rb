# frozen_string_literal: true

require "rbconfig"

module RbConfig
  SIZEOF = {
    "char" => 1, "short" => 2, "int" => 4, "long" => 8, "long long" => 8, "void*" => 8,
    "float" => 4, "double" => 8, "size_t" => 8, "ptrdiff_t" => 8, "off_t" => 8, "time_t" => 8,
    "int8_t" => 1, "int16_t" => 2, "int32_t" => 4, "int64_t" => 8, "intptr_t" => 8,
    "uint8_t" => 1, "uint16_t" => 2, "uint32_t" => 4, "uint64_t" => 8, "uintptr_t" => 8
  }.freeze

  bits = { "FIXNUM" => 63, "CHAR" => 8, "SHRT" => 16, "INT" => 32, "LONG" => 64, "LLONG" => 64,
           "INT8" => 8, "INT16" => 16, "INT32" => 32, "INT64" => 64, "INTPTR" => 64 }

  LIMITS = bits.each_with_object({ "SIZE_MAX" => 2**64 - 1 }) do |(name, count), limits|
    limits["#{name}_MAX"] = 2**(count - 1) - 1
    limits["#{name}_MIN"] = -2**(count - 1)
    limits["U#{name}_MAX"] = 2**count - 1 unless name == "FIXNUM"
  end.freeze
end
