require "cgi/escape"

class ERB
  module Escape
    def html_escape(value) = CGI.escapeHTML(Core.convert(value, String, :to_s))
    module_function :html_escape
  end
end
