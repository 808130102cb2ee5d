# Monitor and MonitorMixin are in the core library, because RubyGems gives every program them.
