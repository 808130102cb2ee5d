Primitive.declares :rare

module Core
  # Formats an exception as an uncaught one is printed.
  class ErrorReport
    BOLD = "\e[1m"
    UNDERLINED = "\e[1;4m"
    PLAIN = "\e[m"

    # How much of a stack overflow's backtrace is shown.
    HEAD_LINES = 8
    TAIL_LINES = 4

    def initialize(highlight, options = {})
      @highlight = highlight
      @options = options
    end

    # The message, with the class's name after its first line.
    def headline(error)
      message = Core.as_string(error.message)
      name = Primitive.module_name(Primitive.class_of(error))
      return styled(UNDERLINED, bare_label(error)) if message.empty?

      first, separator, rest = message.partition("\n")
      rest = rest.split("\n", -1).map { |line| line.empty? ? line : styled(BOLD, line) }.join("\n")
      if name
        first = @highlight ? "#{first} (#{UNDERLINED}#{name}#{PLAIN}#{BOLD})" : "#{first} (#{name})"
      end
      "#{styled(BOLD, first)}#{separator}#{rest}"
    end

    def top_first(error)
      chain(error).map { |link| ended(heading(link)) + trace(link).join }.join
    end

    def bottom_first(error)
      parts = chain(error).reverse.map do |link|
        lines = callers(link)
        width = lines.size.to_s.size + 4
        numbered = lines.map.with_index(1) do |line, number|
          "\t#{number.to_s.rjust(width)}: from #{line}\n"
        end
        numbered.reverse.join + ended(heading(link))
      end
      "#{styled(BOLD, "Traceback")} (most recent call last):\n#{parts.join}"
    end

    def styled(style, text) = @highlight ? "#{style}#{text}#{PLAIN}" : text.dup
    def ended(text) = text.end_with?("\n") ? text : "#{text}\n"
    def callers(error) = error.backtrace&.drop(1) || []

    def bare_label(error)
      is_plain = Primitive.same?(Primitive.class_of(error), RuntimeError)
      is_plain ? "unhandled exception" : Core.class_name(error)
    end

    def chain(error)
      errors = []
      while Primitive.kind_of?(error, Exception) && errors.none? { |seen| seen.equal?(error) }
        errors << error
        error = error.cause
      end
      errors
    end

    def heading(error)
      message = Core.call_if_possible(error, :detailed_message, **@options, highlight: @highlight)
      message = Primitive.undefined?(message) ? nil : Core.try_convert(message, String, :to_str)
      place = error.backtrace&.first || current_place
      "#{place}: #{message || styled(UNDERLINED, Core.class_name(error))}"
    end

    def current_place
      here = Core.current_locations(1).first
      here ? "#{here.path}:#{here.lineno}:in '#{here.base_label}'" : $0
    end

    def trace(error)
      lines = callers(error).map { |line| "\tfrom #{line}\n" }
      skipped = lines.size - HEAD_LINES - TAIL_LINES
      if Primitive.kind_of?(error, SystemStackError) && skipped > 5
        lines[HEAD_LINES, skipped] = "\t ... #{skipped} levels...\n"
      end
      lines
    end
  end
end
