//! How long each phase of a build takes.

use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Timings(Mutex<Vec<(&'static str, Duration)>>);

impl Timings {
    pub fn time<T>(&self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        if let Ok(mut phases) = self.0.lock() {
            phases.push((phase, start.elapsed()));
        }
        result
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phases = self.0.lock().map_err(|_| fmt::Error)?;
        phases
            .iter()
            .try_for_each(|(phase, time)| writeln!(f, "{phase:10} {:.4} s", time.as_secs_f64()))
    }
}
