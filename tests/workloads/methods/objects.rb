# Control, reflection and objects. None of these depends on the size.
Point = Struct.new(:x, :y)

class Version
  include Comparable
  LOWEST = 0
  attr_reader :number

  def initialize(number) = @number = number
  def <=>(other) = number <=> other.number
  def bump(by, limit: nil) = number + by
  def method_missing(name) = name

  private

  def secret = 1
end

def raised_message(value)
  raise ArgumentError, "no #{value.class}"
rescue ArgumentError => error
  error.message
end

def raised_backtrace
  raise ArgumentError
rescue ArgumentError => error
  error.backtrace
end

def time_control(n, integer)
  Timing.measure("Exception#backtrace", n) { raised_backtrace }
  Timing.measure("Exception#exception", n) { IOError.new("old").exception("new") }
  Timing.measure("Exception#message", n) { raised_message(integer) }
  Timing.measure("Exception#set_backtrace", n) { IOError.new.set_backtrace(["a.rb:1"]) }
  Timing.measure("Kernel#caller", n) { caller(0, 2) }
  Timing.measure("Kernel#caller_locations", n) { caller_locations(0, 1).first.lineno }
  Timing.measure("Kernel#catch", n) { catch(:done) { throw :done, integer } }
  Timing.measure("Kernel#public_send", n) { integer.public_send(:+, 1) }
  Timing.measure("Method#call", n) { integer.method(:+).call(1) }
  Timing.measure("SystemCallError.new", n) { Errno::ENOENT.new("a.rb") }
  Timing.measure("Thread#[]=", n) { Thread.current[:sweep] = Thread.current[:other] }
  Timing.measure("Thread#join", n) { Thread.new { integer }.join }
end

def time_objects(n, version, point)
  Timing.measure("BasicObject#instance_eval", n) { version.instance_eval { @number } }
  Timing.measure("BasicObject#instance_exec", n) { version.instance_exec(n) { @number + it } }
  Timing.measure("BasicObject#method_missing", n) { version.absent }
  Timing.measure("Comparable#<", n) { version < Version.new(n) }
  Timing.measure("Kernel#clone", n) { version.clone }
  Timing.measure("Kernel#dup", n) { version.dup }
  Timing.measure("Kernel#hash", n) { version.hash }
  Timing.measure("Kernel#instance_variable_set", n) { version.instance_variable_set(:@number, n) }
  Timing.measure("Kernel#instance_variables", n) { version.instance_variables }
  Timing.measure("Kernel#method", n) { version.method(:bump) }
  Timing.measure("Kernel#methods", n) { version.methods }
  Timing.measure("Kernel#object_id", n) { Version.new(n).object_id }
  Timing.measure("Kernel#private_methods", n) { version.private_methods(false) }
  Timing.measure("Kernel#public_methods", n) { version.public_methods(false) }
  Timing.measure("Kernel#respond_to?", n) { version.respond_to?(:absent) }
  Timing.measure("Kernel#singleton_class", n) { Version.new(n).singleton_class }
  Timing.measure("Kernel#singleton_methods", n) { version.singleton_methods }
  Timing.measure("Method#arity", n) { version.method(:bump).arity }
  Timing.measure("Method#source_location", n) { version.method(:bump).source_location }
  Timing.measure("Method#to_proc", n) { version.method(:bump).to_proc.call(1) }
  Timing.measure("Struct#[]", n) { point[:y] }
  Timing.measure("Struct#members", n) { point.members }
  Timing.measure("Struct.new", n) { Point.new(n, n) }
end

def time_modules(n, klass, version)
  Timing.measure("Module#>=", n) { Comparable >= klass }
  Timing.measure("Module#ancestors", n) { klass.ancestors }
  Timing.measure("Module#class_eval", n) { klass.class_eval { name } }
  Timing.measure("Module#const_defined?", n) { klass.const_defined?(:Absent) }
  Timing.measure("Module#const_get", n) { klass.const_get(:LOWEST) }
  Timing.measure("Module#constants", n) { klass.constants }
  Timing.measure("Module#include?", n) { klass.include?(Comparable) }
  Timing.measure("Module#instance_method", n) { klass.instance_method(:bump) }
  Timing.measure("Module#instance_methods", n) { klass.instance_methods(false) }
  Timing.measure("Module#method_defined?", n) { klass.method_defined?(:bump) }
  Timing.measure("Module#private_instance_methods", n) { klass.private_instance_methods(false) }
  Timing.measure("Module#to_s", n) { klass.to_s }
  Timing.measure("UnboundMethod#bind_call", n) { klass.instance_method(:dup).bind_call(version) }
  Timing.measure("UnboundMethod#parameters", n) { klass.instance_method(:bump).parameters }
end
