require "digest"
require "openssl"

module OpenSSL
  class Digest < ::Digest::Base
    class DigestError < OpenSSLError; end

    # In the order of their numbers in spinel_native.h.
    NAMES = %w[MD5 SHA1 SHA256 SHA384 SHA512 RIPEMD160].freeze
    private_constant :NAMES

    def self.digest(name, data) = new(name).digest(data)

    # Takes a name or another Digest.
    def initialize(algorithm, data = nil)
      name = Digest === algorithm ? algorithm.name : Core.to_str(algorithm)
      @algorithm = NAMES.index(name.upcase.sub(/\ASHA2?-/, "SHA"))
      raise DigestError, "unsupported digest algorithm: #{name}" unless @algorithm

      update(data) if data
    end

    def name = NAMES[@algorithm].dup
    def __algorithm = @algorithm

    NAMES.each do |name|
      subclass = ::Class.new(self) do
        define_method(:initialize) { |data = nil| super(name, data) }
        define_singleton_method(:digest) { |data| new.digest(data) }
      end
      const_set(name, subclass)
    end
  end

  def self.Digest(name) = Digest.const_get(name)
end
