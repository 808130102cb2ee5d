# The users and groups that the process runs as.
Primitive.declares :rare

module Core
  # Takes a number or a name.
  def self.account_id(account, is_group)
    return to_long(account) unless Primitive.string?(account)

    entry = is_group ? Primitive.group_entry(account) : Primitive.user_entry(account)
    return entry[2] if entry

    raise ArgumentError, "can't find #{is_group ? "group" : "user"} for #{account}"
  end

  # Sets the real, effective and saved ids. -1 leaves one as it is.
  def self.set_identity(is_group, *accounts)
    real, effective, saved = accounts.map { |account| account_id(account, is_group) }
    checked(Primitive.process_set_identity(is_group, real, effective, saved))
    nil
  end
end

module Process
  class << self
    def uid = Primitive.process_ids[2]
    def euid = Primitive.process_ids[3]
    def gid = Primitive.process_ids[4]
    def egid = Primitive.process_ids[5]
    def groups = Primitive.process_groups
    def maxgroups = @maxgroups || 65_536

    def uid=(user)
      Core.set_identity(false, user, -1, -1)
    end

    def euid=(user)
      Core.set_identity(false, -1, user, -1)
    end

    def gid=(group)
      Core.set_identity(true, group, -1, -1)
    end

    def egid=(group)
      Core.set_identity(true, -1, group, -1)
    end

    def groups=(groups)
      raise ArgumentError, "too many groups, #{maxgroups} max" if groups.size > maxgroups

      Core.checked(Primitive.process_set_groups(groups.map { Core.account_id(it, true) }))
    end

    def maxgroups=(count)
      count = Core.to_long(count)
      raise ArgumentError, "maxgroups #{count} should be positive" unless count > 0

      @maxgroups = [count, 65_536].min
    end
  end

  module UID
    def self.rid = Process.uid
    def self.eid = Process.euid
    def self.from_name(name) = Core.account_id(name, false)
    def self.grant_privilege(user) = Sys.seteuid(user) || user
    def self.change_privilege(user) = Sys.setresuid(user, user, user) || user
  end

  module GID
    def self.rid = Process.gid
    def self.eid = Process.egid
    def self.from_name(name) = Core.account_id(name, true)
    def self.grant_privilege(group) = Sys.setegid(group) || group
    def self.change_privilege(group) = Sys.setresgid(group, group, group) || group
  end

  module Sys
    def self.getuid = Process.uid
    def self.geteuid = Process.euid
    def self.getgid = Process.gid
    def self.getegid = Process.egid
    def self.setuid(user) = geteuid == 0 ? setresuid(user, user, user) : seteuid(user)
    def self.setgid(group) = geteuid == 0 ? setresgid(group, group, group) : setegid(group)
    def self.seteuid(user) = setresuid(-1, user, -1)
    def self.setegid(group) = setresgid(-1, group, -1)
    def self.setresuid(real, effective, saved) = Core.set_identity(false, real, effective, saved)
    def self.setresgid(real, effective, saved) = Core.set_identity(true, real, effective, saved)
  end
end
