//! MIR: SSA with block parameters.
//!
//! A value is a boxed word, unless it is marked as a raw double. Only jumps
//! pass arguments, so the targets of a branch have no parameters. An
//! instruction that may unwind is followed by a branch on `Test::Unwound`.

mod print;
mod verify;

use rustc_hash::FxHashMap;
use spinel_frontend::hir::{BodyId, BodyKind, Text};
use spinel_frontend::id_type;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::primitives::{Effect, PrimitiveId};
use spinel_infer::analysis::{InstanceId, Kind, Site};
use spinel_infer::graph::Graph;
use spinel_infer::world::{ClassId, Code};

pub use print::print;
pub use verify::verify;

use crate::Context;
use crate::effort::Effort;
pub use crate::intrinsics::Intrinsic;
use crate::layout;
use crate::proof::{Kinds, Proof};

id_type!(Value, "v");
id_type!(BlockId, "b");
id_type!(PlaceId, "place");
id_type!(RegionId, "region");
id_type!(PremiseId, "premise");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum FunctionKey {
    /// A body under the `SpCode` convention: what method tables and Procs hold.
    Generic(BodyId),
    /// A body with its arguments already bound, and nothing predicted.
    Plain(BodyId),
    /// The same, for the types of one instance. The caller checks its root region.
    Specialised(InstanceId),
}

pub struct Function {
    pub key: FunctionKey,
    pub body: BodyId,
    /// Block 0 is the entry, and its parameters are the function's.
    pub blocks: IdVec<BlockId, Block>,
    pub values: IdVec<Value, ValueInfo>,
    pub places: IdVec<PlaceId, Place>,
    /// Region 0 is the root.
    pub regions: IdVec<RegionId, Region>,
    pub premises: IdVec<PremiseId, Premise>,
    /// Instances that this function is expected to reach through a lookup at run time.
    pub exposed: Vec<InstanceId>,
    /// How each call in the user's code was built, for tools.
    pub calls: Vec<CallRecord>,
    /// What `prove` knew of the last two operands of each store and division, by its result.
    pub(crate) last_operands: FxHashMap<Value, [Proof; 2]>,
    pub is_optimised: bool,
    /// It is not among the hottest of a large program.
    pub(crate) is_minor: bool,
    /// The greatest that any part was built with.
    pub(crate) effort: Effort,
    constants: FxHashMap<Const, Value>,
}

