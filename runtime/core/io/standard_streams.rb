# The standard streams, and Kernel's functions on them.
module Core
  def self.standard_stream(fd, name)
    stream = Primitive.allocate(IO).__attach(fd, fd == 0, fd > 0)
    Primitive.set(stream, :path, name)
    stream.autoclose = true
    stream
  end

  def self.checked_output(stream, name)
    return stream if responds?(stream, :write)

    raise TypeError, "#{name} must have write method, #{class_name(stream)} given"
  end

  # Runs one of IO's printing methods on anything that has `write`.
  def self.print_with(name, stream, ...)
    Primitive.pass_frame
    Primitive.call_callee(Primitive.find_method(IO, name), stream, ...)
  end
end

STDIN = Core.standard_stream(0, "<STDIN>")
STDOUT = Core.standard_stream(1, "<STDOUT>")
STDERR = Core.standard_stream(2, "<STDERR>")
STDERR.sync = true
Primitive.set(STDOUT, :is_terminal, STDOUT.tty?)

Core.define_global(:$stdin, STDIN)
Core.define_global(:$stdout, STDOUT) { |stream, name| Core.checked_output(stream, name) }
Core.define_global(:$stderr, STDERR) { |stream, name| Core.checked_output(stream, name) }
alias $> $stdout

module Kernel
  module_function

  def puts(*objects)
    output = $stdout
    return Core.print_with(:puts, output, *objects) if Primitive.same?(self, output)

    objects.size == 1 ? output.puts(objects[0]) : output.puts(*objects)
  end

  def print(*objects)
    Primitive.pass_frame
    return Core.print_with(:print, $stdout, *objects) if objects.size != 1 || $\

    Core.write_to($stdout, objects[0])
    nil
  end

  def putc(char) = $stdout.putc(char)

  def printf(*args)
    return if args.empty?

    output = Primitive.string?(args.first) ? $stdout : args.shift
    output.write(Kernel.format(*args))
    nil
  end

  def p(*objects)
    objects.each { |object| Core.write_line($stdout, Core.inspect_of(object)) }
    $stdout.__flush_writes if Primitive.kind_of?($stdout, IO) && !objects.empty?
    objects.size > 1 ? objects : objects.first
  end

  def gets(...)
    Primitive.pass_frame
    ARGF.gets(...)
  end

  def readline(...)
    Primitive.pass_frame
    ARGF.readline(...)
  end

  def readlines(...) = ARGF.readlines(...)
  def select(...) = IO.select(...)

  def open(path, *args, **options, &block)
    unless Core.responds?(path, :to_open)
      return File.open(Core.to_path(path), *args, **options, &block)
    end

    stream = path.to_open(*args, **options)
    block ? Core.closing(stream) { yield stream } : stream
  end
end
