# Builds and queries configuration trees through method_missing, instance_eval and generated accessors.
module Tracked
  def tracked(*names)
    names.each do |name|
      define_method(name) { instance_variable_get("@#{name}") }
      define_method("#{name}=") do |value|
        changes[name] += 1
        instance_variable_set("@#{name}", value)
      end
    end
  end
end

class Server
  extend Tracked
  tracked :host, :port, :weight

  def changes = @changes ||= Hash.new(0)
  def on_start(load) = weight * load
  def on_stop(load) = port - load
end

class Settings
  def initialize(&block)
    @values = {}
    instance_eval(&block)
  end

  def method_missing(name, *args, &block)
    return @values[name] = Settings.new(&block) if block

    args.empty? ? @values.fetch(name) { super } : @values[name] = args.first
  end

  def respond_to_missing?(name, include_private = false) = @values.key?(name) || super
end

total = 0
150_000.times do |number|
  settings = Settings.new do
    host "node#{number % 50}"
    port 8000 + number % 7
    weight number % 5
    limits { connections number % 100 }
  end
  server = Server.new
  %i[host port weight zone].each do |name|
    server.public_send("#{name}=", settings.send(name)) if settings.respond_to?(name)
  end
  %w[start stop].each { |event| total += server.send("on_#{event}", settings.limits.connections) }
  total += server.changes.size + server.host.size
end
p total
