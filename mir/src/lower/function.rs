//! Lowers one function: its blocks, constants and simple operations.

use rustc_hash::FxHashMap;
use spinel_frontend::hir::BodyId;
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::primitives::Effect;
use spinel_infer::graph::Graph;
use spinel_infer::world::ClassId;

use super::emitter::{Emitter, below, equal, int, unequal, word};
use super::heap::slot_offset;
use super::sites::Sites;
use super::unit::{Table, UnitBuilder, optional};
use crate::ir::{
    Block, BlockId, Const, ENTRY, Exit, Function, Inst, Op, PlaceId, ROOT, RegionId, Test, Value,
};
use crate::layout::{self, BODY_WORDS, PREMISE_VALUE, WORD, callee, class_ref, thread};
use crate::lir::{self, Address, BinaryOp, Label, Operand, Reg, Type, Word};
use crate::proof::{Kinds, Proof};

pub(super) struct Lowering<'a, 'u> {
    pub unit: &'a mut UnitBuilder<'u>,
    pub mir: &'a Function,
    pub code: Emitter,
    pub place: PlaceId,
    /// Where the block goes, if it ends by testing that this instruction gave a Fixnum.
    pub when_fixnum: Option<Label>,
    /// Where it goes, if it ends by testing that this instruction did not unwind.
    when_returned: Option<Label>,
    operands: IdVec<Value, Option<Operand>>,
    graph: &'a Graph<BlockId>,
    block: BlockId,
    /// An unset slot is turned into nil only where it is used. These are the values read from
    /// slots, each with the blocks from which on a test has shown that the slot was set.
    slot_reads: FxHashMap<Value, Vec<BlockId>>,
    labels: IdVec<BlockId, Label>,
    regions: FxHashMap<RegionId, Option<Address>>,
    places: FxHashMap<(BodyId, u32, Option<Address>, Option<Address>), Address>,
    pub sites: Sites,
    scratch_words: u32,
}

/// `root` is the record reserved for the root region, if it has anything to check.
pub(super) fn lower_function(
    unit: &mut UnitBuilder,
    mir: &Function,
    root: Option<Address>,
) -> lir::Function {
    if let Some(root) = root {
        unit.fill_root_region(root, mir);
    }
    let symbol = unit.function(mir.key).symbol;
    let position = unit.position(mir.body, unit.context.body(mir.body).span.line);
    let mut code = Emitter::default();
    code.position = position;
    let entry = code.label(false);
    let graph = mir.graph();
    let sites = Sites::new(unit.context, mir.body);
    let mut lowering = Lowering {
        graph: &graph,
        block: ENTRY,
        slot_reads: FxHashMap::default(),
        labels: mir.blocks.values().map(|block| code.label(block.is_cold)).collect(),
        unit,
        mir,
        code,
        place: PlaceId(0),
        when_fixnum: None,
        when_returned: None,
        operands: IdVec::filled(None, mir.values.len()),
        regions: [(ROOT, root)].into_iter().collect(),
        places: FxHashMap::default(),
        sites,
        scratch_words: 0,
    };
    lowering.code.enter(entry);
    lowering.lower_blocks();
    lir::Function {
        symbol,
        position,
        blocks: lowering.code.ordered_blocks(),
        registers: lowering.code.registers,
        scratch_words: lowering.scratch_words,
    }
}

impl Lowering<'_, '_> {
    fn lower_blocks(&mut self) {
        let order = &self.graph.order;
        for &param in order.iter().flat_map(|&id| &self.mir.blocks[id].params) {
            let kind = if self.mir.values[param].is_double { Type::F64 } else { Type::I64 };
            self.operands[param] = Some(Operand::Reg(self.code.register(kind)));
        }
        self.code.jump(self.labels[ENTRY]);
        for &id in order {
            self.block = id;
            self.code.enter(self.labels[id]);
            self.lower_block(&self.mir.blocks[id]);
        }
    }

