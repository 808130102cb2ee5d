# The classes for TCP, UDP and Unix sockets.
# What TCPServer and UNIXServer share. Each defines `__client` to wrap a descriptor.
module Core::SocketListening
  def listen(backlog) = __listen(backlog)
  def accept = __client(__accept.first)
  def accept_nonblock(exception: true) = __accept_nonblock(exception) { |fd, _| __client(fd) }
  def sysaccept = __accept.first
end

class IPSocket < BasicSocket
  def self.getaddress(host) = Core::Sockets.resolve(host, nil).first.ip_address

  def addr(reverse_lookup = nil) = __describe(getsockname, reverse_lookup)
  def peeraddr(reverse_lookup = nil) = __describe(getpeername, reverse_lookup)
  def recvfrom(most, flags = 0, target = nil) = __receive(most, flags, target) { __from(_1, _2) }

  def inspect
    return super if closed?

    family, port, _, ip = addr(false)
    "#{super.chop}, #{family}, #{ip}, #{port}>"
  end

  def __from(data, sender) = [data, sender.empty? ? nil : __describe(sender)]

  # Yields each address of the host and a label for errors, until the block does not fail.
  def __each_address(host, port, family, type, flags = 0)
    port = 0 if port.nil? || port == ""
    addresses = Core::Sockets.resolve(host, port, family, type, nil, flags)
    Core::Sockets.first_that_works(addresses) { yield it, "#{host.inspect} port #{port}" }
  end
end

class TCPSocket < IPSocket
  def self.gethostbyname(host) = Socket.__host_entry(host, &:ip_address)

  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil,
                 open_timeout: nil, resolv_timeout: nil, fast_fallback: nil)
    __each_address(host, port, nil, :STREAM) do |remote, label|
      Core::Sockets.setting_up(__open(remote.pfamily, remote.socktype)) do
        local = remote.family_addrinfo(local_host, local_port || 0) if local_host || local_port
        __bind(local.to_sockaddr, local.inspect_sockaddr) if local
        __connect(remote.to_sockaddr, label, connect_timeout || open_timeout)
      end
    end
  end
end

class TCPServer < TCPSocket
  Primitive.copy_methods(self, Core::SocketListening)

  def initialize(host = nil, port)
    __each_address(host, port, nil, :STREAM, Socket::AI_PASSIVE) do |local, label|
      Core::Sockets.setting_up(__open(local.pfamily, local.socktype)) do
        setsockopt(:SOCKET, :REUSEADDR, true)
        __bind(local.to_sockaddr, label)
        __listen(Socket::SOMAXCONN)
      end
    end
  end

  def __client(fd) = TCPSocket.for_fd(fd)
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    __open(Core::Sockets.family(family), Socket::SOCK_DGRAM)
  end

  def bind(host, port)
    __each_address(host, port, __family, :DGRAM) { |local, label| __bind(local.to_sockaddr, label) }
  end

  def connect(host, port)
    __each_address(host, port, __family, :DGRAM) { |to, label| __connect(to.to_sockaddr, label) }
  end

  def send(data, flags = 0, *destination)
    return super unless destination.size == 2

    __each_address(*destination, __family, :DGRAM) { |peer, _| sendmsg(data, flags, peer) }
  end

  def recvfrom_nonblock(most, flags = 0, target = nil, exception: true)
    __receive(most, flags, target, waits: false, exception: exception) { __from(_1, _2) }
  end
end

class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, protocol = 0, &) = __pair(:UNIX, type, protocol, &)
    alias socketpair pair
  end

  def initialize(path)
    __set_up(path) { |address, label| __connect(address, label) }
  end

  def path = (@path ||= Core::Sockets.unix_path(getsockname)).dup
  def addr = __describe(getsockname)
  def peeraddr = __describe(getpeername)

  def recvfrom(most, flags = 0, target = nil)
    __receive(most, flags, target) { |data, sender| [data, __describe(sender.ljust(2, "\0"))] }
  end

  def send_io(stream)
    fd = Integer === stream ? stream : Core.to_io(stream).fileno
    sendmsg("\0", 0, nil, Socket::AncillaryData.int(:UNIX, :SOCKET, :RIGHTS, fd))
    nil
  end

  def recv_io(klass = IO, mode = nil)
    stream = recvmsg(1)&.[](3)&.unix_rights&.first
    raise SocketError, "file descriptor was not passed" unless stream

    stream.autoclose = false
    klass ? klass.for_fd(stream.fileno, *mode) : stream.fileno
  end

  def __set_up(path)
    path = Core.to_path(path) unless String === path && path.start_with?("\0")
    address = Core::Sockets.unix_address(path)
    Core::Sockets.setting_up(__open(Socket::AF_UNIX, Socket::SOCK_STREAM)) { yield address, path }
  end
end

class UNIXServer < UNIXSocket
  Primitive.copy_methods(self, Core::SocketListening)

  def initialize(path)
    __set_up(path) do |address, label|
      __bind(address, label)
      __listen(Socket::SOMAXCONN)
      @path = label.dup
    end
  end

  def __client(fd) = UNIXSocket.for_fd(fd)
end
