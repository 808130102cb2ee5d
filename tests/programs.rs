//! Runs every program under `tests/programs` and `tests/benchmarks` in each mode,
//! and compares what it prints with CRuby's output, which is in `NAME.rb.expected`.
//! `NAME.rb.args` holds its arguments, if it has any.
//!
//! rustc is slow, so only a few go through the Rust back end, unless the tests are
//! run with `--include-ignored`.

mod support;

use std::fs;
use std::path::PathBuf;

use libtest_mimic::{Arguments, Failed, Trial};

/// Cranelift builds fastest, so it carries the modes that test the shared stages.
const MODES: [(&str, &[&str]); 5] = [
    ("c", &["--backend=c", "--core=reached"]),
    ("cranelift", &["--backend=cranelift"]),
    ("rust", &["--backend=rust"]),
    ("no-infer", &["--backend=cranelift", "--no-infer"]),
    ("check-types", &["--backend=cranelift", "--check-types"]),
];

const USUAL_RUST_PROGRAMS: [&str; 6] = [
    "ensure_loop_exits.rb",
    "ffi_gem.rb",
    "float_raytrace.rb",
    "gc_live_temporaries.rb",
    "int_overflow_boundaries.rb",
    "stack_overflow_rescue.rb",
];

fn main() {
    let root = support::in_checkout("tests");
    let pattern = format!("{}/**/*.rb.expected", glob::Pattern::escape(&root.to_string_lossy()));
    let mut trials = Vec::new();
    for expected in glob::glob(&pattern).unwrap() {
        let program = expected.unwrap().with_extension("");
        for (mode, flags) in MODES {
            let name = format!("{mode}::{}", program.strip_prefix(&root).unwrap().display());
            let program = program.clone();
            let is_usual =
                mode != "rust" || USUAL_RUST_PROGRAMS.iter().any(|it| program.ends_with(it));
            trials.push(
                Trial::test(name, move || check(program, flags)).with_ignored_flag(!is_usual),
            );
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(program: PathBuf, flags: &[&str]) -> Result<(), Failed> {
    let expected = fs::read(program.with_added_extension("expected"))?;
    let args = fs::read_to_string(program.with_added_extension("args")).unwrap_or_default();
    let output = support::spinel()
        .current_dir(program.parent().unwrap())
        .args(flags)
        .arg("-E")
        .arg(program.file_name().unwrap())
        .args(args.split_whitespace())
        .output()?;
    if output.stdout == expected && output.status.success() {
        return Ok(());
    }
    let [expected, actual, errors] =
        [&expected, &output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let difference = similar::TextDiff::from_lines(&expected, &actual);
    Err(format!(
        "{}\n{}{errors}",
        output.status,
        difference.unified_diff().header("CRuby", "Spinel")
    )
    .into())
}
