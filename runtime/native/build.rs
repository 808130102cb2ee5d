//! Builds PCRE2 and the wrapper crate into one archive.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// Other PCRE2 sources include these.
const INCLUDED_SOURCES: [&str; 3] = ["pcre2_jit_match.c", "pcre2_jit_misc.c", "pcre2_ucptables.c"];

const PCRE2_OPTIONS: [&str; 8] = [
    "HAVE_CONFIG_H",
    "HAVE_MEMMOVE",
    "HAVE_STDLIB_H",
    "PCRE2_STATIC",
    "STDC_HEADERS",
    "SUPPORT_JIT",
    "SUPPORT_PCRE2_8",
    "SUPPORT_UNICODE",
];

fn main() -> Result<()> {
    println!("cargo:rerun-if-changed=wrapper");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let pcre2 = pcre2_sources()?;
    fs::copy(pcre2.join("include/pcre2.h"), out.join("pcre2.h"))?;

    let mut build = cc::Build::new();
    build.cargo_metadata(false).opt_level(2).debug(false).warnings(false).pic(false);
    build.flag("-ffunction-sections").flag("-fdata-sections");
    build.define("PCRE2_CODE_UNIT_WIDTH", "8");
    // The default limits a compiled pattern to 64 KB, which a union of words soon exceeds.
    build.define("LINK_SIZE", "4");
    for option in PCRE2_OPTIONS {
        build.define(option, "1");
    }
    build.includes(["src", "deps", "include"].map(|folder| pcre2.join(folder)));
    build.files(c_files(&pcre2.join("src"))?);
    build.object(wrapper_object(&out)?);
    Ok(build.try_compile("spinel_native")?)
}

/// Runs a nested cargo, free of the flags and wrappers of the outer one, and returns its output.
fn run_cargo(configure: impl FnOnce(&mut Command) -> &mut Command) -> Result<Vec<u8>> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("RUSTC_WORKSPACE_WRAPPER");
    let output = configure(&mut cargo).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

fn pcre2_sources() -> Result<PathBuf> {
    let json = run_cargo(|cargo| cargo.args(["metadata", "--locked", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_slice(&json)?;
    let manifest = metadata["packages"]
        .as_array()
        .and_then(|packages| packages.iter().find(|package| package["name"] == "pcre2-sys"))
        .and_then(|package| package["manifest_path"].as_str())
        .context("pcre2-sys is not among the locked packages")?;
    Ok(Path::new(manifest).with_file_name("upstream"))
}

fn c_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_c = path.extension().is_some_and(|extension| extension == "c");
        if is_c && !INCLUDED_SOURCES.iter().any(|name| path.ends_with(name)) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// An object, because Rust's own archive would shadow libm's `fmod`, `floor` and `sqrt`.
fn wrapper_object(out: &Path) -> Result<PathBuf> {
    let object = out.join("wrapper.o");
    run_cargo(|cargo| {
        cargo.args(["rustc", "--locked", "--package=spinel-native-wrapper", "--profile=native"]);
        cargo.args(["--crate-type=staticlib", "--target-dir"]).arg(out.join("target"));
        cargo.arg("--").arg(format!("--emit=obj={}", object.display()))
    })?;
    Ok(object)
}
