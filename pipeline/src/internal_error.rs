//! Turns a panic into an error that says where in the Ruby it came from, and how to report it.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};

pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let place = spinel_frontend::blame::place();
        Err(anyhow!(
            "internal compiler error{}\n\
             This is a fault in Spinel, not in your program; `--no-infer` may avoid it.\n\
             To report it, shrink the program, and send the result with the lines above:\n    \
             spinel flatten PROGRAM -o flat.rb\n    \
             spinel reduce flat.rb -o small.rb -- OPTIONS",
            place.map(|place| format!(" at {place}")).unwrap_or_default()
        ))
    })
}
