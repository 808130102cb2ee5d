# frozen_string_literal: true

# What a compiled program knows of the platform. It has no Ruby installation around it.
module RbConfig
  major, minor, teeny = RUBY_VERSION.split(".")
  cpu, os = RUBY_PLATFORM.split("-", 2)

  CONFIG = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "ruby_version" => "#{major}.#{minor}.0",
    "RUBY_BASE_NAME" => RUBY_ENGINE, "RUBY_INSTALL_NAME" => RUBY_ENGINE,
    "ruby_install_name" => RUBY_ENGINE,
    "arch" => RUBY_PLATFORM, "host" => "#{cpu}-pc-#{os}-gnu",
    "host_cpu" => cpu, "target_cpu" => cpu, "host_os" => "#{os}-gnu", "target_os" => os,
    "prefix" => "/usr", "bindir" => "/usr/bin", "libdir" => "/usr/lib", "datadir" => "/usr/share",
    "sysconfdir" => "/etc", "rubylibdir" => "/<spinel>/lib", "sitelibdir" => "/<spinel>/lib",
    "EXEEXT" => "", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a", "OBJEXT" => "o",
    "PATH_SEPARATOR" => File::PATH_SEPARATOR, "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0"
  }.transform_values(&:dup)

  TOPDIR = nil

  # Programs use this to start another Ruby, which has to be on the PATH.
  def self.ruby = +"ruby"
end

CROSS_COMPILING = nil
