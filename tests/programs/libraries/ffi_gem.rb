require "ffi"

def refusal
  yield
rescue StandardError, LoadError => error
  error.class
end

module C
  extend FFI::Library
  ffi_lib FFI::Library::LIBC, ["no_such_library", "m"]

  attach_function :abs, [:int], :int
  attach_function :labs, [:long], :long
  attach_function :cos, [:double], :double
  attach_function :fmaxf, [:float, :float], :float
  attach_function :ldexp, [:double, :int], :double
  attach_function :length, :strlen, [:string], :size_t
  attach_function :getenv, [:string], :string
  attach_function :strchr, [:string, :int], :string
  attach_function :strtoull, [:string, :pointer, :int], :uint64
  attach_function :frexp, [:double, :pointer], :double
  attach_function :malloc, [:size_t], :pointer
  attach_function :free, [:pointer], :void
  attach_function :memset, [:buffer_out, :int, :size_t], :pointer
  attach_function :close, [:int], :int
  attach_function :snprintf, [:pointer, :size_t, :string, :varargs], :int
  %i[toupper tolower].each { |name| attach_function name, [:int], :int }
  p(refusal { attach_function :no_such_function, [], :void })
  p(refusal { attach_function :abs, [:no_such_type], :void })

  enum :sign, [:minus, -1, :zero, :plus]
  typedef :long, :seconds
  attach_function :sign_size, :abs, [:sign], :sign

  class Time < FFI::Struct
    layout :second, :int, :minute, :int, :hour, :int, :date, [:int, 3], :rest, [:int, 3],
           :offset, :seconds, :zone, :string
  end
  attach_function :gmtime_r, [:pointer, Time.by_ref], Time.by_ref

  callback :order, [:pointer, :pointer], :int
  attach_function :qsort, [:pointer, :size_t, :size_t, :order], :void
end

p C.abs(-3), C.labs(-2**62 - 1), C.cos(0), C.fmaxf(0.1, -2), C.ldexp(1.5, 3), C.length("né")
p C.getenv("SPINEL_NO_SUCH_VARIABLE"), C.strchr("key=value", 61), C.toupper(97), C.tolower(65)
p C.strtoull("18446744073709551615", nil, 10), C.sign_size(:minus), C.sign_size(-7)
p Class.new { include C }.new.abs(-4), [C.close(-1), FFI.errno]
p refusal { C.abs("1") }, refusal { C.abs(nil) }, refusal { C.abs(2**31) }, refusal { C.cos("x") }
p refusal { C.length(5) }, refusal { C.length("a\0b") }, refusal { C.abs }, refusal { C.sign_size(:up) }
p(refusal { Module.new.extend(FFI::Library).ffi_lib("no_such_library") })

exponent = FFI::MemoryPointer.new(:int)
p C.frexp(48.0, exponent), exponent.read_int, exponent.size, refusal { exponent.read_long }
text = FFI::MemoryPointer.new(:char, 32)
p C.snprintf(text, 32, "%s %d %.2f", :string, "a", :int, -5, :double, 2.5), text.read_string
p FFI::MemoryPointer.from_string("abc").then { |abc| [abc.size, abc.get_bytes(1, 3), (abc + 1).read_string] }
buffer = "......".b
C.memset(buffer, 120, 3)
p buffer

memory = C.malloc(16)
p memory.write_array_of_int16([1, -2, 3]).read_array_of_uint16(3), memory.put_float(8, 0.5).get_float(8)
p memory.null?, memory == memory + 0, memory.write_pointer(nil).read_pointer.null?, C.free(memory)
p FFI::Pointer::NULL == nil, refusal { FFI::Pointer::NULL.read_int }

time = C.gmtime_r(FFI::MemoryPointer.new(:long).write_long(1_000_000_000), C::Time.new)
p C::Time.size, C::Time.offset_of(:offset), time[:minute], time[:date].to_a, time[:zone]

numbers = FFI::MemoryPointer.new(:int, 4).write_array_of_int([3, -1, 4, 1])
300.times { C.qsort(numbers, 4, 4) { |left, right| left.read_int <=> right.read_int } }
p numbers.read_array_of_int(4), refusal { C.qsort(numbers, 4, 4, proc { raise IOError }) }
p FFI::Function.new(:double, [:int, :double]) { |count, number| count * number }.call(3, 1.5)
