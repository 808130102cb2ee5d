//! What the compiler reports in place of, or beside, an executable; and the tools that compare those.

use serde_json::Value;

use crate::folder::{Folder, LEDGER};
use crate::support::has;

const SLOW_LOOP: &str = include_str!("programs/slow_loop.rb");

#[test]
fn rbs_is_inferred() {
    Folder::new(LEDGER)
        .run("spinel --emit-rbs app.rb")
        .says("@entries: Array[Entry]")
        .says("def self.drift: (Float, Float) -> Float");
}

#[test]
fn rbs_validates_the_signatures_of_every_benchmark() {
    if !has("rbs") {
        return;
    }
    let line = r#"for program in "$BENCHMARKS"/*.rb; do
        spinel --emit-rbs "$program" -o app.rbs && rbs -I . validate || { echo "$program"; exit 1; }
    done"#;
    let benchmarks = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/benchmarks");
    Folder::new("").with_variable("BENCHMARKS", benchmarks).run(line).exits(0);
}

#[test]
fn types_are_given_by_the_span_of_each_expression() {
    let source = "def area(side) = side * 1.5\nputs area(2)\n";
    let report: Value =
        serde_json::from_str(&Folder::new(source).run("spinel --emit-types app.rb").text).unwrap();
    let text_of = |record: &Value| {
        &source
            [record["start"].as_u64().unwrap() as usize..record["end"].as_u64().unwrap() as usize]
    };
    let find = |list: &str, text| {
        let found = report[list].as_array().unwrap().iter().find(|record| text_of(record) == text);
        found.unwrap_or_else(|| panic!("no {text} in {report:#}")).clone()
    };
    assert_eq!(find("types", "side * 1.5")["type"], "Float");
    assert_eq!(find("types", "side")["type"], "Integer");
    assert_eq!(find("calls", "side * 1.5")["dispatch"], "direct");
}

#[test]
fn a_widening_is_traced_to_its_cause() {
    Folder::new(SLOW_LOOP)
        .run("spinel -c --warn-widen app.rb")
        .says("the result of Sensor#scale is untyped")
        .says("because app.rb:3:");
}

#[test]
fn symbols_and_representations() {
    let folder = Folder::new(LEDGER);
    folder.run("spinel --dump-repr app.rb").says("param Statement.drift actual: double");
    folder.run("spinel --emit-symbol-map app.rb").says(r#""ruby": "Ledger#balance""#);
    folder.run("spinel --profile --backend=cranelift app.rb && nm app").says("Ledger#balance");
}

#[test]
fn allocations_are_reported_once_for_each_stack() {
    let folder = Folder::new("def make(n) = [[n], [n]]\n$kept = Array.new(500) { make(it) }\n");
    folder
        .run("SPINEL_ALLOC_REPORT=report spinel --profile --backend=cranelift -E app.rb")
        .exits(0);
    let report = folder.read("report");
    let counts: Vec<&str> = report
        .lines()
        .filter_map(|line| line.split_once("make (app.rb:1) "))
        .map(|(_, n)| n)
        .collect();
    assert_eq!(counts, ["1500"], "{report}");
}

#[test]
fn cost_shows_what_a_compiler_without_inference_loses() {
    let source = "Point = Struct.new(:x)\ndef sum(by)\n  total = 0.0\n  \
                  5000.times { total += Point.new(it).x * by }\n  total\nend\np sum(1.5)\n";
    let folder = Folder::new(source)
        .with_script("good", r#"exec spinel "$@""#)
        .with_script("poor", r#"exec spinel --no-infer "$@""#);
    for measure in ["repr", "ops", "alloc"] {
        folder.run(&format!("spinel cost {measure} ./good ./good app.rb")).exits(0);
    }
    folder.run("spinel cost repr ./good ./poor app.rb").exits(1).says("double -> boxed");
    folder.run("spinel cost ops ./good ./poor app.rb").exits(1).says("more lookups inside a loop");
    folder.run("spinel cost alloc ./good ./poor app.rb").exits(1).says("GREW");
}

#[test]
fn scale_times_every_shape() {
    Folder::new("").run("spinel scale 1 2").exits(0).says("TopLevel\n  K=1").says("inference");
}
