class BasicSocket
  @skips_lookup = true

  class << self
    def for_fd(fd) = Primitive.allocate(self).__adopt(Core.to_long(fd))
    def do_not_reverse_lookup = Primitive.get(BasicSocket, :skips_lookup)

    def do_not_reverse_lookup=(skips)
      Primitive.set(BasicSocket, :skips_lookup, skips ? true : false)
    end

    def __pair(family, type, protocol, &block)
      fds = Primitive.socket_pair(Core::Sockets.family(family), Core::Sockets.type(type),
                                  Core::Sockets.protocol(protocol))
      pair = Core.checked(fds, "socketpair(2)").map { |fd| for_fd(fd) }
      block ? Core.closing(pair[0]) { Core.closing(pair[1]) { yield pair } } : pair
    end
  end

  undef initialize

  def do_not_reverse_lookup = @skips_lookup

  def do_not_reverse_lookup=(skips)
    @skips_lookup = skips ? true : false
  end

  def getsockname = Core.checked(Primitive.socket_address(fileno, false), "getsockname(2)")
  def getpeername = Core.checked(Primitive.socket_address(fileno, true), "getpeername(2)")
  def getpeereid = getsockopt(:SOCKET, :PEERCRED).unpack("x4II")
  def local_address = __addrinfo(getsockname)
  def remote_address = __addrinfo(getpeername)

  def connect_address
    address = local_address
    raise SocketError, "unbound Unix socket" if address.unix? && address.unix_path.empty?
    return address unless address.ip?
    raise SocketError, "unbound IP socket" if address.ip_port == 0

    loopback = { "0.0.0.0" => "127.0.0.1", "::" => "::1" }[address.ip_address]
    loopback ? __addrinfo(Socket.sockaddr_in(address.ip_port, loopback)) : address
  end

  def getsockopt(level, name)
    level = Core::Sockets.level(__family, level)
    name = Core::Sockets.option(__family, level, name)
    data = Core.checked(Primitive.socket_option(fileno, level, name), "getsockopt(2)")
    Socket::Option.new(__family, level, name, data)
  end

  def setsockopt(*args)
    Core.check_arity(args.size, 3, 3) unless args.size == 1
    level, name, value = args.size == 1 ? __option_parts(args.first) : args
    level = Core::Sockets.level(__family, level)
    name = Core::Sockets.option(__family, level, name)
    value = { true => 1, false => 0 }.fetch(value, value)
    data = Integer === value ? [value].pack("i") : Core.to_str(value)
    Core.checked(Primitive.socket_set_option(fileno, level, name, data), "setsockopt(2)")
  end

  def shutdown(how = Socket::SHUT_RDWR)
    how = Core::Sockets.number(how, %w[SHUT_], "how argument")
    unless how.between?(0, 2)
      raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR"
    end

    Core.checked(Primitive.socket_shutdown(fileno, how), "shutdown(2)")
  end

  def close_read
    Primitive.socket_shutdown(fileno, Socket::SHUT_RD)
    @readable = false
    close unless @writable
  end

  def close_write
    Primitive.socket_shutdown(fileno, Socket::SHUT_WR)
    @writable = false
    close unless @readable
  end

  def send(data, flags = 0, address = nil) = sendmsg(data, flags, address)

  def sendmsg(data, flags = 0, address = nil, *controls)
    __blocking(WRITABLE, "sendmsg(2)") { __try_send(data, flags, address, controls) }
  end

  def sendmsg_nonblock(data, flags = 0, address = nil, *controls, exception: true)
    result = __try_send(data, flags, address, controls)
    result == Core::EAGAIN ? __would_block(WRITABLE, "sendmsg(2)", exception) : Core.checked(result)
  end

  def recv(most, flags = 0, target = nil) = __receive(most, flags, target) { |data, _| data }

  def recv_nonblock(most, flags = 0, target = nil, exception: true)
    __receive(most, flags, target, waits: false, exception: exception) { |data, _| data }
  end

  def recvmsg(most = nil, flags = 0, most_control = nil, scm_rights: false)
    __receive(most, flags, nil, most_control: most_control || 4096) { |*parts| __message(*parts) }
  end

  def recvmsg_nonblock(most = nil, flags = 0, most_control = nil, scm_rights: false,
                       exception: true)
    options = { most_control: most_control || 4096, waits: false, exception: exception }
    __receive(most, flags, nil, **options) { |*parts| __message(*parts) }
  end

  def __adopt(fd)
    __attach(fd, true, true).binmode
    self.autoclose = true
    @sync = true
    @skips_lookup = BasicSocket.do_not_reverse_lookup
    self
  end

  def __open(family, type, protocol = 0)
    fd = Core.with_descriptors { Primitive.socket_open(family, type, protocol) }
    __adopt(Core.checked(fd, "socket(2)"))
  end

  def __family = Core::Sockets.family_of(getsockname)
  def __type = getsockopt(:SOCKET, :TYPE).int
  def __addrinfo(address) = Addrinfo.new(address, Core::Sockets.family_of(address), __type)

  def __listen(backlog)
    Core.checked(Primitive.socket_listen(fileno, Core.to_long(backlog)), "listen(2)")
  end

  def __bind(address, label)
    Core.checked(Primitive.socket_bind(fileno, address), "bind(2) for #{label}")
  end

  def __accept = __blocking(READABLE, "accept(2)") { __try_accept }
  def __try_accept = Core.with_descriptors { Primitive.socket_accept(fileno) }

  def __describe(address, choice = nil)
    Core::Sockets.describe(address, Core::Sockets.looks_up_names?(choice, !@skips_lookup))
  end

  def __option_parts(option)
    unless Socket::Option === option
      raise TypeError, "wrong number of arguments (given 1, expected 3)"
    end

    [option.level, option.optname, option.data]
  end

  # Repeats a system call until it does not say that it would block.
  def __blocking(events, name)
    __await(events) while Primitive.same?(result = yield, Core::EAGAIN)
    Core.checked(result, name)
  end

  def __would_block(events, name, exception)
    is_read = events == READABLE
    return is_read ? :wait_readable : :wait_writable unless exception

    raise is_read ? EAGAINWaitReadable : EAGAINWaitWritable, "#{name} would block"
  end

  def __accept_nonblock(exception)
    result = __try_accept
    return __would_block(READABLE, "accept(2)", exception) if result == Core::EAGAIN

    yield Core.checked(result, "accept(2)")
  end

  def __connect(address, label, timeout = nil)
    result = Primitive.socket_connect(fileno, address)
    if -result == Errno::EINPROGRESS::Errno
      raise TimeoutError, "Connect timed out!" unless wait_writable(timeout || @timeout)

      result = -getsockopt(:SOCKET, :ERROR).int
    end
    Core.checked(result, "connect(2) for #{label}")
  end

  def __try_send(data, flags, address, controls)
    control = controls.map do |message|
      (Array === message ? Socket::AncillaryData.new(__family, *message) : message).__packed
    end
    Primitive.socket_send(fileno, Core.to_str(data), Core.to_long(flags || 0),
                          Core::Sockets.address_bytes(address || ""), control.join)
  end

  # Yields the data, the sender's address, the flags and the control bytes. Gives nil at the end.
  def __receive(most, flags, target, most_control: 0, waits: true, exception: true)
    raise IOError, "recv for buffered IO" if __check_readable && __buffered > 0

    most = Core.read_length(most || (1 << 20))
    flags = Core.to_long(flags || 0)
    attempt = -> { Primitive.socket_receive(fileno, most, flags, most_control) }
    waits &&= flags.nobits?(Socket::MSG_DONTWAIT)
    result = waits ? __blocking(READABLE, "recvfrom(2)", &attempt) : attempt.call
    return __would_block(READABLE, "recvfrom(2)", exception) if result == Core::EAGAIN

    data, *rest = Core.checked(result, "recvfrom(2)")
    data << (read(most - data.bytesize) || "") if waits && __wants_all?(flags)
    data = __deliver(data, Core.read_target(target))
    yield data, *rest unless data.empty? && most > 0 && __type == Socket::SOCK_STREAM
  end

  def __wants_all?(flags) = flags == Socket::MSG_WAITALL && __type == Socket::SOCK_STREAM

  def __message(data, sender, flags, control)
    [data, __addrinfo(sender), flags, *Socket::AncillaryData.__unpack(__family, control)]
  end
end
