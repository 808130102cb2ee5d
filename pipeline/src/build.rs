//! Gathers the objects that a compilation needs, and links them.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};

use crate::cache::{Cache, Key};
use crate::toolchain::Toolchain;
use crate::{Compilation, Options, core_library, objects};

/// Marks an error that came from linking rather than from compiling.
#[derive(Debug)]
pub struct LinkError;

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot link")
    }
}

/// Writes the executable. A build that fails leaves whatever was at `output` as it was.
pub fn build(compilation: &Compilation, output: &Path) -> Result<()> {
    compilation.refuse_to_overwrite(output)?;
    let Compilation { options, timings, .. } = compilation;
    let (cache, toolchain) = (Cache::open()?, Toolchain::new(&options.cc)?);
    let units = compilation.units();
    let mut inputs =
        timings.time("back end", || objects::of_units(&units, options, &cache, &toolchain))?;
    inputs.extend(timings.time("core", || core_library::objects(compilation, &cache))?);
    inputs.extend(compilation.embedding.object(&cache, &toolchain)?);
    inputs.extend(compilation.runtime.libraries(&cache, &toolchain)?);
    if compilation.links_evaluator() {
        let unpack = |path: &Path| Ok(fs::write(path, spinel_evaluator::ARCHIVE)?);
        let wanted = format!("-Wl,-u,{}", spinel_evaluator::ENTRY_POINT);
        inputs.extend([
            "-lm".into(),
            wanted.into(),
            cache.entry(Key::of(&"evaluator"), "a", unpack)?,
        ]);
    }
    timings.time("link", || link(&inputs, output, options, &cache, &toolchain))?;
    cache.close();
    Ok(())
}

impl Compilation<'_> {
    pub fn refuse_to_overwrite(&self, output: &Path) -> Result<()> {
        let Ok(existing) = fs::canonicalize(output) else { return Ok(()) };
        let mut sources = self.program.files.values().filter(|file| !file.is_core);
        ensure!(
            !sources.any(
                |file| fs::canonicalize(&file.real_path).is_ok_and(|source| source == existing)
            ),
            "{} is a source of this program; choose another output with -o",
            output.display()
        );
        Ok(())
    }
}

fn link(
    inputs: &[PathBuf],
    output: &Path,
    options: &Options,
    cache: &Cache,
    toolchain: &Toolchain,
) -> Result<()> {
    let cannot_write = || format!("cannot write {}", output.display());
    let beside = std::path::absolute(output)?.with_file_name("");
    let scratch =
        tempfile::Builder::new().prefix(".spinel").tempdir_in(beside).with_context(cannot_write)?;
    let draft = scratch.path().join("program");
    let mut command = toolchain.command();
    command.args(toolchain.linker_flags(&options.link_args, cache)?);
    command.args(["-no-pie", "-Wl,--gc-sections", "-Wl,-z,noexecstack", "-o"]).arg(&draft);
    command.args(inputs).args(&options.link_args).arg("-lm");
    toolchain.run(command).context(LinkError)?;
    fs::rename(draft, output).with_context(cannot_write)
}
