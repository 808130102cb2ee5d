require "json"
