//! A program that links only the core that it reaches. Each program here is tiny, so that nothing
//! else keeps the part that it needs. The expected output is CRuby's.

mod support;

use std::fs;

use support::{Outcome, Project, assert_contains};

const WHOLE: &str = "linked: the whole core library";

/// Builds `app`, and gives what the compiler says of its contents.
fn build(source: &str) -> (Project, String) {
    let project = Project::new(&[("app.rb", source)]);
    let said = project.spinel(&["--backend=cranelift", "--core=reached", "--verbose", "app.rb"]);
    (project, said.text())
}

fn run_trimmed(source: &str) -> Outcome {
    let (project, said) = build(source);
    assert!(!said.contains(WHOLE), "{said}");
    project.run(project.path("app"), &[])
}

#[test]
fn hello_world_links_only_what_it_reaches() {
    let project = Project::new(&[("app.rb", "puts 'hi'\n")]);
    project.spinel(&["app.rb"]).success();
    assert_eq!(project.run(project.path("app"), &[]).success(), "hi\n");
    let binary = fs::read(project.path("app")).unwrap();
    let has = |text: &str| binary.windows(text.len()).any(|window| window == text.as_bytes());
    assert!(has("sp_stdout_write"));
    for absent in ["pcre2_", "sp_format", "sp_coroutine_new", "marshal", "each_slice", "Rational"] {
        assert!(!has(absent), "it has {absent}");
    }
}

#[test]
fn what_the_runtime_calls_back_is_kept() {
    let cases = [
        ("File.write('/dev/full', 'x')", "(Errno::ENOSPC)"),
        ("Time.at(0).strftime('%99999999Y')", "(Errno::ERANGE)"),
        ("def f = f\nf", "(SystemStackError)"),
        ("def f(a:) = a\nf(b: 1)", "missing keyword: :a (ArgumentError)"),
        ("def f = yield\nf", "no block given (yield) (LocalJumpError)"),
        ("[1].freeze << 2", "can't modify frozen Array: [1] (FrozenError)"),
        ("1.nope", "undefined method 'nope' for an instance of Integer (NoMethodError)"),
        ("Nope", "uninitialized constant Nope (NameError)"),
        ("format('%<a>d', {})", "key<a> not found (KeyError)"),
        ("['a'].pack('C')", "no implicit conversion of String into Integer (TypeError)"),
        ("Regexp.new('(')", "(RegexpError)"),
        ("Fiber.new { raise 'in a fiber' }.resume", "in a fiber (RuntimeError)"),
    ];
    for (source, message) in cases {
        assert_contains(&run_trimmed(source).failure(), message);
    }
}

#[test]
fn names_are_followed_through_symbols_and_hooks() {
    let cases = [
        ("p [1, 2].send(:max), [3, 4].each_slice(1).to_a", "2\n[[3], [4]]\n"),
        ("p 'a'.respond_to?(:swapcase), defined?(Comparable)", "true\n\"constant\"\n"),
        ("class Array; alias top last; private :first; end\np [1, 2].top", "2\n"),
        ("p 5.method(:pred).call, Encoding::SJIS.name", "4\n\"Windows-31J\"\n"),
        ("$; = ','\np $-F, $PROGRAM_NAME.nil?", "\",\"\nfalse\n"),
    ];
    for (source, expected) in cases {
        assert_eq!(run_trimmed(source).success(), expected, "{source}");
    }
}

#[test]
fn the_programs_own_methods_are_found_wherever_they_are() {
    let cases = [
        "class R < Regexp; def f = 'a'; end\nputs R.new('a').match('a').regexp.f.swapcase",
        "module M; def members = 'a'; end
         class S < Struct.new(:x); extend M; end
         puts S.members.swapcase",
    ];
    for source in cases {
        assert_eq!(run_trimmed(source).success(), "A\n", "{source}");
    }
}

#[test]
fn a_computed_name_or_reflection_keeps_the_whole_core() {
    let cases = [
        ("p 'a'.send(\"up#{'case'}\")", "may be given a computed name", "\"A\"\n"),
        ("p Object.const_get('Ra' + 'tional')", "may be given a computed name", "Rational\n"),
        ("p Comparable.instance_methods.size", "may reflect on it", "7\n"),
        ("p Comparable.dup.instance_methods(false).size", "may reflect on it", "7\n"),
        ("p ENV.singleton_class.instance_methods(false).size > 40", "may reflect on it", "true\n"),
        ("class B < Struct; def self.f = members; end\np B.new(:a).f", "may reflect", "[:a]\n"),
    ];
    for (source, cause, expected) in cases {
        let (project, said) = build(source);
        assert_contains(&said, WHOLE);
        assert_contains(&said, cause);
        assert_eq!(project.run(project.path("app"), &[]).success(), expected);
    }
}

#[test]
fn every_helper_that_c_calls_is_declared() {
    let read_all = |pattern: &str| -> String {
        let root = glob::Pattern::escape(&support::in_checkout("runtime").to_string_lossy());
        let paths = glob::glob(&format!("{root}/{pattern}")).unwrap();
        paths.map(|path| fs::read_to_string(path.unwrap()).unwrap()).collect()
    };
    let (callbacks, libraries) = (read_all("core/language/callbacks.rb"), read_all("lib/**/*.rb"));
    let c = read_all("c/**/*.c");
    let quoted_after = |start| c.split(start).skip(1).filter_map(|rest| rest.split('"').next());
    for helper in quoted_after("SP_CALL_CORE(\"") {
        // A bundled library is the program's own code, all of which is kept.
        let is_bundled = libraries.contains(&format!("def {helper}("));
        assert!(callbacks.contains(helper) || is_bundled, "callbacks.rb lacks {helper}");
    }
    for class in quoted_after("sp_raise(\"").filter(|class| !class.starts_with("JSON")) {
        assert!(callbacks.contains(class), "callbacks.rb lacks {class}");
    }
}
