//! Builds `compiler/` as a static library, with a nested cargo.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    for input in ["compiler", "../../frontend/src", "../c/include/encodings.def"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("RUSTC_WORKSPACE_WRAPPER");
    cargo.args(["rustc", "--locked", "--package=spinel-evaluator-compiler", "--profile=evaluator"]);
    run(cargo.args(["--crate-type=staticlib", "--target-dir"]).arg(&out))?;

    // The archive of third-party libraries defines this name too.
    let mut objcopy = Command::new("objcopy");
    objcopy.args(["--strip-debug", "--localize-symbol=rust_eh_personality"]);
    objcopy.args(["--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    run(objcopy
        .arg(out.join("evaluator/libspinel_evaluator_compiler.a"))
        .arg(out.join("evaluator.a")))
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
