//! Sources as people save them, a hostile world around a running program, and the fuzzers.

mod support;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use support::{Outcome, Project, QUICKLY, assert_contains, in_checkout};

const SIGINT: i32 = 2;
const SIGPIPE: i32 = 13;
const SIGTERM: i32 = 15;

fn run(source: impl AsRef<[u8]>) -> Outcome {
    let project = Project::new(&[]);
    project.write("main.rb", source);
    project.spinel(&[QUICKLY, "-E", "main.rb"])
}

fn build(project: &Project, source: &str) -> PathBuf {
    project.write("main.rb", source);
    project.spinel(&[QUICKLY, "main.rb"]).success();
    project.path("main")
}

/// Starts the program, and waits for its first line.
fn start(project: &Project, source: &str) -> (Child, impl Read + use<>) {
    let mut command = Command::new(build(project, source));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    (child, output)
}

/// The signal that ended the program after it was sent `signal`, and what it printed meanwhile.
fn interrupt(source: &str, signal: i32) -> (Option<i32>, String) {
    let project = Project::new(&[]);
    let (mut child, mut output) = start(&project, source);
    project.run("sh", &["-c", &format!("kill -{signal} {}", child.id())]).success();
    let mut rest = String::new();
    output.read_to_string(&mut rest).unwrap();
    (child.wait().unwrap().signal(), rest)
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let source = "größe = <<~TEXT\n  a\n  b\nTEXT\np größe, __LINE__, 'x\ny'\n";
    let saved_on_windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(run(saved_on_windows).success(), "\"a\\nb\\n\"\n5\n\"x\\ny\"\n");
}

#[test]
fn a_declared_encoding_is_the_encoding_of_literals() {
    let source =
        b"# encoding: iso-8859-1\ncaf\xe9 = '\xe9'\np caf\xe9.encode('UTF-8'), __ENCODING__";
    assert_eq!(run(source).success(), "\"é\"\n#<Encoding:ISO-8859-1>\n");
    assert_contains(&run(b"puts '\xe9'").failure(), "invalid multibyte char");
    assert_contains(&run(b"\xff\xfep\0 \x001\0").failure(), "UTF-16");
}

#[test]
fn a_path_is_only_text() {
    let name = "it's \"$(touch x)\" \\ */ ??/é.rb";
    let project = Project::new(&[(name, "puts __FILE__, caller(0)")]);
    let printed = project.spinel(&["--backend=c", "-E", name]).success();
    assert_eq!(printed, format!("{name}\n{name}:1:in '<main>'\n"));
    assert!(!project.path("x").exists());
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let chain = format!("p 1{}", "+1".repeat(500_000));
    let brackets = format!("{}{}", "[".repeat(50_000), "]".repeat(50_000));
    for source in [chain, brackets] {
        assert_eq!(run(source).failure().matches("nesting too deep").count(), 1);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let project = Project::new(&[]);
    let (mut child, output) = start(&project, "loop { puts 'more' }");
    drop(output);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGPIPE));
}

#[test]
fn a_full_disk_is_an_error() {
    let project = Project::new(&[]);
    let source = "File.write('/dev/full', 'x') rescue warn $!.class; puts 'lost'; $stdout.flush";
    let mut command = Command::new(build(&project, source));
    let errors = Outcome::of(command.stdout(File::create("/dev/full").unwrap())).failure();
    assert!(errors.starts_with("Errno::ENOSPC\n"), "{errors}");
    assert_contains(&errors, "No space left on device");
}

#[test]
fn a_signal_runs_ensure_clauses_and_exit_handlers() {
    let source = "at_exit { puts 'bye' }; begin; puts 'ready'; sleep; ensure; p $!.class; end";
    assert_eq!(interrupt(source, SIGTERM), (Some(SIGTERM), "SignalException\nbye\n".into()));
}

#[test]
fn a_signal_ends_a_loop_that_never_looks_for_one() {
    let source = "puts 'ready'; $stdout.flush; n = 0; n = (n + 1) & 255 while true";
    assert_eq!(interrupt(source, SIGTERM).0, Some(SIGTERM));
}

#[test]
fn ctrl_c_can_be_rescued() {
    let source = format!(
        "trap({SIGINT}, 'DEFAULT'); begin; puts 'ready'; sleep; rescue Interrupt; puts 'saved'; end"
    );
    assert_eq!(interrupt(&source, SIGINT), (None, "saved\n".into()));
}

#[test]
fn a_signal_reaches_a_block_that_calls_nothing() {
    let source = "begin; puts 'ready'; $stdout.flush; loop(&proc {}); rescue SignalException; puts 'saved'; end";
    assert_eq!(interrupt(source, SIGTERM), (None, "saved\n".into()));
}

#[test]
fn the_fuzzers_find_nothing_in_their_first_cases() {
    let project = Project::new(&[]);
    for name in ["format", "json", "lowering", "marshal", "methods", "pack", "regexp", "strftime"] {
        let fuzzer = in_checkout(&format!("tests/fuzz/{name}.rb"));
        let args = [QUICKLY, "--no-infer", "-E", fuzzer.to_str().unwrap(), "1", "2000"];
        let outcome = project.spinel(&args);
        let last_case = outcome.stdout.lines().last().unwrap_or_default();
        assert_eq!(outcome.status, Some(0), "{name}: {last_case}\n{}", outcome.stderr);
    }
}
