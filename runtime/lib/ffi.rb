# The common part of the ffi gem. See docs/ffi.md.
require "spinel/ffi"
require "ffi/function"
require "ffi/library"
require "ffi/struct"

module FFI
  VERSION = "1.17.0"

  class NotFoundError < LoadError; end

  module Platform
    ARCH = RUBY_PLATFORM[/\A[^-]+/]
    OS = "linux"
    NAME = "#{ARCH}-#{OS}"
    ADDRESS_SIZE = 64
    LONG_SIZE = 64
    LIBPREFIX = "lib"
    LIBSUFFIX = "so"
    LIBC = Library::LIBC

    def self.unix? = true
    def self.windows? = false
    def self.mac? = false
    def self.bsd? = false
    def self.solaris? = false
  end

  module LastError
    def self.error = Primitive.ffi_errno

    def self.error=(number)
      Primitive.ffi_set_errno(Core.ffi_pass_int32(number))
    end
  end

  def self.errno = LastError.error

  def self.errno=(number)
    LastError.error = number
  end

  def self.find_type(name) = Type.find(name)
  def self.type_size(name) = Type.find(name).size
  def self.typedef(old, name) = Type::NAMED[name] = Type.find(old)
end
