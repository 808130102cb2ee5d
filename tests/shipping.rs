//! Building a project into one executable, and running it once the project is gone.

mod support;

use std::fs;
use std::process::Command;

use support::{Outcome, Project, QUICKLY, assert_contains, has};

/// What `main.rb` prints, on both streams, with its sources removed.
fn ship(project: &Project, options: &[&str]) -> String {
    let executable = project.outside("program");
    let mut compiler = project.compiler(&[QUICKLY, "main.rb", "-o"]);
    Outcome::of(compiler.arg(&executable).args(options)).success();
    fs::remove_dir_all(project.folder()).unwrap();
    Outcome::of(Command::new(executable).current_dir("/")).text()
}

fn run(source: &str, options: &[&str]) -> String {
    ship(&Project::new(&[("main.rb", source)]), options)
}

#[test]
fn globbed_and_autoloaded_files_are_compiled_in() {
    let main = r##"
        $LOAD_PATH.unshift File.expand_path("lib", __dir__)
        autoload :Late, "late"
        Dir["#{__dir__}/plugins/*.rb"].each { |path| require path }
        puts Late
    "##;
    let project = Project::new(&[
        ("main.rb", main),
        ("lib/late.rb", "Late = 'late'"),
        ("plugins/a.rb", "puts 'a'"),
        ("plugins/b.rb", "puts 'b'"),
    ]);
    assert_eq!(ship(&project, &["--closed-world"]), "a\nb\nlate\n");
}

#[test]
fn only_the_files_named_by_embed_go_in() {
    let main = r##"
        p File.read("#{__dir__}/data/a.txt"), File.size("data/deep/b.txt"), Dir.glob("data/**/*")
        p File.exist?("#{__dir__}/secret.txt"), (File.write("data/a.txt", "") rescue $!.class)
    "##;
    let project = Project::new(&[
        ("main.rb", main),
        ("data/a.txt", "one"),
        ("data/deep/b.txt", "three"),
        ("secret.txt", "hunter2"),
    ]);
    assert_eq!(
        ship(&project, &["--embed", "data"]),
        "\"one\"\n5\n[\"data/a.txt\", \"data/deep\", \"data/deep/b.txt\"]\nfalse\nErrno::EROFS\n"
    );
}

#[test]
fn a_missing_feature_stops_the_build_only_if_it_is_unconditional() {
    let build = Project::new(&[("main.rb", "require 'no_such'")]).spinel(&["main.rb"]);
    assert_contains(&build.failure(), "cannot find `no_such`\n --> main.rb:1:1");
    assert_eq!(
        run("begin; require 'no_such'; rescue LoadError; p $!.path; end", &[]),
        "\"no_such\"\n"
    );
}

#[test]
fn a_closed_world_runs_only_the_texts_that_it_can_see() {
    let printed = run("x = 2; p eval('x + 1'); $stdout.flush; eval(x.to_s)", &["--closed-world"]);
    assert!(printed.starts_with("3\n") && printed.contains("needs the evaluator"), "{printed}");
}

#[test]
fn integers_wrap_or_raise_at_64_bits_if_asked() {
    let source = "most = 2**62 - 1 + 2**62; p most, (most + 1 rescue $!.class)";
    assert_eq!(
        run(source, &["--int-overflow=wrap"]),
        "9223372036854775807\n-9223372036854775808\n"
    );
    assert_eq!(run(source, &["--int-overflow=raise"]), "9223372036854775807\nRangeError\n");
}

#[test]
fn a_bundle_brings_its_gems_and_their_data() {
    let gemspec = "Gem::Specification.new('greet', '1.0') { |s| s.summary = s.author = 'greet' }";
    let library =
        "GREETING = File.read(File.join(__dir__, '../data/text')), File.read(__FILE__, 5)";
    let project = Project::new(&[
        ("main.rb", "require 'bundler/setup'; Bundler.require; puts GREETING"),
        ("Gemfile", "gem 'greet', path: 'greet'"),
        ("greet/greet.gemspec", gemspec),
        ("greet/lib/greet.rb", library),
        ("greet/data/text", "hello"),
    ]);
    if has("bundle") {
        project.run("bundle", &["lock", "--local"]).success();
        assert_eq!(ship(&project, &[]), "hello\nGREET\n");
    }
}