    fn lower_block(&mut self, block: &Block) {
        for (inst, count) in block.insts.iter().zip(1..) {
            self.place = inst.place;
            let place = self.mir.places[inst.place];
            self.code.position = self.unit.position(place.body, place.span.line);
            let tested = |test| self.targets_on(block, test).filter(|_| count == block.insts.len());
            (self.when_fixnum, self.when_returned) = (
                tested(Test::Is(Kinds::FIXNUM)).map(|[then, _]| then),
                tested(Test::Unwound).map(|[_, otherwise]| otherwise),
            );
            self.operands[inst.dest] = Some(self.lower_inst(inst));
        }
        self.lower_exit(&block.exit);
    }

    /// The targets of a block that ends with this test of its last instruction's result.
    fn targets_on(&self, block: &Block, wanted: Test) -> Option<[Label; 2]> {
        let Exit::Branch { test, ref args, then, otherwise } = block.exit else { return None };
        (test == wanted && args[0] == block.insts.last()?.dest)
            .then(|| [self.labels[then], self.labels[otherwise]])
    }

    fn check_stack(&mut self) {
        let (deep, overflowed) = (self.code.label(true), self.code.label(true));
        let start = self.code.next_label();
        let frame = self.code.define(Type::I64, |dest| lir::Inst::FramePointer { dest });
        let limit = self.thread_field(thread::STACK_LIMIT);
        self.code.branch(below(frame, limit), deep, start);
        self.code.enter(deep);
        let result = self.call_placed("sp_stack_check", &[]);
        self.code.branch(equal(result, word(layout::NONE)), overflowed, start);
        self.code.enter(overflowed);
        self.code.exit(lir::Exit::Return(word(layout::NONE)));
        self.code.enter(start);
    }

    fn lower_exit(&mut self, exit: &Exit) {
        match exit {
            Exit::Jump(target, args) => {
                self.pass_arguments(*target, args);
                self.code.jump(self.labels[*target]);
            }
            Exit::Branch { test, args, then, otherwise }
                if (test.rules_out_nil() || *test == Test::Is(Kinds::NIL))
                    && let Some(slot) = self.maybe_unset(args[0]) =>
            {
                self.branch_on_slot(*test, args[0], slot, *then, *otherwise);
            }
            Exit::Branch { test, args, then, otherwise } => {
                self.branch(*test, args, self.labels[*then], self.labels[*otherwise]);
            }
            Exit::Return(value) => {
                let result = self.operand(*value);
                self.code.exit(lir::Exit::Return(result));
            }
            Exit::Unreachable => self.code.exit(lir::Exit::Unreachable),
        }
    }

    /// The word that was read, if the value comes from a slot that may have been unset.
    fn maybe_unset(&self, value: Value) -> Option<Operand> {
        let set_from = self.slot_reads.get(&value)?;
        let is_set = set_from.iter().any(|&block| self.graph.dominates(block, self.block));
        self.operands[value].filter(|_| !is_set)
    }

    /// Tests the word of a slot as it was read.
    fn branch_on_slot(
        &mut self,
        test: Test,
        value: Value,
        slot: Operand,
        then: BlockId,
        otherwise: BlockId,
    ) {
        let (if_set, if_unset) =
            if test.rules_out_nil() { (then, otherwise) } else { (otherwise, then) };
        if self.graph.predecessors[if_set].len() == 1 {
            self.slot_reads.entry(value).or_default().push(if_set);
        }
        // An unset slot has none of the bits that nil or false has.
        let absent_bits = match test {
            Test::Truthy => Some(layout::NIL | layout::FALSE),
            Test::Is(Kinds::NIL) => Some(layout::NIL),
            _ => None,
        };
        if let Some(bits) = absent_bits {
            let is_absent = self.code.masked(slot, !bits, 0);
            return self.code.branch(is_absent, self.labels[if_unset], self.labels[if_set]);
        }
        if test != Test::Is(Kinds::FIXNUM) {
            self.code.require(unequal(slot, word(layout::NONE)), self.labels[if_unset]);
        }
        self.branch_on(
            test,
            &[slot],
            self.proof(value).kinds,
            self.labels[then],
            self.labels[otherwise],
        );
    }

