// How the runtime's C is compiled. Backtraces walk frame pointers, and executables have a fixed address.
[
    "-std=gnu11",
    "-O2",
    "-Wall",
    "-Wextra",
    "-fno-pic",
    "-fno-pie",
    "-fno-omit-frame-pointer",
    "-fno-asynchronous-unwind-tables",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-ffunction-sections",
    "-fdata-sections",
]
