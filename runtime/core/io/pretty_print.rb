Primitive.declares :rare

module Core
  # Lays a value out as `pp` does: on one line if it fits, or else with a line for each part.
  class PrettyPrinter
    # Parts, with a space or a line break between them. `lead` is what may break before the first.
    class Group
      def initialize(opening, parts, closing, indent, lead: nil)
        @opening = opening
        @parts = parts
        @closing = closing
        @indent = indent
        @lead = lead unless parts.empty?
      end

      def to_s = @text ||= "#{@opening}#{@lead}#{@parts.join(", ")}#{@closing}"

      # `following` is the width of the text after the group that cannot move to another line.
      def write(output, margin, width, following)
        column = output.byteslice((output.byterindex("\n") || -1) + 1..).size
        return output << to_s if column + to_s.size + following <= width

        line_break = "\n#{" " * (margin + @indent)}"
        output << @opening << (@lead ? line_break : "")
        @parts.each_with_index do |part, index|
          output << "," << line_break if index > 0
          after = index == @parts.size - 1 ? @closing.size + following : 1
          next output << part if Primitive.string?(part)

          part.write(output, margin + @indent, width, after)
        end
        output << @closing
      end
    end

    def self.format(value, width = 79)
      layout = new.layout(value)
      (Primitive.string?(layout) ? layout.dup : layout.write(+"", 0, width, 0)) << "\n"
    end

    def layout(value)
      if Core.overrides?(value, :pretty_print)
        raise NotImplementedError, "#{Core.class_name(value)}#pretty_print needs the pp library"
      end

      Core.guard_recursion(:pp, value) { |recursive| recursive ? cycle(value) : layout_new(value) }
    end

    def layout_new(value)
      case value
      when Array then Group.new("[", value.map { |item| layout(item) }, "]", 1)
      when Hash then Group.new("{", value.map { |key, item| pair(key, item) }, "}", 1)
      when Set then Group.new("#{value.class}[", value.map { |item| layout(item) }, "]", 1)
      when Struct then fields("#<struct #{value.class.name}", Record.to_h(value))
      when Data then fields("#<data #{value.class.name}".rstrip, Record.to_h(value))
      else has_default_inspect?(value) ? object(value) : Core.inspect_of(value)
      end
    end

    def cycle(value)
      case value
      when Array then "[...]"
      when Hash then "{...}"
      when Set then "#{value.class}[...]"
      when Struct then "#<struct #{value.class}:...>"
      when Data then "#<data #{value.class}:...>"
      else "#{Core.any_to_s(value).chop} ...>"
      end
    end

    def has_default_inspect?(value)
      entry = Primitive.find_method(Primitive.dispatch_class(value), :inspect)
      entry && Primitive.same?(Primitive.method_owner(entry), Kernel)
    end

    def pair(key, value)
      label = Primitive.symbol?(key) ? { key => nil }.inspect[1..-6] : "#{layout(key)} =>"
      Group.new(label, [layout(value)], "", 1, lead: " ")
    end

    def object(value)
      names = Core.variables_to_inspect(value).sort
      fields(Core.any_to_s(value).chop, names.to_h { [it, Primitive.variable_get(value, it)] })
    end

    def fields(opening, values)
      parts = values.map { |name, value| Group.new("#{name}=", [layout(value)], "", 1, lead: "") }
      Group.new(opening, parts, ">", 1, lead: " ")
    end
  end
end

module Kernel
  def pp(*objects)
    objects.each { |object| $stdout.write(Core::PrettyPrinter.format(object)) }
    objects.size > 1 ? objects : objects.first
  end
  module_function :pp

  def pretty_inspect = Core::PrettyPrinter.format(self)
end
