Primitive.declares :rare

class IO
  include Enumerable

  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2
  SEEK_DATA = 3
  SEEK_HOLE = 4
  READABLE = 1
  PRIORITY = 2
  WRITABLE = 4

  module WaitReadable; end
  module WaitWritable; end

  class EAGAINWaitReadable < Errno::EAGAIN
    include WaitReadable
  end

  class EAGAINWaitWritable < Errno::EAGAIN
    include WaitWritable
  end

  class EINPROGRESSWaitReadable < Errno::EINPROGRESS
    include WaitReadable
  end

  class EINPROGRESSWaitWritable < Errno::EINPROGRESS
    include WaitWritable
  end

  class TimeoutError < IOError; end

  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable
end

class File < IO
  # Linux's values.
  module Constants
    RDONLY = 0
    WRONLY = 1
    RDWR = 2
    CREAT = 0o100
    EXCL = 0o200
    NOCTTY = 0o400
    TRUNC = 0o1000
    APPEND = 0o2000
    NONBLOCK = 0o4000
    DSYNC = 0o10000
    DIRECT = Primitive.platform_open_direct
    NOFOLLOW = Primitive.platform_open_nofollow
    NOATIME = 0o1000000
    SYNC = 0o4010000
    RSYNC = SYNC
    TMPFILE = Primitive.platform_open_tmpfile
    BINARY = 0
    SHARE_DELETE = 0
    LOCK_SH = 1
    LOCK_EX = 2
    LOCK_NB = 4
    LOCK_UN = 8
    FNM_NOESCAPE = 1
    FNM_PATHNAME = 2
    FNM_DOTMATCH = 4
    FNM_CASEFOLD = 8
    FNM_EXTGLOB = 16
    FNM_SYSCASE = 0
    FNM_SHORTNAME = 0
    NULL = "/dev/null"
  end
end

class IO
  include File::Constants
end

module Core
  EINTR = -4
  EAGAIN = -11
  EMFILE = -24
  EPIPE = -32

  F_GETFD = 1
  F_SETFD = 2
  F_GETFL = 3
  F_SETFL = 4
  F_DUPFD_CLOEXEC = 1030
  ACCESS_BITS = 3

  # What a mode and the options beside it say about opening a stream.
  class OpenMode
    def initialize(mode, options)
      unless options[:mode].nil?
        raise ArgumentError, "mode specified twice" unless mode.nil?

        mode = options[:mode]
      end
      @is_given = !mode.nil?
      @flags = mode.nil? ? File::RDONLY : Core.try_convert(mode, Integer, :to_int)
      parse(Core.to_str(mode)) unless @flags
      @flags |= Core.to_long(options[:flags]) if options[:flags]
      read_options(options) unless options.empty?
    end

    def given? = @is_given
    def flags = @flags
    def binary? = @kind == "b"
    def readable? = @flags & ACCESS_BITS != File::WRONLY
    def writable? = @flags & ACCESS_BITS != File::RDONLY
    def encodings = @encodings
    def conversion = @conversion
    def newline = @newline || (:universal if @kind == "t")

    def parse(mode)
      access, colon, encodings = mode.partition(":")
      @encodings = [encodings] unless colon.empty?
      letters = access.chars
      @flags = base_flags(letters.shift)
      @kind = (letters & %w[b t]).join if letters.intersect?(%w[b t])
      unless @flags && (letters - %w[+ b t x]).empty? && @kind.to_s.size < 2 &&
             (access.start_with?("w") || !letters.include?("x"))
        raise ArgumentError, "invalid access mode #{mode}"
      end

      @flags = (@flags & ~ACCESS_BITS) | File::RDWR if letters.include?("+")
      @flags |= File::EXCL if letters.include?("x")
    end

    def base_flags(letter)
      case letter
      when "r" then File::RDONLY
      when "w" then File::WRONLY | File::CREAT | File::TRUNC
      when "a" then File::WRONLY | File::CREAT | File::APPEND
      end
    end

    def read_options(options)
      read_kind(options[:textmode], options[:binmode])
      read_encodings(options)
      @conversion = options.slice(:invalid, :undef, :replace, :fallback, :xml)
      @newline = options[:newline] || %i[universal crlf cr].find { options[:"#{it}_newline"] }
      unless [nil, :universal, :crlf, :cr, :lf].include?(@newline)
        raise ArgumentError, "unexpected value for newline option: #{@newline}"
      end
      raise ArgumentError, "newline decorator with binary mode" if @newline && binary?
    end

    def read_kind(text, binary)
      raise ArgumentError, "textmode specified twice" if @kind == "t" && !text.nil?
      raise ArgumentError, "binmode specified twice" if @kind == "b" && !binary.nil?
      if (text && binary) || (@kind && !(text.nil? && binary.nil?))
        raise ArgumentError, "both textmode and binmode specified"
      end

      @kind = "t" if text
      @kind = "b" if binary
    end

    def read_encodings(options)
      external = options[:external_encoding]
      has_parts = external || options.key?(:internal_encoding)
      return unless has_parts || options[:encoding]
      raise ArgumentError, "encoding specified twice" if @encodings
      return @encodings = [options[:encoding]] unless has_parts

      if options[:encoding]
        used = external ? "external" : "internal"
        Core.warn("Ignoring encoding parameter '#{options[:encoding]}': #{used}_encoding is used")
      end
      internal = options.key?(:internal_encoding) ? options[:internal_encoding] || "-" : nil
      @encodings = [external || Encoding.default_external, internal]
    end
  end

  def self.to_path(value)
    unless Primitive.string?(value)
      converted = call_if_possible(value, :to_path)
      value = to_str(Primitive.undefined?(converted) ? value : converted)
    end
    unless Primitive.encoding_ascii_compatible?(Primitive.string_encoding(value))
      raise Encoding::CompatibilityError, "incompatible character encoding: #{value.encoding}"
    end
    raise ArgumentError, "path name contains null byte" if has_null?(value)

    value
  end

  def self.has_null?(text)
    !Primitive.string_find_bytes(text, "\0", 0, Primitive.string_bytesize(text)).nil?
  end

  def self.to_io(value) = convert(value, IO, :to_io)

  # Streams that nothing refers to may be holding the descriptors that have run out.
  def self.with_descriptors
    result = yield
    return result unless Primitive.same?(result, EMFILE)

    Primitive.gc_start
    yield
  end
end
