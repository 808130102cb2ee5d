//! `spinel record` and `--profile-use`.

mod support;

use support::{Project, QUICKLY, assert_contains};

const PROGRAM: &str = r##"
class Circle; def area = 3; end
class Square; def area = 4; end

class Shapes
  %w[first last].each { |name| class_eval "def #{name}_of(list) = list.#{name}" }
end

def total(shape) = (1..100).sum { shape.area }

require File.expand_path(ARGV[1])
p total(Object.const_get(ARGV[0]).new), Shapes.new.last_of([1, 2]), PLUGIN
"##;

fn recorded() -> Project {
    let project = Project::new(&[("app.rb", PROGRAM), ("extra/plugin.rb", "PLUGIN = :loaded")]);
    let printed = project.spinel(&["record", "app.rb", "--", "Circle", "extra/plugin"]).success();
    assert_eq!(printed, "300\n2\n:loaded\n");
    project
}

#[test]
fn a_profile_closes_the_world_and_is_only_likely() {
    let project = recorded();
    project.spinel(&[QUICKLY, "--closed-world", "--profile-use=app.profile", "app.rb"]).success();
    let run = |shape| project.run(project.path("app"), &[shape, "extra/plugin"]).success();
    assert_eq!(run("Circle"), "300\n2\n:loaded\n");
    assert_eq!(run("Square"), "400\n2\n:loaded\n");
}

#[test]
fn recorded_receivers_are_the_predicted_ones() {
    let project = recorded();
    let c = project.spinel(&["--profile-use=app.profile", "--emit-types", "app.rb"]).success();
    assert_contains(&c, "Circle");
    let without = project.spinel(&["--emit-types", "app.rb"]).success();
    assert!(c.matches("Square").count() < without.matches("Square").count());
}

#[test]
fn a_stale_profile_changes_no_answer() {
    let project = recorded();
    project.write("app.rb", PROGRAM.replace("(1..100)", "(1..10)").replace("= 3", "= 0.5"));
    let args = [QUICKLY, "--profile-use=app.profile", "-E", "app.rb", "Circle", "extra/plugin"];
    assert_eq!(project.spinel(&args).success(), "5.0\n2\n:loaded\n");
}

#[test]
fn other_files_are_neither_read_nor_replaced_as_profiles() {
    let project = Project::new(&[("app.rb", "p 1"), ("next.profile", r#"{"spinel_profile": 2}"#)]);
    let using = |file| project.spinel(&["--profile-use", file, "app.rb"]).failure();
    assert_contains(&using("app.rb"), "app.rb is not a profile");
    assert_contains(&using("next.profile"), "has format version 2");
    let replacing = project.spinel(&["record", "app.rb", "-o", "app.rb"]).failure();
    assert_contains(&replacing, "choose another output");
    assert_eq!(project.read("app.rb"), "p 1");
}
