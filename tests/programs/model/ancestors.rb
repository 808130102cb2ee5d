# Mixins, super, visibility and hooks, with calls repeated so that caches must be flushed.
def attempt
  p yield
rescue NameError, TypeError, ArgumentError, FrozenError => error
  puts "#{error.class}: #{error.message.gsub(/0x\h+/, "0x")}"
end

module Loud
  def speak = "loud(#{super})"
end

module Polite
  def speak = "polite(#{super})"
end

class Animal
  def speak = "animal"
end

class Dog < Animal
  def speak = "dog(#{super})"
end

def speak_all(animals) = animals.map(&:speak)

animals = [Animal.new, Dog.new, Dog.new]
p speak_all(animals)
Dog.include(Polite)
p speak_all(animals)
Dog.prepend(Loud)
Animal.prepend(Loud)
p speak_all(animals), Dog.ancestors.first(5)

module Late
  def speak = "late(#{super})"
end
Polite.include(Late)
animals.last.define_singleton_method(:speak) { "own(#{super()})" }
p speak_all(animals)

class Dog
  alias bark speak
  def callee = [__method__, __callee__]
  alias other callee
end
p Dog.new.other, Dog.instance_method(:other).original_name

class Account
  def initialize(balance) = @balance = balance
  def richer?(other) = balance > other.balance

  protected

  attr_reader :balance

  private

  def secret = 1
end

class OpenAccount < Account
  public :secret
end

attempt { Account.new(2).richer?(Account.new(1)) }
attempt { Account.new(2).balance }
attempt { Account.new(2).secret }
attempt { OpenAccount.new(2).secret }
attempt { Account.new(1, 2) }
OpenAccount.undef_method(:richer?)
attempt { OpenAccount.new(1).richer?(nil) }

class Watched
  def self.inherited(subclass) = puts("inherited #{subclass}")
  def self.method_added(name) = puts("added #{name}")
  def self.const_added(name) = puts("constant #{name}")
  def self.const_missing(name) = "no #{name}"
end

class Child < Watched
  LIMIT = 1
  attr_accessor :size
end
p Child::LIMIT, Child::OTHER

class Ghost
  def method_missing(name, *args, **options) = name.start_with?("get") ? [name, args, options] : super
  def respond_to_missing?(name, _private) = name.start_with?("get")
end
attempt { Ghost.new.get_it(1, deep: true) }
attempt { Ghost.new.method(:get_it).call(2) }
attempt { Ghost.new.put_it }

frozen = Object.new
frozen.singleton_class
frozen.freeze
attempt { def frozen.late = 1 }
attempt { Polite.include(Polite) }

class Guarded
  %i[private].each { |visibility| send(visibility) }
  def secret = 1
end
p Guarded.private_instance_methods(false)

tracer = TracePoint.trace(:class) { |point| p [point.event, point.self, point.lineno] }
class Guarded; end
p tracer.disable
class Guarded; end
