# Loading files: those that were compiled into the program, or else, by the evaluator, any other.
Primitive.declares :rare

module Core
  module Loader
    BUILT_IN_FEATURES = %w[enumerator thread fiber rational complex set ruby2_keywords].freeze
    BUNDLED_FOLDER = "/<spinel>/lib"

    @load_path = Primitive.program_load_path
    @loaded = []
    # The thread that is requiring each file.
    @loading = {}
    @waiters = []

    def @load_path.resolve_feature_path(feature)
      path = Loader.find(Loader.feature_paths(Core.to_path(feature)))
      [path.start_with?(BUNDLED_FOLDER) ? :so : :rb, path] if path
    end

    def self.autoload_bundled(name, feature)
      path = "#{BUNDLED_FOLDER}/#{feature}.rb"
      Primitive.set_autoload(Object, name, path) if files.key?(path)
    end

    # The index of each compiled file, by its absolute path.
    def self.files
      @files ||= Array.new(Primitive.program_file_count) do |index|
        [Primitive.program_file_real_path(index), index]
      end.to_h
    end

    def self.candidates(name)
      return [File.expand_path(name)] if name.start_with?("/", "./", "../", "~")

      @load_path.map { |folder| File.expand_path(name, Core.to_path(folder)) }
    end

    # The path under which a file was compiled, or nil.
    def self.compiled(paths)
      paths.find { |path| files.key?(path) } ||
        paths.filter_map { |path| File.realpath(path) if File.file?(path) }.find { files.key?(it) }
    end

    def self.find(paths) = compiled(paths) || on_disk(paths)

    def self.on_disk(paths)
      paths.find { |path| File.file?(path) } if Primitive.evaluator_linked?
    end

    # A bundled library stands in for a C extension as NAME.so.rb, or as NAME.rb.
    def self.feature_paths(feature)
      return candidates(feature) if feature.end_with?(".rb")

      stem = feature.delete_suffix(".so")
      stand_ins = ["#{BUNDLED_FOLDER}/#{stem}.so.rb", "#{BUNDLED_FOLDER}/#{stem}.rb"]
      feature.end_with?(".so") ? stand_ins : candidates("#{stem}.rb") + stand_ins
    end

    def self.run(path, receiver, wrapper)
      index = files[path]
      return Evaluator.run_file(path, receiver, wrapper) unless index

      Primitive.program_file_run(index, receiver, wrapper)
    end

    # The program may change $LOADED_FEATURES, so the index is checked against a copy of it.
    def self.loaded_features
      return @index if @indexed == @loaded

      @indexed = @loaded.dup
      @index = @loaded.to_h { |path| [path, true] }
    end

    def self.note_loaded(path)
      loaded_features[path] = true
      @indexed << (@loaded << path.dup).last
    end

    def self.provided?(feature)
      path = find(feature_paths(feature))
      path && (@loaded.include?(path) || Primitive.same?(@loading[path], Core.current_thread))
    end

    def self.require(feature)
      return false if BUILT_IN_FEATURES.include?(feature.delete_suffix(".rb").delete_suffix(".so"))

      paths = feature_paths(feature)
      loaded = loaded_features
      return false if paths.any? { |path| loaded.key?(path) }
      return false if loaded.key?("#{feature.delete_suffix(".rb")}.rb")
      return false if loaded.key?(feature) && !compiled(paths)

      path = find(paths) || raise_missing(feature, paths)
      return false if !files.key?(path) && loaded.key?(File.realpath(path))

      if Primitive.same?(@loading[path], Core.current_thread)
        Core.warn_verbose("loading in progress, circular require considered harmful - #{path}")
        return false
      end

      Scheduler.wait_until(@waiters) { !@loading.key?(path) }
      !@loaded.include?(path) && run_feature(path)
    end

    def self.run_feature(path)
      @loading[path] = Core.current_thread
      Core.while_autoloading(Core.autoloads_of(path)) do
        run(path, nil, nil)
      end
      note_loaded(path)
      true
    ensure
      @loading.delete(path)
      Scheduler.wake_all(@waiters)
    end

    def self.load(name, wrap)
      paths = candidates(name) << File.expand_path(name)
      path = find(paths) || raise_missing(name, paths)
      wrapper = Primitive.module?(wrap) ? wrap : Module.new if wrap
      receiver = Primitive.main_object.clone.extend(wrapper) if wrapper
      run(path, receiver, wrapper)
      true
    end

    def self.raise_missing(name, paths)
      is_there = paths.any? { |path| File.file?(path) }
      reason = " (it was not compiled in; build with --open-world)" if is_there
      error = LoadError.new("cannot load such file -- #{name}#{reason}")
      Primitive.variable_put(error, :@path, name)
      raise error
    end
  end

  # The absolute path of a compiled file, from the path that backtraces show.
  def self.real_path_of(path)
    index = Primitive.program_file_count.times.find { Primitive.program_file_path(it) == path }
    return Primitive.program_file_real_path(index) if index

    File.realpath(path) if path.start_with?("/") && File.file?(path)
  end

  # Requires the constant's file. If that does not define the constant, it is gone.
  def self.autoload_constant(mod, name)
    path = Primitive.autoload_path(mod, name)
    is_loaded = while_autoloading([[mod, name]]) { Primitive.main_object.require(path) }
    Thread.pass if Primitive.autoload_path(mod, name)
    return if Primitive.constant_owner(mod, name, false) || !is_loaded

    warn_verbose("Expected #{path} to define #{qualified_name(mod, name)} but it didn't")
  end

  # Takes pairs of a module and a name.
  def self.while_autoloading(constants)
    mine = constants.select { |mod, name| Primitive.set_autoloading(mod, name, true) }
    begin
      result = yield
    ensure
      mine.each { |mod, name| Primitive.set_autoloading(mod, name, false) }
    end
    mine.each do |mod, name|
      Primitive.remove_constant(mod, name) if Primitive.autoload_path(mod, name)
    end
    result
  end

  # The constants that have been registered, by the base name of their file.
  def self.autoloads = @autoloads ||= {}

  def self.autoloads_of(path)
    return [] unless @autoloads

    @autoloads.fetch(File.basename(path, ".rb"), []).select do |mod, name|
      feature = Primitive.autoload_path(mod, name)
      feature && Loader.feature_paths(feature).include?(path)
    end
  end

  def self.register_autoload(mod, given, path)
    name = to_symbol(given)
    path = to_path(path)
    unless constant_name?(name)
      raise NameError.new("autoload must be constant name: #{name}", name)
    end
    raise ArgumentError, "empty file name" if path.empty?

    check_frozen(mod)
    return if Primitive.constant_owner(mod, name, false) && !Primitive.autoload_path(mod, name)

    Primitive.set_autoload(mod, name, path.dup.freeze)
    (autoloads[File.basename(path, ".rb")] ||= []) << [mod, name]
    mod.const_added(name)
    nil
  end

  def self.pending_autoload(mod, name, inherit)
    name = to_symbol(name)
    owner = Primitive.constant_owner(mod, name, inherit)
    path = Primitive.autoload_path(owner, name) if owner
    path.dup if path && !Loader.provided?(path)
  end

  def self.innermost_module(frame)
    scope = scope_of(frame)
    (scope && Primitive.scope_nesting(scope).first) || Object
  end
