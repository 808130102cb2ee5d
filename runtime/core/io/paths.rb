# The methods of File that work on the text of paths.
Primitive.declares :rare

class File
  SEPARATOR = "/"
  Separator = SEPARATOR
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":"

  class << self
    def path(path) = Core.to_path(path).dup
    def absolute_path?(path) = Core.to_path(path).start_with?("/")
    def split(path) = Core.to_path(path).then { |text| [dirname(text), basename(text)] }

    def basename(path, suffix = undefined)
      path = Core.to_path(path)
      name = Core.last_name(path)
      return name.force_encoding(path.encoding) if Primitive.undefined?(suffix)

      suffix = Core.to_str(suffix).b
      stem = suffix == ".*" ? name[0, name.rindex(".") || 0] : name.delete_suffix(suffix)
      (stem.empty? ? name : stem).force_encoding(path.encoding)
    end

    def dirname(path, levels = 1)
      levels = Core.to_long(levels)
      raise ArgumentError, "negative level: #{levels}" if levels < 0

      path = Core.to_path(path)
      folder = path.b
      folder = folder[1..] while folder.start_with?("//")
      levels = folder.bytesize + 1 if levels > folder.bytesize
      folder = Core.parent_folder(folder) while (levels -= 1) >= 0
      folder.force_encoding(path.encoding)
    end

    def extname(path)
      name = basename(path)
      bytes = name.b
      bytes = bytes[1..] while bytes.start_with?(".")
      dot = bytes.rindex(".")
      dot ? bytes[dot..].force_encoding(name.encoding) : +""
    end

    def join(*parts)
      path = nil
      Core.each_item(parts) do |part|
        text = Primitive.array?(part) ? __join_nested(part) : __join_part(part)
        path = path ? __append_part(path, text) : Primitive.string_copy(text)
      end
      path || String.new("")
    end

    def absolute_path(path, base = nil)
      path = Core.to_path(path)
      return Primitive.path_cleaned(path) if path.start_with?("/")

      folder = base ? absolute_path(base) : Dir.pwd
      folder.force_encoding(path.encoding) if folder.ascii_only?
      Primitive.path_cleaned(__append_part(folder, path))
    end

    def expand_path(path, base = nil)
      path = Core.to_path(path)
      return absolute_path(path, base && expand_path(base)) unless path.start_with?("~")

      user, slash, rest = path[1..].partition("/")
      home = Dir.home(user)
      raise ArgumentError, "non-absolute home" unless home.start_with?("/")

      Primitive.path_cleaned("#{home}#{slash}#{rest}")
    end

    def fnmatch(pattern, path, flags = 0)
      pattern = Core.to_str(pattern)
      path = Core.to_path(path)
      flags = Core.to_long(flags)
      patterns = flags.anybits?(FNM_EXTGLOB) ? Core::Glob.expand_braces(pattern, flags) : [pattern]
      patterns.any? { |choice| Primitive.path_matching?(choice, path, flags) }
    end
    alias fnmatch? fnmatch

    def __append_part(path, part)
      return Core.without_final_slashes(path) << part if Primitive.string_starts_with(part, "/")

      Primitive.string_ends_with(path, "/") ? path << part : path << "/" << part
    end

    def __join_nested(parts)
      Core.guard_recursion(:join, parts) do |recursive|
        recursive ? raise(ArgumentError, "recursive array") : join(*parts)
      end
    end

    def __join_part(part)
      if Primitive.string?(part) && Core.has_null?(part)
        raise ArgumentError, "string contains null byte"
      end

      Core.to_path(part)
    end
  end
end

module Core
  # The names in a path, as binary Strings.
  def self.path_parts(path) = path.b.split("/").reject(&:empty?)

  # The last of them, or else the path's first byte.
  def self.last_name(path)
    trimmed = without_final_slashes(path.b)
    return path.b[0, 1] if trimmed.empty?

    slash = Primitive.string_find_last(trimmed, "/", trimmed.bytesize)
    slash ? trimmed.__after(slash + 1) : trimmed
  end

  def self.without_final_slashes(path)
    path = path.byteslice(0, path.bytesize - 1) while path.getbyte(-1) == 47
    path
  end

  def self.parent_folder(path)
    trimmed = without_final_slashes(path)
    slash = Primitive.string_find_last(trimmed, "/", trimmed.bytesize)
    return (path.start_with?("/") ? "/" : ".").b unless slash

    parent = without_final_slashes(trimmed.__before(slash))
    parent.empty? ? "/".b : parent
  end
end
