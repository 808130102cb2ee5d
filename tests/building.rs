//! The cache, reproducible builds, and what is built to be taken elsewhere.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use support::{COMPILER, Outcome, Project, QUICKLY, assert_contains, has};

const PROGRAM: &str = "def square(n) = n * n\nputs (1..9).sum { square(it) }\n";

/// Needs the evaluator and an embedded file.
const DEMANDING: &str = "puts eval(File.read(File.join(__dir__, 'sum.txt'))), caller(0)\n";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let pattern = format!("{}/*/*", glob::Pattern::escape(&folder.to_string_lossy()));
    glob::glob(&pattern).unwrap().map(Result::unwrap).collect()
}

fn size_of(files: &[PathBuf]) -> u64 {
    files.iter().map(|file| fs::metadata(file).unwrap().len()).sum()
}

/// One test, because each cold cache compiles the core library.
#[test]
fn the_cache_never_changes_the_binary() {
    let project = Project::new(&[("app.rb", PROGRAM)]);
    let cache = project.outside("cache/spinel");
    let own = |args: &[&str]| {
        let mut command = project.compiler(args);
        command.env("XDG_CACHE_HOME", project.outside("cache"));
        command
    };
    let binary = |name: &str| fs::read(project.path(name)).unwrap();
    assert_eq!(
        Outcome::of(&mut own(&["cache", "dir"])).success(),
        format!("{}\n", cache.display())
    );

    project.spinel(&["app.rb", "-o", "warm"]).success();
    let racers = [own(&["app.rb", "-o", "first"]), own(&["app.rb", "-j1", "-o", "second"])];
    for mut racer in racers.map(|mut racer| racer.spawn().unwrap()) {
        assert!(racer.wait().unwrap().success());
    }
    assert!(binary("first") == binary("warm") && binary("second") == binary("warm"));

    let is_archive = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "a");
    let (archives, others): (Vec<_>, Vec<_>) =
        files_under(&cache).into_iter().partition(is_archive);
    fs::write(&archives[0], "").unwrap();
    for file in
        others.iter().filter(|file| file.extension().is_some_and(|it| it == "o")).step_by(20)
    {
        let mut bytes = fs::read(file).unwrap();
        bytes[100] ^= 1;
        fs::write(file, bytes).unwrap();
    }
    Outcome::of(&mut own(&["app.rb", "-o", "mended"])).success();
    assert!(binary("mended") == binary("warm"));

    Outcome::of(own(&[QUICKLY, "app.rb"]).env("SPINEL_CACHE_MEGABYTES", "2")).success();
    assert!((1..=2_000_000).contains(&size_of(&files_under(&cache))));
    Outcome::of(&mut own(&["cache", "clean"])).success();
    assert_eq!(files_under(&cache), [] as [PathBuf; 0]);
}

#[test]
fn a_cache_that_cannot_be_written_only_costs_time() {
    let project = Project::new(&[("app.rb", PROGRAM)]);
    let mut command = project.compiler(&[QUICKLY, "--no-infer", "-E", "app.rb"]);
    let run = Outcome::of(command.env("XDG_CACHE_HOME", project.path("app.rb")));
    assert_eq!(run.text(), "285\n");
}

#[test]
fn ccache_recognises_the_same_code() {
    if !has("ccache") {
        return;
    }
    let project = Project::new(&[("app.rb", PROGRAM)]);
    let (folder, log) = (project.outside("ccache"), project.path("log"));
    // Each spelling is another compiler to Spinel's own cache, which therefore misses.
    for unique in ["first", "second"] {
        let cc = format!("--cc=env UNIQUE={unique} 'CCACHE_DIR={}' ccache cc", folder.display());
        let mut command = project.compiler(&[&cc, "-E", "app.rb"]);
        assert_eq!(Outcome::of(command.env("CCACHE_STATSLOG", &log)).success(), "285\n");
    }
    assert_contains(&project.read("log"), "cache_hit");
}