    /// The moves are parallel, so a parameter that is also an argument is copied first.
    fn pass_arguments(&mut self, target: BlockId, args: &[Value]) {
        let params: Vec<Operand> =
            self.mir.blocks[target].params.iter().map(|&param| self.operand(param)).collect();
        let mut moves: Vec<(Reg, Operand)> = Vec::new();
        for (&param, &arg) in params.iter().zip(args) {
            let Operand::Reg(dest) = param else { unreachable!("a parameter is a register") };
            let from = self.operand(arg);
            if from != param && params.contains(&from) {
                moves.push((
                    dest,
                    self.code
                        .define(self.code.type_of(from), |dest| lir::Inst::Move { dest, from }),
                ));
            } else if from != param {
                moves.push((dest, from));
            }
        }
        moves.into_iter().for_each(|(dest, from)| self.code.assign(dest, from));
    }

    fn lower_inst(&mut self, inst: &Inst) -> Operand {
        let nil = word(layout::NIL);
        if let Op::Test(test, answer) = inst.op {
            return self.test_value(test, answer, &inst.args);
        }
        let args: Vec<Operand> = inst.args.iter().map(|&arg| self.operand(arg)).collect();
        match &inst.op {
            Op::Runtime(name, Effect::Raises) => self.call_placed(name, &args),
            Op::Runtime(name, _) => self.call(name, &args),
            Op::Primitive(id) => self.call_primitive(*id, &args),
            Op::Intrinsic(intrinsic, id) => self.intrinsic(*intrinsic, *id, inst, &args),
            Op::Test(..) => unreachable!("tests are lowered above"),
            Op::CallDirect(key) => self.call_direct(*key, args, true),
            Op::HandOver(key) => self.call_direct(*key, args, false),
            Op::Send(name, flags) => self.send(*name, *flags, &args, self.proof(inst.args[0])),
            Op::CallProc => self.call_proc(&args),
            Op::Pack(first) => self.pack(*first, &args),
            Op::Reserve(first, count) => self.reserve(*first, *count),
            Op::Snapshot | Op::Copy => args[0],
            Op::Load(offset) => self.code.load(args[0], *offset),
            Op::Offset(amount) => self.code.binary(BinaryOp::Add, args[0], int(*amount)),
            Op::ThreadGet(offset) => self.thread_field(*offset),
            Op::ThreadSet(offset) => {
                let thread = self.thread();
                self.code.store(args[0], thread, *offset);
                nil
            }
            Op::BoxFloat => self.box_float(args[0]),
            Op::UnboxFloat => self.unbox_float(args[0]),
            Op::FloatPart => self.float_part(args[0]),
            Op::JoinFloat => self.join_float(args[0], args[1]),
            Op::FrozenString(text) => {
                self.literal("sp_string_of_literal", &text.bytes, text.encoding)
            }
            Op::Bignum(digits) => self.literal("sp_bignum_of_literal", digits.as_bytes(), u8::MAX),
            Op::OnceGet(body, slot) => {
                let slot = self.once_slot(*body, *slot);
                self.code.load(slot, 0)
            }
            Op::OnceSet(body, slot) => {
                let slot = self.once_slot(*body, *slot);
                self.code.store(args[0], slot, 0);
                self.call("sp_add_roots", &[slot, int(1)]);
                nil
            }
            Op::NewCell => self.new_cell(args[0]),
            Op::CellGet => self.code.load(args[0], layout::PAYLOAD),
            Op::CellSet => {
                self.code.store(args[1], args[0], layout::PAYLOAD);
                self.write_barrier(args[0], args[1], self.mir.last_operands(inst)[1]);
                nil
            }
            Op::NewClosure { body, is_lambda, .. } => self.new_closure(*body, *is_lambda, &args),
            Op::NewKeywords(names) => self.new_keywords(names, &args),
            Op::NewString(text) => self.new_string(text),
            Op::NewArray => self.new_array(&args),
            Op::NewObject { class, is_frozen } => self.new_object(*class, *is_frozen, &args),
            Op::SlotGet(index) => {
                self.slot_reads.insert(inst.dest, Vec::new());
                self.code.load(args[0], slot_offset(*index))
            }
            Op::SlotSet(index, name, checks) => {
                self.slot_set(&args, *index, *name, *checks, self.mir.last_operands(inst)[1])
            }
            Op::IvarGet(name) => self.ivar_get(args[0], *name),
            Op::IvarSet(name) => self.ivar_set(&args, *name, self.proof(inst.args[1])),
            Op::ModuleVariableGet(name) => self.module_variable_get(args[0], *name),
            Op::ModuleVariableSet(name) => {
                self.module_variable_set(&args, *name, self.proof(inst.args[1]))
            }
            Op::GlobalGet(name) => self.global_get(*name),
            Op::GlobalSet(name) => self.global_set(*name, args[0]),
            Op::Pick => (args[2..].iter().zip(1..)).fold(args[1], |picked, (&item, index)| {
                self.code.select(equal(args[0], word(layout::fixnum(index))), item, picked)
            }),
            Op::CheckStack => {
                self.check_stack();
                nil
            }
            Op::Check(proof) => {
                let class =
                    proof.class.map_or(int(layout::CLASS_ID_HIDDEN), |class| self.class_id(class));
                self.call_placed(
                    "sp_check_proof",
                    &[args[0], int(proof.kinds.0), class, int(proof.low), int(proof.high)],
                )
            }
        }
    }

