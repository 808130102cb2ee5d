//! `spinel probe`: a seeded slice of each finds nothing, and finds a fault that is planted for it.

use crate::folder::Folder;
use crate::support::has;

/// The mode that builds fastest.
const QUICK: &str = "--only backend=cranelift,inference=checked,world=closed";
/// `--check-types` would stop at a planted wrong proof, before it gave a wrong answer.
const UNCHECKED: &str = "--only backend=cranelift,inference=inferred,world=closed";

const PROGRAM: &str = "\
def first(n) = n + 1
def second(n) = n * 2
def total(list)
  sum = 0
  list.each { |item| sum = first(sum) + second(item) }
  count = 3
  first(sum) - second(count)
end
p total([1, 2, 3])
";

fn check(slice: &str, fault: &str, pins: &str, family: &str) {
    if !has("ruby") {
        return;
    }
    let folder = Folder::new(PROGRAM);
    folder.run(&format!("spinel probe {slice}")).exits(0).says("wrong: 0\nrefused: 0\n");
    let folder = folder.planting(fault);
    folder.run(&format!("spinel probe {slice} {pins} --out found")).exits(1).says(family);
    folder.run("cat found/summary.txt found/findings/1/finding.txt").exits(0).says(family);
}

#[test]
fn call_binding() {
    let pins = "--only given=reversed,keywords=required,double_splat=none --no-reduce --no-confirm";
    check(&format!("call-binding --random 60 {QUICK}"), "keywords", pins, "call: value");
}

#[test]
fn value_flow() {
    let pins = "--only read=add,type=integer,carrier=local,place=method --no-reduce --no-confirm";
    check(
        &format!("value-flow --random 40 {UNCHECKED}"),
        "nil",
        pins,
        "source: no-raise(NoMethodError)",
    );
}

#[test]
fn nil_narrowing() {
    let pins = "--only read=add,type=integer,fact=if,breaker=write --no-reduce --no-confirm";
    check(&format!("nil-narrowing --random 30 {UNCHECKED}"), "nil", pins, "crash");
}

#[test]
fn builtin_row() {
    let slice =
        format!("builtin-row --ops '^(Float#abs|Array#first|String#center)/' --strength 1 {QUICK}");
    check(&slice, "cranelift", "--only receiver=typed,count=same", "Float#abs/0");
}

#[test]
fn share_with_its_finding_reduced_to_the_factor_that_it_needs() {
    let pins = "--only route=instance_variable,mutation=append,made=unfrozen,read=equal";
    check(
        &format!("share --random 40 {QUICK}"),
        "copy",
        pins,
        ": read=equal,route=instance_variable\n",
    );
}

#[test]
fn random() {
    check(&format!("random --programs 12 {QUICK}"), "mask", "--no-reduce --no-confirm", ": value");
}

#[test]
fn order() {
    check("order app.rb", "order", "", "disagreement");
}

#[test]
fn dead_code() {
    check("dead-code --together app.rb", "boxed", "", "output-diff from an edit of kind Local");
}

#[test]
fn literal() {
    check("literal --bytes 600 app.rb", "text", "", r#"code: "u64""#);
}

#[test]
fn operand() {
    check("operand app.rb", "operands", "--no-reduce", "order: `+`");
}

#[test]
fn controls_find_nothing() {
    let folder = Folder::new(PROGRAM).planting("order");
    for control in ["null", "shift", "ids"] {
        folder.run(&format!("spinel probe order --control {control} app.rb")).exits(0);
    }
    folder.planting("text").run("spinel probe literal --control app.rb").exits(0);
}

#[test]
fn own_errors() {
    let folder = Folder::new("");
    folder.run("spinel probe share --only holder=absent").exits(4).says("no level `absent`");
    folder.run("spinel probe share --ruby ./absent").exits(4).says("Install CRuby");
    folder.run("spinel probe order absent.rb").exits(4).says("cannot read absent.rb");
}
