require "cgi/escape"
require "digest"
require "stringio"
require "strscan"
require "zlib"

io = StringIO.new
io.puts "é1", [2, 3]
io << "tail"
io.rewind
p io.getc, io.gets, io.readlines(chomp: true), io.eof?
io.pos = 14
io.write("x")
p io.string

scanner = StringScanner.new("né = 42 + rest")
p scanner.scan(/\p{L}+/), scanner.skip(/\s*=\s*/), scanner.scan(/\A(?<n>\d+)/), scanner[:n]
p scanner.check_until("+"), scanner.charpos, scanner.scan(/x/), scanner.getch, scanner

p Digest::MD5.hexdigest("abc"), Digest::SHA1.base64digest("abc"), Digest::RMD160.hexdigest("")
p (Digest::SHA256.new << "a").dup.update("bc"), Digest::SHA2.new(384).hexdigest("a" * 1000)

text = (1..20_000).to_a.join(" ")
p Zlib.deflate("hello hello hello"), Zlib.inflate(Zlib.deflate(text)) == text, Zlib.crc32(text)
reader = Zlib::GzipReader.new(StringIO.new(Zlib.gzip(text)))
p reader.gets(" "), reader.read(4), reader.readlines("7").size, reader.eof?

p CGI.escapeHTML("<a href='x'>&"), CGI.unescapeHTML("&lt;&#233;&#x41;&nope;"), CGI.escape("a b/é*~")
p CGI.unescape("a+b%2F%C3%A9%zz"), CGI.escapeURIComponent("a b")

%w[openssl].each { |library| require library }
p OpenSSL::Digest::SHA256.hexdigest("a"), OpenSSL::Digest.new("sha1", "a").name
p OpenSSL::HMAC.hexdigest("SHA512", "k" * 200, "text"), OpenSSL.secure_compare("a", "b")
p OpenSSL::HMAC.base64digest(OpenSSL::Digest.new("MD5"), "key", "text")
p OpenSSL::KDF.pbkdf2_hmac("pass", salt: "salt", iterations: 9, length: 30, hash: "SHA1").unpack1("H*")
p OpenSSL::KDF.hkdf("key", salt: "", info: "use", length: 40, hash: "SHA256").unpack1("H*")
