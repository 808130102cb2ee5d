//! `spinel diff`. A script stands in for CRuby, except where the test is about real answers.

use crate::folder::{Folder, LEDGER};
use crate::support::has;

const DIFF: &str = "spinel diff --flag=--backend=cranelift --no-minimize app.rb";

/// The reference runs these commands, whatever the program is.
fn against(commands: &str, source: &str) -> Folder {
    let script = format!("case \"$*\" in *RUBY_VERSION*) printf 4.0.0; exit;; esac\n{commands}");
    Folder::new(source).with_script("ruby", &script)
}

#[test]
fn same_despite_addresses_and_with_shared_arguments_and_input() {
    let reference = r##"echo "#<Object:0x00007f0000000010>"; shift 3; echo "$@"; cat"##;
    against(reference, "p Object.new; puts ARGV.join(' '); puts $stdin.read")
        .run(&format!("echo input | {DIFF} -- one two"))
        .exits(0)
        .says("same: app.rb");
}

#[test]
fn output_diff() {
    against("echo 1", "puts 2").run(DIFF).exits(1).says("output-diff: app.rb").says("-1\n+2\n");
}

#[test]
fn another_exit_status_is_an_output_diff() {
    against("exit 3", "exit 4").run(DIFF).exits(1).says("output-diff").says("ruby:   exit 3");
}

#[test]
fn exception_diff() {
    against("echo \"app.rb:1:in '<main>': no (TypeError)\" >&2; exit 1", "raise 'no'")
        .run(DIFF)
        .exits(1)
        .says("exception-diff")
        .says("TypeError: no")
        .says("RuntimeError: no");
}

#[test]
fn a_timeout_kills_what_the_program_started() {
    let folder = against("true", "spawn('echo $$ > child; exec sleep 600'); sleep");
    folder.run(&format!("{DIFF} --timeout 2")).exits(1).says("timeout: app.rb");
    folder.run("grep -s '^State:.*[RS] ' /proc/$(cat child)/status").does_not_say("State");
}

#[test]
fn nondeterministic() {
    against("echo 1", "puts Process.pid").run(DIFF).exits(1).says("nondeterministic: app.rb");
}

#[test]
fn compile_error() {
    against("true", "def (").run(DIFF).exits(2).says("compile-error: app.rb");
}

#[test]
fn link_error() {
    let line = format!("{DIFF} --flag=--link=-lno_such_library");
    against("true", "nil").run(&line).exits(2).says("link-error: app.rb");
}

#[test]
fn crash() {
    against("true", "Process.kill(:ABRT, Process.pid); sleep")
        .run(DIFF)
        .exits(3)
        .says("crash: app.rb");
}

#[test]
fn own_errors() {
    let folder = against("true", "nil");
    folder.run("spinel diff --ruby ./absent app.rb").exits(4).says("Install CRuby");
    folder.run("spinel diff absent.rb").exits(4).says("cannot read absent.rb");
    folder.run("spinel-diff --no-such-option app.rb").exits(4);
    folder.run("SPINEL=./absent spinel diff app.rb").exits(4).says("no compiler at ./absent");
}

#[test]
fn a_reader_that_leaves_early_gets_no_error() {
    assert_eq!(against("echo 1", "puts 2").run(&format!("{DIFF} | true")).text, "");
}

#[test]
fn another_compiler_and_another_tool_come_from_the_environment() {
    let folder = against("true", "nil")
        .with_script("other", "echo from the other >&2; exit 1")
        .with_script("spinel-greet", "echo hello $1");
    folder.run(&format!("SPINEL=./other {DIFF}")).exits(2).says("from the other");
    folder.run("spinel greet you").exits(0).says("hello you");
}

#[test]
fn a_difference_is_minimised_and_reported() {
    if !has("ruby") {
        return;
    }
    let source = "def gap(x) = x.abs\nputs 'unrelated'\nputs gap(1.5)\n";
    let folder = Folder::new(source).planting("cranelift");
    let line = "spinel diff --flag=--backend=cranelift --emit-issue issue.md app.rb";
    folder.run(line).exits(1).says("minimized:");
    folder
        .run("cat issue.md")
        .says("# output-diff: app.rb")
        .says("```ruby\ndef gap(x) = x.abs\nputs gap");
    assert_eq!(folder.read("app.rb"), source);
}

#[test]
fn backends_names_the_layer_of_each_planted_fault() {
    if !has("ruby") {
        return;
    }
    let verdicts = [
        ("none", 0, "all agree"),
        ("cranelift", 1, "the fault is in the cranelift back end"),
        ("optimiser", 1, "the fault is in inference or the optimiser"),
        ("runtime", 1, "the fault is in the front end, the shared lowering or the runtime"),
    ];
    for (fault, status, verdict) in verdicts {
        let run = Folder::new(LEDGER).planting(fault).run("spinel diff --backends app.rb");
        run.exits(status).says(&format!("verdict: {verdict}"));
    }
}

#[test]
fn backends_are_compared_with_each_other_without_cruby() {
    Folder::new("def gap(x) = x.abs\nputs gap(1.5)\n")
        .planting("cranelift")
        .run("spinel diff --backends --ruby ./absent app.rb")
        .exits(1)
        .says("verdict: the back ends disagree");
}
