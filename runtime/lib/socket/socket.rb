class Socket
  class << self
    def pair(family = :UNIX, type = :STREAM, protocol = 0, &) = __pair(family, type, protocol, &)
    alias socketpair pair

    def gethostname = Primitive.system_names[1]
    def getifaddrs = Core.checked(Primitive.network_interfaces).map { |fields| Ifaddr.new(fields) }
    def ip_address_list = getifaddrs.filter_map(&:addr).select(&:ip?)

    def sockaddr_in(port, host)
      found = Core::Sockets.resolve(host, port.nil? || port == "" ? 0 : port)
      (found.find(&:ipv4?) || found.first).to_sockaddr
    end
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path) = Core::Sockets.unix_address(path)
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      address = Addrinfo.new(Core::Sockets.address_bytes(address))
      raise ArgumentError, "not an AF_INET/AF_INET6 sockaddr" unless address.ip?

      address.ip_unpack.reverse
    end

    def unpack_sockaddr_un(address)
      address = Addrinfo.new(Core::Sockets.address_bytes(address))
      address.unix? ? address.unix_path : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil,
                    reverse_lookup = nil)
      looks_up = Core::Sockets.looks_up_names?(reverse_lookup, !do_not_reverse_lookup)
      Core::Sockets.resolve(host, service || 0, family, type, protocol, flags).map do |info|
        description = Core::Sockets.describe(info.to_sockaddr, looks_up)
        description[2] = info.canonname if info.canonname
        description + [info.pfamily, info.socktype, info.protocol]
      end
    end

    def getnameinfo(address, flags = 0)
      parts = Core.try_convert(address, Array, :to_ary)
      return Core::Sockets.names_of(Core::Sockets.address_bytes(address), flags || 0) unless parts
      raise ArgumentError, "array size should be 3 or 4, #{parts.size} given" if parts.size < 3

      family, port, name, ip = parts
      Core::Sockets.resolve(ip || name, port || 0, family, :STREAM).first.getnameinfo(flags || 0)
    end

    def gethostbyname(host)
      __host_entry(host) { |info| info.__bytes.pack("C*") }
    end

    def getservbyname(name, protocol = "tcp")
      entry = Primitive.service_entry(Core.to_str(name), Core.to_str(protocol))
      entry&.last || Integer(name, exception: false) ||
        raise(SocketError, "no such service #{name}/#{protocol}")
    end

    def getservbyport(port, protocol = "tcp")
      entry = Primitive.service_entry(Core.to_long(port), Core.to_str(protocol))
      entry ? entry.first : raise(SocketError, "no such service for port #{port}/#{protocol}")
    end

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil,
            **, &)
      remotes = Addrinfo.getaddrinfo(host, port, nil, :STREAM)
      socket = Core::Sockets.first_that_works(remotes) do |remote|
        local = remote.family_addrinfo(local_host, local_port || 0) if local_host || local_port
        remote.__connect_from(local, connect_timeout || open_timeout)
      end
      Core::Sockets.lend(socket, &)
    end

    def unix(path, &) = Addrinfo.unix(path).connect(&)

    def __host_entry(host, &)
      found = Core::Sockets.resolve(host, nil, nil, :STREAM, nil, AI_CANONNAME)
      same_family = found.select { |info| info.afamily == found.first.afamily }
      [found.first.canonname, [], found.first.afamily, *same_family.map(&)]
    end
  end

  def initialize(family, type = :STREAM, protocol = 0)
    __open(Core::Sockets.family(family), Core::Sockets.type(type), Core::Sockets.protocol(protocol))
  end

  def ipv6only! = setsockopt(:IPV6, :V6ONLY, 1)
  def listen(backlog) = __listen(backlog)
  def bind(address) = __with_address(address) { |bytes, label| __bind(bytes, label) }
  def connect(address) = __with_address(address) { |bytes, label| __connect(bytes, label) }
  def accept = __accepted(*__accept)
  def accept_nonblock(exception: true) = __accept_nonblock(exception) { __accepted(*it) }
  def sysaccept = __accept.then { |fd, address| [fd, __addrinfo(address)] }

  def connect_nonblock(address, exception: true)
    __with_address(address) do |bytes, label|
      result = Primitive.socket_connect(fileno, bytes)
      next 0 if -result == Errno::EISCONN::Errno && !exception
      next Core.checked(result, "connect(2) for #{label}") if -result != Errno::EINPROGRESS::Errno

      exception ? raise(EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    end
  end

  def recvfrom(most, flags = 0)
    __receive(most, flags, nil) { |data, sender| [data, __addrinfo(sender)] }
  end

  def recvfrom_nonblock(most, flags = 0, target = nil, exception: true)
    __receive(most, flags, target, waits: false, exception: exception) do |data, sender|
      [data, __addrinfo(sender)]
    end
  end

  def __accepted(fd, address) = [Socket.for_fd(fd), __addrinfo(address)]

  def __with_address(address)
    bytes = Core::Sockets.address_bytes(address)
    yield bytes, Addrinfo.new(bytes).inspect_sockaddr
  end
end