#[derive(Clone, Debug)]
pub struct ValueInfo {
    /// Constants belong to no block, and are worked out where they are used.
    pub constant: Option<Const>,
    pub is_double: bool,
    /// What holds wherever the value is used.
    pub proof: Proof,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Const {
    /// nil, true, false, undefined, a Fixnum or a flonum.
    Immediate(u64),
    /// A machine word that is not a Ruby value.
    Raw(u64),
    /// The bits of a raw double.
    Double(u64),
    Symbol(Name),
    Module(ClassId),
    /// The method entry or constant that a premise found.
    Found(PremiseId),
    /// The scope of the method entry that a premise found.
    ScopeOf(PremiseId),
    Premise(PremiseId),
    Body(BodyId),
    Bytes(Box<[u8]>),
    /// Each warm use gets a cache of its own.
    CallSite(Option<Name>, u64),
    VariableSite(Name),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    pub is_cold: bool,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub dest: Value,
    pub op: Op,
    pub args: Vec<Value>,
    pub place: PlaceId,
}

#[derive(Clone, Debug, Default)]
pub enum Exit {
    Jump(BlockId, Vec<Value>),
    Branch {
        test: Test,
        args: Vec<Value>,
        then: BlockId,
        otherwise: BlockId,
    },
    Return(Value),
    #[default]
    Unreachable,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Test {
    Truthy,
    Is(Kinds),
    Same,
    /// Of Fixnums.
    Less,
    LessOrEqual,
    /// Of raw doubles.
    FloatEqual,
    FloatLess,
    FloatLessOrEqual,
    Frozen,
    /// Of an Array: it is frozen, or shares its buffer.
    Locked,
    /// Of a Proc.
    Lambda,
    Unwound,
    /// Of a shape: it has no keywords, and at least this many arguments.
    Gives(u32),
    /// A signal has come, or the thread's turn has ended.
    Interrupted,
    /// Whether a token is a jump.
    Jump,
    /// Of a class: it has a subclass, or an instance with a singleton class.
    Inherited,
    /// The value is a direct instance of this class of heap objects.
    Class(ClassId),
    /// The value is a direct instance of the region's class, and the region's premises hold.
    Guard(RegionId),
    Ready(RegionId),
    /// The root region of a specialised function holds.
    Callable(InstanceId),
}

#[derive(Clone, PartialEq, Debug)]
pub enum Op {
    /// A function of `abi.h`.
    Runtime(&'static str, Effect),
    Primitive(PrimitiveId),
    Intrinsic(Intrinsic, PrimitiveId),
    /// true if the test gives this answer, or else false.
    Test(Test, bool),
    CallDirect(FunctionKey),
    /// A direct call whose result is returned, unwinding or not. It has no place, so the
    /// calling frame stays out of backtraces.
    HandOver(FunctionKey),
    /// A looked-up call with these flags: the receiver, the caller's self, the block and the
    /// positional arguments.
    Send(Name, u64),
    /// Runs a Proc: the Proc, its arguments' address and shape, and a block.
    CallProc,
    /// Stores its operands in the scratch area from this word on, and gives their address.
    Pack(u32),
    /// The address of this many scratch words from this word on.
    Reserve(u32, u32),
    /// Its operand, a constant that would be read again at each use.
    Snapshot,
    /// Its operand. `simplify` removes it.
    Copy,
    /// The word at an offset from an address.
    Load(i32),
    /// An address or a shape, with this added.
    Offset(i32),
    ThreadGet(i32),
    ThreadSet(i32),
    BoxFloat,
    UnboxFloat,
    /// The double in a word that may not be a Float.
    FloatPart,
    /// Boxes the double if the word is a flonum, and otherwise gives the word.
    JoinFloat,
    FrozenString(Text),
    NewString(Text),
    Bignum(Box<str>),
    OnceGet(BodyId, u32),
    OnceSet(BodyId, u32),
    NewCell,
    CellGet,
    CellSet,
    /// From a scope, self and the captures.
    NewClosure {
        body: BodyId,
        is_lambda: bool,
        instance: Option<InstanceId>,
    },
    NewArray,
    /// A Hash of these Symbols and the operands.
    NewKeywords(Vec<Name>),
    /// From the values of the first slots, where `Raw(0)` leaves one unset.
    NewObject {
        class: ClassId,
        is_frozen: bool,
    },
    SlotGet(usize),
    SlotSet(usize, Name, StoreChecks),
    IvarGet(Name),
    IvarSet(Name),
    /// The same, where the object is expected to be a class or module.
    ModuleVariableGet(Name),
    ModuleVariableSet(Name),
    GlobalGet(Name),
    GlobalSet(Name),
    /// The operand that the first, a Fixnum, counts to among the others.
    Pick,
    /// Tests the stack's limit, which also delivers interrupts. It comes before anything is known
    /// or any handler applies, and returns from the function by itself if it raises.
    CheckStack,
    /// Aborts unless the operand is as proved.
    Check(Proof),
}

/// What a store to a slot must still look out for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StoreChecks {
    pub frozen: bool,
    /// The first store to a slot records the order of the object's variables.
    pub unset: bool,
}

/// A point in a body, and the point that the body is inlined at.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Place {
    pub body: BodyId,
    pub span: spinel_frontend::hir::Span,
    pub inlined_at: Option<PlaceId>,
    pub region: RegionId,
}

#[derive(Clone, Debug)]
pub struct CallRecord {
    pub instance: InstanceId,
    pub site: Site,
    /// The receivers that have a guard of their own. None stands for any receiver.
    pub bound: Vec<(Option<Kind>, Dispatch)>,
    /// The lookup is expected to run, and is not just there for guards that fail.
    pub is_looked_up: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Dispatch {
    Attribute,
    Inlined,
    Direct,
}

/// Code that runs only while its premises hold.
#[derive(Clone, Debug, Default)]
pub struct Region {
    pub parent: Option<RegionId>,
    pub guarded: Option<ClassId>,
    /// The lookup that leads into the region, which may change once it is inside.
    pub entry: Option<PremiseId>,
    pub premises: Vec<PremiseId>,
    /// Classes whose slots the code relies on without a guard.
    pub classes: Vec<ClassId>,
    /// The parent may take the premises over, if the guard's class is proved.
    pub may_merge: bool,
    pub is_merged: bool,
}

/// A lookup that the runtime keeps checked. `abi.h` says what each means.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Premise {
    Method { class: ClassId, name: Name, flags: u64, code: Code, after: Option<BodyId> },
    Universal { name: Name, flags: u64, body: BodyId },
    Constant { lookup: ConstantLookup, name: Name, class: Option<ClassId>, exactly: Option<u64> },
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ConstantLookup {
    Lexical(Vec<ClassId>),
    Under(ClassId),
}

pub const ROOT: RegionId = RegionId(0);
pub const ENTRY: BlockId = BlockId(0);
/// The runtime's general binding of arguments.
pub(crate) const BIND: &str = "sp_bind";

impl ConstantLookup {
    pub fn modules(&self) -> &[ClassId] {
        match self {
            ConstantLookup::Lexical(nesting) => nesting,
            ConstantLookup::Under(module) => std::slice::from_ref(module),
        }
    }
}

impl Region {
    /// Whether it has a premise that must hold for as long as its code runs.
    pub(crate) fn is_relied_on(&self) -> bool {
        self.premises.iter().any(|&premise| Some(premise) != self.entry)
    }
}

impl FunctionKey {
    pub fn body(self, context: &Context) -> BodyId {
        match self {
            FunctionKey::Generic(body) | FunctionKey::Plain(body) => body,
            FunctionKey::Specialised(instance) => context.analysis.instances[instance].body,
        }
    }
}

impl Function {
    pub fn new(key: FunctionKey, body: BodyId) -> Function {
        Function {
            key,
            body,
            blocks: vec![Block::default()].into(),
            values: IdVec::default(),
            places: IdVec::default(),
            regions: vec![Region::default()].into(),
            premises: IdVec::default(),
            exposed: Vec::new(),
            calls: Vec::new(),
            last_operands: FxHashMap::default(),
            is_optimised: false,
            effort: Effort::None,
            is_minor: false,
            constants: FxHashMap::default(),
        }
    }

