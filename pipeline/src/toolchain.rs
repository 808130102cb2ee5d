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

/// Without this, lld discards `sp_calls`, to which only the symbols of its bounds refer. Linkers
/// that do not know the flag keep such sections anyway.
pub const KEEP_BOUNDED_SECTIONS: &str = "-Wl,-z,nostart-stop-gc";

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

    /// The flags that pick the fastest linker that this compiler can drive, unless the user has
    /// picked one, and those that the linker needs.
    pub fn linker_flags(&self, link_args: &[OsString], cache: &Cache) -> Result<Vec<String>> {
        let users_choice = self.words.iter().chain(link_args).rfind(|word| picks_linker(word));
        let candidates: Vec<String> = match users_choice {
            Some(flag) => vec![flag.to_string_lossy().into_owned()],
            None => (FAST_LINKERS.iter())
                .filter(|name| which::which(format!("ld.{name}")).is_ok())
                .map(|name| format!("-fuse-ld={name}"))
                .collect(),
        };
        let answer = cache.entry(Key::of(&(self, &candidates)), "linker", |answer| {
            let linker = candidates.iter().find(|flag| self.links_with(&[flag.as_str()]));
            let mut flags: Vec<&str> = linker.map(String::as_str).into_iter().collect();
            flags.push(KEEP_BOUNDED_SECTIONS);
            if !self.links_with(&flags) {
                flags.pop();
            }
            Ok(fs::write(answer, flags.join("\n"))?)
        })?;
        Ok(fs::read_to_string(answer)?.lines().map(str::to_owned).collect())
    }

    fn links_with(&self, flags: &[&str]) -> bool {
        let mut command = self.command();
        command.args(flags).arg("-Wl,--version");
        self.run(command).is_ok()
    }
}

fn picks_linker(word: &OsString) -> bool {
    ["-fuse-ld", "--ld-path"].iter().any(|flag| word.to_string_lossy().starts_with(flag))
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
