//! Dispatches calls, binds their arguments, and chooses each callee's context.

use rustc_hash::FxHashSet;
use spinel_frontend::hir::{Args, BodyId, Call, Keywords, Literal, Op, Params, Spread, Target};
use spinel_frontend::names::Name;
use spinel_frontend::program::{FileId, Program};

use super::body::Run;
use super::solver::{Field, Inputs, Solver, Store};
use super::{Arm, Atom, InstanceId, Kind, Type};
use crate::binding::{self, Arguments, Source};
use crate::world::{ClassId, ClassKind, Code, Method, Role, enclosing_body};

/// A call on an unknown receiver is tried on the classes that define its name, if they are few.
const MAX_GUESSES: usize = 16;
/// A call by an unknown name is tried on this many of the receiver's own methods.
const MAX_NAMES: usize = 256;
const MAX_COARSE_NAMES: usize = 64;

/// A call's arguments, and whatever more a splat may add.
#[derive(Clone, Default)]
pub(super) struct Given {
    pub known: Arguments<Type>,
    pub more_positional: Option<Type>,
    pub more_keywords: Option<Type>,
    pub block: Type,
}

impl<'a> Solver<'a> {
    pub fn call(&mut self, run: &mut Run<'a>, call: &Call) -> Type {
        let mut given = self.given(run, &call.args);
        given.block =
            call.block.map_or_else(|| self.out.types.plain(Kind::Nil), |block| run.vars[block]);
        let receiver = run.vars[call.receiver];
        if (receiver == Type::EMPTY || given.known.values().any(|&arg| arg == Type::EMPTY))
            && self.waits(run)
        {
            return Type::EMPTY;
        }
        let receiver = if receiver == Type::EMPTY { Type::ANY } else { receiver };
        run.sites.insert(run.site, Vec::new());
        match call.target {
            Target::Method { name, sealed, .. } => {
                let receiver = self.as_recorded(run, receiver);
                self.send(run, receiver, name, sealed, &given)
            }
            Target::Super => self.send_super(run, receiver, &given),
            Target::Named { name, .. } => self.send_named(run, receiver, run.vars[name], &given),
            Target::Proc => self.call_procs(run, receiver, &given),
            Target::Callee(_) => Type::ANY,
        }
    }

    /// The receivers of the kinds that a recorded run saw here, and no others.
    fn as_recorded(&mut self, run: &Run, receiver: Type) -> Type {
        let recorded = self.flows.recorded.get(&run.body_id);
        let Some(kinds) = recorded.and_then(|body| body.receivers.get(&run.site)) else {
            return receiver;
        };
        let types = &mut self.out.types;
        let seen =
            types.filter(receiver, |atom| atom.kind().is_some_and(|kind| kinds.contains(&kind)));
        if seen != Type::EMPTY && !types.has_any(receiver) {
            return seen;
        }
        let known = types.kinds(seen);
        let others = types
            .of(kinds.iter().filter(|kind| !known.contains(kind)).map(|&kind| Atom::Plain(kind)));
        types.join(seen, others)
    }

    /// Whether to put off an instruction that lacks a type, which may yet come.
    pub fn waits(&mut self, run: &Run) -> bool {
        let waits = !self.progress[run.id].is_forced;
        self.waiting.extend(waits.then_some(run.id));
        waits
    }

    fn given(&mut self, run: &Run, args: &Args) -> Given {
        let mut given = Given::default();
        given.known.positional.extend(args.positional.iter().map(|&var| run.vars[var]));
        match args.spread {
            Spread::None => {}
            Spread::Forwarded => {
                given.known.positional.extend(&run.inputs.forwarded.positional);
                given.known.keywords.extend(&run.inputs.forwarded.keywords);
                given.more_positional =
                    Some(run.inputs.more_forwarded).filter(|&more| more != Type::EMPTY);
            }
            Spread::Array(array) => {
                let array = run.vars[array];
                let is_unchanged = self.read_field(run.id, array, Field::Added) == Type::EMPTY;
                match self
                    .common_shape(array, |shape| shape.length)
                    .flatten()
                    .filter(|_| is_unchanged)
                {
                    Some(length) => given
                        .known
                        .positional
                        .extend((0..length).map(|index| self.read_index(run.id, array, index))),
                    None => {
                        given.more_positional = Some(self.read_field(run.id, array, Field::Element))
                    }
                }
            }
        }
        match &args.keywords {
            Keywords::None => {}
            Keywords::Named(pairs) => {
                given.known.keywords.extend(pairs.iter().map(|&(name, var)| (name, run.vars[var])))
            }
            Keywords::Hash(hash) => {
                given.more_keywords = Some(self.read_field(run.id, run.vars[*hash], Field::Value))
            }
        }
        given
    }

