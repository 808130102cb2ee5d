Primitive.declares :rare

require "stringio"

module Zlib
  def self.gzip(data, level: nil, strategy: nil)
    writer = GzipWriter.new(StringIO.new("".b), level, strategy)
    writer.mtime = 0
    writer.write(Core.to_str(data))
    writer.finish.string
  end

  def self.gunzip(data) = GzipReader.wrap(StringIO.new(Core.to_str(data)), &:read).b

  class GzipFile
    class Error < Zlib::Error
      def input = @input
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    # The flags of a header, by RFC 1952.
    HAS_HEADER_CRC = 2
    HAS_EXTRA = 4
    HAS_NAME = 8
    HAS_COMMENT = 16
    private_constant :HAS_HEADER_CRC, :HAS_EXTRA, :HAS_NAME, :HAS_COMMENT

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def __attach(io, options)
      @io = io
      @crc = 0
      @sync = false
      external, internal = (options[:encoding] || options[:external_encoding])&.to_s&.split(":")
      internal ||= options[:internal_encoding]
      @external = external ? Encoding.find(external) : Encoding.default_external
      @internal = internal && Encoding.find(internal)
      define_singleton_method(:path) { io.path } if io.respond_to?(:path)
    end

    def __open = @io || raise(GzipFile::Error, "closed gzip stream")
    def to_io = __open
    def closed? = @io.nil?
    def crc = __open && @crc
    def level = __open && @level
    def os_code = __open && @os_code
    def sync = __open && @sync
    def mtime = __open && Time.at(@mtime || 0)
    def orig_name = __open && @name&.dup
    def comment = __open && @comment&.dup
    def external_encoding = @external

    def sync=(sync)
      @sync = sync ? true : false
    end

    def finish
      io = __open
      __finish
      io
    ensure
      @io = nil
    end

    def close = finish.tap { |io| io.close if io.respond_to?(:close) }
  end

  class GzipWriter < GzipFile
    include Core::TextOutput

    def self.open(path, ...) = wrap(File.open(path, "wb"), ...)

    def initialize(io, level = nil, strategy = nil, **options)
      @level = level || DEFAULT_COMPRESSION
      @os_code = OS_CODE
      @deflater = Deflate.new(level, -MAX_WBITS, DEF_MEM_LEVEL, strategy)
      __attach(io, options)
    end

    def mtime=(time)
      @mtime = __before_header { Integer(time) }
    end

    def orig_name=(name)
      @name = __before_header { Core.to_str(name)[/[^\0]*/] }
    end

    def comment=(comment)
      @comment = __before_header { Core.to_str(comment)[/[^\0]*/] }
    end

    def __before_header
      __open && @started ? raise(GzipFile::Error, "header is already written") : yield
    end

    def pos = __open && @deflater.total_in
    alias tell pos
    alias total_in pos

    def total_out = @deflater.total_out

    def write(*objects)
      objects.sum do |object|
        text = Core.as_string(object)
        text = text.encode(@external) if @internal
        @crc = Zlib.crc32(text, @crc)
        __send_out(@deflater.deflate(text, @sync ? SYNC_FLUSH : NO_FLUSH))
        text.bytesize
      end
    end

    def flush(flush = SYNC_FLUSH)
      __send_out(@deflater.flush(flush))
      @io.flush if @io.respond_to?(:flush)
      self
    end

    def __finish = __send_out(@deflater.finish << [@crc, @deflater.total_in].pack("VV"))

    def __send_out(bytes)
      bytes = __header << bytes unless @started
      @started = true
      __open.write(bytes) unless bytes.empty?
    end

    def __header
      @mtime ||= Time.now.to_i
      flags = (@name ? HAS_NAME : 0) | (@comment ? HAS_COMMENT : 0)
      effort = { BEST_SPEED => 4, BEST_COMPRESSION => 2 }.fetch(@level, 0)
      header = [0x1f, 0x8b, 8, flags, @mtime, effort, @os_code].pack("C4VC2")
      [@name, @comment].compact.each { |text| header.append_as_bytes(text, 0) }
      header
    end
  end

  # Compressed bytes wait in @raw, and inflated ones in @ready.
  class GzipReader < GzipFile
    include Enumerable

    def self.open(path, ...) = wrap(File.open(path, "rb"), ...)

    def self.zcat(io, options = {}, &block)
      text = nil
      loop do
        reader = new(io, **options)
        block ? reader.each(&block) : text = text ? text << reader.read : reader.read
        io.pos -= reader.unused&.bytesize || 0
        return text if io.eof?
      end
    end

    def initialize(io, **options)
      __attach(io, options)
      __begin_reading
    end

    def __begin_reading
      @inflater = Inflate.new(-MAX_WBITS)
      @raw = "".b
      @ready = "".b
      @crc = @lineno = @fetched = 0
      @verified = false
      __read_header
    end

    def __read_header
      magic, method, flags, @mtime, effort, @os_code = __raw(10)&.unpack("nCCVCC")
      raise GzipFile::Error, "not in gzip format" unless magic == 0x1f8b
      raise GzipFile::Error, "unsupported compression method" unless method == 8

      @level = { 4 => BEST_SPEED, 2 => BEST_COMPRESSION }.fetch(effort, 6)
      __header_bytes(__header_bytes(2).unpack1("v")) if flags.anybits?(HAS_EXTRA)
      @name = __header_text if flags.anybits?(HAS_NAME)
      @comment = __header_text if flags.anybits?(HAS_COMMENT)
      __header_bytes(2) if flags.anybits?(HAS_HEADER_CRC)
    end

    def __header_bytes(count) = __raw(count) || raise(GzipFile::Error, "not in gzip format")

    def __header_text
      text = "".b
      text << __header_bytes(1) until text.end_with?("\0")
      text.chop
    end

    # Gives false at the end of the underlying stream.
    def __fetch
      chunk = __open.respond_to?(:readpartial) ? @io.readpartial(2048) : @io.read(2048)
      return false if chunk.nil?

      @fetched += chunk.bytesize
      @raw.append_as_bytes(chunk)
    rescue EOFError
      false
    end

    def __raw(count)
      nil while @raw.bytesize < count && __fetch
      @raw.slice!(0, count) if @raw.bytesize >= count
    end

    # Inflates some more, and gives false if there is no more.
    def __fill
      return false if @inflater.finished?
      raise GzipFile::Error, "unexpected end of file" if @raw.empty? && !__fetch

      text = @inflater.inflate(@raw.slice!(0..))
      @raw = @inflater.flush_next_out if @inflater.finished?
      @crc = Zlib.crc32(text, @crc)
      @ready << text
    end

    def __want(count)
      __open
      nil while (count.nil? || @ready.bytesize < count) && __fill
    end

    def __take(count)
      bytes = @ready.slice!(0, count)
      __verify if @ready.empty? && @inflater.finished?
      bytes
    end

    def __verify
      return if @verified

      @verified = true
      crc, size = (__raw(8) || raise(NoFooter, "footer is not found")).unpack("VV")
      raise CRCError, "invalid compressed data -- crc error" unless crc == @crc
      return if size == @inflater.total_out & 0xffff_ffff

      raise LengthError, "invalid compressed data -- length error"
    end

    def __finish = __take(0)

    def __text(bytes)
      text = bytes.force_encoding(@external)
      @internal ? text.encode(@internal) : text
    end

    def lineno = __open && @lineno

    def lineno=(number)
      @lineno = Core.to_c_int(number)
    end

    def pos = __open && @inflater.total_out - @ready.bytesize
    alias tell pos
    alias total_out pos

    def total_in = @inflater.total_in

    def eof?
      __want(1)
      @ready.empty?
    end
    alias eof eof?

    def unused
      return unless __open && @inflater.finished? && @ready.empty?

      __verify
      @raw.dup unless @raw.empty?
    end

    def rewind
      __open.seek(-@fetched, IO::SEEK_CUR)
      __begin_reading
      0
    end

    def read(count = nil, target = nil)
      count = Core.read_length(count) unless count.nil?
      __want(count)
      bytes = count ? __take(count) : __text(__take(@ready.bytesize))
      bytes = target.replace(bytes) if target
      bytes unless count && count > 0 && bytes.empty?
    end

    def readpartial(count, target = nil)
      count = Core.read_length(count)
      __raise_end if count > 0 && eof?
      target ? target.replace(__take(count)) : __take(count)
    end

    def __raise_end = raise(EOFError, "end of file reached")
    def getbyte = read(1)&.ord
    def readbyte = getbyte || __raise_end
    def getc = eof? ? nil : __text(__take(__char_end(1)))
    def readchar = getc || __raise_end

    # The first character boundary at or after an offset in what is ready.
    def __char_end(offset)
      __want(offset + 4)
      text = @ready.byteslice(0, offset + 4).force_encoding(@external)
      start = Primitive.string_char_start(text, [offset, text.bytesize].min)
      if start >= offset || start == text.bytesize
        start
      else
        start + Primitive.string_char_size(text, start)
      end
    end

    def ungetbyte(byte)
      ungetc((Primitive.string?(byte) ? byte.getbyte(0) : Core.to_long(byte) & 255).chr)
    end

    def ungetc(char)
      __open
      @ready.prepend(Primitive.integer?(char) ? (char & 255).chr : Core.to_str(char).b)
      nil
    end

    def each_byte
      return to_enum(:each_byte) unless block_given?

      yield getbyte until eof?
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      yield getc until eof?
    end

    def gets(*arguments, chomp: false) = $_ = __next_line(*Core.line_arguments(*arguments), chomp)
    def readline(...) = gets(...) || __raise_end
    def readlines(...) = each(...).to_a

    def each(*arguments, chomp: false)
      return to_enum(:each, *arguments, chomp:) unless block_given?

      separator, limit = Core.line_arguments(*arguments)
      while (line = __next_line(separator, limit, chomp))
        yield line
      end
      self
    end
    alias each_line each

    def __next_line(separator, limit, chomp)
      return __text("".b) if limit == 0

      by_paragraph = separator&.empty?
      __skip_newlines if by_paragraph
      return if eof? && __take(0)

      separator = by_paragraph ? "\n\n" : separator
      line = __text(__take(__line_size(separator, limit)))
      __skip_newlines if by_paragraph
      @lineno += 1
      chomp && separator ? line.chomp(separator) : line
    end

    def __line_size(separator, limit)
      searched = 0
      until (found = separator && @ready.byteindex(separator.b, searched))
        searched = [@ready.bytesize - separator.bytesize, 0].max if separator
        break if (limit > 0 && @ready.bytesize >= limit) || !__fill
      end
      size = found ? found + separator.bytesize : @ready.bytesize
      limit > 0 && limit <= size ? __char_end(limit) : size
    end

    def __skip_newlines = (__take(1) while !eof? && @ready.start_with?("\n"))
  end
end
