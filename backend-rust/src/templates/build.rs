//! Links Spinel's runtime. Each line of `link.txt` is an argument, which may name a file here.

use std::{env, fs, path};

fn main() -> std::io::Result<()> {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    if !flags.contains("force-frame-pointers") {
        println!("cargo::error=run cargo in this folder, with the flags of .cargo/config.toml");
    }
    for line in fs::read_to_string("link.txt")?.lines() {
        let argument = if fs::exists(line)? { path::absolute(line)? } else { line.into() };
        println!("cargo::rustc-link-arg={}", argument.display());
    }
    Ok(())
}
