# IO#wait, #wait_readable, #wait_writable and #wait_priority are in the core library.