#[test]
fn a_slow_build_shows_progress_on_a_terminal_only() {
    if !has("script") {
        return;
    }
    let slow = ("cc.sh", "case \"$*\" in *-no-pie*) sleep 2.5;; esac; exec cc \"$@\"");
    let project = Project::new(&[("app.rb", PROGRAM), slow]);
    let line = format!("'{COMPILER}' {QUICKLY} '--cc=sh ./cc.sh' app.rb");
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--return", "--command", &line, "/dev/null"]).stdin(Stdio::null());
    terminal.env("TERM", "xterm").env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    assert_contains(&Outcome::of(terminal.current_dir(project.folder())).success(), "s link");
    assert_eq!(project.spinel(&[QUICKLY, "--cc=sh ./cc.sh", "app.rb"]).text(), "");
}

#[test]
fn timings_name_each_phase() {
    let timings = Project::new(&[]).spinel(&[QUICKLY, "--timings", "-e", "1"]).stderr;
    for phase in ["front end", "inference", "back end", "link"] {
        assert_contains(&timings, phase);
    }
}

#[test]
fn backtraces_survive_each_linker() {
    let project = Project::new(&[]);
    for linker in ["bfd", "gold", "lld"].into_iter().filter(|name| has(&format!("ld.{name}"))) {
        let choice = format!("--link=-fuse-ld={linker}");
        let run = project.spinel(&[QUICKLY, &choice, "-E", "-e", "puts caller(0)"]);
        assert_eq!(run.success(), "-e:1:in '<main>'\n");
    }
}

#[test]
fn a_static_binary_has_no_shared_libraries() {
    let project = Project::new(&[("app.rb", DEMANDING), ("sum.txt", "1 + 2")]);
    project.spinel(&[QUICKLY, "--static", "app.rb"]).success();
    assert_contains(&project.run("readelf", &["--dynamic", "app"]).success(), "no dynamic section");
    assert_eq!(project.run("./app", &[]).success(), "3\napp.rb:1:in '<main>'\n");
}

#[test]
fn a_binary_holds_no_path_that_the_program_did_not_ask_for() {
    let project = Project::new(&[("app.rb", "require 'digest'; class A; private; end; p 2**99")]);
    let names = |options: &[&str], path: &str| {
        project.spinel(&[options, &["app.rb"]].concat()).success();
        String::from_utf8_lossy(&fs::read(project.path("app")).unwrap()).contains(path)
    };
    assert!(!names(&["--backend=c"], "my sources"));
    assert!(!names(&[QUICKLY], "my sources"));
    assert!(!names(&[QUICKLY, "--open-world"], env!("CARGO_MANIFEST_DIR")));
    assert!(!names(&[QUICKLY, "--open-world"], "/registry/src/"));
}

#[test]
fn the_c_builds_with_the_runtime_alone() {
    let project = Project::new(&[("app.rb", DEMANDING), ("sum.txt", "1 + 2")]);
    project.spinel(&["-c", "--embed", "sum.txt", "app.rb"]).success();
    project.spinel(&["runtime", "the runtime"]).success();
    fs::remove_file(project.path("sum.txt")).unwrap();
    assert_eq!(project.run("./the runtime/build", &["app.c", "-o", "app"]).text(), "");
    assert_eq!(project.run("./app", &[]).success(), "3\napp.rb:1:in '<main>'\n");
    assert_contains(&project.spinel(&["runtime", "."]).failure(), "Spinel did not write it");
}

#[test]
fn the_rust_is_a_package_that_builds_on_its_own_without_warnings() {
    let project = Project::new(&[("app.rb", DEMANDING), ("sum.txt", "1 + 2")]);
    project.spinel(&["--backend=rust", "-c", "app.rb"]).success();
    let sources = files_under(&project.path("app-rust"));
    let has_line =
        |file: &PathBuf| fs::read_to_string(file).is_ok_and(|it| it.contains("// app.rb:1"));
    assert!(sources.iter().any(has_line));

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--quiet", "--target-dir=target"]).env_remove("RUSTFLAGS");
    let run = Outcome::of(cargo.current_dir(project.path("app-rust")));
    assert_eq!(run.text(), "3\napp.rb:1:in '<main>'\n");
}

#[test]
fn the_compiler_describes_itself() {
    let project = Project::new(&[]);
    assert_contains(&project.spinel(&["licenses"]).success(), "Philip Hazel");
    assert_contains(&project.spinel(&["manpage"]).success(), "\\-\\-backend");
    for shell in ["bash", "fish", "zsh"] {
        let completions = project.spinel(&["completions", shell]).success();
        ["no-infer", "bisect", "clean"].iter().for_each(|word| assert_contains(&completions, word));
    }
}
