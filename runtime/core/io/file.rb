Primitive.declares :rare

class File
  def initialize(path, mode = nil, permissions = nil, **options)
    raise "reinitializing File" if @fd

    fd = Core.try_convert(path, Integer, :to_int) if permissions.nil? && !Primitive.string?(path)
    return super(fd, mode, **options) if fd

    path = Core.to_path(path)
    raise ArgumentError, "perm specified twice" if permissions && options[:perm]

    mode = Core::OpenMode.new(mode, options)
    __attach(Core.open_descriptor(path, mode.flags, permissions || options[:perm]),
             mode.readable?, mode.writable?)
    @path = String.new(path)
    self.autoclose = true
    Primitive.fd_seek(@fd, 0, SEEK_END) if mode.flags.anybits?(APPEND) && !mode.readable?
    __configure(mode)
  end

  def size = flush.stat.size
  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def birthtime = stat.birthtime
  def lstat = __fd && File.lstat(@path)
  def chmod(mode) = Core.checked(Primitive.file_set_mode(__fd, Core.file_mode(mode)), @path)

  def chown(user, group)
    Core.checked(Primitive.file_set_owner(__fd, Core.owner_id(user), Core.owner_id(group), true))
  end

  def truncate(size)
    size = Core.to_long(size)
    __check_writable
    Core.checked(Primitive.file_truncate(flush.fileno, size), @path)
  end

  def flock(operation)
    operation = Core.to_long(operation)
    while (result = Primitive.fd_lock(flush.fileno, operation | LOCK_NB)) == Core::EAGAIN
      return false if operation.anybits?(LOCK_NB)

      Kernel.sleep(0.01)
    end
    Core.checked(result, @path)
  end

  class << self
    def stat(path) = Stat.__of(Core.to_path(path), true, "rb_file_s_stat")
    def lstat(path) = Stat.__of(Core.to_path(path), false, "rb_file_s_lstat")
    def ftype(path) = Stat.__of(Core.to_path(path), false, "rb_file_s_ftype").ftype
    def atime(file) = Stat.__of(Core.file_target(file), true, "rb_file_s_atime").atime
    def mtime(file) = Stat.__of(Core.file_target(file), true, "rb_file_s_mtime").mtime
    def ctime(file) = Stat.__of(Core.file_target(file), true, "rb_file_s_ctime").ctime
    def birthtime(file) = Stat.__of(Core.file_target(file), true, "rb_file_s_birthtime").birthtime

    def delete(*paths) = __apply(paths) { |path| Primitive.file_unlink(path) }
    alias unlink delete

    def chmod(mode, *paths)
      mode = Core.file_mode(mode)
      __apply(paths) { |path| Primitive.file_set_mode(path, mode) }
    end

    def chown(user, group, *paths) = __set_owner(user, group, paths, true)
    def lchown(user, group, *paths) = __set_owner(user, group, paths, false)
    def utime(access, modification, *paths) = __set_times([access, modification], paths, true)
    def lutime(access, modification, *paths) = __set_times([access, modification], paths, false)

    def rename(from, to) = __relate(from, to, "rename") { |a, b| Primitive.file_rename(a, b) }
    def link(from, to) = __relate(from, to, "link") { |a, b| Primitive.file_link(a, b) }
    def symlink(from, to) = __relate(from, to, "symlink") { |a, b| Primitive.file_symlink(a, b) }

    def readlink(path)
      path = Core.to_path(path)
      Core.checked(Primitive.file_read_link(path), path, "rb_readlink")
    end

    def truncate(path, size)
      path = Core.to_path(path)
      Core.checked(Primitive.file_truncate(path, Core.to_long(size)), path, "rb_file_s_truncate")
    end

    def mkfifo(path, mode = 0o666)
      path = Core.to_path(path)
      Core.checked(Primitive.file_make_fifo(path, Core.file_mode(mode)), path, "rb_file_s_mkfifo")
    end

    def umask(mask = undefined)
      return Primitive.file_umask(Core.file_mode(mask)) unless Primitive.undefined?(mask)

      Primitive.file_umask(0).tap { |old| Primitive.file_umask(old) }
    end

    def realpath(path, base = nil)
      path = Core.to_path(path)
      full = __under(base, path)
      real = Core.checked(Primitive.file_real_path(full), full, "rb_realpath_internal")
      real.force_encoding(path.encoding)
    end

    def realdirpath(path, base = nil)
      path = __under(base, path)
      realpath(path)
    rescue Errno::ENOENT
      return realdirpath(readlink(path), dirname(path)) if symlink?(path)

      join(realpath(dirname(path)), basename(path))
    end

    def __under(base, path)
      path = Core.to_path(path)
      base.nil? || path.start_with?("/") ? path : join(base, path)
    end

    def __apply(paths)
      paths.map { Core.to_path(it) }.each { |path| Core.checked(yield(path), path, "apply2files") }
      paths.size
    end

    def __relate(from, to, name)
      from = Core.to_path(from)
      to = Core.to_path(to)
      Core.checked(yield(from, to), "(#{from}, #{to})", "rb_file_s_#{name}")
    end

    def __set_owner(user, group, paths, follows_link)
      user = Core.owner_id(user)
      group = Core.owner_id(group)
      __apply(paths) { |path| Primitive.file_set_owner(path, user, group, follows_link) }
    end

    def __set_times(times, paths, follows_link)
      parts = times.map { |time| time.nil? ? Time.now : Time.at(time) }.flat_map do |time|
        [Core.to_long(time.to_i), time.nsec]
      end
      __apply(paths) { |path| Primitive.file_set_times(path, parts, follows_link) }
    end
  end
end

module Core
  def self.owner_id(id) = id.nil? ? -1 : to_long(id)

  def self.file_mode(mode)
    mode = to_long(mode)
    raise RangeError, "integer #{mode} too big to convert to 'unsigned int'" if mode.bit_length > 32

    mode
  end
end
