//! LIR: the machine-level form that every back end prints.
//!
//! It knows nothing of Ruby. Registers are mutable and hold a 64-bit integer or
//! a double; every register is written before it is read. Functions follow the
//! platform's C convention and keep a frame pointer.

use spinel_frontend::id_type;
use spinel_frontend::ids::IdVec;

id_type!(Reg, "r");
id_type!(Label, "l");
id_type!(SymbolId, "s");

/// One object file.
#[derive(Clone, Debug, Default, Hash)]
pub struct Unit {
    /// Made of `[A-Za-z0-9_]`, and unique in the program.
    pub name: String,
    /// The unit holds only cold code, which is not worth much optimisation.
    pub is_cold: bool,
    /// The unit is in the long tail of a large program, and is not worth a slow back end.
    pub is_minor: bool,
    /// Every function and datum that the unit defines or mentions.
    pub symbols: IdVec<SymbolId, Symbol>,
    pub functions: Vec<Function>,
    pub data: Vec<Data>,
    /// The paths that `Position::file` indexes.
    pub files: Vec<String>,
}

#[derive(Clone, Debug, Hash)]
pub struct Symbol {
    /// A C identifier.
    pub name: String,
    /// The name in the object file, if that is another: printable ASCII with no quote or backslash.
    pub public_name: Option<String>,
    pub linkage: Linkage,
    /// Present for functions.
    pub signature: Option<Signature>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Linkage {
    Import,
    Local,
    Export,
}

#[derive(Clone, PartialEq, Eq, Debug, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    pub result: Option<Type>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Type {
    I64,
    F64,
}

