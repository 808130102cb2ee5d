//! Finds the compiler under test, and runs it.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spinel_pipeline::Entry;

use crate::process::{self, Input, Outcome};

/// A build that takes longer than this has hung.
pub const BUILD_TIMEOUT: Duration = Duration::from_secs(1800);

pub struct Compiler {
    pub path: PathBuf,
}

fn chosen() -> Option<PathBuf> {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    set("SPINEL").or_else(|| set("SPINEL_DIR").map(|folder| folder.join("spinel")))
}

impl Compiler {
    /// `$SPINEL`, or else `$SPINEL_DIR/spinel`, or else the one that is running.
    pub fn find() -> Result<Compiler> {
        Compiler::at(&chosen().map_or_else(env::current_exe, Ok)?)
    }

    pub fn at(path: &Path) -> Result<Compiler> {
        ensure!(path.is_file(), "there is no compiler at {}", path.display());
        Ok(Compiler { path: std::path::absolute(path)? })
    }

    pub fn run<S: AsRef<OsStr>>(
        &self,
        flags: &[S],
        program: &Path,
        more: &[&OsStr],
    ) -> Result<Outcome> {
        let mut command = Command::new(&self.path);
        command.args(flags).args(more).arg("--").arg(program);
        process::run(command, &Input::empty(), BUILD_TIMEOUT)
    }

    pub fn build<S: AsRef<OsStr>>(
        &self,
        flags: &[S],
        program: &Path,
        output: &Path,
    ) -> Result<Outcome> {
        self.run(flags, program, &["-o".as_ref(), output.as_os_str()])
    }
}

/// If the environment chooses another compiler, replaces this process with that one's tool.
pub fn hand_over(words: &[OsString]) -> Result<()> {
    let Some(other) = chosen() else { return Ok(()) };
    let error =
        Command::new(&other).args(&words[1..]).env_remove("SPINEL").env_remove("SPINEL_DIR").exec();
    Err(error).with_context(|| format!("cannot run {}", other.display()))
}

pub fn read_program(path: &Path) -> Result<Entry> {
    let source = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Entry { path: path.to_string_lossy().into_owned(), source })
}

/// Writes a tool's result to a file, or with none to standard output. No input is ever replaced.
pub fn write_result(output: Option<&Path>, inputs: &[PathBuf], text: &[u8]) -> Result<()> {
    let Some(output) = output else {
        return Ok(std::io::Write::write_all(&mut std::io::stdout(), text)?);
    };
    let existing = fs::canonicalize(output).ok();
    let is_input =
        existing.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == existing);
    ensure!(!is_input, "{} is an input; choose another output", output.display());
    fs::write(output, text).with_context(|| format!("cannot write {}", output.display()))
}

/// A folder for a tool's own files, which `keep` leaves behind.
pub fn scratch(keep: bool) -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("spinel-").disable_cleanup(keep).tempdir()?;
    if keep {
        eprintln!("temporary files are in {}", folder.path().display());
    }
    Ok(folder)
}

/// Shown on a terminal only.
pub fn progress() -> indicatif::ProgressBar {
    let spinner =
        indicatif::ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}
