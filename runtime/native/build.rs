//! Builds PCRE2, zlib and the wrapper crate into one archive.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

include!("../nested_cargo.rs");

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

/// The parts of zlib that do not work on files.
const ZLIB_SOURCES: [&str; 8] = [
    "adler32.c",
    "crc32.c",
    "deflate.c",
    "inffast.c",
    "inflate.c",
    "inftrees.c",
    "trees.c",
    "zutil.c",
];

fn main() -> Result<()> {
    println!("cargo:rerun-if-changed=wrapper");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let json =
        run(Command::new(env::var("CARGO")?).args(["metadata", "--locked", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_slice(&json)?;
    let pcre2 = package_folder(&metadata, "pcre2-sys")?.join("upstream");
    let zlib = package_folder(&metadata, "libz-sys")?.join("src/zlib");
    fs::copy(pcre2.join("include/pcre2.h"), out.join("pcre2.h"))?;
    for header in ["zconf.h", "zlib.h"] {
        fs::copy(zlib.join(header), out.join(header))?;
    }

    fs::copy("wrapper/spinel_native.h", out.join("spinel_native.h"))?;
    println!("cargo::metadata=headers={}", out.display());
    if is_for_clippy() {
        return Ok(fs::write(out.join("libspinel_native.a"), "")?);
    }

    let mut build = c_build();
    build.objects(pcre2_objects(&pcre2)?);
    build.files(ZLIB_SOURCES.map(|name| zlib.join(name)));
    build.object(wrapper_object(&out)?);
    Ok(build.try_compile("spinel_native")?)
}

fn c_build() -> cc::Build {
    let mut build = cc::Build::new();
    build.cargo_metadata(false).opt_level(2).debug(false).warnings(false).pic(false);
    build.flag("-ffunction-sections").flag("-fdata-sections");
    build
}

fn pcre2_objects(sources: &Path) -> Result<Vec<PathBuf>> {
    let mut build = c_build();
    build.define("PCRE2_CODE_UNIT_WIDTH", "8");
    // The default limits a compiled pattern to 64 KB, which a union of words soon exceeds.
    build.define("LINK_SIZE", "4");
    for option in PCRE2_OPTIONS {
        build.define(option, "1");
    }
    build.includes(["src", "deps", "include"].map(|folder| sources.join(folder)));
    build.files(c_files(&sources.join("src"))?);
    Ok(build.try_compile_intermediates()?)
}

fn package_folder(metadata: &serde_json::Value, name: &str) -> Result<PathBuf> {
    let manifest = metadata["packages"]
        .as_array()
        .and_then(|packages| packages.iter().find(|package| package["name"] == name))
        .and_then(|package| package["manifest_path"].as_str())
        .with_context(|| format!("{name} is not among the locked packages"))?;
    Ok(Path::new(manifest).with_file_name(""))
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
    let mut cargo = nested_cargo("spinel-native-wrapper", "native", &out.join("target"))?;
    run(cargo.arg("--").arg(format!("--emit=obj={}", object.display())))?;
    Ok(object)
}