end

module Kernel
  module_function

  def require(feature) = Core::Loader.require(Core.to_path(feature))
  def load(path, wrap = false) = Core::Loader.load(Core.to_path(path), wrap)

  def require_relative(feature)
    folder = File.dirname(Core.calling_path(Primitive.caller_frame))
    Core::Loader.require(File.absolute_path(Core.to_path(feature), folder))
  end

  def gem(name, *requirements) = Gem.__activate(name, requirements)

  def autoload(name, path)
    Core.register_autoload(Core.innermost_module(Primitive.caller_frame), name, path)
  end

  def autoload?(name, inherit = true)
    Core.pending_autoload(Core.innermost_module(Primitive.caller_frame), name, inherit)
  end
end

# CRuby has these from the start. The compiler takes them in if the program names them.
Core::Loader.autoload_bundled(:Gem, "rubygems")
Core::Loader.autoload_bundled(:RbConfig, "rbconfig")
Core::Loader.autoload_bundled(:TracePoint, "spinel/trace_point")

Core.define_read_only_global(:$LOAD_PATH, Primitive.get(Core::Loader, :load_path))
Core.define_read_only_global(:$LOADED_FEATURES, Primitive.get(Core::Loader, :loaded))
alias $: $LOAD_PATH
alias $-I $LOAD_PATH
alias $" $LOADED_FEATURES
