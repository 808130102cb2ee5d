//! Runs the C compiler, which also drives the linker.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use crate::cache::{Cache, Key, stamp};

/// The linkers that are faster than GNU ld, the fastest first, by their names for `-fuse-ld`.
const FAST_LINKERS: [&str; 3] = ["mold", "lld", "gold"];

#[derive(Hash)]
pub struct Toolchain {
    /// The command may be a launcher and then a compiler, as in `ccache cc`.
    words: Vec<OsString>,
    /// Of each word that is a program, so that a new compiler does not get the old one's objects.
    versions: Vec<Option<(u64, SystemTime)>>,
}

impl Toolchain {
    pub fn new(cc: &str) -> Result<Toolchain> {
        let words = shell_words::split(cc).with_context(|| format!("cannot read --cc={cc}"))?;
        ensure!(!words.is_empty(), "--cc names no command");
        let versions = words.iter().map(|word| stamp(&which::which(word).ok()?)).collect();
        Ok(Toolchain { words: words.into_iter().map(anchored).collect::<Result<_>>()?, versions })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::null());
        command
    }

    pub fn run(&self, command: Command) -> Result<()> {
        run(command, "the C compiler", "install one, or name yours with --cc")
    }

    /// The flag that picks the fastest linker that this compiler can drive, unless the user has
    /// picked one.
    pub fn linker_flag(&self, link_args: &[OsString], cache: &Cache) -> Result<Option<String>> {
        let picks_linker = |word: &OsString| {
            ["-fuse-ld", "--ld-path"].iter().any(|flag| word.to_string_lossy().starts_with(flag))
        };
        if self.words.iter().chain(link_args).any(picks_linker) {
            return Ok(None);
        }
        let is_present = |name: &&str| which::which(format!("ld.{name}")).is_ok();
        let present: Vec<&str> = FAST_LINKERS.into_iter().filter(is_present).collect();
        let choice = cache.entry(Key::of(&(self, &present)), "linker", |choice| {
            let mut flags = present.iter().map(|name| format!("-fuse-ld={name}"));
            Ok(fs::write(choice, flags.find(|flag| self.can_link_with(flag)).unwrap_or_default())?)
        })?;
        Ok(Some(fs::read_to_string(choice)?).filter(|flag| !flag.is_empty()))
    }

    fn can_link_with(&self, flag: &str) -> bool {
        let mut command = self.command();
        command.args([flag, "-Wl,--version"]);
        self.run(command).is_ok()
    }
}

/// Makes a relative path absolute, because the compiler is run in other folders.
fn anchored(word: String) -> Result<OsString> {
    let is_path = word.contains('/') && Path::new(&word).exists();
    Ok(if is_path { std::path::absolute(word)? } else { PathBuf::from(word) }.into())
}

/// Runs a tool, whose complaints become the error if it fails.
pub fn run(mut command: Command, role: &str, advice: &str) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => bail!("cannot run {role} `{program}`: {error}; {advice}"),
    };
    ensure!(
        output.status.success(),
        "`{program}` failed ({}):\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(())
}
