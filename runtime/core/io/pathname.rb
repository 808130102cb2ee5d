# A path as a value. Its text is the visible variable @path, which Marshal and YAML use.
Primitive.declares :rare

class Pathname
  class << self
    def getwd = new(Dir.getwd)
    alias pwd getwd

    def glob(*args, **options, &block)
      paths = Dir.glob(*args, **options).map { |path| new(path) }
      block ? paths.each(&block) && nil : paths
    end
  end

  def initialize(path)
    path = Core.to_str(Core.responds?(path, :to_path) ? path.to_path : path)
    raise ArgumentError, "pathname contains null byte" if path.b.include?("\0")

    Primitive.variable_put(self, :@path, path.dup)
  end

  protected def path = Primitive.variable_get(self, :@path)

  def to_s = path.dup
  alias to_path to_s

  def ==(other) = Pathname === other && other.path == path
  alias === ==
  alias eql? ==

  def <=>(other) = Pathname === other ? path.tr("/", "\0") <=> other.path.tr("/", "\0") : nil
  def hash = path.hash
  def inspect = "#<Pathname:#{path}>"
  def freeze = path.freeze && super
  def absolute? = path.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && __names.empty?
  def parent = self + ".."
  def sub_ext(extension) = __with(path.delete_suffix(extname) + extension)
  def join(*parts) = parts.inject(self) { |joined, part| joined + part }

  def sub(...)
    Primitive.pass_frame
    __with(path.sub(...))
  end

  def +(other)
    other = Pathname.new(other) unless Pathname === other
    other.absolute? ? other : Pathname.new(Core.append_path(path, other.path))
  end
  alias / +

  def each_filename(&block)
    return to_enum(:each_filename) unless block

    __names.each(&block)
    nil
  end

  def ascend
    return to_enum(:ascend) unless block_given?

    text = path
    until text.empty?
      yield __with(text)
      break if Core.without_final_slashes(text).empty?

      text = Core.path_before_last(text)
    end
  end

  def descend(&block) = block ? ascend.reverse_each(&block) && nil : to_enum(:descend)

  def cleanpath(considers_symlinks = false)
    names = []
    (__names - ["."]).each do |name|
      next if name == ".." && absolute? && names.empty?

      cancels = name == ".." && !considers_symlinks && !names.empty? && names.last != ".."
      cancels ? names.pop : names << name
    end
    names << (__names.last == "." ? "." : "") if considers_symlinks && __marks_folder?(names)
    __with(absolute? || !names.empty? ? "#{"/" if absolute?}#{names.join("/")}" : ".")
  end

  def relative_path_from(base)
    base = (Pathname === base ? base : Pathname.new(base)).cleanpath
    if absolute? != base.absolute?
      prefix = absolute? ? "/" : ""
      raise ArgumentError, "different prefix: #{prefix.inspect} and #{base.path.inspect}"
    end

    to, from = [cleanpath, base].map { |pathname| pathname.__names - ["."] }
    shared = to.zip(from).take_while { |mine, theirs| mine == theirs }.size
    if from.drop(shared).include?("..")
      raise ArgumentError, "base_directory has ..: #{base.path.inspect}"
    end

    names = ([".."] * (from.size - shared)) + to.drop(shared)
    Pathname.new(names.empty? ? "." : names.join("/"))
  end

  def basename(...) = __with(File.basename(path, ...))
  def dirname = __with(File.dirname(path))
  def extname = File.extname(path)
  def expand_path(...) = __with(File.expand_path(path, ...))
  def realpath(...) = __with(File.realpath(path, ...))
  def realdirpath(...) = __with(File.realdirpath(path, ...))
  def readlink = __with(File.readlink(path))
  def split = File.split(path).map { |part| __with(part) }
  def fnmatch(pattern, ...) = File.fnmatch(pattern, path, ...)
  def fnmatch?(pattern, ...) = File.fnmatch?(pattern, path, ...)

  def open(...) = File.open(path, ...)
  def read(...) = File.read(path, ...)
  def binread(...) = File.binread(path, ...)
  def readlines(...) = File.readlines(path, ...)
  def each_line(...) = File.foreach(path, ...)
  def write(...) = File.write(path, ...)
  def binwrite(...) = File.binwrite(path, ...)
  def sysopen(...) = File.sysopen(path, ...)
  def chmod(mode) = File.chmod(mode, path)
  def chown(user, group) = File.chown(user, group, path)
  def lchown(user, group) = File.lchown(user, group, path)
  def utime(access, modification) = File.utime(access, modification, path)
  def lutime(access, modification) = File.lutime(access, modification, path)
  def make_link(old) = File.link(old, path)
  def make_symlink(old) = File.symlink(old, path)
  def rename(to) = File.rename(path, to)
  def truncate(size) = File.truncate(path, size)
  def empty? = directory? ? Dir.empty?(path) : File.empty?(path)

  def unlink = lstat.directory? ? Dir.unlink(path) : File.unlink(path)
  alias delete unlink

  Core.each_item(
    %i[stat lstat atime mtime ctime birthtime ftype size size? zero? exist? file? directory? pipe?
       socket? symlink? blockdev? chardev? setuid? setgid? sticky? owned? grpowned? readable?
       writable? executable? readable_real? writable_real? executable_real? world_readable?
       world_writable?]
  ) do |name|
    Primitive.define_method(self, name, -> { Primitive.send(File, name, path) }, Core::PUBLIC)
  end

  def mountpoint?
    mine = lstat
    above = parent.lstat
    mine.dev != above.dev || mine.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  def entries = Dir.entries(path).map { |name| __with(name) }
  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)
  def each_child(with_directory = true, &) = children(with_directory).each(&)
  def mkdir(...) = Dir.mkdir(path, ...)
  def rmdir = Dir.rmdir(path)
  def opendir(&) = Dir.open(path, &)

  def children(with_directory = true)
    is_joined = with_directory && path != "."
    Dir.children(path).map { |name| __with(is_joined ? File.join(path, name) : name) }
  end

  def glob(pattern, flags = 0, &block)
    paths = Dir.glob(pattern, flags, base: path).map { |found| self + found }
    block ? paths.each(&block) && nil : paths
  end

  def mkpath(mode: nil)
    descend do |folder|
      next if folder.directory?

      folder.mkdir(mode || 0o777)
      folder.chmod(mode) if mode
    end
    self
  end

  def __with(text) = self.class.new(text)
  def __names = Core.path_parts(path).map { |name| name.force_encoding(path.encoding) }

  # Whether the path says that its last name is a folder, in a way that cleaning would lose.
  def __marks_folder?(names) = !names.empty? && names.last != ".." && path.end_with?("/", "/.")
end

module Core
  # The text before the last name, without its slashes unless they are the root.
  def self.path_before_last(path)
    trimmed = without_final_slashes(path)
    prefix = trimmed.byteslice(0, (trimmed.b.rindex("/") || -1) + 1)
    without_final_slashes(prefix).empty? ? prefix : without_final_slashes(prefix)
  end

  # Each leading ".." of the relative path `tail` takes a name off `head`.
  def self.append_path(head, tail)
    while true
      name, _, rest = tail.partition("/")
      last = File.basename(head)
      if name == "." || tail.start_with?("/") || (name == ".." && last == "/")
        tail = rest
      elsif last == "."
        head = path_before_last(head)
      elsif name == ".." && last != ".." && !last.empty?
        head = path_before_last(head)
        tail = rest
      else
        break
      end
    end
    parts = [head, tail].reject(&:empty?)
    parts.empty? ? "." : File.join(*parts)
  end
end

module Kernel
  def Pathname(path) = Pathname === path ? path : Pathname.new(path)

  module_function :Pathname
end
