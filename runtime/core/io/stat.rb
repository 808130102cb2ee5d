Primitive.declares :rare

class File
  class Stat
    include Comparable

    # Takes a path or a descriptor.
    def self.__of(target, follows_link = true, function = nil)
      detail = target if Primitive.string?(target)
      __from(Core.checked(Primitive.file_status(target, follows_link), detail, function))
    end

    def self.__from(fields)
      stat = Primitive.allocate(Stat)
      Primitive.set(stat, :fields, fields)
      stat
    end

    def initialize(path)
      @fields = Primitive.get(File.stat(path), :fields)
    end

    def dev = @fields[0]
    def ino = @fields[1]
    def mode = @fields[2]
    def nlink = @fields[3]
    def uid = @fields[4]
    def gid = @fields[5]
    def rdev = @fields[6]
    def size = @fields[7]
    def blksize = @fields[8]
    def blocks = @fields[9]
    def atime = __time(10)
    def mtime = __time(12)
    def ctime = __time(14)

    def birthtime
      @fields[16] ? __time(16) : raise(NotImplementedError, "this file system has no birthtime")
    end

    def dev_major = __major(dev)
    def dev_minor = __minor(dev)
    def rdev_major = __major(rdev)
    def rdev_minor = __minor(rdev)

    def pipe? = __type == 1
    def chardev? = __type == 2
    def directory? = __type == 4
    def blockdev? = __type == 6
    def file? = __type == 8
    def symlink? = __type == 10
    def socket? = __type == 12
    def setuid? = mode.anybits?(0o4000)
    def setgid? = mode.anybits?(0o2000)
    def sticky? = mode.anybits?(0o1000)
    def zero? = size == 0
    def size? = size.nonzero?
    def owned? = uid == Process.euid
    def grpowned? = gid == Process.egid || Process.groups.include?(gid)
    def world_readable? = mode.anybits?(4) ? mode & 0o777 : nil
    def world_writable? = mode.anybits?(2) ? mode & 0o777 : nil
    def readable? = __permits?(4, Process.euid)
    def writable? = __permits?(2, Process.euid)
    def executable? = __permits?(1, Process.euid)
    def readable_real? = __permits?(4, Process.uid)
    def writable_real? = __permits?(2, Process.uid)
    def executable_real? = __permits?(1, Process.uid)
    def <=>(other) = Primitive.kind_of?(other, Stat) ? mtime <=> other.mtime : nil

    def ftype
      names = { 1 => "fifo", 2 => "characterSpecial", 4 => "directory", 6 => "blockSpecial",
                8 => "file", 10 => "link", 12 => "socket" }
      Core.ascii(names.fetch(__type, "unknown"))
    end

    def inspect
      times = %i[atime mtime ctime].map { |name| "#{name}=#{Primitive.send(self, name).inspect}" }
      "#<File::Stat dev=0x#{dev.to_s(16)}, ino=#{ino}, mode=0#{mode.to_s(8)}, nlink=#{nlink}, " \
        "uid=#{uid}, gid=#{gid}, rdev=0x#{rdev.to_s(16)}, size=#{size}, blksize=#{blksize}, " \
        "blocks=#{blocks}, #{times.join(", ")}>"
    end

    def __type = mode >> 12
    def __time(index) = Time.at(@fields[index], @fields[index + 1], :nanosecond)
    def __major(device) = ((device >> 8) & 0xfff) | ((device >> 32) & ~0xfff)
    def __minor(device) = (device & 0xff) | ((device >> 12) & 0xffff_ff00)

    def __permits?(bit, user)
      return bit != 1 || mode.anybits?(0o111) if user == 0
      return mode.anybits?(bit << 6) if user == uid

      mode.anybits?(grpowned? ? bit << 3 : bit)
    end
  end
end

