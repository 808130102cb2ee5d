require "fcntl"

class IO
  def nonblock? = fcntl(Fcntl::F_GETFL).anybits?(NONBLOCK)

  def nonblock=(enabled)
    flags = fcntl(Fcntl::F_GETFL)
    fcntl(Fcntl::F_SETFL, enabled ? flags | NONBLOCK : flags & ~NONBLOCK)
  end

  def nonblock(enabled = true)
    previous = nonblock?
    self.nonblock = enabled
    yield self
  ensure
    self.nonblock = previous
  end
end
