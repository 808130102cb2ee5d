//! `spinel bisect`, and the files of decisions that it works through.

use crate::folder::{Folder, LEDGER};

const SMALL: &str = "def twice(x) = x * 2\nputs twice(21)\n";

fn bisect(options: &str) -> String {
    format!("spinel bisect app.rb {options} -- --backend=cranelift")
}

#[test]
fn names_the_planted_decision() {
    let run = Folder::new(LEDGER).planting("optimiser").run(&bisect(""));
    run.exits(0).says("key bind-constant@app.rb:41:13");
}

#[test]
fn finds_a_pair_that_is_wrong_only_together() {
    let oracle = r#"test "$(grep -c -e ^specialise@app.rb:1: -e ^prove@app.rb:1: "$SPINEL_DECISIONS")" != 2"#;
    Folder::new(SMALL)
        .with_script("oracle", oracle)
        .run(&bisect("--oracle-cmd oracle"))
        .exits(0)
        .says("these 2 of")
        .says("key prove@app.rb:1:1\nkey specialise@app.rb:1:1");
}

#[test]
fn each_other_status() {
    let folder = Folder::new(SMALL).with("right", "42\n").with("wrong", "43\n");
    folder.run(&bisect("--expected wrong")).exits(1).says("every decision denied");
    folder.run(&bisect("--expected right")).exits(2).says("nothing to bisect");
    folder.run(&bisect("--oracle-cmd 'exit 125'")).exits(3).says("inconclusive");
    folder.run(&bisect("--expected absent")).exits(4).says("cannot read absent");
    Folder::new("p Process.pid").run(&bisect("")).exits(3).says("the same twice");
}

#[test]
fn a_compile_given_its_own_log_is_the_compile_that_wrote_it() {
    let folder = Folder::new(LEDGER).with("none", "# nothing is allowed\n");
    let logged = folder.run("spinel -S app.rb --decisions-log=log").exits(0).text;
    assert!(logged == folder.run("spinel -S app.rb --decisions=log").text);
    folder.run("spinel -c app.rb --decisions=none --decisions-log=log").exits(0);
    assert_eq!(folder.read("log"), "");
}

#[test]
fn a_log_replaces_only_a_log_and_a_list_holds_only_keys() {
    let folder = Folder::new(SMALL).with("notes", "precious\n");
    folder.run("spinel -c app.rb --decisions-log=notes").exits(1).says("--force");
    folder.run("spinel -c app.rb --decisions=notes").exits(1).says("notes:1: not a decision's key");
    assert_eq!(folder.read("notes"), "precious\n");
}
