# The constants have Linux's values.
module Etc
  VERSION = "1.4.6"

  SC_ARG_MAX = 0
  SC_CHILD_MAX = 1
  SC_CLK_TCK = 2
  SC_NGROUPS_MAX = 3
  SC_OPEN_MAX = 4
  SC_STREAM_MAX = 5
  SC_TZNAME_MAX = 6
  SC_VERSION = 29
  SC_PAGESIZE = 30
  SC_PAGE_SIZE = SC_PAGESIZE
  SC_RE_DUP_MAX = 44
  SC_LOGIN_NAME_MAX = 71
  SC_TTY_NAME_MAX = 72
  SC_NPROCESSORS_CONF = 83
  SC_NPROCESSORS_ONLN = 84
  SC_PHYS_PAGES = 85
  SC_AVPHYS_PAGES = 86
  SC_SYMLOOP_MAX = 173
  SC_HOST_NAME_MAX = 180

  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  class << self
    def getlogin = ENV["USER"] || Primitive.user_entry(Process.uid)&.first
    def nprocessors = Primitive.processor_count
    def sysconfdir = +"/etc"
    def systmpdir = +"/tmp"
    def uname = %i[sysname nodename release version machine].zip(Primitive.system_names).to_h

    def sysconf(name)
      successor = Core.checked(Primitive.system_setting(Core.to_long(name)), "sysconf")
      successor - 1 if successor > 0
    end

    def getpwnam(name) = __user(Core.to_str(name))
    def getpwuid(id = Process.uid) = __user(Core.to_long(id))
    def getgrnam(name) = __group(Core.to_str(name))
    def getgrgid(id = Process.gid) = __group(Core.to_long(id))
    def getpwent = Primitive.user_entry(nil)&.then { |fields| Passwd.new(*fields) }
    def getgrent = Primitive.group_entry(nil)&.then { |fields| Group.new(*fields) }
    def setpwent = Primitive.rewind_accounts(false)
    def endpwent = Primitive.rewind_accounts(false)
    def setgrent = Primitive.rewind_accounts(true)
    def endgrent = Primitive.rewind_accounts(true)
    def passwd(&block) = block ? __each("passwd", block) { getpwent } : getpwent
    def group(&block) = block ? __each("group", block) { getgrent } : getgrent

    def __user(key)
      Passwd.new(*Primitive.user_entry(key) || raise(ArgumentError, "can't find user for #{key}"))
    end

    def __group(key)
      Group.new(*Primitive.group_entry(key) || raise(ArgumentError, "can't find group for #{key}"))
    end

    def __each(database, block)
      Core.guard_recursion(database.to_sym, self) do |recursive|
        raise "parallel #{database} iteration" if recursive

        Primitive.rewind_accounts(database == "group")
        while (entry = yield)
          block.call(entry)
        end
      ensure
        Primitive.rewind_accounts(database == "group")
      end
    end
  end
end
