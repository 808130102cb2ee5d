//! `spinel doctor`.

use crate::folder::Folder;

const SLOW_LOOP: &str = include_str!("programs/slow_loop.rb");

#[test]
fn a_sound_program_passes_every_leg() {
    let folder = Folder::new("require 'json'\nputs 1\n")
        .with_script("ruby", "case \"$*\" in *RUBY_VERSION*) printf 4.0.0;; *) echo 1;; esac");
    folder.run("spinel doctor --only requires app.rb").exits(0).says("compiles in");
    let folder = folder.with("app.rb", "puts 1\n");
    let run = folder.run("spinel doctor --behavior app.rb").exits(0);
    let legs =
        ["build", "unsupported", "unresolved", "inference", "advice", "requires", "behavior"];
    assert_eq!(run.text, legs.map(|leg| format!("{leg}: ok\n")).concat());
    assert_eq!(folder.run("spinel doctor --quiet --skip build app.rb").exits(0).text, "");
}

#[test]
fn errors_give_status_one() {
    Folder::new("def (").run("spinel doctor app.rb").exits(1).says("build: error");
    Folder::new("'a'.crypt('bc')")
        .run("spinel doctor --only unsupported app.rb")
        .exits(1)
        .says("app.rb:1:1: String#crypt is not implemented");
    Folder::new("p 1.lenght if ARGV[0]\np Strnig\n")
        .run("spinel doctor --only unresolved app.rb")
        .exits(1)
        .says("Integer has no method `lenght`")
        .says("the constant Strnig is not defined");
}

#[test]
fn advice_ranks_by_loop_depth_through_calls_and_says_why() {
    let run = Folder::new(SLOW_LOOP).run("spinel doctor --only advice --json app.rb").exits(0);
    let report: serde_json::Value = serde_json::from_str(&run.text).unwrap();
    let first = &report["legs"][0]["findings"][0];
    assert_eq!(first["line"], 6);
    assert_eq!(first["message"], "`*` works on boxed values, at loop depth 2");
    run.says("because app.rb:3:").says("help:");
}
