//! Which phase a build is in, and how long each has taken.

use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

pub struct Timings {
    phases: Mutex<Vec<(&'static str, Duration)>>,
    progress: ProgressBar,
}

impl Timings {
    /// The name of each phase becomes the prefix of `progress`.
    pub fn new(progress: ProgressBar) -> Timings {
        Timings { phases: Mutex::default(), progress }
    }

    pub fn time<T>(&self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        self.progress.set_prefix(phase);
        let start = Instant::now();
        let result = work();
        if let Ok(mut phases) = self.phases.lock() {
            phases.push((phase, start.elapsed()));
        }
        self.progress.set_message("");
        result
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phases = self.phases.lock().map_err(|_| fmt::Error)?;
        phases
            .iter()
            .try_for_each(|(phase, time)| writeln!(f, "{phase:10} {:.4} s", time.as_secs_f64()))
    }
}