    pub fn new_value(&mut self, proof: Proof) -> Value {
        self.values.push(ValueInfo { constant: None, is_double: false, proof })
    }

    pub fn new_double(&mut self) -> Value {
        self.values.push(ValueInfo { constant: None, is_double: true, proof: Proof::ANY })
    }

    pub fn constant(&mut self, constant: Const, proof: Proof) -> Value {
        let is_double = matches!(constant, Const::Double(_));
        *self.constants.entry(constant).or_insert_with_key(|constant| {
            self.values.push(ValueInfo { constant: Some(constant.clone()), is_double, proof })
        })
    }

    pub fn immediate(&mut self, word: u64) -> Value {
        self.constant(Const::Immediate(word), Proof::of_immediate(word))
    }

    pub fn boolean(&mut self, truth: bool) -> Value {
        self.immediate(if truth { layout::TRUE } else { layout::FALSE })
    }

    pub fn raw(&mut self, word: u64) -> Value {
        self.constant(Const::Raw(word), Proof::ANY)
    }

    pub fn double(&mut self, number: f64) -> Value {
        self.constant(Const::Double(number.to_bits()), Proof::ANY)
    }

    pub fn const_of(&self, value: Value) -> Option<&Const> {
        self.values[value].constant.as_ref()
    }

    pub fn fixnum_of(&self, value: Value) -> Option<i64> {
        match self.const_of(value) {
            Some(&Const::Immediate(word)) if word & 1 == 1 => Some(word as i64 >> 1),
            _ => None,
        }
    }

    /// The number in a constant Float, raw or boxed.
    pub fn double_of(&self, value: Value) -> Option<f64> {
        match *self.const_of(value)? {
            Const::Double(bits) => Some(f64::from_bits(bits)),
            Const::Immediate(word) if word & 3 == layout::FLONUM_TAG => {
                Some(f64::from_bits(word.rotate_right(4).wrapping_sub(layout::FLONUM_BIAS)))
            }
            _ => None,
        }
    }

    /// What holds of an instruction's last two operands where it runs.
    pub(crate) fn last_operands(&self, inst: &Inst) -> [Proof; 2] {
        let anywhere = |back| self.values[inst.args[inst.args.len().saturating_sub(back)]].proof;
        self.last_operands.get(&inst.dest).copied().unwrap_or_else(|| [2, 1].map(anywhere))
    }

