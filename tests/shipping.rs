//! Building a project into one executable, and running it once the project is gone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

struct Project {
    root: TempDir,
}

impl Project {
    /// `main.rb` is the program.
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project { root: TempDir::new().unwrap() };
        for (name, text) in files {
            let path = project.sources().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        project
    }

    fn sources(&self) -> PathBuf {
        self.root.path().join("my sources")
    }

    fn executable(&self) -> PathBuf {
        self.root.path().join("program")
    }

    fn compiler(&self, options: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spinel"));
        command.current_dir(self.sources()).env_remove("RUBYLIB");
        command.args(["--backend=cranelift", "main.rb", "-o"]).arg(self.executable()).args(options);
        command
    }

    /// What the program prints, on both streams, with its sources removed.
    fn ship(&self, options: &[&str]) -> String {
        let build = self.compiler(options).output().unwrap();
        assert!(build.status.success(), "{}", text(&build));
        fs::remove_dir_all(self.sources()).unwrap();
        text(&Command::new(self.executable()).current_dir(Path::new("/")).output().unwrap())
    }
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

fn run(source: &str, options: &[&str]) -> String {
    Project::new(&[("main.rb", source)]).ship(options)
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
    assert_eq!(project.ship(&["--closed-world"]), "a\nb\nlate\n");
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
        project.ship(&["--embed", "data"]),
        "\"one\"\n5\n[\"data/a.txt\", \"data/deep\", \"data/deep/b.txt\"]\nfalse\nErrno::EROFS\n"
    );
}

#[test]
fn a_missing_feature_stops_the_build_only_if_it_is_unconditional() {
    let build = Project::new(&[("main.rb", "require 'no_such'")]).compiler(&[]).output().unwrap();
    assert!(!build.status.success());
    assert!(text(&build).contains("cannot find `no_such`\n --> main.rb:1:1"), "{}", text(&build));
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
    let project = Project::new(&[
        ("main.rb", "require 'bundler/setup'; Bundler.require; puts GREETING"),
        ("Gemfile", "gem 'greet', path: 'greet'"),
        ("greet/greet.gemspec", gemspec),
        ("greet/lib/greet.rb", "GREETING = File.read(File.join(__dir__, '../data/text'))"),
        ("greet/data/text", "hello"),
    ]);
    let mut lock = Command::new("bundle");
    let Ok(locked) = lock.args(["lock", "--local"]).current_dir(project.sources()).output() else {
        eprintln!("skipped: there is no `bundle` on PATH");
        return;
    };
    assert!(locked.status.success(), "{}", text(&locked));
    assert_eq!(project.ship(&[]), "hello\n");
}
