//! What a program is linked with, and the link itself.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result};

use crate::Compilation;
use crate::cache::{Cache, Key};
use crate::toolchain::Toolchain;

/// Executables have a fixed address, because backtraces hold addresses in 32 bits.
pub const LINK_FLAGS: [&str; 3] = ["-no-pie", "-Wl,--gc-sections", "-Wl,-z,noexecstack"];

/// Marks an error that came from linking rather than from compiling.
#[derive(Debug)]
pub struct LinkError;

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot link")
    }
}

impl Compilation<'_> {
    /// What the program and the command line add to the link.
    pub fn link_arguments(&self) -> Vec<OsString> {
        let mut arguments = self.options.link_args.clone();
        arguments.extend(self.program.foreign.link_arguments().iter().map(OsString::from));
        arguments.extend(self.options.is_static.then(|| "-static".into()));
        arguments
    }
}

pub fn link(
    compilation: &Compilation,
    inputs: &[PathBuf],
    output: &Path,
    cache: &Cache,
    toolchain: &Toolchain,
) -> Result<()> {
    let arguments = compilation.link_arguments();
    let mut command = toolchain.command();
    command.args(toolchain.linker_flags(&arguments, cache)?).args(LINK_FLAGS);
    if !compilation.options.debug_info {
        // It only finds debugging information, and hashing for it is a tenth of the link.
        command.arg("-Wl,--build-id=none");
    }
    command.arg("-o").arg(output).args(inputs).args(arguments);
    // Loading libm is a tenth of a small program's start, and libc has a few of its functions.
    command.args(["-Wl,--push-state,--as-needed", "-lc", "-lm", "-Wl,--pop-state"]);
    if compilation.links_evaluator() {
        let unpack = |path: &Path| Ok(fs::write(path, spinel_evaluator::ARCHIVE)?);
        command.arg(cache.entry(Key::of(&"evaluator"), "a", unpack)?);
    }
    toolchain.run(command).context(LinkError)
}
