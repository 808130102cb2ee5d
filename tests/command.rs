//! The command line: what each option does, and what bad input gets.

mod support;

use std::fs;
use std::os::unix::fs::symlink;

use support::{Outcome, Project, QUICKLY, assert_contains, has};

const HELLO: &str = "puts 'hi'\n";

const FAILING: &str = "\
def twice(number)
  doubled = number * 2
  print doubled
  raise ArgumentError, 'too big' if number > 1
end
twice(1)
twice(2)
";

fn app(source: &str) -> Project {
    Project::new(&[("app.rb", source)])
}

fn run(options: &[&str]) -> Outcome {
    Project::new(&[]).spinel(&[&[QUICKLY, "-E"], options].concat())
}

#[test]
fn a_program_becomes_an_executable_that_needs_only_libc_and_libm() {
    let project = app(HELLO);
    assert_eq!(project.spinel(&["app.rb"]).text(), "");
    assert_eq!(project.run("./app", &[]).success(), "hi\n");
    assert_eq!(fs::read_dir(project.folder()).unwrap().count(), 2);
    let dynamic = project.run("readelf", &["--dynamic", "app"]).success();
    assert_contains(&dynamic, "[libc.so");
    for line in dynamic.lines().filter(|line| line.contains("NEEDED")) {
        assert!(
            ["[libc.so", "[libm.so", "[ld-linux"].iter().any(|name| line.contains(name)),
            "{line}"
        );
    }
}

#[test]
fn the_output_goes_where_it_is_told() {
    let project = app(HELLO);
    project.spinel(&[QUICKLY, "app.rb", "-o", "../other name"]).success();
    assert_eq!(project.run(project.outside("other name"), &[]).success(), "hi\n");
    let refusal = project.spinel(&[QUICKLY, "app.rb", "-o", "none/app"]).failure();
    assert_contains(&refusal, "cannot write none/app");
    fs::create_dir(project.path("app")).unwrap();
    assert_contains(&project.spinel(&[QUICKLY, "app.rb"]).failure(), "app is a folder");
}

#[test]
fn no_output_replaces_a_source() {
    let sources = [
        ("app.rb", "require_relative 'part'"),
        ("part.rb", HELLO),
        ("unrelated.rb", HELLO),
        ("script", HELLO),
        ("app.c", "int mine;"),
        ("data.txt", "mine"),
    ];
    let project = Project::new(&sources);
    symlink("script", project.path("link")).unwrap();
    let attempts: [&[&str]; 9] = [
        &["app.rb", "-o", "app.rb"],
        &["app.rb", "-o", "./part.rb"],
        &["app.rb", "-o", "unrelated.rb"],
        &["app.rb", "-c", "-o", "part.rb"],
        &["app.rb", "--emit-rbs", "-o", "app.rb"],
        &["app.rb", "-c"],
        &["app.rb", "--embed", "data.txt", "-o", "data.txt"],
        &["script"],
        &["script", "-S", "-o", "link"],
    ];
    for attempt in attempts {
        assert_contains(&project.spinel(attempt).failure(), "choose another output with -o");
    }
    for (name, text) in sources {
        assert_eq!(project.read(name), text);
    }
}

#[test]
fn c_is_written_or_printed_with_or_without_its_lines() {
    let project = app(HELLO);
    for _ in 0..2 {
        project.spinel(&["-c", "app.rb"]).success();
    }
    let printed = project.spinel(&["-S", "app.rb"]).success();
    assert_eq!(printed, project.read("app.c"));
    assert_contains(&printed, "#line 1 \"app.rb\"");
    assert!(!project.spinel(&["-S", "--no-line-map", "app.rb"]).success().contains("#line"));
    assert_eq!(project.spinel(&["-S", "--no-line-map", "--line-map", "app.rb"]).success(), printed);
}

#[test]
fn a_run_gets_its_arguments_and_gives_its_status() {
    let project = app("p ARGV, $0; exit 3");
    let run = project.spinel(&[QUICKLY, "-E", "app.rb", "-o", "two words", "--help"]);
    assert_eq!(run.text(), "[\"-o\", \"two words\", \"--help\"]\n\"app.rb\"\n");
    assert_eq!(run.status, Some(3));
    assert_eq!(fs::read_dir(project.folder()).unwrap().count(), 1);
    assert_contains(&project.spinel(&["app.rb", "extra"]).failure(), "use -E");
}

#[test]
fn code_may_be_given_in_lines() {
    let printed = run(&["-e", "a = __LINE__", "-e", "p [a, __LINE__, __FILE__, RUBY_ENGINE]"]);
    assert_eq!(printed.success(), "[1, 2, \"-e\", \"spinel\"]\n");
}

#[test]
fn libraries_are_found_in_the_folders_given() {
    let project =
        Project::new(&[("app.rb", "require 'b'"), ("one/a.rb", "p :a"), ("two/b.rb", "p :b")]);
    let run = project.spinel(&[QUICKLY, "-I", "one", "-Itwo", "-r", "a", "-E", "app.rb"]);
    assert_eq!(run.success(), ":a\n:b\n");
}

