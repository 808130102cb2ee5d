//! Turns units into object files, through a back end and the cache.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use rayon::prelude::*;
use spinel_mir::lir::Unit;

use crate::cache::{Cache, Key, stamp};
use crate::toolchain::{self, Toolchain};
use crate::{Backend, Options};

pub fn of_units(
    units: &[Unit],
    options: &Options,
    cache: &Cache,
    toolchain: &Toolchain,
) -> Result<Vec<PathBuf>> {
    // Debugging information records the folder that relative paths start from.
    let folder = options.debug_info.then(env::current_dir).transpose()?;
    let folder = folder.as_deref();
    let objects = units.par_iter().with_max_len(1).map(|unit| {
        // A C compiler takes twenty times as long as Cranelift, which code that is seldom run does not repay.
        let is_minor = unit.is_minor && !options.debug_info;
        let object = match if is_minor { Backend::Cranelift } else { options.backend } {
            Backend::C => c_object(unit, folder, options, cache, toolchain),
            Backend::Rust => rust_object(unit, options, cache),
            Backend::Cranelift => {
                #[cfg(feature = "planted-faults")]
                let unit = &crate::planted::in_cranelift(unit);
                let folder = folder.unwrap_or(Path::new("."));
                cranelift_object_with_lines(unit, options.line_map.then_some(folder), cache)
            }
        };
        let progress = &options.progress;
        progress.inc(1);
        progress.set_message(format!("{}/{}", progress.position(), units.len()));
        object
    });
    objects.collect()
}

/// An object without line tables.
pub fn cranelift_object(unit: &Unit, cache: &Cache) -> Result<PathBuf> {
    cranelift_object_with_lines(unit, None, cache)
}

fn cranelift_object_with_lines(
    unit: &Unit,
    lines_from: Option<&Path>,
    cache: &Cache,
) -> Result<PathBuf> {
    cache.entry(Key::of(&(unit, lines_from)), "o", |object| {
        Ok(fs::write(object, spinel_backend_cranelift::compile(unit, lines_from)?)?)
    })
}

fn c_object(
    unit: &Unit,
    folder: Option<&Path>,
    options: &Options,
    cache: &Cache,
    toolchain: &Toolchain,
) -> Result<PathBuf> {
    // Without debugging information, lines would only keep an object from being reused.
    let line_map = options.line_map && options.debug_info;
    let code = spinel_backend_c::print(unit, spinel_backend_c::Options { line_map });
    let flags = c_flags(unit, options);
    cache.entry(Key::of(&(&code, &flags, folder, toolchain)), "o", |object| {
        Ok(fs::write(object, compile_c(&code, &flags, "-c", folder, toolchain)?)?)
    })
}

fn rust_object(unit: &Unit, options: &Options, cache: &Cache) -> Result<PathBuf> {
    let printing = spinel_backend_rust::Options { line_map: false };
    let code = spinel_backend_rust::library(std::slice::from_ref(unit), printing);
    let level = optimisation_level(unit, options);
    let version = which::which("rustc").ok().and_then(|rustc| stamp(&rustc));
    cache.entry(Key::of(&(&code, level, version)), "o", |object| {
        let scratch = tempfile::tempdir()?;
        fs::write(scratch.path().join("program.rs"), &code)?;
        let mut command = Command::new("rustc");
        command.current_dir(&scratch).env("RUST_MIN_STACK", crate::STACK_BYTES.to_string());
        command.args(spinel_backend_rust::REQUIRED_FLAGS).arg(format!("-Copt-level={level}"));
        command.args(["--crate-type=lib", "--emit=obj", "-Ccodegen-units=1"]);
        command.args(["--crate-name", &unit.name, "program.rs", "-o", "program.o"]);
        toolchain::run(command, "the Rust compiler", "install one, or choose another --backend")?;
        Ok(fs::write(object, fs::read(scratch.path().join("program.o"))?)?)
    })
}

fn optimisation_level<'a>(unit: &Unit, options: &'a Options) -> &'a str {
    if unit.is_cold { "0" } else { &options.optimisation }
}

/// What the C compiler makes of a unit.
pub fn assembly(unit: &Unit, options: &Options) -> Result<String> {
    let code = spinel_backend_c::print(unit, spinel_backend_c::Options { line_map: false });
    let toolchain = Toolchain::new(&options.cc)?;
    Ok(String::from_utf8(compile_c(&code, &c_flags(unit, options), "-S", None, &toolchain)?)?)
}

fn c_flags(unit: &Unit, options: &Options) -> [String; 2] {
    let level = optimisation_level(unit, options);
    [format!("-O{level}"), if options.debug_info { "-g" } else { "-g0" }.to_owned()]
}

/// The compiler runs in a temporary folder on files with fixed names, so that ccache and its kin
/// see the same command each time. Debugging information names `folder` instead.
fn compile_c(
    code: &str,
    flags: &[String],
    stage: &str,
    folder: Option<&Path>,
    toolchain: &Toolchain,
) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path().canonicalize()?;
    fs::write(scratch.join("program.c"), [spinel_backend_c::PRELUDE, code].concat())?;
    let mut command = toolchain.command();
    command.current_dir(&scratch).args(spinel_backend_c::REQUIRED_FLAGS).args(flags);
    if let Some(folder) = folder {
        command.arg(format!("-fdebug-prefix-map={}={}", scratch.display(), folder.display()));
    }
    command.args([stage, "program.c", "-o", "program.o"]);
    toolchain.run(command)?;
    Ok(fs::read(scratch.join("program.o"))?)
}
