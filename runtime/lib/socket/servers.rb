# Socket's ready-made servers.
class Socket
  class UDPSource
    def initialize(remote_address, local_address, &reply)
      @remote_address = remote_address
      @local_address = local_address
      @reply = reply
    end

    def remote_address = @remote_address
    def local_address = @local_address
    def reply(message) = @reply.call(message)

    def inspect
      "#<#{self.class}: #{@remote_address.inspect_sockaddr} to #{@local_address.inspect_sockaddr}>"
    end
  end

  class << self
    def tcp_server_sockets(host = nil, port, &) = __servers(host, port, :STREAM, :listen, &)
    def udp_server_sockets(host = nil, port, &) = __servers(host, port, :DGRAM, :bind, &)
    def tcp_server_loop(host = nil, port, &) = tcp_server_sockets(host, port) { accept_loop(it, &) }
    def unix_server_loop(path, &) = unix_server_socket(path) { |server| accept_loop(server, &) }

    def udp_server_loop(host = nil, port, &)
      udp_server_sockets(host, port) { |sockets| udp_server_loop_on(sockets, &) }
    end

    def unix_server_socket(path)
      File.unlink(path) if File.socket?(path) && File.owned?(path)
      server = Addrinfo.unix(path).listen
      return server unless block_given?

      begin
        Core.closing(server) { yield server }
      ensure
        File.unlink(path)
      end
    end

    def accept_loop(*servers)
      servers = servers.flatten(1)
      raise ArgumentError, "no sockets" if servers.empty?

      Kernel.loop do
        IO.select(servers).first.each do |server|
          client, address = server.accept_nonblock(exception: false)
          yield client, address unless client == :wait_readable
        end
      end
    end

    def udp_server_loop_on(sockets, &)
      Kernel.loop { udp_server_recv(IO.select(sockets).first, &) }
    end

    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender = socket.recvmsg_nonblock(exception: false)
        next if message == :wait_readable

        yield message, UDPSource.new(sender, socket.local_address) { socket.sendmsg(it, 0, sender) }
      end
    end

    def __servers(host, port, type, action)
      servers = []
      begin
        Addrinfo.getaddrinfo(host, port, nil, type, nil, AI_PASSIVE).each do |address|
          __add_server(servers, address, action)
        end
        is_kept = !block_given?
        is_kept ? servers : yield(servers)
      ensure
        servers.each(&:close) unless is_kept
      end
    end

    # All share the port that the first got. A family that the system lacks is left out.
    def __add_server(servers, address, action)
      port = servers.first&.local_address&.ip_port
      address = address.family_addrinfo(address.ip_address, port) if port
      servers << Primitive.send(address, action)
    rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL
      raise if servers.empty?
    end
  end
end
