module OpenSSL
  class HMACError < OpenSSLError; end

  # RFC 2104.
  class HMAC
    def self.digest(algorithm, key, data) = new(key, algorithm).update(data).digest
    def self.hexdigest(algorithm, key, data) = new(key, algorithm).update(data).hexdigest
    def self.base64digest(algorithm, key, data) = new(key, algorithm).update(data).base64digest

    def initialize(key, algorithm)
      blank = Digest.new(algorithm)
      key = Core.to_str(key).b
      key = blank.digest(key) if key.bytesize > blank.block_length
      bytes = key.ljust(blank.block_length, "\0").bytes
      @inner_start, @outer_start = [0x36, 0x5c].map do |pad|
        Digest.new(blank, bytes.map { |byte| byte ^ pad }.pack("C*"))
      end
      reset
    end

    def initialize_copy(_source)
      @inner = @inner.dup
    end

    def reset
      @inner = @inner_start.dup
      self
    end

    def update(data)
      @inner.update(data)
      self
    end
    alias << update

    def digest = @outer_start.dup.update(@inner.digest).digest
    def base64digest = [digest].pack("m0")

    def hexdigest = digest.unpack1("H*")
    alias to_s hexdigest
    alias inspect hexdigest

    def ==(other) = HMAC === other && OpenSSL.secure_compare(digest, other.digest)
  end
end
