module Digest
  VERSION = "3.2.1"

  def self.hexencode(bytes) = Core.to_str(bytes).unpack1("H*")

  def self.const_missing(name)
    raise LoadError, "library not found for class Digest::#{name} -- digest/#{name.downcase}"
  end

  # What can be built on update, finish, reset and block_length.
  module Instance
    def update(_data) = __not_implemented("update")
    alias << update

    def reset = __not_implemented("reset")
    def block_length = __not_implemented("block_length")
    def digest_length = digest.bytesize
    def new = dup.reset

    def length = digest_length
    alias size length

    def digest(data = undefined)
      return dup.finish if Primitive.undefined?(data)

      reset
      update(data)
      digest!
    end

    def digest! = finish.tap { reset }
    def hexdigest(*data) = Digest.hexencode(digest(*data))
    def hexdigest! = Digest.hexencode(digest!)
    def base64digest(data = nil) = [data ? digest(data) : digest].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def to_s = hexdigest
    def inspect = "#<#{Core.class_name(self)}: #{hexdigest}>"

    def ==(other)
      return digest == other.digest if Primitive.kind_of?(other, Instance)

      hexdigest == Core.try_convert(other, String, :to_str)
    end

    def file(path)
      File.open(path, "rb") do |file|
        chunk = +""
        update(chunk) while file.read(65_536, chunk)
      end
      self
    end

    def finish = __not_implemented("finish")
    private :finish

    def __not_implemented(name) = raise("#{Core.class_name(self)} does not implement #{name}()")
  end

  class Class
    include Instance

    def self.digest(data = undefined, *arguments)
      raise ArgumentError, "no data given" if Primitive.undefined?(data)

      new(*arguments).digest(Core.to_str(data))
    end

    def self.hexdigest(*arguments) = Digest.hexencode(digest(*arguments))
    def self.base64digest(*arguments) = [digest(*arguments)].pack("m0")
    def self.file(path, *arguments) = new(*arguments).file(path)
  end

  # A subclass gives its algorithm's number in spinel_native.h.
  class Base < Digest::Class
    def initialize_copy(other)
      @state = other.__state.dup
      self
    end

    def update(data)
      Primitive.digest_update(__state, Core.to_str(data))
      self
    end
    alias << update

    def reset
      @state = nil
      self
    end

    def block_length = digest_length > 32 ? 128 : 64
    def __state = @state ||= Primitive.digest_start(__algorithm)
    def __algorithm = raise(NotImplementedError, "Digest::Base is an abstract class")

    def finish = Primitive.digest_result(__state)
    private :finish
  end

  class MD5 < Base
    def __algorithm = 0
  end

  class SHA1 < Base
    def __algorithm = 1
  end

  class SHA256 < Base
    def __algorithm = 2
  end

  class SHA384 < Base
    def __algorithm = 3
  end

  class SHA512 < Base
    def __algorithm = 4
  end

  class RMD160 < Base
    def __algorithm = 5
  end

  class SHA2 < Base
    def initialize(bits = 256)
      unless [256, 384, 512].include?(bits)
        raise ArgumentError, "unsupported bit length: #{bits.inspect}"
      end

      @bits = bits
    end

    def __algorithm = @bits / 128
    def inspect = "#<#{Core.class_name(self)}:#{@bits} #{hexdigest}>"
  end
end

module Kernel
  def Digest(name) = Digest.const_get(name.to_sym)
  private :Digest
end
