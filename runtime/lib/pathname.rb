# Pathname is a core class. These are the methods that need a `require`.
class Pathname
  def self.mktmpdir(&block)
    require "tmpdir"
    block ? Dir.mktmpdir { |folder| yield new(folder) } : new(Dir.mktmpdir)
  end

  # Find.prune, which throws :prune, skips what is below the path that was just yielded.
  def find(ignore_error: true, &block)
    return to_enum(:find, ignore_error: ignore_error) unless block

    lstat
    __visit(ignore_error, &block)
    nil
  end

  def rmtree(noop: nil, verbose: nil, secure: nil)
    warn "rm -rf #{self}" if verbose
    return self if noop || !(exist? || symlink?)

    children.each(&:rmtree) if lstat.directory?
    unlink
    self
  end

  def __visit(ignore_error, &block)
    catch(:prune) do
      yield self
      __sorted_children(ignore_error).each { |child| child.__visit(ignore_error, &block) }
    end
  end

  def __sorted_children(ignore_error)
    lstat.directory? ? children.sort_by(&:to_s) : []
  rescue SystemCallError
    ignore_error ? [] : raise
  end
end
