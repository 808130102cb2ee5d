root = File.join(ENV.fetch("TMPDIR", "/tmp"), "spinel-files-#{Process.pid}")
Dir.mkdir(root)

Dir.chdir(root) do
  Pathname("deep/er").mkpath
  File.write("deep/a.txt", "one\r\ntwo\n\n\nthree")
  File.binwrite("deep/er/b.txt", "\xEF\xBB\xBFcafé")
  p Dir.glob("**/*.{txt,md}"), File.size("deep/a.txt")
  p File.readlines("deep/a.txt", chomp: true), File.readlines("deep/a.txt", "")
  p File.read("deep/er/b.txt", encoding: "bom|utf-8")

  File.open("deep/a.txt", "r+") do |file|
    p file.gets, file.lineno, file.pos, file.getc
    file.write("WO")
    file.rewind
    p file.read(8), file.eof?, file.read, file.read(1)
  end

  File.open("latin.txt", "w:iso-8859-1") { |file| file.print("é") }
  p File.binread("latin.txt"), File.read("latin.txt", encoding: "iso-8859-1:utf-8")

  [-> { File.read("missing") }, -> { Dir.rmdir("deep") }, -> { File.open("latin.txt") { it << 1 } }]
    .each do |action|
      action.call
    rescue SystemCallError, IOError => error
      puts "#{error.class}: #{error.message}"
    end

  File.delete(*Dir["**/*.txt"])
  %w[deep/er deep].each { |folder| Dir.rmdir(folder) }
end
Dir.rmdir(root)

p File.expand_path("../b/./c", "/x/y"), File.basename("/a/b.rb", ".*"), File.dirname("a//b/")
p Pathname("a/b").relative_path_from("a/c"), File.fnmatch?("**/*.rb", "a/b.rb", File::FNM_PATHNAME)

ENV["SPINEL_WORD"] = "hello"
p `echo $SPINEL_WORD`, system("exit 3"), $?.exitstatus, system("no-such-program-anywhere")
p(IO.popen(%w[tr a-z A-Z], "r+") { |pipe| (pipe << "quiet").close_write || pipe.read })

trap("USR1") { puts "signalled" }
Process.kill("USR1", Process.pid)
pp({ numbers: (1..30).to_a, nested: { words: %w[alpha beta gamma] * 4 } })

# `puts` and `p` give a line to `write` in one call, if it can take two arguments.
many = Class.new { def write(*texts) = STDOUT.puts(texts.inspect) }
one = Class.new { def write(text) = STDOUT.puts(text.inspect) }
[many, one].each do |writer|
  $stdout = writer.new
  puts "a", ["b\n", 1], nil
  p 1, :a
ensure
  $stdout = STDOUT
end

IO.pipe do |reader, writer|
  writer.sync = false
  $stdout = writer
  p :flushed
  $stdout = STDOUT
  p reader.read_nonblock(100)
end
