# The parts of OpenSSL that rest on hash functions. Naming any other part raises LoadError.
module OpenSSL
  VERSION = "4.0.0"

  class OpenSSLError < StandardError; end

  def self.const_missing(name)
    return super unless %i[ASN1 BN Cipher Config OCSP PKCS7 PKCS12 PKey SSL X509].include?(name)

    raise LoadError, "OpenSSL::#{name} is not among Spinel's bundled libraries"
  end

  # Takes the same time wherever the Strings differ.
  def self.fixed_length_secure_compare(left, right)
    left = Core.to_str(left)
    right = Core.to_str(right)
    raise ArgumentError, "inputs must be of equal length" unless left.bytesize == right.bytesize

    left.bytes.zip(right.bytes).inject(0) { |difference, (a, b)| difference | (a ^ b) } == 0
  end

  def self.secure_compare(left, right)
    fixed_length_secure_compare(Digest.digest("SHA256", left), Digest.digest("SHA256", right)) &&
      left == right
  end

  module Random
    class RandomError < OpenSSLError; end

    def self.random_bytes(count) = ::Random.urandom(count)
  end
end

require_relative "openssl/digest"
require_relative "openssl/hmac"
require_relative "openssl/kdf"
