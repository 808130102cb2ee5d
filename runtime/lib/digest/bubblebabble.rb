require "digest"

module Digest
  # Antti Huima's encoding of bytes as syllables.
  def self.bubblebabble(data)
    vowels = "aeiouy"
    consonants = "bcdfghklmnprstvzx"
    bytes = Core.to_str(data).bytes
    seed = 1
    text = "x".b
    bytes.each_slice(2) do |first, second|
      text << vowels[((first >> 6) + seed) % 6] << consonants[first >> 2 & 15]
      text << vowels[((first & 3) + seed / 6) % 6]
      break unless second

      text << consonants[second >> 4] << "-" << consonants[second & 15]
      seed = (seed * 5 + first * 7 + second) % 36
    end
    text << vowels[seed % 6] << "x" << vowels[seed / 6] if bytes.size.even?
    text << "x"
  end

  class Class
    def self.bubblebabble(*arguments) = Digest.bubblebabble(digest(*arguments))
  end

  module Instance
    def bubblebabble = Digest.bubblebabble(digest)
  end
end
