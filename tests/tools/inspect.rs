//! `spinel inspect`.

use crate::folder::{Folder, Run};

const PROGRAM: &str = "\
class Shape
  def scale(size, by) = size * by
  def depth(n) = n == 0 ? 0 : depth(n - 1) + 1
  def pick(name) = send(name, 2)
  def unused(text) = text.size
  def all = [scale(1, 2), scale(1.5, 2)]
end
p Shape.new.all, Shape.new.pick(:depth)
";

fn inspect(options: &str) -> Run {
    Folder::new(PROGRAM).run(&format!("spinel inspect app.rb {options}"))
}

#[test]
fn the_trace_shows_types_cycles_and_constants() {
    inspect("--trace")
        .says("┌ Shape#scale(Float, Integer) app.rb:2")
        .says("↺ Shape#depth(Integer) is in a cycle")
        .says("(constants: :depth)");
    inspect("--trace --no-constant-propagation").exits(0).does_not_say("constants:");
}

#[test]
fn inference_starts_from_a_chosen_call() {
    inspect("--call 'Shape#unused(String)'")
        .exits(0)
        .says("Shape#unused(String) on Shape -> Integer");
    inspect("--call 'Shape#absent'").exits(4).says("Shape has no method absent");
}

#[test]
fn instances_are_listed_and_capped() {
    let for_floats = "Shape#scale(Float, Integer) on Shape -> Float";
    inspect("--instances").says(for_floats).says("of Integer | Float, made by Shape#all at line 6");
    inspect("--instances --max-copies 0").exits(0).does_not_say(for_floats);
}

#[test]
fn every_stage_can_be_dumped_for_one_method() {
    let stages = [
        ("ast", "DefNode 2: def scale"),
        ("hir", "scale"),
        ("types", "size * by: Integer | Float"),
        ("mir", "Shape#scale"),
        ("c", "return"),
        ("clif", "block0"),
        ("vcode", "ret"),
        ("asm", "ret"),
    ];
    for (stage, part) in stages {
        inspect(&format!("--dump {stage} --method scale"))
            .exits(0)
            .says(part)
            .does_not_say("depth");
    }
}

#[test]
fn passes_and_inlining_have_switches() {
    inspect("--method all --before floats --after floats")
        .says("; before floats")
        .says("; after floats");
    inspect("--method all --after floats --no-pass floats").exits(4).says("nothing matches");
    let [usual, kept_apart] = ["", "--no-inline 'Shape#scale'"]
        .map(|switch| inspect(&format!("--dump mir --method all {switch}")).exits(0).text);
    assert_ne!(usual, kept_apart);
}
