//! What inference and each optimisation make of small programs, where they must fire and where
//! they must not.

use insta::assert_snapshot;
use spinel_frontend::hir;
use spinel_mir::ir::{self, Function, FunctionKey, Op, Test};
use spinel_mir::proof::Kinds;
use spinel_pipeline::{Compilation, Entry, Options, with_threads};

/// Each program calls `subject` in a loop that is too large to inline it.
fn inspect<T: Send>(source: &str, look: impl FnOnce(&Compilation, &Function) -> T + Send) -> T {
    let options = Options {
        never_inline: vec!["Object#subject".to_owned(), "Object#opaque".to_owned()],
        ..Options::default()
    };
    let entry = Entry { path: "test.rb".to_owned(), source: source.into() };
    let result = with_threads(|| {
        let compilation = Compilation::new(Some(entry), &options)?;
        let is_subject = |function: &&Function| {
            matches!(function.key, FunctionKey::Specialised(_))
                && compilation.world.label(&compilation.program, function.body) == "Object#subject"
        };
        let subject = compilation.functions().iter().find(is_subject).expect("it is specialised");
        Ok(look(&compilation, subject))
    });
    result.unwrap()
}

fn repeated(definitions: &str, call: &str) -> String {
    format!("{definitions}\n9.times {{ 9.times {{ |n| $kept = {call} }} }}")
}

/// How many instructions on the hot path of `subject` are of this kind.
fn hot_count(definitions: &str, call: &str, is_counted: fn(&Op) -> bool) -> usize {
    inspect(&repeated(definitions, call), |_, function| {
        let hot = function.blocks.values().filter(|block| !block.is_cold);
        hot.flat_map(|block| &block.insts).filter(|inst| is_counted(&inst.op)).count()
    })
}

/// The operations and tests of the deepest loop that `subject` has.
fn in_deepest_loop(definitions: &str, call: &str) -> (Vec<Op>, Vec<Test>) {
    inspect(&repeated(definitions, call), |_, function| {
        let depths = function.graph().loop_depths();
        let deepest = depths.values().max().copied();
        let blocks = || function.blocks.iter().filter(|(id, _)| Some(depths[*id]) == deepest);
        let ops = blocks().flat_map(|(_, block)| &block.insts).map(|inst| inst.op.clone());
        let tests = blocks().filter_map(|(_, block)| match block.exit {
            ir::Exit::Branch { test, .. } => Some(test),
            _ => None,
        });
        (ops.collect(), tests.collect())
    })
}

fn mir_of(definitions: &str, call: &str) -> String {
    inspect(&repeated(definitions, call), |compilation, function| {
        ir::print(&compilation.context(), function)
    })
}

fn result_of(definitions: &str, call: &str) -> String {
    inspect(&repeated(definitions, call), |compilation, function| {
        let Compilation { analysis, program, world, .. } = compilation;
        let FunctionKey::Specialised(id) = function.key else { unreachable!() };
        analysis.describe(program, world, analysis.instances[id].result)
    })
}

fn is_send(op: &Op) -> bool {
    matches!(op, Op::Send(..))
}

#[test]
fn containers_from_one_core_method_stay_apart() {
    let source = "def subject(n); $doubled = [n].map { it * 2 }; [n].map(&:to_s); end";
    assert_snapshot!(result_of(source, "subject(n)"), @"Array[String]");
}

#[test]
fn tests_narrow_types() {
    let source = "def subject(x) = x.is_a?(String) ? x : 1.5";
    assert_snapshot!(result_of(source, "subject(n.even? ? n : 'a')"), @"Float | String");
}

#[test]
fn a_literal_name_resolves_a_send() {
    assert_snapshot!(result_of("def subject(n) = n.send(:to_f)", "subject(n)"), @"Float");
}

#[test]
fn a_known_receiver_is_read_directly() {
    let source = "Dog = Struct.new(:legs); def subject(dog) = dog.legs";
    assert_snapshot!(mir_of(source, "subject(Dog.new(n))"), @"
    fn Object#subject {
    b0(v0, v1: Dog):
      v2 = SlotGet(0)(v1)
      return v2
    }
    ");
}

