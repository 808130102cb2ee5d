//! Runs the C compiler, which also drives the linker.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

#[derive(Hash)]
pub struct Toolchain {
    program: String,
    arguments: Vec<String>,
}

impl Toolchain {
    pub fn new(cc: &str) -> Result<Toolchain> {
        let mut words =
            shell_words::split(cc).with_context(|| format!("cannot read --cc={cc}"))?.into_iter();
        Ok(Toolchain {
            program: words.next().context("--cc names no command")?,
            arguments: words.collect(),
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(Stdio::null());
        command
    }

    pub fn run(&self, mut command: Command) -> Result<()> {
        let program = &self.program;
        let output = command.output().with_context(|| {
            format!("cannot run the C compiler `{program}`; install one, or name yours with --cc")
        })?;
        if !output.status.success() {
            bail!(
                "`{program}` failed ({}):\n{}",
                output.status,
                String::from_utf8_lossy(&output.stderr).trim_end()
            );
        }
        Ok(())
    }
}
