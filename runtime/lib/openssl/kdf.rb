module OpenSSL
  module KDF
    class KDFError < OpenSSLError; end

    module_function

    # RFC 8018.
    def pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
      raise KDFError, "the number of iterations must be positive" if iterations < 1

      mac = HMAC.new(password, hash)
      Core.derived_bytes(length) do |number|
        link = mac.reset.update(salt).update([number].pack("N")).digest
        words = link.unpack("N*")
        (iterations - 1).times do
          link = mac.reset.update(link).digest
          words = words.zip(link.unpack("N*")).map { |word, other| word ^ other }
        end
        words.pack("N*")
      end
    end

    # RFC 5869.
    def hkdf(material, salt:, info:, length:, hash:)
      mac = HMAC.new(HMAC.digest(hash, salt, material), hash)
      block = ""
      Core.derived_bytes(length) do |number|
        raise KDFError, "the key is too long" if number > 255

        block = mac.reset.update(block).update(info).update(number.chr).digest
      end
    end
  end

  module PKCS5
    module_function

    def pbkdf2_hmac(password, salt, iterations, length, hash)
      KDF.pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
    end

    def pbkdf2_hmac_sha1(*args) = PKCS5.pbkdf2_hmac(*args, "SHA1")
  end
end

class << Core
  # Joins the blocks, which count from 1, until there are enough bytes.
  def derived_bytes(length)
    length = string_size(length)
    bytes = "".b
    number = 0
    bytes << yield(number += 1) while bytes.bytesize < length
    bytes.byteslice(0, length)
  end
end
