# Turns return addresses into the frames that CRuby would show.
class Thread
  class Backtrace
    def self.limit = -1

    class Location
      # `path` and `name` are Symbols. `depth` counts the blocks around the place.
      def __fill(path, lineno, name, owner, depth)
        @path = path
        @lineno = lineno
        @name = name
        @owner = owner
        @depth = depth
        self
      end

      def path = @path.name
      def lineno = @lineno
      def base_label = @name.name
      def label = @label ||= Core.frame_label(@name, @owner, @depth)
      def absolute_path = Core.real_path_of(path)
      def to_s = "#{path}:#{@lineno}:in '#{label}'"
      def inspect = to_s.inspect
    end
  end
end

module Core
  # Core methods for which CRuby makes no frame, or shows none.
  FRAMELESS_METHODS = [:raise, :send, :__send__, :method_missing, :const_missing, :caller,
                       :caller_locations, :each_caller_location].freeze

  # Of a run of core frames only the outermost shows, and at the place of its caller.
  # With `wanted`, it may stop after that many.
  def self.locations_of(frames, wanted = -1)
    locations = []
    core_name = core_owner = nil
    each_item(Primitive.resolve_frames(frames, wanted)) do |path, line, name, owner, depth, is_core|
      if !is_core
        Primitive.array_push(locations, location(path, line, core_name, core_owner, 0)) if core_name
        Primitive.array_push(locations, location(path, line, name, owner, depth))
        core_name = nil
      elsif depth == 0 && shows_frame?(name, owner)
        core_name = name
        core_owner = owner
      end
    end
    locations
  end

  def self.location(path, line, name, owner, depth)
    Primitive.allocate(Thread::Backtrace::Location).__fill(path, line, name, owner, depth)
  end

  def self.shows_frame?(name, owner)
    return false if owner.nil? || FRAMELESS_METHODS.include?(name) || name.start_with?("__")
    return name != :new if Primitive.same?(owner, Class)
    return name != :call if Primitive.same?(owner, Proc)

    attached = Primitive.attached_object(owner)
    !module_path(Primitive.module?(attached) ? attached : owner).start_with?("Core")
  end

  def self.frame_label(name, owner, depth)
    attached = owner && Primitive.attached_object(owner)
    holder = attached || owner
    label = name.name
    if Primitive.module?(holder) && Primitive.permanently_named?(holder)
      label = "#{Primitive.module_name(holder)}#{attached ? "." : "#"}#{name}"
    end
    return label if depth == 0

    depth == 1 ? "block in #{label}" : "block (#{depth} levels) in #{label}"
  end

  def self.current_locations(wanted) = locations_of(Primitive.capture_frames, wanted)

  # The part that `caller(start, length)` or `caller(range)` asks for.
  def self.slice_locations(frames, start, length)
    return locations_of(frames)[start] if length.nil? && Primitive.kind_of?(start, Range)

    start = to_long(start)
    length = to_long(length) unless length.nil?
    raise ArgumentError, "negative level (#{start})" if start < 0
    raise ArgumentError, "negative size (#{length})" if length && length < 0
    return locations_of(frames)[start..] unless length

    locations_of(frames, to_long(start + length))[start, length]
  end
end

module Kernel
  def caller_locations(start = 1, length = nil)
    Core.slice_locations(Primitive.capture_frames, start, length)
  end

  def caller(start = 1, length = nil)
    Core.slice_locations(Primitive.capture_frames, start, length)&.map(&:to_s)
  end

  module_function :caller_locations, :caller
end
