Primitive.declares :rare

module Warning
  def self.categories = %i[deprecated experimental performance strict_unused_block]
  def self.[](category) = Core.warning_enabled?(Core.warning_category(category))

  def self.[]=(category, enabled)
    Core.enable_warning(Core.warning_category(category), enabled)
  end

  def warn(message, category: nil)
    Core.check_type(message, String)
    unless message.encoding.ascii_compatible?
      Kernel.raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{message.encoding}"
    end

    $stderr.write(message) if category.nil? || Warning[category]
    nil
  end

  extend self
end

module Kernel
  def warn(*messages, uplevel: nil, category: nil)
    return if $VERBOSE.nil? || messages.empty?

    text = uplevel.nil? ? +"" : Core.warning_prefix(Core.to_long(uplevel))
    messages.flatten.each do |message|
      text << Core.as_string(message)
      text << "\n" unless text.end_with?("\n")
    end
    category = Core.warning_category(Core.convert(category, Symbol, :to_sym)) unless category.nil?
    return if text.empty? || (category && !Core.warning_enabled?(category))

    Primitive.same?(self, Warning) ? $stderr.write(text) : Core.emit_warning(text, category)
    nil
  end

  module_function :warn
end

module Core
  @enabled_warnings = [:experimental]

  def self.warning_enabled?(category) = @enabled_warnings.include?(category)

  def self.enable_warning(category, enabled)
    @enabled_warnings = enabled ? @enabled_warnings | [category] : @enabled_warnings - [category]
  end

  def self.warning_category(category)
    check_type(category, Symbol)
    return category if Warning.categories.include?(category)

    raise ArgumentError, "unknown category: #{category}"
  end

  # Level 0 is the caller of Kernel#warn.
  def self.warning_prefix(level)
    raise ArgumentError, "negative level for uplevel option" if level < 0

    location = current_locations(level + 2)[level + 1]
    location ? +"#{location.path}:#{location.lineno}: warning: " : +"warning: "
  end

  def self.emit_warning(text, category)
    entry = Primitive.find_method(Primitive.dispatch_class(Warning), :warn)
    takes_one = Primitive.callee_arity(entry, true) == 1
    takes_one ? Warning.warn(text) : Warning.warn(text, category: category)
    nil
  end

  def self.warn(message, category = nil)
    return if $VERBOSE.nil?

    location = current_locations(1).first
    place = "#{location.path}:#{location.lineno}: " if location
    emit_warning("#{place}warning: #{message}\n", category)
  end

  def self.warn_verbose(message)
    warn(message) if $VERBOSE
  end

  def self.warn_deprecated(message)
    warn(message, :deprecated) if warning_enabled?(:deprecated)
  end
end
