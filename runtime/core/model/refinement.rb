# A module keeps its refinements in @refinements. A scope keeps a list of such lists.
Primitive.declares :rare

class Refinement < Module
  def target = @target
  def to_s = "#<refinement:#{@target.inspect}@#{@holder.inspect}>"
  alias inspect to_s

  def include(*) = raise(TypeError, "Refinement#include has been removed")
  def prepend(*) = raise(TypeError, "Refinement#prepend has been removed")

  private def import_methods(*modules)
    modules.each do |mod|
      Core.check_mixin(mod)
      next if Primitive.ancestors(mod).size == 1

      Core.warn("#{mod} has ancestors, but Refinement#import_methods doesn't import their methods")
    end
    modules.each { |mod| Primitive.own_method_names(mod).each { |name| __import(mod, name) } }
    self
  end

  undef append_features, prepend_features, extend_object

  def __import(mod, name)
    entry = Primitive.own_method(mod, name) or return
    if Primitive.core_callee?(entry)
      raise ArgumentError, "Can't import method which is not defined with Ruby code: #{mod}##{name}"
    end

    Primitive.define_method(self, name, entry, Primitive.own_method_visibility(mod, name))
    Primitive.set_scope_refinements(Primitive.own_method(self, name), @active)
  end
end

class Module
  def self.used_modules
    used_refinements = Core.active_refinements(Primitive.caller_frame)
    used_refinements.map { |refinement| Primitive.get(refinement, :holder) }.uniq
  end

  def self.used_refinements = Core.active_refinements(Primitive.caller_frame)

  def refinements = @refinements&.dup || []

  private def refine(target, &block)
    raise ArgumentError, "no block given" unless block
    unless Primitive.module?(target)
      raise TypeError, "wrong argument type #{Core.describe(target)} (expected Class or Module)"
    end

    refinement = Core.refinement_of(self, @refinements ||= [], target)
    body = Primitive.proc_under(block, refinement, false)
    active = Primitive.scope_refinements(Primitive.proc_scope(body)) + [@refinements]
    Primitive.set(refinement, :active, active)
    Primitive.set_scope_refinements(Primitive.proc_scope(body), active)
    Primitive.call_callee(body, refinement)
    refinement
  end

  private def using(mod)
    frame = Primitive.caller_frame
    unless Core.full_frame?(frame) && Primitive.same?(frame.receiver, self)
      raise "Module#using is not called on self"
    end
    raise "Module#using is not permitted in methods" if Primitive.method_scope?(frame.scope)

    Core.activate_refinements(frame.scope, mod)
    self
  end
end

class << self
  private def using(mod)
    frame = Primitive.caller_frame
    scope = Core.scope_of(frame)
    if scope.nil? || Primitive.method_scope?(scope) || !Primitive.same?(frame.receiver, self)
      raise "main.using is permitted only at toplevel"
    end

    Core.activate_refinements(scope, mod)
    self
  end
end

module Core
  def self.refinement_of(holder, refinements, target)
    existing = refinements.find { |refinement| Primitive.same?(refinement.target, target) }
    return existing if existing

    refinement = Primitive.allocate(Refinement)
    Primitive.set(refinement, :holder, holder)
    Primitive.set(refinement, :target, target)
    Primitive.set_refined(refinement, target)
    refinements << refinement
    refinement
  end

  def self.activate_refinements(scope, mod)
    check_mixin(mod)
    active = Primitive.scope_refinements(scope)
    added = Primitive.ancestors(mod).reverse.map { |source| source.refinements - active.flatten }
    Primitive.set_scope_refinements(scope, active + added)
  end

  # The latest first.
  def self.active_refinements(frame)
    scope = scope_of(frame)
    scope ? Primitive.scope_refinements(scope).reverse.flatten : []
  end
end
