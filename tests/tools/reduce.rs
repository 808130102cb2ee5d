//! `spinel reduce` and `spinel flatten`.

use crate::folder::{Folder, LEDGER};
use crate::support::has;

/// A candidate is kept while CRuby runs it well, and the binary prints something else.
const ORACLE: &str = r#"
ruby --disable-gems "$1" || exit 1
spinel diff --no-minimize --flag=--backend=cranelift "$1" | grep -q ^output-diff
"#;

fn comes_down_to_ten_lines(fault: &str, culprit: &str) {
    if has("ruby") {
        let folder = Folder::new(LEDGER).with_script("oracle", ORACLE).planting(fault);
        let run =
            folder.run("spinel reduce app.rb --oracle-cmd 'oracle {}'").exits(0).says(culprit);
        assert!(run.text.lines().count() <= 10, "{}", run.text);
    }
}

#[test]
fn a_fault_in_a_back_end_is_reduced() {
    comes_down_to_ten_lines("cranelift", ".abs");
}

#[test]
#[ignore = "it builds a hundred candidates"]
fn a_fault_in_the_optimiser_is_reduced() {
    comes_down_to_ten_lines("optimiser", "OPENING_BALANCE");
}

#[test]
#[ignore = "it builds a hundred candidates"]
fn a_fault_in_the_runtime_is_reduced() {
    comes_down_to_ten_lines("runtime", ".pred");
}

#[test]
fn an_internal_error_names_its_place_and_can_be_reduced() {
    let folder = Folder::new("puts 1\ndef calm = 2\ndef panic = 3\np calm\n").planting("panic");
    let run = folder.run("spinel app.rb").exits(1);
    run.says("internal compiler error at app.rb:3").says("spinel reduce");
    let reduced = folder.run("spinel reduce app.rb -- --backend=cranelift").exits(0);
    assert_eq!(reduced.text.trim(), "def panic = 3");
}

#[test]
fn an_unresolved_call_is_kept() {
    let folder = Folder::new("puts 1\nputs 2.no_such_method\nputs 3\n");
    let run = folder.run("spinel reduce app.rb --oracle unresolved").exits(0);
    assert_eq!(run.text.trim(), "2.no_such_method");
}

#[test]
fn no_input_is_replaced_and_a_sound_program_is_refused() {
    let folder = Folder::new("puts 1\nputs 2\n");
    folder.run("spinel reduce app.rb --oracle-cmd true -o app.rb").exits(4).says("is an input");
    folder.run("spinel flatten app.rb -o ./app.rb").exits(4).says("is an input");
    folder.run("spinel reduce app.rb --oracle-cmd false").exits(4).says("does not show");
    assert_eq!(folder.read("app.rb"), "puts 1\nputs 2\n");
}

#[test]
fn a_flattened_program_behaves_the_same() {
    let main = "x = 1\nrequire_relative 'lib/frozen'\nrequire_relative 'lib/frozen'\n\
                def later = require_relative('lib/latin')\np later, later, x, 'a'.frozen?\n";
    let frozen = "# frozen_string_literal: true\nx = 2\np 'b'.frozen?, File.basename(__FILE__)\n";
    let latin = "\u{feff}# encoding: utf-8\np __dir__.end_with?('lib')\nreturn\np :never\n";
    let folder = Folder::new(main).with("lib/frozen.rb", frozen).with("lib/latin.rb", latin);
    let line =
        "spinel flatten app.rb -o flat.rb && rm -r lib && spinel --backend=cranelift -E flat.rb";
    assert_eq!(folder.run(line).text, "true\n\"frozen.rb\"\ntrue\ntrue\nfalse\n1\nfalse\n");
}
