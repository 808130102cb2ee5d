require "socket"

server = TCPServer.new("127.0.0.1", 0)
serving = Thread.new do
  handlers = Array.new(2) do
    Thread.new(server.accept) do |client|
      client.each_line { |line| client.write(line.upcase) }
      client.close
    end
  end
  handlers.each(&:join)
end

clients = Array.new(2) { TCPSocket.new("127.0.0.1", server.addr[1]) }
clients.reverse.each_with_index do |client, index|
  client.puts "line #{index}"
  p client.gets
end
clients.each(&:close)
serving.join
server.close

left, right = UNIXSocket.pair(:DGRAM)
left.send("datagram", 0)
p right.recv(100), right.recv_nonblock(1, exception: false)
p Addrinfo.tcp("127.0.0.1", 80)