    /// Each kind of receiver with its share of the type. An unknown one adds the user's classes
    /// that define the name.
    pub fn receivers(&mut self, run: &Run, receiver: Type, name: Name) -> Vec<(Kind, Type)> {
        let kinds = self.out.types.kinds(receiver);
        let mut shares: Vec<(Kind, Type)> = kinds
            .iter()
            .map(|&kind| (kind, self.out.types.filter(receiver, |atom| atom.kind() == Some(kind))))
            .collect();
        if self.out.types.has_any(receiver) && self.world.definers(name).len() <= MAX_GUESSES {
            let is_library = |body: BodyId| {
                self.program.is_library(&self.program.files[self.program.bodies[body].file])
            };
            // An application's arithmetic is on numbers, not on the likes of a library's pointers.
            let is_arithmetic = !self.is_core(run.body_id)
                && !is_library(run.body_id)
                && self.world.is_fixnum_operator(self.program, name);
            let is_far_fetched = |class: ClassId| {
                let method = self.world.lookup(class, name);
                is_arithmetic
                    && method.and_then(|method| method.code.body()).is_some_and(is_library)
            };
            let is_own = |class: &&ClassId| {
                let class = &self.world.classes[**class];
                !class.is_core && class.kind != ClassKind::Module
            };
            let families = self
                .world
                .definers(name)
                .iter()
                .filter(is_own)
                .filter(|&&class| !is_far_fetched(class))
                .flat_map(|&class| self.world.family(class));
            for kind in families.take(MAX_GUESSES).map(Kind::Object).collect::<Vec<_>>() {
                if shares.iter().all(|(other, _)| *other != kind) {
                    shares.push((kind, self.out.types.plain(kind)));
                }
            }
        }
        shares
    }

    pub fn find_method(&self, kind: Kind, name: Name, sealed: bool) -> Option<Method> {
        let original = sealed.then(|| self.world.lookup_sealed(kind.class(), name)).flatten();
        original.or_else(|| self.world.lookup(kind.class(), name))
    }

    fn send(
        &mut self,
        run: &mut Run,
        receiver: Type,
        name: Name,
        sealed: bool,
        given: &Given,
    ) -> Type {
        let mut result = Type::EMPTY;
        if self.out.types.has_any(receiver) {
            self.blind_names.insert(name);
            self.out.instances[run.id].blind_sites.insert(run.site);
            result = Type::ANY;
        }
        for (kind, this) in self.receivers(run, receiver, name) {
            let one = match self.find_method(kind, name, sealed) {
                Some(method) => {
                    self.invoke(run, Arm { kind, name, instance: None }, method, this, given)
                }
                None => self.send_missing(run, kind, this, name, given),
            };
            result = self.out.types.join(result, one);
        }
        result
    }

    fn send_missing(
        &mut self,
        run: &mut Run,
        kind: Kind,
        this: Type,
        name: Name,
        given: &Given,
    ) -> Type {
        // Such a call usually raises, unless the class has methods that the table does not show.
        let Some((handler, method)) = self.world.missing_method_handler(self.program, kind.class())
        else {
            return if self.world.may_gain_method(kind.class(), name) {
                Type::ANY
            } else {
                Type::EMPTY
            };
        };
        let mut given = given.clone();
        given.known.positional.insert(0, self.out.types.of([Atom::Symbol(name)]));
        self.invoke(run, Arm { kind, name: handler, instance: None }, method, this, &given)
    }

    fn send_super(&mut self, run: &mut Run, receiver: Type, given: &Given) -> Type {
        let name = self.program.bodies[enclosing_body(self.program, run.body_id)].name;
        let Some(home) = self.world.home(self.program, run.body_id) else { return Type::ANY };
        self.receivers(run, receiver, name).into_iter().fold(Type::EMPTY, |all, (kind, this)| {
            let method = self.world.lookup_after(kind.class(), home, name);
            let one = method.map_or(Type::ANY, |method| {
                self.invoke(run, Arm { kind, name, instance: None }, method, this, given)
            });
            self.out.types.join(all, one)
        })
    }

