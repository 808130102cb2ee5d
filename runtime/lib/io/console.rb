# Terminal control through Linux's ioctl requests.
class IO
  # A `struct termios`: the input, output, control and local flags, then the special characters.
  class ConsoleMode
    VERSION = "0.8.1"

    LAYOUT = "L4C20"
    INPUT_PROCESSING = 0o2753
    CR_TO_NEWLINE = 0o400
    OUTPUT_PROCESSING = 1
    SIGNALS = 1
    LINE_EDITING = 0o100002
    ECHO = 0o10
    TIME_FIELD = 10
    MINIMUM_FIELD = 11

    def initialize(bytes)
      @fields = bytes.unpack(LAYOUT)
    end

    def initialize_copy(_source)
      @fields = @fields.dup
    end

    def raw(**options) = dup.raw!(**options)

    def raw!(min: nil, time: nil, intr: nil)
      __switch(0, INPUT_PROCESSING, false)
      __switch(1, OUTPUT_PROCESSING, intr)
      __switch(3, LINE_EDITING | ECHO, false)
      __switch(3, SIGNALS, intr)
      @fields[MINIMUM_FIELD] = min || (time ? 0 : 1)
      @fields[TIME_FIELD] = time ? (time * 10).to_i : 0
      self
    end

    def echo=(enabled)
      __switch(3, ECHO, enabled)
    end

    def __echo? = @fields[3].anybits?(ECHO)
    def __bytes = @fields.pack(LAYOUT)

    def __cook
      __switch(0, CR_TO_NEWLINE, true)
      __switch(1, OUTPUT_PROCESSING, true)
      __switch(3, LINE_EDITING | ECHO | SIGNALS, true)
    end

    def __switch(field, bits, enabled)
      @fields[field] = enabled ? @fields[field] | bits : @fields[field] & ~bits
      self
    end
  end

  module ConsoleRequests
    GET_MODE = 0x5401
    SET_MODE = 0x5402
    FLUSH = 0x540b
    GET_SIZE = 0x5413
    SET_SIZE = 0x5414
  end
  private_constant :ConsoleRequests

  def self.console(name = nil, *args)
    return @console = @console&.close if name == :close

    @console = nil if @console&.closed?
    @console ||= File.open("/dev/tty", "r+").tap { |terminal| terminal.sync = true }
    name ? @console.public_send(name, *args) : @console
  rescue Errno::ENXIO, Errno::ENOENT
    nil
  end

  def console_mode = ConsoleMode.new(__query(ConsoleRequests::GET_MODE))

  def console_mode=(mode)
    flush.ioctl(ConsoleRequests::SET_MODE, mode.__bytes)
  end

  def raw(**options, &) = __in_mode(console_mode.raw!(**options), &)
  def raw!(**options) = tap { self.console_mode = console_mode.raw!(**options) }
  def cooked(&) = __in_mode(console_mode.__cook, &)
  def cooked! = tap { self.console_mode = console_mode.__cook }
  def noecho(&) = __in_mode(console_mode.tap { |mode| mode.echo = false }, &)
  def echo? = console_mode.__echo?
  def getch(**options) = raw(**options, &:getc)

  def echo=(enabled)
    self.console_mode = console_mode.tap { |mode| mode.echo = enabled }
  end

  def getpass(prompt = nil)
    output = fileno == 0 ? $stderr : self
    output.print(prompt) if prompt
    noecho(&:gets)&.chomp
  ensure
    output.puts
  end

  def winsize = __query(ConsoleRequests::GET_SIZE).unpack("SS")

  def winsize=(size)
    unless size.size == 2 || size.size == 4
      raise ArgumentError, "wrong number of arguments (given #{size.size}, expected 2 or 4)"
    end

    ioctl(ConsoleRequests::SET_SIZE, (size + [0, 0]).first(4).map(&:to_i).pack("S4"))
  end

  def iflush = tap { ioctl(ConsoleRequests::FLUSH, 0) if tty? }
  def oflush = tap { ioctl(ConsoleRequests::FLUSH, 1) if tty? }
  def ioflush = tap { ioctl(ConsoleRequests::FLUSH, 2) if tty? }
  def input_pending? = wait_readable(0) ? true : false
  def ttyname = tty? ? File.readlink("/proc/self/fd/#{fileno}") : nil

  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"
  def goto_column(column) = self << "\e[#{column + 1}G"
  def cursor_up(count) = __move(count, "A", "B")
  def cursor_down(count) = __move(count, "B", "A")
  def cursor_right(count) = __move(count, "C", "D")
  def cursor_left(count) = __move(count, "D", "C")
  def scroll_forward(count) = __move(count, "S", "T")
  def scroll_backward(count) = __move(count, "T", "S")
  def erase_line(mode) = self << "\e[#{mode || 0}K"
  def erase_screen(mode) = self << "\e[#{mode || 0}J"
  def clear_screen = erase_screen(2).goto(0, 0)

  def cursor
    answer = raw { (self << "\e[6n").flush.gets("R") }
    answer&.scan(/\d+/)&.last(2)&.map { |number| number.to_i - 1 }
  end

  def cursor=(position)
    goto(*position)
  end

  def __query(request) = "".b.tap { |record| ioctl(request, record) }

  def __move(count, forward, back)
    count == 0 ? self : self << "\e[#{count.abs}#{count > 0 ? forward : back}"
  end

  def __in_mode(mode)
    previous = console_mode
    begin
      self.console_mode = mode
      yield self
    ensure
      self.console_mode = previous
    end
  end
end
