Primitive.declares :rare

class Dir
  include Enumerable

  DIRECTORY_FLAG = 0o200000
  private_constant :DIRECTORY_FLAG

  class << self
    def open(path, **options)
      folder = new(path, **options)
      return folder unless block_given?

      begin
        yield folder
      ensure
        folder.close
      end
    end

    def for_fd(fd) = Primitive.allocate(self).__attach(Core.to_long(fd))
    def entries(path, **options) = open(path, **options, &:to_a)
    def children(path, **options) = open(path, **options, &:children)
    def exist?(path) = File.directory?(path)
    def empty?(path) = File.stat(path).directory? && children(path).empty?

    def foreach(path, **options, &block)
      return to_enum(:foreach, path, **options) unless block

      entries(path, **options).each(&block)
      nil
    end

    def each_child(path, **options, &block)
      return to_enum(:each_child, path, **options) unless block

      children(path, **options).each(&block)
      nil
    end

    def pwd = Core.checked(Primitive.directory_current)
    alias getwd pwd

    def home(user = nil)
      user = user.nil? ? "" : Core.to_str(user)
      folder = ENV["HOME"] if user.empty?
      folder ||= Primitive.user_entry(user.empty? ? Process.uid : user)&.[](5)
      folder ? folder.dup : raise(ArgumentError, "user #{user} doesn't exist")
    end

    def chdir(path = ENV["HOME"] || ENV["LOGDIR"])
      path = Core.to_path(path)
      block_given? ? __within(path) { yield path } : __change(path)
    end

    def fchdir(fd, &block) = block ? __within(Core.to_long(fd), &block) : __change(Core.to_long(fd))

    def chroot(path)
      path = Core.to_path(path)
      Core.checked(Primitive.directory_change_root(path), path)
    end

    def mkdir(path, mode = 0o777)
      path = Core.to_path(path)
      Core.checked(Primitive.directory_make(path, Core.file_mode(mode)), path, "dir_s_mkdir")
    end

    def rmdir(path)
      path = Core.to_path(path)
      Core.checked(Primitive.directory_remove(path), path, "dir_s_rmdir")
    end
    alias delete rmdir
    alias unlink rmdir

    def glob(patterns, positional_flags = 0, flags: positional_flags, base: nil, sort: true, &block)
      Core.check_boolean(sort, "sort")
      base = Primitive.kind_of?(base, Dir) ? base.path : Core.to_path(base || "")
      patterns = Core.try_convert(patterns, Array, :to_ary) || [patterns]
      search = Core::Glob.new(base, Core.to_long(flags))
      paths = patterns.flat_map { |pattern| search.find(pattern) }
      block ? paths.each(&block) && nil : paths
    end

    def [](*patterns, base: nil, sort: true)
      glob(patterns.size == 1 ? patterns.first : patterns, base: base, sort: sort)
    end

    def __change(target)
      is_path = Primitive.string?(target)
      Core.checked(Primitive.directory_change(target), is_path ? target : "fchdir",
                   is_path ? "dir_chdir0" : nil)
    end

    def __within(target)
      previous = pwd
      __change(target)
      begin
        yield
      ensure
        __change(previous)
      end
    end
  end

  def initialize(path, encoding: nil)
    @path = Core.to_path(path).dup
    @encoding = encoding && Encoding.find(encoding)
    fd = Core.with_descriptors { Primitive.fd_open(@path, DIRECTORY_FLAG, 0) }
    __attach(Core.checked(fd, @path, "dir_initialize"))
    @guard = Primitive.fd_guard(fd)
  end

  def path = @path&.dup
  alias to_path path

  def inspect = "#<#{self.class}:#{@path}>"
  def fileno = @fd || raise(IOError, "closed directory")
  def chdir(&) = Dir.fchdir(fileno, &)
  def children = to_a - %w[. ..]
  def rewind = seek(0).tap { @names = nil }

  def tell = fileno && @position
  alias pos tell

  def seek(position)
    @position = fileno && Core.to_long(position)
    self
  end

  def pos=(position)
    seek(position)
  end

  def read
    @names ||= Core.checked(Primitive.directory_entries(fileno), @path)
    name = @names[tell] or return
    @position += 1
    Core.external_text(name.dup, @encoding)
  end

  def each
    return to_enum(:each) unless block_given?

    rewind
    while (name = read)
      yield name
    end
    self
  end

  def each_child(&block)
    return to_enum(:each_child) unless block

    children.each(&block)
    self
  end

  def close
    fd = @fd or return
    @fd = nil
    Primitive.fd_disarm_guard(@guard) if @guard
    Core.checked(Primitive.fd_close(fd), "closedir")
    nil
  end

  def __attach(fd)
    Core.checked(Primitive.fd_control(fd, Core::F_GETFD, 0), "fdopendir")
    @fd = fd
    @position = 0
    self
  end