/// Writable data, aligned to 8 bytes.
#[derive(Clone, Debug, Hash)]
pub struct Data {
    pub symbol: SymbolId,
    pub words: Vec<Word>,
    /// A back end may put it in this section, with other data that is used in the same way.
    pub section: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Word {
    Bits(u64),
    Address(Address),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub struct Address {
    pub symbol: SymbolId,
    pub offset: u32,
}

#[derive(Clone, Debug, Hash)]
pub struct Function {
    pub symbol: SymbolId,
    pub position: Position,
    /// The first registers are the parameters.
    pub registers: IdVec<Reg, Type>,
    /// The size in words of the area that `Inst::Scratch` addresses.
    pub scratch_words: u32,
    /// In reverse postorder. Block 0 is the entry, and nothing jumps to it.
    pub blocks: IdVec<Label, Block>,
}

#[derive(Clone, Debug, Hash)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    pub is_cold: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash, Default)]
pub struct Position {
    pub file: u32,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Operand {
    Reg(Reg),
    Int(i64),
    /// The bits of a double.
    Float(u64),
    Address(Address),
}

#[derive(Clone, Debug, Hash)]
pub enum Inst {
    /// What follows in this block comes from this source line.
    At(Position),
    Move {
        dest: Reg,
        from: Operand,
    },
    Unary {
        dest: Reg,
        op: UnaryOp,
        operand: Operand,
    },
    Binary {
        dest: Reg,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    },
    /// Gives 0 or 1.
    Compare {
        dest: Reg,
        condition: Condition,
    },
    /// Signed `Add`, `Sub` or `Mul`; `overflow` gets 0 or 1.
    Checked {
        dest: Reg,
        overflow: Reg,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    },
    Select {
        dest: Reg,
        condition: Condition,
        then: Operand,
        otherwise: Operand,
    },
    /// Narrow loads extend with zeros. Any address may alias any other.
    Load {
        dest: Reg,
        width: Width,
        base: Operand,
        offset: i32,
    },
    /// A word that a signal handler may change, and that must be read each time.
    LoadVolatile {
        dest: Reg,
        address: Operand,
    },
    Store {
        value: Operand,
        width: Width,
        base: Operand,
        offset: i32,
    },
    /// The address of a word of the function's scratch area.
    Scratch {
        dest: Reg,
        word: u32,
    },
    /// An address in the function's own frame, to compare with the limit of the stack.
    FramePointer {
        dest: Reg,
    },
    Call(Call),
}

#[derive(Clone, Debug, Hash)]
pub struct Call {
    pub dest: Option<Reg>,
    /// A function's address, or a register for an indirect call.
    pub callee: Operand,
    pub args: Vec<Operand>,
    /// If set, the back end adds an `SpCallRange` to the section `sp_calls`:
    /// bounds that hold this call's return address and no other call's, and this
    /// address. Such a call is never a tail call, and its function is never inlined.
    pub place: Option<Address>,
}

#[derive(Clone, Debug, Hash)]
pub enum Exit {
    Jump(Label),
    Branch { condition: Condition, then: Label, otherwise: Label },
    Return(Operand),
    Unreachable,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub struct Condition {
    pub relation: Relation,
    pub left: Operand,
    pub right: Operand,
}

/// Of doubles, only `NotEqual` holds for NaN.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    /// Unsigned, for integers only.
    Below,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Width {
    Byte,
    /// 32 bits.
    Int,
    /// 64 bits, always of an integer.
    Word,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum UnaryOp {
    FloatNegate,
    FloatAbs,
    FloatSqrt,
    IntToFloat,
    /// Rounds toward zero. The operand is in range.
    FloatToInt,
    FloatToBits,
    BitsToFloat,
}

/// `Add`, `Sub`, `Mul` and `Div` also take two doubles. Integers wrap; division
/// is signed, rounds toward zero and never traps; shift counts are 0 to 63.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRightSigned,
    ShiftRightUnsigned,
    RotateLeft,
}

impl Unit {
    /// How many of a function's registers are its parameters.
    pub fn param_count(&self, function: &Function) -> usize {
        let signature = self.symbols[function.symbol].signature.as_ref();
        signature.map_or(0, |signature| signature.params.len())
    }
}

impl Data {
    /// Such data takes no room in the executable.
    pub fn is_zero(&self) -> bool {
        self.words.iter().all(|&word| word == Word::Bits(0))
    }
}

impl Function {
    /// The signature that a call's operands imply.
    pub fn signature_of(&self, call: &Call) -> Signature {
        Signature {
            params: call.args.iter().map(|&arg| self.type_of(arg)).collect(),
            result: call.dest.map(|dest| self.registers[dest]),
        }
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Reg(reg) => self.registers[reg],
            Operand::Float(_) => Type::F64,
            Operand::Int(_) | Operand::Address(_) => Type::I64,
        }
    }
}

impl Block {
    /// Visits everything that the block reads.
    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        let mut visit_all = |operands: &[Operand]| operands.iter().copied().for_each(&mut visit);
        for inst in &self.insts {
            match *inst {
                Inst::At(_) | Inst::Scratch { .. } | Inst::FramePointer { .. } => {}
                Inst::Move { from: operand, .. }
                | Inst::Unary { operand, .. }
                | Inst::Load { base: operand, .. }
                | Inst::LoadVolatile { address: operand, .. } => visit_all(&[operand]),
                Inst::Binary { left, right, .. }
                | Inst::Checked { left, right, .. }
                | Inst::Compare { condition: Condition { left, right, .. }, .. }
                | Inst::Store { value: left, base: right, .. } => visit_all(&[left, right]),
                Inst::Select { condition, then, otherwise, .. } => {
                    visit_all(&[condition.left, condition.right, then, otherwise]);
                }
                Inst::Call(ref call) => {
                    visit_all(&[call.callee]);
                    visit_all(&call.args);
                }
            }
        }
        match self.exit {
            Exit::Branch { condition, .. } => visit_all(&[condition.left, condition.right]),
            Exit::Return(value) => visit_all(&[value]),
            Exit::Jump(_) | Exit::Unreachable => {}
        }
    }
}

impl Exit {
    pub fn targets(&self) -> impl Iterator<Item = Label> + use<> {
        let targets = match *self {
            Exit::Jump(target) => [Some(target), None],
            Exit::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Exit::Return(_) | Exit::Unreachable => [None, None],
        };
        targets.into_iter().flatten()
    }
}

impl Inst {
    pub fn dest(&self) -> Option<Reg> {
        match *self {
            Inst::At(_) | Inst::Store { .. } => None,
            Inst::Call(ref call) => call.dest,
            Inst::Move { dest, .. }
            | Inst::Unary { dest, .. }
            | Inst::Binary { dest, .. }
            | Inst::Compare { dest, .. }
            | Inst::Checked { dest, .. }
            | Inst::Select { dest, .. }
            | Inst::Load { dest, .. }
            | Inst::LoadVolatile { dest, .. }
            | Inst::Scratch { dest, .. }
            | Inst::FramePointer { dest } => Some(dest),
        }
    }
}
