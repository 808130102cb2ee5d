# The parts of RubyGems that libraries use at run time. The compiler has already chosen the gems.
module Gem
  class Exception < RuntimeError; end

  class LoadError < ::LoadError; end
  class MissingSpecError < LoadError; end

  def self.__activate(_name, _requirements) = false

  def self.ruby_version = Version.new(RUBY_VERSION)
  def self.win_platform? = false
  def self.java_platform? = false
  def self.loaded_specs = {}
  def self.path = []
  def self.ruby = +"ruby"
  def self.try_activate(_path) = false
  def self.find_latest_files(...) = find_files(...)

  # Only files that were compiled in are found.
  def self.find_files(pattern, _check_load_path = true)
    patterns = $LOAD_PATH.map { |folder| "#{folder}/#{pattern}{,.rb}" }
    Core::Loader.files.keys.select do |path|
      patterns.any? { |full| File.fnmatch?(full, path, File::FNM_PATHNAME | File::FNM_EXTGLOB) }
    end
  end
end

require_relative "rubygems/deprecate"
require_relative "rubygems/version"
require_relative "rubygems/requirement"
