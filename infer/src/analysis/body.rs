//! Interprets one instance's body, flow-sensitively, with types for values.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BlockId, Body, BodyId, Exit, HandlerKind, Literal, Op, Var};
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;

use super::primitives::Meaning;
use super::solver::{Context, Field, Inputs, Solver, Store};
use super::{Arm, Atom, InstanceId, Kind, Site, Type};
use crate::flow::{Flow, reachable_handlers};
use crate::world::{ClassId, ConstantValue, Origin};

/// One run of an instance.
pub(super) struct Run<'a> {
    pub id: InstanceId,
    pub body_id: BodyId,
    pub body: &'a Body,
    pub inputs: Inputs,
    pub vars: IdVec<Var, Type>,
    pub site: Site,
    pub sites: BTreeMap<Site, Vec<Arm>>,
    flow: &'a Flow,
    /// The types of each reached block's live variables on entry.
    entries: FxHashMap<BlockId, Vec<Type>>,
    pending: BTreeSet<u32>,
    result: Type,
}

impl<'a> Solver<'a> {
    pub fn interpret(&mut self, id: InstanceId) {
        let mut run = self.start(id);
        self.flow_to(&mut run, BlockId(0));
        while let Some(rank) = run.pending.pop_first() {
            let block = run.flow.graph.order[rank as usize];
            for (&var, &held) in run.flow.live_in[block].iter().zip(&run.entries[&block]) {
                run.vars[var] = held;
            }
            self.interpret_block(&mut run, block);
        }
        let warm = run.entries.keys().filter(|&&block| !run.flow.is_cold[block]);
        let instrs = warm.flat_map(|&block| &run.body.blocks[block].instrs);
        let operations = instrs.filter(|instr| self.is_operation(&instr.op)).count();
        let instance = &mut self.out.instances[id];
        instance.operations = operations as u32;
        instance.reached =
            run.body.blocks.ids().map(|block| run.entries.contains_key(&block)).collect();
        instance.sites = run.sites.into_iter().collect();
        self.write(Store::Result(id), run.result);
    }

    fn is_operation(&self, op: &Op) -> bool {
        match op {
            Op::Primitive(id, _) => !self.meanings[*id].is_some_and(Meaning::is_test),
            Op::NewArray(_) | Op::NewString(_) | Op::Concat(_) => true,
            Op::GlobalGet(_) | Op::IvarSet { .. } => true,
            _ => false,
        }
    }