    pub fn proof(&self, value: Value) -> Proof {
        self.mir.values[value].proof
    }

    /// Whether to spend code on a fast path here.
    pub fn is_hot(&self) -> bool {
        self.mir.is_optimised && !self.code.is_cold()
    }

    pub fn operand(&mut self, value: Value) -> Operand {
        if let Some(slot) = self.maybe_unset(value) {
            return self.or_nil(slot);
        }
        let Some(constant) = self.mir.const_of(value) else {
            return self.operands[value].expect("a definition comes before its uses");
        };
        match constant {
            Const::Immediate(bits) | Const::Raw(bits) => word(*bits),
            Const::Double(bits) => Operand::Float(*bits),
            Const::Symbol(name) => self.symbol(*name),
            Const::Module(module) => self.module(*module),
            Const::Premise(id) => Operand::Address(self.unit.premise(&self.mir.premises[*id])),
            Const::Found(id) | Const::ScopeOf(id) => {
                let premise = self.unit.premise(&self.mir.premises[*id]);
                let found = self.code.load(Operand::Address(premise), PREMISE_VALUE);
                if matches!(constant, Const::Found(_)) {
                    found
                } else {
                    self.code.load(found, callee::SCOPE)
                }
            }
            Const::Body(body) => Operand::Address(self.unit.body(*body)),
            Const::Bytes(bytes) => Operand::Address(self.unit.text(bytes)),
            Const::CallSite(name, flags) => self.call_site(*name, *flags),
            Const::VariableSite(name) => self.variable_site(*name),
        }
    }

    pub fn symbol(&mut self, name: Name) -> Operand {
        let name = self.unit.name(name);
        self.code.load(Operand::Address(name), 0)
    }

    fn module(&mut self, module: ClassId) -> Operand {
        let class = &self.unit.context.world.classes[module];
        if let Some(builtin) = class.builtin {
            let builtins = Operand::Address(self.unit.symbol("sp_builtins", None));
            return self.code.load(builtins, builtin as i32 * WORD);
        }
        let record = self.unit.class_ref(module);
        self.code.load(Operand::Address(record), class_ref::MODULE)
    }

    pub fn class_id(&mut self, class: ClassId) -> Operand {
        let world = self.unit.context.world;
        if let Some(builtin) = world.classes[class].builtin {
            return int(builtin.instance_id());
        }
        if let Some(builtin) =
            world.attached(class).and_then(|module| world.classes[module].builtin)
        {
            return int(builtin.singleton_id());
        }
        let record = Operand::Address(self.unit.class_ref(class));
        self.code.load(record, class_ref::CLASS_ID)
    }

    pub fn thread(&mut self) -> Operand {
        Operand::Address(self.unit.symbol("sp_thread", None))
    }

