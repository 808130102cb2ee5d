# What a program asks of Bundler at run time. The compiler has already followed its Gemfile.lock.
module Bundler
  class BundlerError < StandardError; end
  class GemNotFound < BundlerError; end

  @requires = []

  def self.setup(*_groups) = self

  def self.require(*groups)
    groups = groups.empty? ? [:default] : groups.map(&:to_sym)
    @requires.each { |wanted_in, action| action.call if wanted_in.intersect?(groups) }
    nil
  end

  def self.__on_require(groups, &action) = @requires << [groups, action]
end

# The compiler writes this one from the Gemfile.
require "bundler/requires"