#[test]
fn floats_stay_raw_and_ranges_remove_overflow_checks() {
    let source = "def subject(n, x) = ((n & 255) * 3 + 1) * x * x";
    assert_snapshot!(mir_of(source, "subject(n, 0.5)"), @"
    fn Object#subject {
    b0(v0, v1: Fixnum, v2: double):
      v3: Fixnum = fixnum_and(v1, 255)
      v4: Fixnum = fixnum_multiply(v3, 3)
      v5: Fixnum = fixnum_add(v4, 1)
      v6: double = fixnum_to_float(v5)
      v7: double = float_multiply(v6, v2)
      v8: double = float_multiply(v7, v2)
      v9: Float = BoxFloat(v8)
      return v9
    }
    ");
}

#[test]
fn an_unknown_receiver_is_looked_up() {
    let source = "def subject(x) = x.frobnicate";
    assert_eq!(hot_count(source, "subject(Marshal.load(ARGV[0]))", is_send), 1);
}

#[test]
fn a_block_is_inlined_unless_it_is_kept() {
    let is_closure = |op: &Op| matches!(op, Op::NewClosure { .. } | Op::NewCell);
    let summing = "def subject(n); sum = 0; n.times { sum += it }; sum; end";
    assert_eq!(hot_count(summing, "subject(n)", is_closure), 0);
    let keeping = "def subject(n); sum = 0; $block = proc { sum += n }; sum; end";
    assert_eq!(hot_count(keeping, "subject(n)", is_closure), 2);
}

#[test]
fn a_proc_that_only_a_failed_guard_needs_is_made_there() {
    let is_closure = |op: &Op| matches!(op, Op::NewClosure { .. });
    let source = "def subject(lists) = lists[0].map { it + 1 }";
    assert_eq!(hot_count(source, "subject([[n]])", is_closure), 0);
}

#[test]
fn an_object_is_taken_apart_unless_it_escapes() {
    let is_object = |op: &Op| matches!(op, Op::NewObject { .. });
    let point = "Point = Struct.new(:x, :y); def opaque(point) = $point = point";
    let local = format!("{point}; def subject(n) = Point.new(n, 2).then {{ it.x * it.y }}");
    assert_eq!(hot_count(&local, "subject(n)", is_object), 0);
    let escaping = format!("{point}; def subject(n) = opaque(Point.new(n, 2))");
    assert_eq!(hot_count(&escaping, "subject(n)", is_object), 1);
}

const BOX: &str = "Box = Struct.new(:step)";

#[test]
fn a_fast_loop_reads_an_invariant_once_and_does_not_test_its_counter() {
    let subject = "def subject(box, n); n += box.step while n < 99; n; end";
    let (ops, tests) = in_deepest_loop(&format!("{BOX}; {subject}"), "subject(Box.new(2), n)");
    assert!(!ops.iter().any(|op| matches!(op, Op::SlotGet(_))), "{ops:?}");
    // Only the sum is tested, for overflow.
    assert_eq!(tests, [Test::Less, Test::Is(Kinds::FIXNUM)]);
}

#[test]
fn a_read_stays_in_a_loop_that_may_change_it() {
    let subject = "def subject(box, n); n += (box.step += 1) while n < 99; n; end";
    let (ops, _) = in_deepest_loop(&format!("{BOX}; {subject}"), "subject(Box.new(2), n)");
    assert!(ops.iter().any(|op| matches!(op, Op::SlotGet(_))), "{ops:?}");
}

#[test]
fn a_slot_is_read_again_only_after_a_store_that_may_be_to_it() {
    let reads = |between: &str| {
        let source = format!(
            "class Pair; attr_accessor :a, :b; end
             def subject(one, other); $a = [one.a, ({between}), one.a]; end"
        );
        hot_count(&source, "subject(Pair.new, Pair.new)", |op| matches!(op, Op::SlotGet(_)))
    };
    assert_eq!(reads("other.b = 1"), 1);
    assert_eq!(reads("other.a = 1"), 2);
}

#[test]
fn a_loop_that_only_counts_is_worked_out_at_once() {
    let has_warm_loop = |turn: &str| {
        let subject = format!("def subject(n); sum = 0; n.times {{ {turn} }}; sum; end");
        inspect(&repeated(&subject, "subject(n)"), |_, function| {
            let graph = function.graph();
            let mut latches = graph.order.iter().flat_map(|&block| graph.latches(block));
            latches.any(|latch| !function.blocks[latch].is_cold)
        })
    };
    assert!(!has_warm_loop("sum += n"));
    assert!(!has_warm_loop("n"));
    assert!(has_warm_loop("sum += it"));
    assert!(has_warm_loop("$sum = sum += n"));
}

