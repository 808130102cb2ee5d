//! RBS as input: `--rbs` and `#:` comments.

mod support;

use support::{Outcome, Project, QUICKLY, assert_contains, in_checkout, spinel};

#[test]
fn the_example_gets_the_types_that_it_declares() {
    let example = |options: &[&str]| {
        let mut command = spinel();
        Outcome::of(command.current_dir(in_checkout("examples/rbs")).args(options).arg("track.rb"))
    };
    let run = example(&[QUICKLY, "--rbs", "sig", "--check-types", "-E"]);
    assert_eq!(run.text(), "7.5\n");
    let types = example(&["--rbs", "sig", "--emit-rbs"]).success();
    assert_contains(&types, "def distance_to: (Point) -> Float");
}

#[test]
fn a_wrong_signature_changes_no_answer() {
    let source = r#"
        def unknown(value) = Marshal.load(Marshal.dump(value))
        #: (Integer, ?by: Float) -> Array[Float]
        def scale(value, by: 2) = unknown([value * by])
        class Box
          attr_reader :item #: Float
          def initialize(item) = @item = item
        end
        3.times { p scale(unknown("ab"), by: unknown(it)).first + Box.new(unknown("!")).item }
    "#;
    let run =
        Project::new(&[("main.rb", source)]).spinel(&[QUICKLY, "--check-types", "-E", "main.rb"]);
    assert_eq!(run.success(), "\"!\"\n\"ab!\"\n\"abab!\"\n");
}

const SHOP: &str = r#"module Shop
  class Item
    def initialize(name, price:)
      @name = name
      @price = price
    end

    def label = @name.size
    def self.free = new("air", price: 0)
    def <=>(other) = 0
  end
end
Shop::Item.new(:pen, price: 1.5).label
Shop::Item.free

# Greets. #:nodoc:
#: (String,
#|  Integer) -> String
def greet(name) = "hi #{name}"
greet(nil)
"#;

const SHOP_RBS: &str = r#"use Other::*, A::B as C
$global: untyped
interface _Each[out T < Object]
  def each: () { (T) [self: instance] -> void } -> self
end
module Shop : BasicObject, _Each[String]
  type money = Integer | Float
  type tree = [tree, tree] | { size: -1, ?"key" => :a? } | ^(?) -> void
  VERSION: "1.0"
  class Item < Object
    include Comparable
    @price: String?
    %a{pure} private def initialize: (String name, price: money, **untyped) -> void
    def label: [T] () -> String | (?(singleton(Item) & _Each[T])) -> ::String
    def self?.free: () -> Item
    def <=>: (Item) -> Integer?
    def []=: (Integer, bool) -> void | ...
    alias eql? ==
    attr_accessor self.count (): Integer
  end
end
class Broken
  def a: (Integer -> void
end
"#;

#[test]
fn contradictions_are_warnings_at_their_places() {
    let project = Project::new(&[("shop.rb", SHOP), ("sig/deep/shop.rbs", SHOP_RBS)]);
    let build = project.spinel(&["--rbs", "sig", "--emit-rbs", "shop.rb"]);
    insta::assert_snapshot!(build.stderr);
    build.success();
    assert_contains(&project.spinel(&["--rbs", "none", "shop.rb"]).failure(), "cannot read none");
}
