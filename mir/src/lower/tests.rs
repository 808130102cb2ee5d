//! Lowers tests to tag checks and comparisons.

use super::emitter::{below, equal, int, unequal, word};
use super::function::Lowering;
use crate::ir::{Test, Value};
use crate::layout::{self, CLASS_ID_NEVER, HeapKind, header, module};
use crate::lir::{Address, BinaryOp, Condition, Inst, Label, Operand, Relation, Type, Width};
use crate::proof::Kinds;

impl Lowering<'_, '_> {
    pub fn test_value(&mut self, test: Test, answer: bool, args: &[Value]) -> Operand {
        let (yes, no, done) =
            (self.code.next_label(), self.code.next_label(), self.code.next_label());
        let result = self.code.register(Type::I64);
        self.branch(test, args, yes, no);
        for (label, truth) in [(yes, answer), (no, !answer)] {
            self.code.enter(label);
            self.code.assign(result, word(if truth { layout::TRUE } else { layout::FALSE }));
            self.code.jump(done);
        }
        self.code.enter(done);
        Operand::Reg(result)
    }

    pub fn branch(&mut self, test: Test, values: &[Value], then: Label, otherwise: Label) {
        let args: Vec<Operand> = values.iter().map(|&value| self.operand(value)).collect();
        let possible = values.first().map_or(Kinds::ALL, |&value| self.proof(value).kinds);
        self.branch_on(test, &args, possible, then, otherwise);
    }

    /// `possible` is what the first operand may be.
    pub fn branch_on(
        &mut self,
        test: Test,
        args: &[Operand],
        possible: Kinds,
        then: Label,
        otherwise: Label,
    ) {
        let compare = |relation| Condition { relation, left: args[0], right: args[1] };
        let condition = match test {
            Test::Truthy if !possible.meets(Kinds::NIL) => unequal(args[0], word(layout::FALSE)),
            Test::Truthy if !possible.meets(Kinds::FALSE) => unequal(args[0], word(layout::NIL)),
            Test::Truthy => self.truthy(args[0]),
            Test::Is(kinds) => self.has_kind(args[0], kinds, possible, then, otherwise),
            Test::Same | Test::FloatEqual => compare(Relation::Equal),
            Test::Less | Test::FloatLess => compare(Relation::Less),
            Test::LessOrEqual | Test::FloatLessOrEqual => compare(Relation::LessOrEqual),
            Test::Frozen => {
                self.require_pointer(args[0], possible, then);
                self.has_flag(args[0], header::FROZEN)
            }
            Test::Locked => self.has_flag(args[0], header::FROZEN | header::SHARED),
            Test::Lambda => self.has_flag(args[0], header::LAMBDA),
            Test::Inherited => {
                unequal(self.code.load_narrow(Width::Byte, args[0], module::IS_INHERITED), int(0))
            }
            Test::Interrupted => {
                let address = self.thread();
                let limit =
                    self.code.define(Type::I64, |dest| Inst::LoadVolatile { dest, address });
                equal(limit, word(u64::MAX))
            }
            Test::Gives(count) => {
                let others = self.code.binary(BinaryOp::Sub, args[0], int(count));
                below(others, int(i32::MAX))
            }
            Test::Unwound => equal(args[0], word(layout::NONE)),
            Test::Jump => self.has_heap_kind(args[0], HeapKind::Jump),
            Test::Class(class) => {
                self.require_pointer(args[0], possible, otherwise);
                equal(self.class_id_of(args[0]), self.class_id(class))
            }
            Test::Guard(region) => {
                self.require_pointer(args[0], possible, otherwise);
                let record = self.region(region).expect("a guarded region has a record");
                equal(self.class_id_of(args[0]), self.code.load(Operand::Address(record), 0))
            }
            Test::Ready(region) => {
                let record = self.region(region).expect("a tested region has a record");
                self.is_open(record)
            }
            Test::Callable(instance) => match self.unit.root_region(instance) {
                Some(record) => self.is_open(record),
                None => return self.code.jump(then),
            },
        };
        self.code.branch(condition, then, otherwise);
    }

    pub fn truthy(&mut self, value: Operand) -> Condition {
        let nil_as_false = self.code.binary(BinaryOp::Or, value, word(layout::NIL ^ layout::FALSE));
        unequal(nil_as_false, word(layout::FALSE))
    }

    pub fn is_flonum(&mut self, value: Operand) -> Condition {
        self.code.masked(value, 3, layout::FLONUM_TAG)
    }

    pub fn require_pointer(&mut self, value: Operand, possible: Kinds, otherwise: Label) {
        if !possible.is_within(Kinds::POINTER) {
            let is_pointer = self.code.masked(value, 7, 0);
            self.code.require(is_pointer, otherwise);
        }
    }

    pub fn class_id_of(&mut self, object: Operand) -> Operand {
        self.code.load_narrow(Width::Int, object, header::CLASS_ID)
    }

    pub fn has_heap_kind(&mut self, object: Operand, kind: HeapKind) -> Condition {
        equal(self.code.load_narrow(Width::Byte, object, header::KIND), int(kind as u8))
    }

    pub fn has_flag(&mut self, object: Operand, flag: u8) -> Condition {
        let flags = self.code.load_narrow(Width::Byte, object, header::FLAGS);
        unequal(self.code.binary(BinaryOp::And, flags, int(flag)), int(0))
    }

    fn is_open(&mut self, region: Address) -> Condition {
        unequal(self.code.load(Operand::Address(region), 0), word(CLASS_ID_NEVER))
    }

    /// Takes what early exits it can, and returns the condition that is left.
    fn has_kind(
        &mut self,
        value: Operand,
        kinds: Kinds,
        possible: Kinds,
        then: Label,
        otherwise: Label,
    ) -> Condition {
        let heap_kind = match kinds {
            Kinds::NIL => return equal(value, word(layout::NIL)),
            Kinds::TRUE => return equal(value, word(layout::TRUE)),
            Kinds::FALSE => return equal(value, word(layout::FALSE)),
            Kinds::UNDEFINED => return equal(value, word(layout::UNDEFINED)),
            Kinds::FIXNUM => return self.code.masked(value, 1, 1),
            Kinds::SYMBOL => return self.code.masked(value, 0xff, layout::SYMBOL_TAG),
            Kinds::INTEGER | Kinds::BIGNUM => HeapKind::Bignum,
            Kinds::FLOAT => HeapKind::Float,
            Kinds::STRING => HeapKind::String,
            Kinds::ARRAY => HeapKind::Array,
            Kinds::HASH => HeapKind::Hash,
            Kinds::PROC => HeapKind::Proc,
            _ => unreachable!("nothing tests for {kinds}"),
        };
        if matches!(kinds, Kinds::INTEGER | Kinds::FLOAT) {
            let is_immediate = if kinds == Kinds::FLOAT {
                self.is_flonum(value)
            } else {
                self.code.masked(value, 1, 1)
            };
            let boxed = self.code.label(self.code.is_cold() || self.code.blocks[otherwise].is_cold);
            self.code.branch(is_immediate, then, boxed);
            self.code.enter(boxed);
        }
        self.require_pointer(value, possible, otherwise);
        self.has_heap_kind(value, heap_kind)
    }
}
