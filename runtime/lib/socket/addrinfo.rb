# A socket address, with the family, type and protocol of the sockets that it is for.
class Addrinfo
  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil,
                    timeout: nil)
      found = Core::Sockets.resolve(host, service, family, type, protocol, flags)
      found.each { |info| info.__remember_names(host, service) }
    end

    def foreach(*args, **options, &) = getaddrinfo(*args, **options).each(&)
    def ip(host) = getaddrinfo(host, nil).first.tap { it.__fill(it.to_sockaddr, it.pfamily, 0, 0) }
    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM, Socket::IPPROTO_TCP).first
    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM, Socket::IPPROTO_UDP).first
    def unix(path, type = :STREAM) = new(Core::Sockets.unix_address(path), :UNIX, type)
  end

  def initialize(address, family = nil, type = nil, protocol = nil)
    raise TypeError, "already initialized socket address" if @address

    __fill(nil, Core::Sockets.family(family || 0), Core::Sockets.type(type || 0),
           Core::Sockets.protocol(protocol))
    parts = Core.try_convert(address, Array, :to_ary)
    @address = parts ? __address_from(*parts) : Core.to_str(address).b
  end

  def afamily = Core::Sockets.family_of(@address)
  def pfamily = @family
  def socktype = @type
  def protocol = @protocol
  def canonname = @canonical_name
  def ip? = Core::Sockets.ip?(afamily)
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def unix? = afamily == Socket::AF_UNIX
  def getnameinfo(flags = 0) = Core::Sockets.names_of(@address, flags | __datagram_flag)

  def to_sockaddr = @address.dup
  alias to_s to_sockaddr

  def ip_address = ip_unpack.first
  def ip_port = ip_unpack.last

  def ip_unpack
    raise SocketError, "need IPv4 or IPv6 address" unless ip?

    Core::Sockets.describe(@address, false).values_at(3, 1)
  end

  def unix_path
    unix? ? Core::Sockets.unix_path(@address) : raise(SocketError, "need AF_UNIX address")
  end

  def ipv4_loopback? = ipv4? && __bytes[0] == 127
  def ipv4_multicast? = ipv4? && __bytes[0].between?(224, 239)

  def ipv4_private?
    return false unless ipv4?

    first, second = __bytes
    first == 10 || (first == 172 && second.between?(16, 31)) || (first == 192 && second == 168)
  end

  def ipv6_unspecified? = __ipv6_starts?([0] * 16)
  def ipv6_loopback? = __ipv6_starts?(([0] * 15) << 1)
  def ipv6_multicast? = __ipv6_starts?([0xff])
  def ipv6_linklocal? = __ipv6_starts?([0xfe]) && __bytes[1] >> 6 == 2
  def ipv6_sitelocal? = __ipv6_starts?([0xfe]) && __bytes[1] >> 6 == 3
  def ipv6_unique_local? = ipv6? && __bytes[0] >> 1 == 0x7e
  def ipv6_v4mapped? = __ipv6_starts?(([0] * 10) + [0xff, 0xff])
  def ipv6_v4compat? = __ipv6_starts?([0] * 12) && !ipv6_unspecified? && !ipv6_loopback?
  def ipv6_mc_nodelocal? = __multicast_scope == 1
  def ipv6_mc_linklocal? = __multicast_scope == 2
  def ipv6_mc_sitelocal? = __multicast_scope == 5
  def ipv6_mc_orglocal? = __multicast_scope == 8
  def ipv6_mc_global? = __multicast_scope == 14

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Addrinfo.new([Socket::AF_INET, 0, *__bytes.last(4)].pack("SnC4x8"), :INET, @type, @protocol)
  end

  def inspect_sockaddr
    return "empty-sockaddr" if @address.empty?
    return unix_path.start_with?("/") ? unix_path : "UNIX #{unix_path}" if unix?
    return "#{Core::Sockets.short_name("AF_", afamily) || "unknown"} address" unless ip?

    host, port = ip_unpack
    return host if port == 0

    ipv6? ? "[#{host}]:#{port}" : "#{host}:#{port}"
  end

  def inspect
    words = [inspect_sockaddr, *__kind_words, @canonical_name, @names && "(#{@names})"]
    "#<#{self.class}: #{words.compact.join(" ")}>"
  end

  def family_addrinfo(*args)
    raise ArgumentError, "no address specified" if args.empty?
    return __check_alike(args) if Addrinfo === args.first
    unless args.size == (ip? ? 2 : 1)
      raise ArgumentError, ip? ? "IP address needs host and port" : "UNIX socket needs single path"
    end

    ip? ? Addrinfo.getaddrinfo(*args, @family, @type, @protocol).first : Addrinfo.unix(*args, @type)
  end

  def connect(timeout: nil, &) = __connect_from(nil, timeout, &)
  def connect_from(*args, timeout: nil, &) = __connect_from(family_addrinfo(*args), timeout, &)
  def connect_to(*args, timeout: nil, &) = family_addrinfo(*args).__connect_from(self, timeout, &)
  def bind(&) = Core::Sockets.lend(__socket { |socket| __bind(socket) }, &)

  def listen(backlog = Socket::SOMAXCONN, &)
    Core::Sockets.lend(__socket { |socket| __bind(socket) && socket.listen(backlog) }, &)
  end

  def marshal_dump
    names = [["AF_", afamily], ["PF_", @family], ["SOCK_", @type], ["IPPROTO_", @protocol]]
    names.map! { |prefix, value| "#{prefix}#{Core::Sockets.short_name(prefix, value)}" }
    [names[0], unix? ? unix_path : ip_unpack.map(&:to_s), names[1], @type == 0 ? 0 : names[2],
     @protocol == 0 ? 0 : names[3], @canonical_name, @names]
  end

  def marshal_load(fields)
    address_family, address, family, type, protocol, canonical_name, @names = fields
    is_unix = address_family == "AF_UNIX"
    __fill(is_unix ? Core::Sockets.unix_address(address) : Socket.sockaddr_in(*address.reverse),
           Core::Sockets.family(family), Core::Sockets.type(type),
           Core::Sockets.number(protocol, %w[IPPROTO_], "protocol"), canonical_name)
  end

  def __fill(address, family, type, protocol, canonical_name = nil)
    @address = address
    @family = family
    @type = type
    @protocol = protocol
    @canonical_name = canonical_name
    self
  end

  # What `inspect` shows of the names that were looked up.
  def __remember_names(host, service)
    host = nil unless String === host && host != ip_address
    is_shown = String === service ? service != ip_port.to_s : host && service != 0
    service = nil unless is_shown
    @names = "#{host}#{":#{service}" if service}" if host || service
  end

  def __connect_from(local, timeout, &)
    socket = __socket do |opened|
      opened.bind(local) if local
      opened.__connect(@address, inspect_sockaddr, timeout)
    end
    Core::Sockets.lend(socket, &)
  end

  def __socket
    Core::Sockets.setting_up(Socket.new(@family, @type, @protocol)) do |socket|
      socket.ipv6only! if ipv6?
      yield socket
    end
  end

  def __bind(socket) = socket.setsockopt(:SOCKET, :REUSEADDR, 1) && socket.bind(self)
  def __bytes = @address.byteslice(ipv6? ? 8 : 4, ipv6? ? 16 : 4)&.bytes || []
  def __ipv6_starts?(prefix) = ipv6? && __bytes.first(prefix.size) == prefix
  def __multicast_scope = ipv6_multicast? ? __bytes[1] & 15 : nil
  def __datagram_flag = @type == Socket::SOCK_DGRAM ? Socket::NI_DGRAM : 0

  def __kind_words
    usual = { Socket::SOCK_STREAM => "TCP", Socket::SOCK_DGRAM => "UDP" }[@type] if ip?
    return [usual] if usual && (@protocol == 0 || @protocol == Socket.const_get("IPPROTO_#{usual}"))

    [("SOCK_#{Core::Sockets.short_name("SOCK_", @type)}" if @type != 0),
     (Core::Sockets.short_name("IPPROTO_", @protocol) if @protocol != 0)]
  end

  def __check_alike(args)
    raise ArgumentError, "too many arguments" if args.size > 1
    return args.first if args.first.pfamily == @family && args.first.socktype == @type

    raise ArgumentError, "Addrinfo type mismatch"
  end

  def __address_from(family_name, port_or_path, name = nil, ip = nil)
    family = Core::Sockets.family(Core.to_str(family_name))
    return Core::Sockets.unix_address(port_or_path) if family == Socket::AF_UNIX
    raise SocketError, "unexpected address family" unless Core::Sockets.ip?(family)

    @family = family if @family == Socket::PF_UNSPEC
    port = Core.to_long(port_or_path)
    hinted_type = @type == 0 ? Socket::SOCK_DGRAM : @type
    found = Core::Sockets.resolve(Core.to_str(ip), nil, @family, hinted_type, @protocol,
                                  Socket::AI_NUMERICHOST)
    @address = found.first.to_sockaddr.bytesplice(2, 2, [port].pack("n"))
    __remember_names(name && Core.to_str(name), port)
    @address
  end
end
