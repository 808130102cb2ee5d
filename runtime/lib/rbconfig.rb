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
    "EXEEXT" => "", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a", "OBJEXT" => "o",
    "PATH_SEPARATOR" => File::PATH_SEPARATOR, "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no"
  }.transform_values(&:dup)
end

CROSS_COMPILING = nil
