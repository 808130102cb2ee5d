//! The files of a Cargo package that holds a whole program.

use spinel_mir::lir::Unit;

use crate::{Options, PRELUDE, print};

/// The package's build script passes each line of this file to the link.
pub const LINK_ARGUMENTS_FILE: &str = "link.txt";

/// The names that Cargo keeps for its own folders, and so refuses to an executable.
const RESERVED_NAMES: [&str; 4] = ["build", "deps", "examples", "incremental"];

/// Each file's path in the package, and its text.
pub fn package(name: &str, units: &[Unit], options: Options) -> Vec<(String, String)> {
    let manifest = include_str!("templates/manifest.toml").replace("{name}", &package_name(name));
    let mut main = PRELUDE.replacen("#![no_std]", "#![no_std]\n#![no_main]", 1);
    main.push_str(include_str!("templates/main.rs"));
    main.extend(units.iter().map(|unit| format!("mod unit_{};\n", unit.name)));

    let mut files = vec![
        ("Cargo.toml".to_owned(), manifest),
        (".cargo/config.toml".to_owned(), include_str!("templates/config.toml").to_owned()),
        ("build.rs".to_owned(), include_str!("templates/build.rs").to_owned()),
        ("src/main.rs".to_owned(), main),
    ];
    files.extend(
        units.iter().map(|unit| (format!("src/unit_{}.rs", unit.name), print(unit, options))),
    );
    files
}

fn package_name(wanted: &str) -> String {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '-';
    let name = wanted.replace(|character| !is_allowed(character), "_");
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && !RESERVED_NAMES.contains(&name.as_str());
    if is_valid { name } else { format!("program_{name}") }
}
