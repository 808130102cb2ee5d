# Running Strings and files as code. A text that the compiler foresaw arrives ready in the caller's
# frame; any other needs the evaluator.
module Core
  module Evaluator
    # Compiled code is never freed, so a text that comes again reuses its code.
    MOST_REMEMBERED = 4096
    @remembered = {}

    # The number of the code, and the names of the locals that it adds.
    def self.compile(source, path, line, label, is_refined, names)
      key = [source.dup, source.encoding.name, path.dup, line, label, is_refined, names]
      @remembered.shift if @remembered.size > MOST_REMEMBERED
      @remembered[key] ||= begin
        check_linked("eval of a String that is computed at run time")
        raise ArgumentError, "ASCII incompatible encoding" unless source.encoding.ascii_compatible?

        locals = names.dup
        code = Primitive.compile_evaluated(source, path, line, label, is_refined, locals)
        [checked(code, path), locals.drop(names.size)]
      end
    end

    def self.run_file(path, receiver, wrapper)
      source = File.binread(path).force_encoding(Encoding::UTF_8)
      code = checked(Primitive.compile_file(source, path), path)
      Primitive.run_evaluated_file(code, receiver, wrapper)
    end

    def self.checked(result, path)
      Primitive.string?(result) ? Core.raise_syntax_error(result, path) : result
    end

    def self.check_linked(need)
      return if Primitive.evaluator_linked?

      raise NotImplementedError, "#{need} needs the evaluator; build with --open-world"
    end
  end

  def self.evaluate(binding, source, path, line)
    Primitive.call_proc(compile_in(binding, to_str(source), path, line))
  end

  def self.compile_in(binding, text, path, line)
    path = path.nil? ? "(eval at #{calling_location.join(":")})" : to_str(path)
    binding.__compile(text, path, line.nil? ? 1 : to_c_int(line))
  end

  # The text as a Proc that sees the caller's locals. An indirect call shows none of them.
  def self.compile_for_caller(frame, receiver, source, path = nil, line = nil)
    text = to_str(source)
    if full_frame?(frame)
      frame.compiled(text) || compile_in(binding_of_frame(frame), text, path, line)
    else
      scope = Primitive.get(TOPLEVEL_BINDING, :scope)
      compile_in(binding_of(receiver, scope, nil), text, path, line)
    end
  end

  # Runs a String with `receiver` as self, inside it or inside its singleton class.
  def self.evaluate_within(receiver, in_singleton, args, frame)
    check_arity(args.size, 1, 3)
    code = compile_for_caller(frame, receiver, *args)
    Primitive.call_callee(Primitive.proc_within(code, receiver, in_singleton), receiver)
  end
end

module Kernel
  module_function

  def eval(source, binding = nil, path = nil, line = nil)
    frame = Primitive.caller_frame
    unless binding
      return Primitive.call_proc(Core.compile_for_caller(frame, self, source, path, line))
    end

    unless Primitive.kind_of?(binding, Binding)
      Kernel.raise TypeError, "wrong argument type #{Core.describe(binding)} (expected binding)"
    end

    # The compiler foresees a text only for the caller's own binding.
    ready = Core.full_frame?(frame) && Primitive.string?(source) && frame.compiled(source)
    ready ? Primitive.call_proc(ready) : Core.evaluate(binding, source, path, line)
  end
end
