//! Ruby in, HIR out. Loading also runs the verifier.

mod support;

use insta::assert_snapshot;
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::Op;
use support::{core_hir, hir, program, request};

fn cell_count(source: &str) -> usize {
    let program = program(&request("test.rb", source));
    let blocks = program.bodies.values().flat_map(|body| body.blocks.values());
    blocks
        .flat_map(|block| &block.instrs)
        .filter(|instr| matches!(instr.op, Op::NewCell(_)))
        .count()
}

#[test]
fn conditions_become_branches_and_tails_return() {
    assert_snapshot!(hir("def f(a, b) = a && b || !a ? 1 : 2"));
}

#[test]
fn swapping_needs_no_array() {
    assert_snapshot!(hir("def f(a, b); a, b = b, a; a; end"));
}

#[test]
fn an_operand_is_copied_only_if_a_later_one_assigns_it() {
    assert_snapshot!(hir("def f(a, b) = g(a, b, a = 1)"));
}

#[test]
fn break_and_return_throw_to_tags() {
    assert_snapshot!(hir("def f(list) = list.each { |x| x ? break : return }"));
}

#[test]
fn leaving_a_loop_runs_the_ensure_clause() {
    assert_snapshot!(hir("while a; begin; break if b; ensure; c; end; end"));
}

#[test]
fn only_a_body_that_reads_the_last_match_passes_a_cell() {
    assert_snapshot!(hir("def f(a, b) = a =~ b\ndef g(a, b) = (a =~ b) + $1"));
}

#[test]
fn core_code_has_its_own_forms() {
    assert_snapshot!(core_hir(
        "def f(n = undefined) = each { |*args| yield(*args) if Primitive.fixnum?(@size.abs) }"
    ));
}

#[test]
fn a_local_that_cannot_change_after_capture_is_copied() {
    assert_eq!(cell_count("x = 1; x = 2; -> { x }"), 0);
    assert_eq!(cell_count("x = 1; -> { x } while a"), 0);
    assert_eq!(cell_count("x = 0; x += 1 while a; -> { x }"), 0);
}

#[test]
fn a_local_that_may_change_after_capture_gets_a_cell() {
    assert_eq!(cell_count("x = 1; -> { x }; x = 2"), 1);
    assert_eq!(cell_count("x = 1; -> { x = 2 }"), 1);
    assert_eq!(cell_count("x = -> { x }"), 1);
    assert_eq!(cell_count("while a; x = 1; -> { x }; end"), 1);
    assert_eq!(cell_count("begin; x = a; -> { x }; rescue; retry; end"), 1);
    assert_eq!(cell_count("x = y = 1; binding"), 2);
}

#[test]
fn nested_ensure_clauses_grow_linearly() {
    let size = |depth| hir(&("begin; a; ensure;".repeat(depth) + &"end;".repeat(depth))).len();
    assert!(size(24) < 3 * size(12));
}

#[test]
fn builtins_are_in_the_order_of_the_runtime() {
    let table = include_str!("../../runtime/c/include/classes.def");
    let rows = table.lines().filter(|line| line.starts_with("BUILTIN_"));
    let names: Vec<&str> = rows.filter_map(|row| row.split('"').nth(1)).collect();
    assert_eq!(names, Builtin::ALL.iter().map(|builtin| builtin.name()).collect::<Vec<_>>());
}
