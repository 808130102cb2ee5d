//! Turns a compilation's units into objects, and links them.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use spinel_mir::lir::Unit;

use crate::cache::{Cache, Key};
use crate::toolchain::Toolchain;
use crate::{Backend, Compilation, Options, core_library};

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
    let objects = units.par_iter().map(|unit| match options.backend {
        Backend::C => c_object(unit, options, &cache, &toolchain),
        Backend::Cranelift => {
            #[cfg(feature = "planted-faults")]
            let unit = &crate::planted::in_cranelift(unit);
            cranelift_object(unit, &cache)
        }
    });
    let mut inputs: Vec<PathBuf> = timings.time("back end", || objects.collect::<Result<_>>())?;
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
    timings.time("link", || link(&inputs, output, options, &toolchain))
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

pub(crate) fn cranelift_object(unit: &Unit, cache: &Cache) -> Result<PathBuf> {
    cache.entry(Key::of(unit), "o", |object| {
        Ok(fs::write(object, spinel_backend_cranelift::compile(unit)?)?)
    })
}

fn c_object(
    unit: &Unit,
    options: &Options,
    cache: &Cache,
    toolchain: &Toolchain,
) -> Result<PathBuf> {
    let code =
        spinel_backend_c::print(unit, spinel_backend_c::Options { line_map: options.line_map });
    // Debugging information records the folder that relative paths start from.
    let folder = options.debug_info.then(std::env::current_dir).transpose()?;
    let flags = c_flags(unit, options);
    cache.entry(Key::of(&(&code, &flags, folder, toolchain)), "o", |object| {
        compile_c(&code, &flags, "-c", object, toolchain)
    })
}

/// What the C compiler makes of a unit.
pub fn assembly(unit: &Unit, options: &Options) -> Result<String> {
    let code = spinel_backend_c::print(unit, spinel_backend_c::Options { line_map: false });
    let output = tempfile::NamedTempFile::new()?;
    compile_c(&code, &c_flags(unit, options), "-S", output.path(), &Toolchain::new(&options.cc)?)?;
    Ok(fs::read_to_string(output)?)
}

fn c_flags(unit: &Unit, options: &Options) -> [String; 2] {
    let level = if unit.is_cold { "0" } else { &options.optimisation };
    [format!("-O{level}"), if options.debug_info { "-g" } else { "-g0" }.to_owned()]
}

fn compile_c(
    code: &str,
    flags: &[String],
    stage: &str,
    output: &Path,
    toolchain: &Toolchain,
) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("program.c");
    fs::write(&source, [spinel_backend_c::PRELUDE, code].concat())?;
    let mut command = toolchain.command();
    command.args(spinel_backend_c::REQUIRED_FLAGS).args(flags);
    // The temporary folder's name would make each build's debugging information differ.
    command.arg(format!("-fdebug-prefix-map={}=.", scratch.path().display()));
    command.arg(stage).arg(source).arg("-o").arg(output);
    toolchain.run(command)
}

fn link(inputs: &[PathBuf], output: &Path, options: &Options, toolchain: &Toolchain) -> Result<()> {
    let cannot_write = || format!("cannot write {}", output.display());
    let beside = std::path::absolute(output)?.with_file_name("");
    let scratch =
        tempfile::Builder::new().prefix(".spinel").tempdir_in(beside).with_context(cannot_write)?;
    let draft = scratch.path().join("program");
    let mut command = toolchain.command();
    command.args(["-no-pie", "-Wl,--gc-sections", "-Wl,-z,noexecstack", "-o"]).arg(&draft);
    command.args(inputs).args(&options.link_args).arg("-lm");
    toolchain.run(command).context(LinkError)?;
    fs::rename(draft, output).with_context(cannot_write)
}
