//! Builds `compiler/` as a static library, with a nested cargo.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

include!("../nested_cargo.rs");

fn main() -> Result<()> {
    for input in ["compiler", "../../frontend/src", "../c/include/encodings.def"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if is_for_clippy() {
        return Ok(fs::write(out.join("evaluator.a"), "")?);
    }
    let mut cargo = nested_cargo("spinel-evaluator-compiler", "evaluator", &out)?;
    // Prism's assertions would name the folder of its sources.
    run(cargo.env("TARGET_CFLAGS", "-DNDEBUG").env("HOST_CFLAGS", "-DNDEBUG"))?;

    // The archive of third-party libraries defines this name too.
    let mut objcopy = Command::new(env::var_os("OBJCOPY").unwrap_or("objcopy".into()));
    objcopy.args(["--strip-debug", "--localize-symbol=rust_eh_personality"]);
    objcopy.args(["--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    let built = out.join(env::var("TARGET")?).join("evaluator/libspinel_evaluator_compiler.a");
    run(objcopy.arg(built).arg(out.join("evaluator.a")))?;
    Ok(())
}
