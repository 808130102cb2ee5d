//! Compiles the C runtime into the archive that the compiler embeds.

use std::env;

const C_FLAGS: &[&str] = &include!("c_flags.rs");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for folder in ["c", "core", "lib", "primitives"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let native_headers = env::var("DEP_SPINEL_NATIVE_HEADERS")?;
    let mut build = cc::Build::new();
    build.files(glob::glob("c/**/*.c")?.collect::<Result<Vec<_>, _>>()?);
    build
        .include("c/include")
        .include(native_headers)
        .debug(false)
        .pic(false)
        .cargo_metadata(false);
    for flag in C_FLAGS {
        build.flag(flag);
    }
    println!("cargo::rerun-if-env-changed=SPINEL_STRICT_C");
    build.warnings_into_errors(env::var_os("SPINEL_STRICT_C").is_some());
    Ok(build.try_compile("spinel")?)
}
