//! Ruby rarely gives a loop with two ways in, so this one is written in LIR.

use std::fs;
use std::process::Command;

use spinel_backend_rust::{Options, REQUIRED_FLAGS, library};
use spinel_mir::lir::{
    BinaryOp, Block, Condition, Exit, Function, Inst, Label, Linkage, Operand, Position, Reg,
    Relation, Signature, Symbol, Type, Unit,
};

const NUMBER: Reg = Reg(0);

/// Changes the number, and then goes one way if it is below `limit`.
fn step(op: BinaryOp, operand: i64, limit: i64, [then, otherwise]: [u32; 2]) -> Block {
    let left = Operand::Reg(NUMBER);
    let condition = Condition { relation: Relation::Less, left, right: Operand::Int(limit) };
    Block {
        insts: vec![Inst::Binary { dest: NUMBER, op, left, right: Operand::Int(operand) }],
        exit: Exit::Branch { condition, then: Label(then), otherwise: Label(otherwise) },
        is_cold: false,
    }
}

/// Adds 1 and doubles in turn, until it reaches 100. From 5 up, it starts by doubling.
fn climbing_unit() -> Unit {
    let mut unit = Unit { name: "climbing".to_owned(), ..Unit::default() };
    let symbol = unit.symbols.push(Symbol {
        name: "climb".to_owned(),
        public_name: None,
        linkage: Linkage::Export,
        signature: Some(Signature { params: vec![Type::I64], result: Some(Type::I64) }),
    });
    let blocks = vec![
        step(BinaryOp::Add, 0, 5, [1, 2]),
        step(BinaryOp::Add, 1, 100, [2, 3]),
        step(BinaryOp::Mul, 2, 100, [1, 3]),
        Block { insts: Vec::new(), exit: Exit::Return(Operand::Reg(NUMBER)), is_cold: false },
    ];
    unit.functions.push(Function {
        symbol,
        position: Position::default(),
        registers: vec![Type::I64].into(),
        scratch_words: 0,
        blocks: blocks.into(),
    });
    unit
}

#[test]
fn a_loop_with_two_ways_in_runs() {
    let main = r#"
        extern crate climbing;
        unsafe extern "C" { safe fn climb(number: u64) -> u64; }
        fn main() { print!("{} {}", climb(4), climb(6)) }
    "#;
    let folder = tempfile::tempdir().unwrap();
    let text = library(&[climbing_unit()], Options { line_map: false });
    fs::write(folder.path().join("climbing.rs"), text).unwrap();
    fs::write(folder.path().join("main.rs"), main).unwrap();
    for args in [["--crate-type=lib", "climbing.rs"], ["-L.", "main.rs"]] {
        let mut rustc = Command::new("rustc");
        rustc.current_dir(&folder).args(REQUIRED_FLAGS).arg("-Dwarnings").args(args);
        assert!(rustc.status().unwrap().success());
    }
    assert_eq!(Command::new(folder.path().join("main")).output().unwrap().stdout, b"190 110");
}