module Core
  # The path of anything that names a file, or the descriptor of a stream.
  def self.file_target(file)
    stream = try_convert(file, IO, :to_io) unless Primitive.string?(file)
    stream ? stream.flush.fileno : to_path(file)
  end

  def self.stat_or_nil(file, follows_link = true)
    fields = Primitive.file_status(file_target(file), follows_link)
    File::Stat.__from(fields) if Primitive.array?(fields)
  end

  def self.accessible?(path, mode, as_effective_user)
    Primitive.file_access(to_path(path), mode, as_effective_user) == 0
  end

  # FileTest's functions, which are singleton methods of File too.
  module FileTests
    def exist?(file) = !Core.stat_or_nil(file).nil?
    def file?(file) = Core.stat_or_nil(file)&.file? || false
    def directory?(file) = Core.stat_or_nil(file)&.directory? || false
    def pipe?(file) = Core.stat_or_nil(file)&.pipe? || false
    def socket?(file) = Core.stat_or_nil(file)&.socket? || false
    def blockdev?(file) = Core.stat_or_nil(file)&.blockdev? || false
    def chardev?(file) = Core.stat_or_nil(file)&.chardev? || false
    def symlink?(file) = Core.stat_or_nil(file, false)&.symlink? || false
    def setuid?(file) = Core.stat_or_nil(file)&.setuid? || false
    def setgid?(file) = Core.stat_or_nil(file)&.setgid? || false
    def sticky?(file) = Core.stat_or_nil(file)&.sticky? || false
    def owned?(file) = Core.stat_or_nil(file)&.owned? || false
    def grpowned?(file) = Core.stat_or_nil(file)&.grpowned? || false
    def world_readable?(file) = Core.stat_or_nil(file)&.world_readable?
    def world_writable?(file) = Core.stat_or_nil(file)&.world_writable?
    def size?(file) = Core.stat_or_nil(file)&.size?
    def size(file) = File::Stat.__of(Core.file_target(file), true, "rb_file_s_size").size
    def readable?(path) = Core.accessible?(path, 4, true)
    def writable?(path) = Core.accessible?(path, 2, true)
    def executable?(path) = Core.accessible?(path, 1, true)
    def readable_real?(path) = Core.accessible?(path, 4, false)
    def writable_real?(path) = Core.accessible?(path, 2, false)
    def executable_real?(path) = Core.accessible?(path, 1, false)

    def zero?(file) = Core.stat_or_nil(file)&.zero? || false
    alias empty? zero?

    def identical?(first, second)
      stats = [Core.stat_or_nil(first), Core.stat_or_nil(second)]
      stats.all? && stats[0].dev == stats[1].dev && stats[0].ino == stats[1].ino
    end
  end
end

class File
  Primitive.copy_methods(Primitive.singleton_class(self), Core::FileTests)
end

module FileTest
  Primitive.copy_methods(self, Core::FileTests)
  Primitive.copy_methods(Primitive.singleton_class(self), Core::FileTests)
  private(*Primitive.own_method_names(self))
end

module Kernel
  def test(command, first, second = undefined)
    letter = Primitive.string?(command) ? command[0] : Core.to_long(command).chr
    return File.identical?(first, second) if letter == "-"

    order = { "<" => -1, "=" => 0, ">" => 1 }[letter]
    return (File.mtime(first) <=> File.mtime(second)) == order if order

    names = { b: :blockdev?, c: :chardev?, d: :directory?, e: :exist?, f: :file?, g: :setgid?,
              G: :grpowned?, k: :sticky?, l: :symlink?, o: :owned?, O: :owned?, p: :pipe?,
              r: :readable?, R: :readable_real?, s: :size?, S: :socket?, u: :setuid?, w: :writable?,
              W: :writable_real?, x: :executable?, X: :executable_real?, z: :zero?, A: :atime,
              M: :mtime, C: :ctime }
    name = names[letter.to_sym] or Kernel.raise ArgumentError, "unknown command '#{letter}'"
    Primitive.send(File, name, first)
  end

  module_function :test
end
