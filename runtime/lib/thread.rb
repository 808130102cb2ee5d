# The core library provides this feature.
