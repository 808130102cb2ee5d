# The socket constants, the names that stand for them, and name lookup.
class SocketError < StandardError; end
class BasicSocket < IO; end

class Socket < BasicSocket
  module Constants; end

  class ResolutionError < SocketError
    def error_code = @error_code
  end
end

module Core::Sockets
  CONSTANTS = Primitive.socket_constants.to_h
  CONSTANTS.each do |name, value|
    Primitive.constant_set(Socket, name, value)
    Primitive.constant_set(Socket::Constants, name, value)
  end

  UNIX_PATH_BYTES = 108

  class << self
    def family(given) = number(given, %w[AF_ PF_], "socket domain")
    def type(given) = number(given, %w[SOCK_], "socket type")
    def protocol(given) = given.nil? ? 0 : Core.to_long(given)
    def ip?(family) = family == Socket::AF_INET || family == Socket::AF_INET6
    def family_of(address) = address.unpack1("S") || Socket::AF_UNSPEC

    def level(family, given)
      return Socket::SOL_SOCKET if %w[SOCKET SOL_SOCKET].include?(name_in(given))

      number(given, ip?(family) ? %w[IPPROTO_] : [], "protocol level")
    end

    def option(family, level, given)
      number(given, prefixes(family, level, "SO_"), "option name")
    end

    def message_type(family, level, given)
      number(given, prefixes(family, level, "SCM_"), "control message")
    end

    def prefixes(family, level, of_socket_level)
      return [of_socket_level] if level == Socket::SOL_SOCKET

      by_level = { Socket::IPPROTO_IP => "IP_", Socket::IPPROTO_IPV6 => "IPV6_",
                   Socket::IPPROTO_TCP => "TCP_", Socket::IPPROTO_UDP => "UDP_" }
      ip?(family) ? [*by_level[level]] : []
    end

    def name_in(given) = Symbol === given ? given.name : Core.try_convert(given, String, :to_str)

    # Takes a number, or a constant's name with or without its prefix.
    def number(given, prefixes, noun)
      name = name_in(given) or return Core.to_long(given)
      keys = prefixes.map { |prefix| :"#{prefix}#{name.delete_prefix(prefix)}" }
      CONSTANTS.values_at(*keys).compact.first or raise SocketError, "unknown #{noun}: #{name}"
    end

    # The name of a constant without its prefix, or nil.
    def short_name(prefix, value)
      name, = CONSTANTS.find { |known, number| number == value && known.start_with?(prefix) }
      name&.name&.delete_prefix(prefix)
    end

    def address_bytes(given) = Addrinfo === given ? given.to_sockaddr : Core.to_str(given)

    def unix_address(path)
      path = Core.to_str(path).b
      if path.bytesize > UNIX_PATH_BYTES
        raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but " \
                             "#{UNIX_PATH_BYTES} bytes max)"
      end

      is_abstract = path.empty? || path.start_with?("\0")
      [Socket::AF_UNIX].pack("S") << (is_abstract ? path : path.ljust(UNIX_PATH_BYTES, "\0"))
    end

    def unix_path(address) = address.byteslice(2..).b.sub(/\0+\z/, "").force_encoding("locale")

    # Gives Addrinfos.
    def resolve(host, service, family = nil, type = nil, protocol = nil, flags = nil)
      hints = [family(family || 0), type(type || 0), protocol(protocol), protocol(flags)]
      found = Primitive.resolve_host(host_text(host), service_text(service), hints)
      resolved(found, "getaddrinfo").map { |fields| Primitive.allocate(Addrinfo).__fill(*fields) }
    end

    def host_text(host)
      return [host].pack("N").bytes.join(".") if Integer === host
      return if host.nil?

      text = c_text(host)
      { "" => "0.0.0.0", "<any>" => "0.0.0.0", "<broadcast>" => "255.255.255.255" }[text] || text
    end

    def service_text(service)
      service.nil? || Integer === service ? service&.to_s : c_text(service)
    end

    def c_text(given)
      text = Core.to_str(given)
      text.b.include?("\0") ? raise(ArgumentError, "string contains null byte") : text
    end

    def names_of(address, flags)
      resolved(Primitive.resolve_address(address, flags), "getnameinfo")
    end

    def resolved(result, function)
      return result unless Integer === result

      error = Socket::ResolutionError.new("#{function}: #{Primitive.resolver_error_text(result)}")
      Primitive.set(error, :error_code, result)
      raise error
    end

    def looks_up_names?(choice, by_default)
      case choice
      when nil then by_default
      when true, :hostname then true
      when false, :numeric then false
      else raise ArgumentError, "invalid reverse_lookup flag: :#{Core.check_type(choice, Symbol)}"
      end
    end

    # An address in the form that IPSocket#addr and UNIXSocket#addr give.
    def describe(address, looks_up_names)
      return ["AF_UNIX", unix_path(address)] unless ip?(family_of(address))

      ip, port = names_of(address, Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV)
      name = looks_up_names ? names_of(address, 0).first : ip.dup
      ["AF_#{short_name("AF_", family_of(address))}", port.to_i, name, ip]
    end

    # Gives what the block gives for the first address for which it does not fail.
    def first_that_works(addresses)
      addresses.each_with_index do |address, index|
        return yield address
      rescue SystemCallError, IO::TimeoutError
        raise if index == addresses.size - 1
      end
    end

    # Yields a new socket to be set up, and closes it if that fails.
    def setting_up(socket)
      yield socket
      is_ready = true
      socket
    ensure
      socket.close unless is_ready
    end

    def lend(socket) = block_given? ? Core.closing(socket) { yield socket } : socket
  end
end