#[test]
fn a_long_case_on_fixnums_makes_one_call() {
    let calls = |literals: &str| {
        let subject = format!("def subject(n) = case n when {literals} then 1 else 2 end");
        inspect(&repeated(&subject, "subject(n)"), |compilation, function| {
            let blocks = compilation.program.bodies[function.body].blocks.values();
            let instrs = blocks.flat_map(|block| &block.instrs);
            instrs.filter(|instr| matches!(instr.op, hir::Op::Call(_))).count()
        })
    };
    assert_eq!(calls("1, 2, 3, 4, 5, 6, 7, 8, 9, 10"), 1);
    assert_eq!(calls("1, 2, 3, 4, 5, 6.0, 7, 8, 9, 10"), 10);
}

#[test]
fn the_ends_of_a_literal_range_are_known() {
    let is_read = |op: &Op| matches!(op, Op::SlotGet(_));
    let subject = "def subject(range) = RANGE.each { $last = it }";
    assert_eq!(hot_count(&subject.replace("RANGE", "(1..9)"), "subject(0..n)", is_read), 0);
    assert_eq!(hot_count(&subject.replace("RANGE", "range"), "subject(0..n)", is_read), 3);
}

#[test]
fn a_comparison_with_nil_is_bound_for_each_receiver() {
    let source = "class Node; end; def subject(node) = node != nil ? [node] : []";
    let is_array = |op: &Op| *op == Op::NewArray;
    assert_eq!(hot_count(source, "subject(n.even? ? Node.new : nil)", is_array), 2);
}

#[test]
fn a_fast_loop_leaves_bignums_to_the_original() {
    let subject = "def subject(bits, n); bits ^= 1 << (n += 1) while n < 99; bits; end";
    let (ops, _) = in_deepest_loop(subject, "subject(1 << n, n)");
    assert!(!ops.iter().any(|op| matches!(op, Op::Primitive(_))), "{ops:?}");
}

#[test]
fn an_inner_loop_shares_a_fast_copy_only_if_it_just_computes() {
    let loops = |inner: &str| {
        let turn = format!("n = n * 3 + 1; {inner} while n > 0; sum += n");
        let subject = format!("def subject(list); sum = 0; list.each {{ |n| {turn} }}; sum; end");
        inspect(&repeated(&subject, "subject([n] * n)"), |_, function| {
            let graph = function.graph();
            assert!(graph.is_reducible());
            graph.order.iter().filter(|&&block| graph.is_loop_header(block)).count()
        })
    };
    // The two originals, and a copy of both or of only the inner one.
    assert_eq!(loops("n = n / 2 - 1"), 4);
    assert_eq!(loops("n -= list.size"), 3);
}

#[test]
fn a_fast_loop_tests_once_for_freezing_unless_it_may_freeze() {
    let tests_each_turn = |more: &str| {
        let subject =
            format!("def subject(list, n) = n.times {{ list[it] += list[0] * it; {more} }}");
        in_deepest_loop(&subject, "subject([n] * n, n)").1.contains(&Test::Locked)
    };
    assert!(!tests_each_turn(""));
    assert!(tests_each_turn("list.freeze if it == 7"));
}

#[test]
fn a_method_that_may_be_redefined_keeps_its_guard() {
    let is_guarded = |more: &str| {
        let source = repeated(
            &format!("class A; def b = 1; end; def subject(a) = a.b; {more}"),
            "subject(A.new)",
        );
        inspect(&source, |_, function| function.blocks.len() > 1)
    };
    assert!(!is_guarded(""));
    assert!(is_guarded("def later = A.define_method(:b) { 2 }"));
}

#[test]
fn only_a_function_that_can_recurse_checks_the_stack() {
    let checks = |definitions| hot_count(definitions, "subject(n)", |op| *op == Op::CheckStack);
    assert_eq!(checks("def subject(n) = n"), 0);
    assert_eq!(checks("def subject(n) = n > 0 ? subject(n - 1) : 0"), 1);
}

#[test]
fn a_large_program_optimises_code_that_inference_never_reached() {
    let is_optimised = |more_methods| {
        let more: String = (0..more_methods).map(|n| format!("def other{n} = {n}\n")).collect();
        let definitions = format!("def subject(n) = n\ndef unforeseen(a) = a + 1\n{more}");
        inspect(&repeated(&definitions, "subject(n)"), |compilation, _| {
            let Compilation { world, program, .. } = compilation;
            let mut functions = compilation.functions().iter();
            let found = functions.find(|it| world.label(program, it.body) == "Object#unforeseen");
            found.unwrap().is_optimised
        })
    };
    assert!(is_optimised(300));
    assert!(!is_optimised(3));
}
