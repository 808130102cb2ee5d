//! Runs one command, and measures its time and peak memory.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub struct Measurement {
    /// By the wall clock.
    pub seconds: f64,
    pub megabytes: f64,
    pub output: Vec<u8>,
}

pub fn run(command: &mut Command) -> Result<Measurement> {
    let start = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let mut output = Vec::new();
    child.stdout.take().context("the output is piped")?.read_to_end(&mut output)?;

    let mut status = 0;
    // SAFETY: all zeros is a valid rusage, and wait4 writes only to the two places given.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    if unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error().into());
    }
    ensure!(status == 0, "it ended with wait status {status}");
    Ok(Measurement {
        seconds: start.elapsed().as_secs_f64(),
        megabytes: usage.ru_maxrss as f64 / 1024.0,
        output,
    })
}