end

module Core
  # Text from the system, in the default internal encoding if it can be.
  def self.external_text(text, encoding = nil)
    text.force_encoding(encoding || Encoding.default_external)
    Encoding.default_internal ? text.encode(Encoding.default_internal) : text
  rescue EncodingError
    text
  end

  # Finds the paths that a pattern matches, in sorted order.
  class Glob
    def self.expand_braces(pattern, flags)
      cuts = brace_cuts(pattern, flags) or return [pattern]
      cuts.each_cons(2).flat_map do |from, to|
        choice = "#{pattern[0, cuts.first]}#{pattern[from + 1...to]}#{pattern[cuts.last + 1..]}"
        expand_braces(choice, flags)
      end
    end

    # Where the first pair of braces and its own commas are, or nil.
    def self.brace_cuts(pattern, flags)
      cuts = []
      depth = 0
      is_escaped = false
      pattern.each_char.with_index do |char, index|
        was_escaped = is_escaped
        is_escaped = !was_escaped && char == "\\" && flags.nobits?(File::FNM_NOESCAPE)
        next if was_escaped

        depth += 1 if char == "{"
        cuts << index if depth == 1 && "{,}".include?(char)
        return cuts if char == "}" && depth == 1

        depth -= 1 if char == "}" && depth > 0
      end
      nil
    end

    def initialize(base, flags)
      @base = base
      @flags = flags & ~File::FNM_CASEFOLD
    end

    def find(pattern)
      if Primitive.string?(pattern) && pattern.b.include?("\0")
        raise ArgumentError, "nul-separated glob pattern is deprecated"
      end

      pattern = Core.to_path(pattern)
      @found = []
      Glob.expand_braces(pattern, @flags).each { |choice| walk("", choice.split("/", -1), true) }
      encoding = pattern.encoding
      encoding = Encoding.default_external if encoding == Encoding::US_ASCII
      @found.map { |path| path.dup.force_encoding(encoding) }
    end

    # `folder` is empty or ends in a slash. "." can match only while all before it was literal.
    def walk(folder, parts, allows_dot)
      part, *rest = parts
      return if part.nil?
      return recurse(folder, rest, allows_dot) if part == "**" && !rest.empty?
      return visit(folder, literal(part), rest, allows_dot) unless magic?(part)

      names_in(folder).each do |name|
        visit(folder, name, rest, false) if matches?(part, name, allows_dot)
      end
    end

    def visit(folder, name, rest, allows_dot)
      path = folder + name
      return walk("#{path}/", rest, allows_dot) unless rest.empty?

      path = "/" if path.empty? && !@base.empty? && @is_recursive
      @found << path if !path.empty? && Core.stat_or_nil(located(path), false)
    end

    # Tries `rest` here and in every folder below, and keeps the results in the order of names.
    def recurse(folder, rest, allows_dot)
      rest = rest.drop(1) while rest.size > 1 && rest.first == "**"
      part, *after = rest
      @is_recursive = true
      allows_dot &&= @flags.anybits?(File::FNM_DOTMATCH)
      is_listed = !["", ".", ".."].include?(part)
      walk(folder, rest, allows_dot) unless is_listed
      names_in(folder).each do |name|
        visit(folder, name, after, false) if is_listed && matches?(part, name, allows_dot)
        recurse("#{folder}#{name}/", rest, false) if enters?(folder, name)
      end
    end

    def enters?(folder, name)
      matches?("*", name, false) && Core.stat_or_nil(located(folder + name), false)&.directory?
    end

    def matches?(part, name, allows_dot)
      name != ".." && (allows_dot || name != ".") && Primitive.path_matching?(part, name, @flags)
    end

    def names_in(folder)
      Dir.entries(located(folder.empty? ? "." : folder)).sort
    rescue SystemCallError
      []
    end

    def located(path) = @base.empty? || path.start_with?("/") ? path : File.join(@base, path)
    def magic?(part) = part.b.count("*?[") > 0
    def literal(part) = @flags.anybits?(File::FNM_NOESCAPE) ? part : part.gsub(/\\(.)/, '\1')
  end
end
