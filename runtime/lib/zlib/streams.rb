Primitive.declares :rare

module Zlib
  # Input waits in @input until zlib takes it, and output in @output until the caller does.
  class ZStream
    # Statuses of zlib.h.
    STREAM_END = 1
    NEED_DICT = 2
    BUF_ERROR = -5
    # A block gets the output in pieces of this size.
    CHUNK_SIZE = 16_384
    private_constant :STREAM_END, :NEED_DICT, :BUF_ERROR, :CHUNK_SIZE

    def __start(stream)
      __raise(stream) if Primitive.fixnum?(stream)
      @stream = stream
      @input = "".b
      @output = "".b
      @finished = false
    end

    def initialize_copy(other)
      @stream = Primitive.zlib_copy(other.__stream)
      @input = @input.dup
      @output = @output.dup
      self
    end

    def __stream = @stream || raise(Error, "stream is not ready")
    def __counters = Primitive.zlib_counters(__stream)
    def __check(status) = status == 0 || __raise(status)

    def __raise(status)
      kinds = { 1 => StreamEnd, 2 => NeedDict, -2 => StreamError, -3 => DataError, -4 => MemError,
                -5 => BufError, -6 => VersionError }
      raise kinds.fetch(status, Error), Primitive.zlib_message(@stream, status)
    end

    def total_in = __counters[0]
    def total_out = __counters[1]
    def adler = __counters[2]
    def data_type = __counters[3]
    def avail_in = @input.bytesize
    def avail_out = @avail_out || 0

    def avail_out=(size)
      @avail_out = Core.to_c_int(size)
    end

    def finished? = __stream && @finished
    alias stream_end? finished?

    def closed? = @stream.nil?
    alias ended? closed?

    def close
      __stream
      @stream = nil
    end
    alias end close

    def reset
      __check(Primitive.zlib_reset(__stream))
      __start(@stream)
      nil
    end

    def finish(&)
      __run("", FINISH, &)
      __take_output(&)
    end

    def flush_next_in = @input.slice!(0..)
    def flush_next_out(&) = __take_output(&)

    # With a block, the last piece waits for the end of the stream.
    def __take_output
      return @output.slice!(0..) unless block_given?

      yield @output.slice!(0..) if @finished
      nil
    end

    def __take_input(data) = __stream && Primitive.string_append_bytes(@input, Core.to_str(data))

    def __run(data, flush)
      __take_input(data)
      until @finished
        yield @output.slice!(0, CHUNK_SIZE) while block_given? && @output.bytesize >= CHUNK_SIZE
        room = block_given? ? CHUNK_SIZE - @output.bytesize : CHUNK_SIZE * 4
        limit = @output.bytesize + room
        status = Primitive.zlib_run(__stream, @input, @output, flush, room)
        break unless __continues?(status, @output.bytesize == limit, flush)
      end
    end

    def __continues?(status, is_full, flush)
      @finished = status == STREAM_END
      return false if @finished
      return __supply_dictionary if status == NEED_DICT
      return is_full || !@input.empty? || flush == FINISH if status == 0
      return is_full if status == BUF_ERROR && (is_full || flush != FINISH)

      __raise(status)
    end
  end

  class Deflate < ZStream
    def self.deflate(data, level = DEFAULT_COMPRESSION, &) = new(level).deflate(data, FINISH, &)

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      __start(Primitive.zlib_deflater(Core.to_c_int(level || DEFAULT_COMPRESSION),
                                      Core.to_c_int(window_bits || MAX_WBITS),
                                      Core.to_c_int(memory_level || DEF_MEM_LEVEL),
                                      Core.to_c_int(strategy || DEFAULT_STRATEGY)))
    end

    def deflate(data, flush = NO_FLUSH, &)
      __raise(-2) if finished? && data && !Core.to_str(data).empty?
      __run(data || "", data.nil? ? FINISH : Core.to_c_int(flush || NO_FLUSH), &)
      __take_output(&)
    end

    def <<(data)
      __run(data || "", data.nil? ? FINISH : NO_FLUSH)
      self
    end

    def flush(flush = SYNC_FLUSH, &) = deflate("", flush, &)

    def params(level, strategy)
      end_of_block = 5
      __run("", end_of_block) if total_in > 0
      __check(Primitive.zlib_set_parameters(__stream, Core.to_c_int(level || DEFAULT_COMPRESSION),
                                            Core.to_c_int(strategy || DEFAULT_STRATEGY)))
      nil
    end

    def set_dictionary(dictionary)
      __check(Primitive.zlib_set_dictionary(__stream, Core.to_str(dictionary)))
      dictionary
    end
  end

  class Inflate < ZStream
    def self.inflate(data, &)
      stream = new
      stream.__run(data, SYNC_FLUSH, &)
      stream.finish(&)
    end

    def initialize(window_bits = nil)
      __start(Primitive.zlib_inflater(Core.to_c_int(window_bits || MAX_WBITS)))
      @dictionaries = {}
    end

    # What follows the end of the stream passes through to the output.
    def inflate(data, buffer: nil, &)
      if finished? && data
        __pass_through(data)
        return "".b
      end
      __run(data || "", data.nil? ? FINISH : SYNC_FLUSH, &)
      text = __take_output(&)
      __pass_through(flush_next_in) if @finished
      buffer && text ? buffer.replace(text) : text
    end

    def <<(data)
      finished? ? __pass_through(data || "") : __run(data || "", data.nil? ? FINISH : SYNC_FLUSH)
      __pass_through(flush_next_in) if @finished
      self
    end

    def __pass_through(data) = __stream && Primitive.string_append_bytes(@output, Core.to_str(data))

    def add_dictionary(dictionary)
      @dictionaries[Zlib.adler32(dictionary)] = dictionary
      nil
    end

    def set_dictionary(dictionary)
      __check(Primitive.zlib_set_dictionary(__stream, Core.to_str(dictionary)))
      __run("", SYNC_FLUSH) unless @input.empty?
      dictionary
    end

    def __supply_dictionary
      __check(Primitive.zlib_set_dictionary(__stream, @dictionaries[adler] || __raise(2)))
    end

    def sync(data)
      __take_input(data)
      Primitive.zlib_synchronize(__stream, @input) == 0
    end

    def sync_point? = data_type.anybits?(128)
  end
end