    fn thread_field(&mut self, offset: i32) -> Operand {
        let thread = self.thread();
        self.code.load(thread, offset)
    }

    fn reserve(&mut self, first: u32, count: u32) -> Operand {
        self.scratch_words = self.scratch_words.max(first + count.max(1));
        self.code.define(Type::I64, |dest| lir::Inst::Scratch { dest, word: first })
    }

    pub fn pack(&mut self, first: u32, items: &[Operand]) -> Operand {
        let address = self.reserve(first, items.len() as u32);
        for (&item, index) in items.iter().zip(0..) {
            self.code.store(item, address, index * WORD);
        }
        address
    }

    fn once_slot(&mut self, body: BodyId, slot: u32) -> Operand {
        Operand::Address(Address {
            offset: (BODY_WORDS + slot) * WORD as u32,
            ..self.unit.body(body)
        })
    }

    /// A frozen String or a Bignum, which is made at its first use.
    fn literal(&mut self, maker: &str, bytes: &[u8], encoding: u8) -> Operand {
        let record = Operand::Address(self.unit.literal(bytes, encoding));
        let cached = |this: &mut Self, unmade| {
            let value = this.code.load(record, 0);
            this.code.require(unequal(value, word(layout::NONE)), unmade);
            value
        };
        self.fast_if_hot(cached, |this| this.call(maker, &[record]))
    }

    /// Emits a fast path that may leave for the given label, and the cold path that starts there.
    pub fn fast_or_slow(
        &mut self,
        fast: impl FnOnce(&mut Self, Label) -> Operand,
        slow: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        self.fast_then_or_slow(fast, None, slow)
    }

    /// The same, but the fast path goes on at `then`, if that is given.
    pub fn fast_then_or_slow(
        &mut self,
        fast: impl FnOnce(&mut Self, Label) -> Operand,
        then: Option<Label>,
        slow: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let slow_label = self.code.label(true);
        let done = if then.is_some() { self.code.label(true) } else { self.code.next_label() };
        let from = fast(self, slow_label);
        let result = self.code.register(self.code.type_of(from));
        self.code.assign(result, from);
        self.code.jump(then.unwrap_or(done));
        self.code.enter(slow_label);
        let from = slow(self);
        self.code.assign(result, from);
        self.code.jump(done);
        self.code.enter(done);
        Operand::Reg(result)
    }

    /// Only the slow path, unless this point is worth the code of both. The fast one never unwinds.
    pub fn fast_if_hot(
        &mut self,
        fast: impl FnOnce(&mut Self, Label) -> Operand,
        slow: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if self.is_hot() {
            self.fast_then_or_slow(fast, self.when_returned, slow)
        } else {
            slow(self)
        }
    }

    /// The record of a region. A root may have none.
    pub fn region(&mut self, id: RegionId) -> Option<Address> {
        if let Some(&address) = self.regions.get(&id) {
            return address;
        }
        let region = &self.mir.regions[id];
        let parent = region.parent.filter(|_| region.is_relied_on());
        let parent = parent.and_then(|parent| self.region_relied_on(parent));
        let address = Some(self.unit.inner_region(self.mir, region, parent));
        self.regions.insert(id, address);
        address
    }

    /// The innermost region from this one outwards that running code relies on.
    fn region_relied_on(&mut self, id: RegionId) -> Option<Address> {
        let regions = &self.mir.regions;
        let mut outwards = std::iter::successors(Some(id), |&id| regions[id].parent);
        self.region(outwards.find(|&id| regions[id].is_relied_on())?)
    }

    pub fn place_record(&mut self, id: PlaceId) -> Address {
        let place = self.mir.places[id];
        let inlined_at = place.inlined_at.map(|outer| self.place_record(outer));
        let region = self.region_relied_on(place.region);
        *self.places.entry((place.body, place.span.line, inlined_at, region)).or_insert_with(|| {
            let body = Word::Address(self.unit.body(place.body));
            let words =
                [body, Word::Bits(place.span.line.into()), optional(inlined_at), optional(region)];
            self.unit.append(Table::Places, &words)
        })
    }
}
