//! Appends LIR instructions and blocks to a function.

use spinel_frontend::ids::IdVec;

use crate::lir::{
    BinaryOp, Block, Condition, Exit, Inst, Label, Operand, Position, Reg, Relation, Type, UnaryOp,
    Width,
};

#[derive(Default)]
pub(super) struct Emitter {
    pub registers: IdVec<Reg, Type>,
    pub blocks: IdVec<Label, Block>,
    pub position: Position,
    current: Label,
    /// The position last marked in the current block.
    marked: Option<Position>,
}

pub(super) fn int(number: impl Into<i64>) -> Operand {
    Operand::Int(number.into())
}

pub(super) fn word(bits: u64) -> Operand {
    Operand::Int(bits as i64)
}

pub(super) fn equal(left: Operand, right: Operand) -> Condition {
    Condition { relation: Relation::Equal, left, right }
}

pub(super) fn unequal(left: Operand, right: Operand) -> Condition {
    Condition { relation: Relation::NotEqual, left, right }
}

pub(super) fn less(left: Operand, right: Operand) -> Condition {
    Condition { relation: Relation::Less, left, right }
}

pub(super) fn below(left: Operand, right: Operand) -> Condition {
    Condition { relation: Relation::Below, left, right }
}

impl Emitter {
    pub fn register(&mut self, kind: Type) -> Reg {
        self.registers.push(kind)
    }

    pub fn label(&mut self, is_cold: bool) -> Label {
        self.blocks.push(Block { insts: Vec::new(), exit: Exit::Unreachable, is_cold })
    }

    /// A label as warm as the current block.
    pub fn next_label(&mut self) -> Label {
        self.label(self.is_cold())
    }

    pub fn is_cold(&self) -> bool {
        self.blocks[self.current].is_cold
    }

    pub fn enter(&mut self, label: Label) {
        self.current = label;
        self.marked = None;
    }

    pub fn push(&mut self, inst: Inst) {
        let insts = &mut self.blocks[self.current].insts;
        if self.marked.replace(self.position) != Some(self.position) {
            insts.push(Inst::At(self.position));
        }
        insts.push(inst);
    }

    pub fn exit(&mut self, exit: Exit) {
        self.blocks[self.current].exit = exit;
    }

    pub fn jump(&mut self, target: Label) {
        self.exit(Exit::Jump(target));
    }

    pub fn branch(&mut self, condition: Condition, then: Label, otherwise: Label) {
        self.exit(Exit::Branch { condition, then, otherwise });
    }

    /// Goes on if the condition holds, and to `otherwise` if not.
    pub fn require(&mut self, condition: Condition, otherwise: Label) {
        let next = self.next_label();
        self.branch(condition, next, otherwise);
        self.enter(next);
    }

    pub fn assign(&mut self, dest: Reg, from: Operand) {
        self.push(Inst::Move { dest, from });
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Reg(reg) => self.registers[reg],
            Operand::Float(_) => Type::F64,
            Operand::Int(_) | Operand::Address(_) => Type::I64,
        }
    }

    /// Pushes the instruction that `make` gives for a new register, and returns that register.
    pub fn define(&mut self, kind: Type, make: impl FnOnce(Reg) -> Inst) -> Operand {
        let dest = self.register(kind);
        self.push(make(dest));
        Operand::Reg(dest)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Operand) -> Operand {
        let kind = if matches!(op, UnaryOp::FloatToInt | UnaryOp::FloatToBits) {
            Type::I64
        } else {
            Type::F64
        };
        self.define(kind, |dest| Inst::Unary { dest, op, operand })
    }

    pub fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        match (op, left, right) {
            (BinaryOp::Sub, Operand::Int(left), Operand::Int(right)) => {
                int(left.wrapping_sub(right))
            }
            (BinaryOp::ShiftRightSigned, Operand::Int(left), Operand::Int(right)) => {
                int(left >> right)
            }
            _ => self.define(self.type_of(left), |dest| Inst::Binary { dest, op, left, right }),
        }
    }

    pub fn select(&mut self, condition: Condition, then: Operand, otherwise: Operand) -> Operand {
        self.define(self.type_of(then), |dest| Inst::Select { dest, condition, then, otherwise })
    }

    pub fn load_narrow(&mut self, width: Width, base: Operand, offset: i32) -> Operand {
        self.define(Type::I64, |dest| Inst::Load { dest, width, base, offset })
    }

    pub fn load(&mut self, base: Operand, offset: i32) -> Operand {
        self.load_narrow(Width::Word, base, offset)
    }

    pub fn store(&mut self, value: Operand, base: Operand, offset: i32) {
        self.push(Inst::Store { value, width: Width::Word, base, offset });
    }

    pub fn store_byte(&mut self, value: Operand, base: Operand, offset: i32) {
        self.push(Inst::Store { value, width: Width::Byte, base, offset });
    }

    /// The condition that the bits of `value` under `mask` are `expected`.
    pub fn masked(&mut self, value: Operand, mask: u64, expected: u64) -> Condition {
        let bits = self.binary(BinaryOp::And, value, word(mask));
        // A comparison with zero is one instruction with the mask.
        if expected == mask && mask.is_power_of_two() {
            return unequal(bits, int(0));
        }
        equal(bits, word(expected))
    }

    pub fn untag(&mut self, fixnum: Operand) -> Operand {
        self.binary(BinaryOp::ShiftRightSigned, fixnum, int(1))
    }

    pub fn tag(&mut self, number: Operand) -> Operand {
        let doubled = self.binary(BinaryOp::ShiftLeft, number, int(1));
        self.binary(BinaryOp::Add, doubled, int(1))
    }

    /// Drops the blocks that nothing reaches, and puts the rest in reverse postorder.
    pub fn ordered_blocks(&mut self) -> IdVec<Label, Block> {
        let successors = self.blocks.values().map(|block| block.exit.targets().collect());
        let graph = spinel_infer::graph::Graph::<Label>::new(&successors.collect());
        let blocks = graph.order.iter().map(|&label| {
            let block = &mut self.blocks[label];
            let renumber = |label: Label| Label(graph.rank(label));
            let exit = match block.exit.clone() {
                Exit::Jump(target) => Exit::Jump(renumber(target)),
                Exit::Branch { condition, then, otherwise } => {
                    Exit::Branch { condition, then: renumber(then), otherwise: renumber(otherwise) }
                }
                other => other,
            };
            Block { insts: std::mem::take(&mut block.insts), exit, is_cold: block.is_cold }
        });
        blocks.collect()
    }
}
