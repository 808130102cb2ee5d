# What IO builds on `write`, for other streams.
module Core::TextOutput
  def <<(object)
    write(object)
    self
  end

  def print(*objects)
    objects = [$_] if objects.empty?
    objects.each_with_index do |object, index|
      write($,) if index > 0 && $,
      write(object)
    end
    write($\) if $\
    nil
  end

  def puts(*objects)
    objects.empty? ? write("\n") : objects.each { |object| Core.put_line(self, object) }
    nil
  end

  def putc(char)
    write(Primitive.string?(char) ? char[0, 1] : (Core.to_long(char) & 255).chr)
    char
  end

  def printf(*arguments)
    write(Kernel.format(*arguments)) unless arguments.empty?
    nil
  end
end
