//! Shows on a terminal what a slow build is doing.

use std::io::IsTerminal;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A build that is quicker than this shows nothing.
const PATIENCE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(120);

/// Clears the line when it is dropped.
pub struct Shown(ProgressBar);

pub fn show_when_slow(progress: &ProgressBar) -> Shown {
    if std::io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {prefix} {msg}");
        progress.set_style(style.expect("the template is valid"));
        let progress = progress.clone();
        thread::spawn(move || {
            thread::sleep(PATIENCE);
            if !progress.is_finished() {
                progress.set_draw_target(ProgressDrawTarget::stderr());
                progress.enable_steady_tick(TICK);
            }
        });
    }
    Shown(progress.clone())
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