    fn send_named(&mut self, run: &mut Run, receiver: Type, names: Type, given: &Given) -> Type {
        self.over_atoms(names, |solver, atom| {
            if let Atom::Symbol(name) = atom {
                return solver.send(run, receiver, name, false, given);
            }
            // The results are not to be trusted, but the methods are worth specialising.
            for kind in solver.out.types.kinds(receiver) {
                let this = solver.out.types.filter(receiver, |atom| atom.kind() == Some(kind));
                let most =
                    if solver.progress[run.id].is_coarse { MAX_COARSE_NAMES } else { MAX_NAMES };
                for name in solver.likeliest_methods(run.id, kind.class()).into_iter().take(most) {
                    solver.send(run, this, name, false, given);
                }
            }
            Type::ANY
        })
    }

    /// The user's methods of a class. Those that the sending file spells as Symbols come first.
    fn likeliest_methods(&mut self, sender: InstanceId, class: ClassId) -> Vec<Name> {
        let Solver { program, out, .. } = self;
        let callers = std::iter::successors(Some(sender), |&id| out.instances[id].parent);
        let mut files = callers.map(|id| program.bodies[out.instances[id].body].file);
        let mut names = self.world.user_methods(class);
        if let Some(file) = files.find(|&file| !program.files[file].is_core) {
            let spelled = self.symbols.entry(file).or_insert_with(|| symbols_in(program, file));
            names.sort_by_key(|name| !spelled.contains(name));
        }
        names
    }

    fn invoke(
        &mut self,
        run: &mut Run,
        mut arm: Arm,
        method: Method,
        this: Type,
        given: &Given,
    ) -> Type {
        let result = match (method.code, given.known.lone()) {
            (Code::Reader(variable), _) => self.read_field(run.id, this, Field::Variable(variable)),
            (Code::Writer(variable), Some(&value)) => {
                self.write_field(this, Field::Variable(variable), value);
                value
            }
            (Code::Body(body), _) => match Role::of_body(self.program, body) {
                Some(Role::Rare) => Type::EMPTY,
                Some(role) if !role.is_hint() => return self.play_role(role, given),
                _ => {
                    let Some(mut inputs) = self.bind(run, body, this, given, true) else {
                        return Type::EMPTY;
                    };
                    arm.instance = self.callee_instance(run, body, arm.kind, &mut inputs);
                    arm.instance.map_or(Type::ANY, |callee| {
                        self.supply(callee, &inputs);
                        self.read(Store::Result(callee), run.id)
                    })
                }
            },
            _ => Type::ANY,
        };
        run.sites.entry(run.site).or_default().push(arm);
        result
    }

    /// A method that changes classes is not followed, but the block that it takes will run
    /// under a self and with arguments that are not known.
    fn play_role(&mut self, role: Role, given: &Given) -> Type {
        for atom in self.out.types.atoms(given.block).to_vec() {
            if let Atom::Closure(id) = atom {
                let slots = vec![Type::ANY; self.out.instances[id].slots.len()];
                self.progress[id].is_lambda |= role == Role::DefineMethod;
                self.supply(
                    id,
                    &Inputs { this: Type::ANY, block: Type::ANY, slots, ..Inputs::default() },
                );
            }
        }
        Type::ANY
    }

    fn call_procs(&mut self, run: &mut Run, procs: Type, given: &Given) -> Type {
        self.over_atoms(procs, |solver, atom| match atom {
            Atom::Closure(id) => {
                let (body, is_strict) =
                    (solver.out.instances[id].body, solver.progress[id].is_lambda);
                let Some(inputs) = solver.bind(run, body, Type::EMPTY, given, is_strict) else {
                    return Type::EMPTY;
                };
                solver.supply(id, &inputs);
                solver.read(Store::Result(id), run.id)
            }
            Atom::Plain(Kind::Nil) => Type::EMPTY,
            _ => Type::ANY,
        })
    }