#[test]
fn string_literals_are_frozen_only_on_request() {
    assert_eq!(run(&["-e", "p 'a'.frozen?"]).success(), "false\n");
    assert_eq!(run(&["--enable-frozen-string-literal", "-e", "p 'a'.frozen?"]).success(), "true\n");
}

#[test]
fn the_c_compiler_gets_the_options_for_it() {
    let logger = ("cc.sh", "echo \"$@\" >> \"$(dirname \"$0\")/log\"; exec cc \"$@\"");
    let project = Project::new(&[("app.rb", "def f(n) = n + 1; 9.times { f(it) }"), logger]);
    project.spinel(&["--cc=sh ./cc.sh", "-O1", "-g", "--link", "-Wl,-O1", "app.rb"]).success();
    assert_contains(&project.read("log"), " -O1 -g ");
    assert_contains(&project.read("log"), " -Wl,-O1 ");
}

#[test]
fn a_failed_link_leaves_the_old_executable() {
    let project = Project::new(&[("app.rb", HELLO), ("app", "old")]);
    assert_contains(&project.spinel(&[QUICKLY, "--link=-lno_such", "app.rb"]).failure(), "no_such");
    assert_eq!(project.read("app"), "old");
}

#[test]
fn the_version_is_told() {
    let expected = format!("spinel {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(Project::new(&[]).spinel(&["--version"]).success(), expected);
}

#[test]
fn every_syntax_error_is_shown_in_its_place() {
    let project = app("def f(a, a) end\nputs 'fine'\nx = 1 +* 2\n");
    let errors = project.spinel(&["app.rb"]).failure();
    for part in ["app.rb:1:10", "def f(a, a) end", "app.rb:3:10", "x = 1 +* 2"] {
        assert_contains(&errors, part);
    }
    assert!(!project.path("app").exists());
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let project = Project::new(&[("bad.rb", "def"), ("app.rb", HELLO)]);
    for args in [&["bad.rb"][..], &["-S", "app.rb"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.compiler(args);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(1));
    }
}

#[test]
fn what_is_missing_gets_a_plain_message() {
    let project = app(HELLO);
    assert_eq!(
        project.spinel(&["none.rb"]).failure(),
        "spinel: cannot read none.rb: No such file or directory (os error 2)\n"
    );
    assert_contains(&project.spinel(&["."]).failure(), "cannot read .");
    for backend in ["--backend=c", QUICKLY] {
        let refusal = project.spinel(&[backend, "--cc=no-such-cc", "app.rb"]).failure();
        assert_contains(&refusal, "cannot run the C compiler `no-such-cc`");
    }
    let no_rustc = Outcome::of(project.compiler(&["--backend=rust", "app.rb"]).env("PATH", ""));
    assert_contains(&no_rustc.failure(), "cannot run the Rust compiler `rustc`");
    assert_eq!(project.spinel(&["--no-such-option"]).status, Some(2));
}

#[test]
fn an_uncaught_exception_is_reported_as_cruby_does() {
    let project = app(FAILING);
    for options in [&["--backend=c"][..], &["--backend=rust"], &[QUICKLY], &[QUICKLY, "--no-infer"]]
    {
        let run = project.spinel(&[options, &["-E", "app.rb"]].concat());
        assert_eq!(run.stdout, "24");
        assert_eq!(
            run.failure(),
            "app.rb:4:in 'Object#twice': too big (ArgumentError)\n\tfrom app.rb:7:in '<main>'\n"
        );
    }
}

#[test]
fn a_file_may_have_a_bom_crlf_and_an_odd_name() {
    let name = "é \"q\" $x\\ */.rb";
    let project = Project::new(&[(name, "\u{feff}puts <<A\r\none\r\nA\r\nprint __FILE__\r\n")]);
    for backend in ["--backend=c", QUICKLY] {
        let run = project.spinel(&[backend, "-g", "-E", name]);
        assert_eq!(run.success(), format!("one\n{name}"));
    }
}

/// What gdb prints for these commands, on the program built with this option.
fn debug(option: &str, commands: &[&str]) -> String {
    let project = app(FAILING);
    project.spinel(&[option, "app.rb"]).success();
    let mut args = vec!["-batch", "-nx", "./app"];
    args.extend(commands.iter().flat_map(|command| ["-ex", command]));
    project.run("gdb", &args).text()
}

#[test]
fn gdb_steps_through_the_ruby() {
    if has("gdb") {
        let session = debug("--debug", &["break app.rb:2", "run", "next", "next"]);
        assert_contains(&session, "2\t  doubled = number * 2\n3\t  print doubled\n4\t  raise");
    }
}

#[test]
fn gdb_knows_the_lines_of_a_cranelift_build() {
    if has("gdb") {
        let session = debug(QUICKLY, &["break app.rb:3", "run", "backtrace"]);
        assert_contains(&session, "3\t  print doubled");
        assert_contains(&session, "at app.rb:6");
    }
}