    /// The core's loops do not look out for interrupts, so the blocks that they call must.
    pub(crate) fn takes_interrupts(&self, context: &Context) -> bool {
        let is_block = context.body(self.body).kind == BodyKind::Block;
        is_block && matches!(self.key, FunctionKey::Generic(_)) && !context.is_core(self.body)
    }

    pub fn graph(&self) -> Graph<BlockId> {
        Graph::new(&self.blocks.values().map(|block| block.exit.targets().collect()).collect())
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    /// Replaces every use of each key, following chains of replacements.
    pub fn substitute(&mut self, replacements: &FxHashMap<Value, Value>) {
        if replacements.is_empty() {
            return;
        }
        self.blocks.values_mut().for_each(|block| block.substitute(replacements));
    }
}

impl Block {
    pub fn jumping(target: BlockId, args: Vec<Value>, is_cold: bool) -> Block {
        Block { exit: Exit::Jump(target, args), is_cold, ..Block::default() }
    }

    pub fn substitute(&mut self, replacements: &FxHashMap<Value, Value>) {
        let operands = self.insts.iter_mut().flat_map(|inst| &mut inst.args);
        for value in operands.chain(self.exit.args_mut()) {
            while let Some(&replacement) = replacements.get(value) {
                *value = replacement;
            }
        }
    }
}

impl Exit {
    pub fn targets(&self) -> impl Iterator<Item = BlockId> + use<> {
        let targets = match *self {
            Exit::Jump(target, _) => [Some(target), None],
            Exit::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Exit::Return(_) | Exit::Unreachable => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub fn args(&self) -> &[Value] {
        match self {
            Exit::Jump(_, args) | Exit::Branch { args, .. } => args,
            Exit::Return(value) => std::slice::from_ref(value),
            Exit::Unreachable => &[],
        }
    }

    pub fn args_mut(&mut self) -> &mut [Value] {
        match self {
            Exit::Jump(_, args) | Exit::Branch { args, .. } => args,
            Exit::Return(value) => std::slice::from_mut(value),
            Exit::Unreachable => &mut [],
        }
    }
}

impl Test {
    /// Whether its operand is not nil where it holds.
    pub fn rules_out_nil(self) -> bool {
        match self {
            Test::Is(kinds) => !kinds.meets(Kinds::NIL),
            _ => matches!(self, Test::Truthy | Test::Class(_) | Test::Guard(_)),
        }
    }
}

impl Op {
    pub fn is_intrinsic(&self) -> bool {
        matches!(self, Op::Intrinsic(..))
    }

    /// Whether it is lowered better for what is known of its operands at that very point.
    pub(crate) fn gains_by_facts(&self) -> bool {
        use Intrinsic::{ArrayPush, ArrayPut, Divide, Modulo, SlotPut};
        match self {
            Op::Intrinsic(Divide | Modulo | ArrayPut | ArrayPush | SlotPut, _) => true,
            _ => matches!(self, Op::CellSet | Op::SlotSet(..)),
        }
    }

    /// Whether it usually calls other code, and not just on a slow path.
    pub fn may_run_ruby(&self, context: &Context) -> bool {
        let is_call = matches!(
            self,
            Op::Runtime(..) | Op::Primitive(_) | Op::CallDirect(_) | Op::CallProc | Op::Send(..)
        );
        is_call && self.effect(context) == Effect::Raises
    }

    pub fn effect(&self, context: &Context) -> Effect {
        match self {
            Op::Runtime(_, effect) => *effect,
            Op::Primitive(id) | Op::Intrinsic(_, id) => context.program.primitives[*id].effect,
            Op::CallDirect(_) | Op::CallProc | Op::Send(..) => Effect::Raises,
            Op::SlotSet(..) | Op::IvarSet(_) | Op::ModuleVariableSet(_) => Effect::Raises,
            Op::GlobalGet(_) | Op::GlobalSet(_) => Effect::Raises,
            Op::CheckStack => Effect::Writes,
            Op::HandOver(_) | Op::ThreadSet(_) | Op::OnceSet(..) | Op::CellSet | Op::Check(_) => {
                Effect::Writes
            }
            _ => Effect::Reads,
        }
    }
}
