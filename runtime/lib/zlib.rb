module Zlib
  VERSION = "3.2.3"
  ZLIB_VERSION = Primitive.zlib_version.freeze

  BINARY = 0
  ASCII = TEXT = 1
  UNKNOWN = 2

  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1

  DEFAULT_STRATEGY = 0
  FILTERED = 1
  HUFFMAN_ONLY = 2
  RLE = 3
  FIXED = 4

  MAX_WBITS = 15
  DEF_MEM_LEVEL = 8
  MAX_MEM_LEVEL = 9

  NO_FLUSH = 0
  SYNC_FLUSH = 2
  FULL_FLUSH = 3
  FINISH = 4

  OS_MSDOS, OS_AMIGA, OS_VMS, OS_UNIX, OS_VMCMS, OS_ATARI, OS_OS2, OS_MACOS = 0, 1, 2, 3, 4, 5, 6, 7
  OS_ZSYSTEM, OS_CPM, OS_TOPS20, OS_WIN32, OS_QDOS, OS_RISCOS = 8, 9, 10, 11, 12, 13
  OS_UNKNOWN = 255
  OS_CODE = OS_UNIX

  class Error < StandardError; end
  class StreamEnd < Error; end
  class NeedDict < Error; end
  class DataError < Error; end
  class StreamError < Error; end
  class MemError < Error; end
  class BufError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  def self.__checksum(crc, data, start)
    initial = crc ? 0 : 1
    start = start.nil? ? initial : __unsigned(start)
    return initial if data.nil?

    data = Primitive.kind_of?(data, IO) ? data.read : Core.to_str(data)
    Primitive.zlib_checksum(crc, start, data)
  end

  def self.__unsigned(value)
    number = Core.to_int(value)
    raise RangeError, "bignum too big to convert into 'unsigned long'" if number.bit_length > 64

    number & 0xffff_ffff
  end

  def self.__combine(crc, first, second, size)
    Primitive.zlib_combine(crc, __unsigned(first), __unsigned(second), Core.string_size(size))
  end

  module_function

  def zlib_version = Primitive.zlib_version
  def crc32(data = nil, start = nil) = Zlib.__checksum(true, data, start)
  def adler32(data = nil, start = nil) = Zlib.__checksum(false, data, start)
  def crc32_combine(first, second, size) = Zlib.__combine(true, first, second, size)
  def adler32_combine(first, second, size) = Zlib.__combine(false, first, second, size)
  def crc_table = Array.new(256) { |byte| Zlib.crc32(byte.chr, 0xffff_ffff) ^ 0xffff_ffff }
  def deflate(data, level = DEFAULT_COMPRESSION, &) = Deflate.deflate(data, level, &)
  def inflate(data, &) = Inflate.inflate(data, &)
end

require "zlib/streams"
require "zlib/gzip"
