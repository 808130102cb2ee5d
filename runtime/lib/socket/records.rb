# Socket options, control messages and network interfaces.
class Socket
  class Option
    def self.int(family, level, name, number) = new(family, level, name, [number].pack("i"))
    def self.byte(family, level, name, number) = new(family, level, name, [number].pack("C"))
    def self.bool(family, level, name, truth) = int(family, level, name, truth ? 1 : 0)

    def self.linger(enabled, seconds)
      enabled = enabled ? 1 : 0 unless Integer === enabled
      new(:UNSPEC, :SOCKET, :LINGER, [enabled, seconds].pack("ii"))
    end

    def initialize(family, level, name, data)
      @family = Core::Sockets.family(family)
      @level = Core::Sockets.level(@family, level)
      @name = Core::Sockets.option(@family, @level, name)
      @data = Core.to_str(data)
    end

    def family = @family
    def level = @level
    def optname = @name
    def data = @data
    alias to_s data

    def unpack(template) = @data.unpack(template)
    def int = __fields("i", "int").first
    def byte = __fields("C", "char").first
    def bool = (@data.bytesize == 1 ? byte : int) != 0

    def linger
      raise TypeError, "linger socket option expected" unless __linger?

      enabled, seconds = __fields("ii", "struct linger")
      [enabled.between?(0, 1) ? enabled == 1 : enabled, seconds]
    end

    def inspect
      prefix = Core::Sockets.prefixes(@family, @level, "SO_").first
      level = @level == SOL_SOCKET ? "SOCKET" : Core::Sockets.short_name("IPPROTO_", @level)
      name = (prefix && Core::Sockets.short_name(prefix, @name)) || "optname:#{@name}"
      "#<#{self.class}: #{Core::Sockets.short_name("AF_", @family)} #{level} #{name} #{__value}>"
    end

    def __linger? = @level == SOL_SOCKET && @name == SO_LINGER

    def __value
      return @data.bytesize == 4 ? int : @data.dump unless __linger?

      enabled, seconds = linger
      "#{{ true => "on", false => "off" }[enabled] || "on(#{enabled})"} #{seconds}sec"
    end

    def __fields(template, type)
      size = [0, 0].pack(template).bytesize
      return @data.unpack(template) if @data.bytesize == size

      raise TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{@data.bytesize}"
    end
  end

  class AncillaryData
    HEADER = "Qii"
    HEADER_BYTES = 16
    private_constant :HEADER, :HEADER_BYTES

    class << self
      def int(family, level, type, number) = new(family, level, type, [number].pack("i"))

      def unix_rights(*streams)
        raise TypeError, "IO expected" unless streams.all?(IO)

        message = new(:UNIX, :SOCKET, :RIGHTS, streams.map(&:fileno).pack("i*"))
        Primitive.set(message, :streams, streams.freeze) unless streams.empty?
        message
      end

      def ip_pktinfo(address, interface, source = address)
        hosts = [source, address].map { |given| __host_bytes(given, AF_INET, 4, 4) }
        new(:INET, :IP, :PKTINFO, [interface, *hosts].pack("Ia4a4"))
      end

      def ipv6_pktinfo(address, interface)
        host = __host_bytes(address, AF_INET6, 8, 16)
        new(:INET6, :IPV6, :PKTINFO, [host, interface].pack("a16I"))
      end

      def __host_bytes(given, family, offset, size)
        address = Core::Sockets.address_bytes(given)
        return address.byteslice(offset, size) if Core::Sockets.family_of(address) == family

        raise ArgumentError, "addr is not AF_#{Core::Sockets.short_name("AF_", family)} sockaddr"
      end

      # The messages that recvmsg has packed.
      def __unpack(family, control)
        return [] if control.bytesize < HEADER_BYTES

        size, level, type = control.unpack(HEADER)
        message = new(family, level, type, control.byteslice(HEADER_BYTES...size))
        [message.__open_streams, *__unpack(family, control.byteslice((size + 7) / 8 * 8..) || "")]
      end
    end

    def initialize(family, level, type, data)
      @family = Core::Sockets.family(family)
      @level = Core::Sockets.level(@family, level)
      @type = Core::Sockets.message_type(@family, @level, type)
      @data = Core.to_str(data)
    end

    def family = @family
    def level = @level
    def type = @type
    def data = @data
    def unix_rights = __expect(:SOCKET, :RIGHTS, "SCM_RIGHTS") && @streams
    def ipv6_pktinfo_addr = ipv6_pktinfo.first
    def ipv6_pktinfo_ifindex = ipv6_pktinfo.last

    def cmsg_is?(level, type)
      level = Core::Sockets.level(@family, level)
      Core::Sockets.message_type(@family, level, type) == @type && level == @level
    end

    def int
      return @data.unpack1("i") if @data.bytesize == 4

      raise TypeError, "size differ.  expected as sizeof(int)=4 but #{@data.bytesize}"
    end

    def timestamp
      return Time.at(*@data.unpack("qq"), :nanosecond) if cmsg_is?(:SOCKET, :TIMESTAMPNS)

      __expect(:SOCKET, :TIMESTAMP, "timestamp") && Time.at(*@data.unpack("qq"))
    end

    def ip_pktinfo
      __expect(IPPROTO_IP, IP_PKTINFO, "IP_PKTINFO")
      interface, *hosts = @data.unpack("Ia4a4")
      source, address = hosts.map { |host| Addrinfo.new([AF_INET, host].pack("Sx2a4x8"), :INET) }
      [address, interface, source]
    end

    def ipv6_pktinfo
      __expect(IPPROTO_IPV6, IPV6_PKTINFO, "IPV6_PKTINFO")
      host, interface = @data.unpack("a16I")
      [Addrinfo.new([AF_INET6, host].pack("Sx6a16x4"), :INET6), interface]
    end

    def __packed
      size = HEADER_BYTES + @data.bytesize
      ([size, @level, @type].pack(HEADER) << @data.b).ljust((size + 7) / 8 * 8, "\0")
    end

    def __open_streams
      return self unless cmsg_is?(:SOCKET, :RIGHTS)

      @streams = @data.unpack("i*").map { (File::Stat.__of(it).socket? ? Socket : IO).for_fd(it) }
      self
    end

    def __expect(level, type, name)
      cmsg_is?(level, type) or raise TypeError, "#{name} ancillary data expected"
    end
  end

  class Ifaddr
    def initialize(fields)
      @name, @index, @flags, *addresses = fields
      @address, @netmask, @other = addresses.map do |address|
        address && Addrinfo.new(address, Core::Sockets.family_of(address))
      end
    end

    def name = @name
    def ifindex = @index
    def flags = @flags
    def addr = @address
    def netmask = @netmask
    def broadaddr = @flags.anybits?(IFF_BROADCAST) ? @other : nil
    def dstaddr = @flags.anybits?(IFF_POINTOPOINT) ? @other : nil
    def inspect = "#<#{self.class} #{@name} #{@address&.inspect_sockaddr}>"
  end
end