    fn start(&mut self, id: InstanceId) -> Run<'a> {
        let body_id = self.out.instances[id].body;
        let body = &self.program.bodies[body_id];
        self.out.instances[id].reached = IdVec::filled(false, body.blocks.len());
        let inputs = self.progress[id].inputs.clone();
        let mut vars = IdVec::filled(self.out.types.plain(Kind::Nil), body.vars.len());
        for (index, var) in body.params.slots().enumerate() {
            vars[var] = inputs.slots.get(index).copied().unwrap_or(Type::EMPTY);
        }
        body.captures.iter().zip(&inputs.captures).for_each(|(&var, &held)| vars[var] = held);
        Run {
            id,
            body_id,
            body,
            inputs,
            vars,
            site: (BlockId(0), 0),
            sites: BTreeMap::new(),
            flow: self.flows.of(self.program, body_id),
            entries: FxHashMap::default(),
            pending: BTreeSet::new(),
            result: Type::EMPTY,
        }
    }

    fn flow_to(&mut self, run: &mut Run, target: BlockId) {
        let live = &run.flow.live_in[target];
        let mut grew = !run.entries.contains_key(&target);
        let entry = run.entries.entry(target).or_insert_with(|| vec![Type::EMPTY; live.len()]);
        for (held, &var) in entry.iter_mut().zip(live) {
            let joined = self.out.types.join(*held, run.vars[var]);
            grew |= std::mem::replace(held, joined) != joined;
        }
        if grew {
            run.pending.insert(run.flow.graph.rank(target));
        }
    }

    fn interpret_block(&mut self, run: &mut Run<'a>, id: BlockId) {
        let block = &run.body.blocks[id];
        // What leads only to a raise is left to unspecialised code.
        if run.flow.is_cold[id] {
            return self.flow_to_handlers(run, id);
        }
        for (index, instr) in block.instrs.iter().enumerate() {
            run.site = (id, index as u32);
            let value = self.evaluate(run, &instr.op);
            if !self.is_core(run.body_id) {
                self.out.instances[run.id].values.insert(run.site, value);
            }
            if let Some(dest) = instr.dest {
                run.vars[dest] = value;
            }
        }
        self.flow_to_handlers(run, id);
        match block.exit {
            Exit::Jump(target) => self.flow_to(run, target),
            Exit::Branch { condition, then, otherwise } => {
                for (truth, target) in [(true, then), (false, otherwise)] {
                    let Some(narrowed) = self.narrow(run, id, condition, truth) else { continue };
                    let saved: Vec<_> =
                        narrowed.iter().map(|&(var, _)| (var, run.vars[var])).collect();
                    narrowed.into_iter().for_each(|(var, held)| run.vars[var] = held);
                    self.flow_to(run, target);
                    saved.into_iter().for_each(|(var, held)| run.vars[var] = held);
                }
            }
            Exit::Return(var) => run.result = self.out.types.join(run.result, run.vars[var]),
            Exit::Throw { tag, value, .. } => {
                self.write_field(run.vars[tag], Field::Value, run.vars[value])
            }
            Exit::Unwind(_) | Exit::Unreachable => {}
        }
    }

    fn flow_to_handlers(&mut self, run: &mut Run, block: BlockId) {
        for handler in reachable_handlers(run.body, block) {
            let received = match handler.kind {
                HandlerKind::Catch(tag) => self.read_field(run.id, run.vars[tag], Field::Value),
                HandlerKind::Rescue | HandlerKind::Ensure => Type::ANY,
            };
            let before = std::mem::replace(&mut run.vars[handler.dest], received);
            self.flow_to(run, handler.target);
            run.vars[handler.dest] = before;
        }
    }

    fn evaluate(&mut self, run: &mut Run<'a>, op: &Op) -> Type {
        match op {
            Op::Literal(literal) => self.literal(literal),
            Op::Copy(var) => run.vars[*var],
            Op::SelfValue => run.inputs.this,
            Op::BlockValue => run.inputs.block,
            Op::IsLambda => self.out.types.plain(if self.progress[run.id].is_lambda {
                Kind::True
            } else {
                Kind::False
            }),
            Op::NewCell(value) => {
                let cell = Atom::Cell(self.birth(run, 0));
                // A local's first nil is seldom read, and one that is assigned is a store.
                if run.vars[*value] != self.out.types.plain(Kind::Nil) {
                    self.write(Store::Field(cell, Field::Element), run.vars[*value]);
                }
                self.out.types.of([cell])
            }
            Op::CellGet(cell) => self.read_field(run.id, run.vars[*cell], Field::Element),
            Op::CellSet { cell, value } => {
                self.stored(run.vars[*cell], Field::Element, run.vars[*value])
            }
            Op::Closure { body, captures, is_lambda } => {
                self.closure(run, *body, captures, *is_lambda)
            }
            Op::NewString(_) | Op::Concat(_) => self.out.types.plain(Kind::of(Builtin::String)),
            Op::NewArray(items) => self.new_tuple(
                run,
                0,
                &items.iter().map(|&item| run.vars[item]).collect::<Vec<_>>(),
            ),
            Op::OnceGet(slot) => {
                let (held, unset) = (
                    self.read(Store::Once(run.body_id, *slot), run.id),
                    self.out.types.of([Atom::Undefined]),
                );
                self.out.types.join(held, unset)
            }
            Op::OnceSet(slot, value) => {
                self.assigned(Store::Once(run.body_id, *slot), run.vars[*value])
            }
            Op::IvarGet { object, name } => {
                self.read_field(run.id, run.vars[*object], Field::Variable(*name))
            }
            Op::IvarSet { object, name, value } => {
                // What an unknown object has under a name is likely to be what others have.
                if !self.progress[run.id].is_coarse && !self.is_core(run.body_id) {
                    self.write(Store::Field(Atom::Any, Field::Variable(*name)), run.vars[*value]);
                }
                self.stored(run.vars[*object], Field::Variable(*name), run.vars[*value])
            }
            Op::GlobalGet(name) => self.read(Store::Global(*name), run.id),
            Op::GlobalSet(name, value) => self.assigned(Store::Global(*name), run.vars[*value]),
            Op::ConstGet { base, name } => self.constant(run, *base, *name),
            Op::ConstSet { base, name, value } => {
                for owner in self.constant_scopes(run, *base) {
                    self.write(Store::Constant(owner, *name), run.vars[*value]);
                }
                run.vars[*value]
            }
            Op::Def { name, .. } => self.out.types.of([Atom::Symbol(*name)]),
            Op::Open { body, .. } => self.open(run, *body),
            Op::Call(call) => self.call(run, call),
            Op::Primitive(id, args) => {
                self.primitive(run, *id, &args.iter().map(|&arg| run.vars[arg]).collect::<Vec<_>>())
            }
            Op::Scope | Op::CallerFrame | Op::Alias { .. } | Op::Undef(_) => Type::ANY,
        }
    }

    fn stored(&mut self, owner: Type, field: Field, value: Type) -> Type {
        self.write_field(owner, field, value);
        value
    }

    fn assigned(&mut self, store: Store, value: Type) -> Type {
        self.write(store, value);
        value
    }

    fn literal(&mut self, literal: &Literal) -> Type {
        let atom = match literal {
            Literal::Nil => Atom::Plain(Kind::Nil),
            Literal::True => Atom::Plain(Kind::True),
            Literal::False => Atom::Plain(Kind::False),
            Literal::Undefined => Atom::Undefined,
            Literal::Fixnum(_) => Atom::Plain(Kind::Fixnum),
            Literal::Bignum(_) => Atom::Plain(Kind::Bignum),
            Literal::Float(_) => Atom::Plain(Kind::Float),
            Literal::Symbol(name) if self.settings.propagate_constants => Atom::Symbol(*name),
            Literal::Symbol(_) => Atom::Plain(Kind::Symbol),
            Literal::FrozenString(_) => Atom::Plain(Kind::of(Builtin::String)),
            Literal::Builtin(builtin) => return self.module(ClassId::of(*builtin)),
        };
        self.out.types.of([atom])
    }

    pub fn module(&mut self, module: ClassId) -> Type {
        self.world
            .singleton_of(module)
            .map_or(Type::ANY, |singleton| self.out.types.plain(Kind::Object(singleton)))
    }

    /// The classes and modules that a value may be.
    pub fn modules_in(&self, of: Type) -> Vec<ClassId> {
        self.out
            .types
            .kinds(of)
            .into_iter()
            .filter_map(|kind| self.world.attached(kind.class()))
            .collect()
    }

    fn closure(&mut self, run: &Run, body: BodyId, captures: &[Var], is_lambda: bool) -> Type {
        let id = self.instance(body, Context::CreatedIn(run.id), Some(run.id));
        let is_new = self.out.instances[run.id].closures.insert(body, id).is_none();
        self.progress[id].is_lambda = is_lambda;
        let captures = captures.iter().map(|&var| run.vars[var]).collect();
        if self.join_inputs(id, &Inputs { this: run.inputs.this, captures, ..Inputs::default() })
            || is_new
        {
            self.enqueue(id);
        }
        self.out.types.of([Atom::Closure(id)])
    }

    fn constant_scopes(&self, run: &Run, base: Option<Var>) -> Vec<ClassId> {
        let innermost =
            |nesting: &[ClassId]| nesting.first().copied().unwrap_or(ClassId::of(Builtin::Object));
        match base {
            Some(base) => self.modules_in(run.vars[base]),
            None => {
                self.world.nesting(self.program, run.body_id).map(innermost).into_iter().collect()
            }
        }
    }

    fn constant(&mut self, run: &Run, base: Option<Var>, name: Name) -> Type {
        let world = self.world;
        let found: Vec<_> =
            match base {
                Some(base) => self
                    .modules_in(run.vars[base])
                    .into_iter()
                    .map(|module| world.constant_under(module, name))
                    .collect(),
                None => vec![world.constant_in(
                    world.nesting(self.program, run.body_id).unwrap_or_default(),
                    name,
                )],
            };
        found.into_iter().fold(Type::EMPTY, |all, constant| {
            let one = constant.map_or(Type::ANY, |constant| match &constant.value {
                ConstantValue::Module(module) => self.module(*module),
                ConstantValue::Literal(literal) => self.literal(literal),
                ConstantValue::Computed if constant.origin == Origin::Core => Type::ANY,
                ConstantValue::Computed => self.read(Store::Constant(constant.owner, name), run.id),
            });
            self.out.types.join(all, one)
        })
    }

    fn open(&mut self, run: &Run, body: BodyId) -> Type {
        let module =
            self.world.nesting(self.program, body).and_then(|nesting| nesting.first().copied());
        let this = module.map_or(Type::ANY, |module| self.module(module));
        let id = self.instance(body, Context::Once, Some(run.id));
        if self.out.instances[id].reached.is_empty() {
            self.out.instances[run.id].opened.push(id);
        }
        self.supply(id, &Inputs { this, ..Inputs::default() });
        Type::ANY
    }
}
