Primitive.declares :rare

module Core
  # The class of ARGF: the files named in ARGV, read one after another, or else the standard input.
  class Arguments
    include Enumerable

    def initialize(*names)
      @names = names
      @lineno = 0
    end

    def argv = @names
    def lineno = @lineno
    def to_s = +"ARGF"
    alias inspect to_s

    def file = __open && @stream
    def to_io = file.to_io
    def binmode? = @binary ? true : false
    def closed? = file.closed?
    def internal_encoding = @encodings ? file.internal_encoding : Encoding.default_internal

    def external_encoding
      @encodings || @binary ? file.external_encoding : Encoding.default_external
    end

    def filename = __open && @name
    alias path filename

    def fileno = __current("no stream").fileno
    alias to_i fileno

    def pos = __current("no stream to tell").pos
    alias tell pos

    def seek(*args) = __current("no stream to seek").seek(*args)

    def pos=(offset)
      __current("no stream to set position").pos = offset
    end

    def rewind
      stream = __current("no stream to rewind")
      @lineno -= stream.lineno
      stream.rewind
    end

    def eof? = __open && @is_open ? @stream.eof? : raise(IOError, "closed stream")
    alias eof eof?

    def lineno=(number)
      $. = @lineno = Core.to_long(number)
    end

    def binmode
      @binary = true
      self
    end

    def set_encoding(*encodings)
      @encodings = encodings
      file.set_encoding(*encodings)
      self
    end

    def skip
      __finish if @is_open
      self
    end

    def close
      __open
      @lineno = 0 if @names.empty?
      skip
    end

    def gets(*args, **options)
      line = __read { |stream| stream.gets(*args, **options) }
      $. = @lineno += 1 if line
      $_ = line
    end

    def readline(...)
      Primitive.pass_frame
      gets(...) || __raise_end
    end

    def getc = __read(&:getc)
    def getbyte = __read(&:getbyte)
    def readchar = getc || __raise_end
    def readbyte = getbyte || __raise_end

    def readlines(...) = each_line(...).to_a
    alias to_a readlines

    def read(length = nil, target = nil)
      text = Core.read_target(target)&.clear
      while __open && @is_open
        part = @stream.read(length)
        text = text ? text << part : part if part
        length -= part.bytesize if length && part
        __finish unless length == 0
        break if length == 0 || __exhausted?
      end
      text
    end

    def readpartial(length, target = nil)
      __read_some(target) { |stream| stream.readpartial(length, target) }
    end

    def read_nonblock(length, target = nil, exception: true)
      Core.check_boolean(exception, "exception")
      __read_some(target) { |stream| stream.read_nonblock(length, target) }
    rescue EOFError, IO::WaitReadable => error
      raise if exception

      :wait_readable unless Primitive.kind_of?(error, EOFError)
    end

    def each_line(*args, **options, &block)
      block ? __each(block) { gets(*args, **options) } : to_enum(:each_line, *args, **options)
    end
    alias each each_line

    def each_char(&block) = block ? __each(block) { getc } : to_enum(:each_char)
    def each_byte(&block) = block ? __each(block) { getbyte } : to_enum(:each_byte)
    def each_codepoint(&block) = block ? __each(block) { getc&.ord } : to_enum(:each_codepoint)

    def __raise_end = raise(EOFError, "end of file reached")
    def __current(problem) = __open && @is_open ? @stream : raise(ArgumentError, problem)

    def __each(block)
      while (item = yield)
        block.call(item)
      end
      self
    end

    # Moves on to the next file if the last is finished and there is one.
    def __open
      return true if @is_open || (@names.empty? && @stream && @name != "-")

      @name = @names.empty? ? "-" : Core.to_path(@names.shift)
      @stream = @name == "-" ? $stdin : File.open(@name)
      @stream.binmode if @binary
      @stream.set_encoding(*@encodings) if @encodings
      @is_open = true
    end

    def __finish
      @stream.close unless @name == "-"
      @is_open = false
    end

    def __exhausted? = !@is_open && @names.empty?

    def __read
      while __open && @is_open
        item = yield @stream
        return item if item

        __finish
        return if __exhausted?
      end
    end

    def __read_some(target)
      Core.read_target(target)&.clear
      __open && @is_open ? yield(@stream) : __raise_end
    rescue EOFError
      skip
      __exhausted? ? raise : target || +""
    end
  end
end

ARGF = Core::Arguments.new.tap { |arguments| Primitive.set(arguments, :names, ARGV) }
Core.define_read_only_global(:$<, ARGF)
Core.define_virtual_global(:$FILENAME, -> { ARGF.filename })
