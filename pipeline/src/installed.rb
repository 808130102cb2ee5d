# Run by the user's Ruby, to say where its libraries are. The argument, if any, is a Gemfile.
# Each line of the answer is a tag, a tab, and the rest.
require "rubygems"

standard = $LOAD_PATH.map(&:to_s)
gemfile = ARGV.first

if gemfile
  ENV["BUNDLE_GEMFILE"] = gemfile
  ENV["BUNDLE_FROZEN"] = "true"
  require "bundler"
  definition = Bundler.definition
  specs = definition.specs.reject { |spec| spec.name == "bundler" }
  folders = specs.flat_map(&:full_require_paths) + standard
  wanted = definition.current_dependencies.select { |gem| specs.any? { |spec| spec.name == gem.name } }
  wanted.each do |gem|
    features = gem.autorequire&.map { |feature| feature == true ? gem.name : feature }
    features ||= [gem.name, gem.name.tr("-", "/")].select do |name|
      folders.any? { |folder| File.file?("#{folder}/#{name}.rb") }
    end.first(1)
    features.each do |feature|
      puts "bundler\tBundler.__on_require(#{gem.groups.inspect}) { require #{feature.inspect} }"
    end
  end
else
  specs = Gem::Specification.latest_specs(true)
  folders = standard + specs.flat_map(&:full_require_paths)
end

folders.select { |folder| File.directory?(folder) }.map { |folder| File.realpath(folder) }.uniq.each do |folder|
  puts "folder\t#{folder}"
end
specs.each do |spec|
  puts "gem\t#{File.realpath(spec.full_gem_path)}" if File.directory?(spec.full_gem_path) && !spec.default_gem?
end
Gem::Specification.dirs.each do |folder|
  puts "watch\t#{File.directory?(folder) ? File.mtime(folder).to_i : 0}\t#{folder}"
end