    /// None if the call would raise.
    pub fn bind(
        &mut self,
        run: &Run,
        body: BodyId,
        this: Type,
        given: &Given,
        strict: bool,
    ) -> Option<Inputs> {
        let params = &self.program.bodies[body].params;
        let is_known = given.more_positional.is_none() && given.more_keywords.is_none();
        let (slots, forwarded) =
            match binding::plan(params, &given.known, strict).filter(|_| is_known) {
                Some(plan) => {
                    let lone = given.known.lone().copied().unwrap_or_default();
                    let slots = plan
                        .slots
                        .iter()
                        .zip(1..)
                        .map(|(source, nth)| self.source(run, source, lone, body.0 * 8 + nth));
                    (slots.collect(), plan.forwarded)
                }
                None if strict && is_known => return None,
                None => self.bind_loosely(run, body, params, given, strict),
            };
        let more_forwarded = given.more_positional.filter(|_| params.forwards).unwrap_or_default();
        Some(Inputs {
            this,
            block: given.block,
            slots,
            captures: Vec::new(),
            forwarded,
            more_forwarded,
        })
    }

    fn source(&mut self, run: &Run, source: &Source<Type>, lone: Type, nth: u32) -> Type {
        match source {
            Source::Argument(given) => *given,
            Source::Nil => self.out.types.plain(Kind::Nil),
            Source::Undefined => self.out.types.of([Atom::Undefined]),
            Source::Array(items) => {
                let items: Vec<Type> =
                    items.iter().map(|item| self.source(run, item, lone, !nth)).collect();
                self.new_tuple(run, nth, &items)
            }
            Source::Hash(entries) => self.new_record(run, nth, entries),
            Source::Element(index) => {
                let array = self.destructure(run, lone);
                self.read_index(run.id, array, *index)
            }
        }
    }

    /// With a splat, each parameter past the known arguments may get anything that is left.
    fn bind_loosely(
        &mut self,
        run: &Run,
        body: BodyId,
        params: &Params,
        given: &Given,
        strict: bool,
    ) -> (Vec<Type>, Arguments<Type>) {
        let (mut known, mut more) =
            (&given.known.positional[..], given.more_positional.unwrap_or_default());
        if let Some(&lone) = given.known.lone().filter(|_| !strict && params.spreads) {
            let array = self.destructure(run, lone);
            (known, more) = (&[], self.read_field(run.id, array, Field::Element));
        }
        let leading = params.required.len() + params.optional.len();
        let rest = known.iter().skip(leading).fold(more, |all, &one| self.out.types.join(all, one));
        let undefined = self.out.types.of([Atom::Undefined]);
        let mut slots: Vec<Type> =
            (0..leading).map(|index| known.get(index).copied().unwrap_or(more)).collect();
        for slot in slots.iter_mut().skip(params.required.len().max(known.len())) {
            *slot = self.out.types.join(*slot, undefined);
        }
        if params.rest.is_some() {
            let array = self.new_tuple(run, body.0 * 8, &[]);
            self.write_field(array, Field::Element, rest);
            slots.push(array);
        }
        slots.extend(params.post.iter().map(|_| rest));
        let more_keywords = given.more_keywords.unwrap_or_default();
        for keyword in &params.keywords {
            let named = given.known.keywords.iter().find(|(name, _)| *name == keyword.name);
            let missing = if keyword.required { Type::EMPTY } else { undefined };
            slots.push(
                named.map_or_else(
                    || self.out.types.join(more_keywords, missing),
                    |(_, value)| *value,
                ),
            );
        }
        if params.keyword_rest.is_some() {
            let (hash, symbol) = (
                self.new_record(run, !(body.0 * 8), &given.known.keywords),
                self.out.types.plain(Kind::Symbol),
            );
            self.write_field(hash, Field::Key, symbol);
            self.write_field(hash, Field::Value, more_keywords);
            slots.push(hash);
        }
        let mut forwarded = Arguments::default();
        if params.forwards {
            forwarded.positional.extend(known.iter().skip(leading));
        }
        (slots, forwarded)
    }
}

fn symbols_in(program: &Program, file: FileId) -> FxHashSet<Name> {
    let bodies = program.files[file].bodies.clone().map(|id| &program.bodies[BodyId(id)]);
    let instrs = bodies.flat_map(|body| body.blocks.values()).flat_map(|block| &block.instrs);
    let symbols = instrs.filter_map(|instr| match instr.op {
        Op::Literal(Literal::Symbol(name)) => Some(name),
        _ => None,
    });
    symbols.collect()
}
