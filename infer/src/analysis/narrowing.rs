//! What a branch shows about the types on each of its edges.

use spinel_frontend::hir::{BlockId, Call, Instr, Op, Target, Var};

use super::body::Run;
use super::calls::Given;
use super::solver::{Context, Solver, Store};
use super::{Atom, Kind, Type};
use crate::world::Code;

/// A core method of up to this many instructions is asked about each kind of its operand.
const MAX_PREDICATE_SIZE: usize = 16;

fn is_falsy(atom: Atom) -> bool {
    matches!(atom, Atom::Plain(Kind::Nil | Kind::False))
}

impl<'a> Solver<'a> {
    /// The narrower types on the edge for `truth`, or None if it is not expected to be taken.
    pub fn narrow(
        &mut self,
        run: &Run<'a>,
        block: BlockId,
        condition: Var,
        truth: bool,
    ) -> Option<Vec<(Var, Type)>> {
        let instrs = &run.body.blocks[block].instrs;
        let is_core = self.is_core(run.body_id);
        let held = run.vars[condition];
        let kept = self.out.types.filter(held, |atom| atom == Atom::Any || is_falsy(atom) != truth);
        let source = instrs.last().filter(|instr| instr.dest == Some(condition));
        // Only the answers of tests are complete. A variable may also be nil for want of an assignment.
        let is_answer = source.is_some_and(|instr| {
            matches!(instr.op, Op::Primitive(..) | Op::BlockValue | Op::IsLambda)
        });
        let is_block = is_core
            && self.out.types.atoms(held).iter().any(|atom| matches!(atom, Atom::Closure(_)));
        if held == Type::EMPTY && is_core && is_answer && self.waits(run) {
            return None;
        }
        if held != Type::EMPTY
            && kept == Type::EMPTY
            && (is_answer || is_block || (is_core && truth && held == run.inputs.block))
        {
            return None;
        }

        let mut narrowed = vec![(condition, kept)];
        if let Some(Instr { op: Op::Copy(original), .. }) = source {
            narrowed.push((*original, kept));
        }
        for var in source.map(|instr| tested_vars(&instr.op)).unwrap_or_default() {
            let passing = self.passing(run, &source?.op, var, truth);
            let passing = if passing == Type::ANY && is_core && run.vars[var] != Type::ANY {
                Type::EMPTY
            } else {
                passing
            };
            if passing == Type::EMPTY
                && run.vars[var] != Type::EMPTY
                && !self.may_be_unassigned(run, var, is_core)
            {
                return None;
            }
            narrowed.extend((var != condition).then_some((var, passing)));
        }
        Some(narrowed)
    }

    /// In the user's code, a test may be there to catch a nil that no assignment explains.
    fn may_be_unassigned(&self, run: &Run, var: Var, is_core: bool) -> bool {
        !is_core && !self.out.types.atoms(run.vars[var]).contains(&Atom::Undefined)
    }

    /// The atoms of `var` for which the operation may give `truth`.
    fn passing(&mut self, run: &Run<'a>, op: &Op, var: Var, truth: bool) -> Type {
        let held = run.vars[var];
        let mut passing = Vec::new();
        for group in self.out.types.atoms(held).to_vec() {
            let one = self.out.types.of([group]);
            let with = |operand: Var| if operand == var { one } else { run.vars[operand] };
            let answer = match op {
                _ if group == Atom::Any => Type::ANY,
                Op::Primitive(id, args) => self
                    .test(*id, &args.iter().map(|&arg| with(arg)).collect::<Vec<_>>())
                    .unwrap_or(Type::ANY),
                Op::Call(call) => self.ask_predicate(run, call, with).unwrap_or(Type::ANY),
                _ => Type::ANY,
            };
            let answers = self.out.types.atoms(answer);
            if answers.is_empty()
                || answers.iter().any(|&atom| atom == Atom::Any || is_falsy(atom) != truth)
            {
                passing.push(group);
            }
        }
        self.out.types.of(passing)
    }

    /// What a small core method answers for operands that have only their kinds.
    fn ask_predicate(
        &mut self,
        run: &Run<'a>,
        call: &Call,
        with: impl Fn(Var) -> Type,
    ) -> Option<Type> {
        let Target::Method { name, sealed, .. } = call.target else { return None };
        let [kind] = self.out.types.kinds(with(call.receiver))[..] else { return None };
        let Code::Body(body) = self.find_method(kind, name, sealed)?.code else { return None };
        if !self.is_core(body) || self.flows.of(self.program, body).size > MAX_PREDICATE_SIZE {
            return None;
        }
        let mut given = Given { block: self.out.types.plain(Kind::Nil), ..Given::default() };
        for &arg in &call.args.positional {
            let [kind] = self.out.types.kinds(with(arg))[..] else { return None };
            given.known.positional.push(self.out.types.plain(kind));
        }
        let this = self.out.types.plain(kind);
        let inputs = self.bind(run, body, this, &given, true)?;
        let context =
            Context::Types([&[this], &inputs.slots[..]].concat(), inputs.forwarded.clone());
        let predicate = self.instance(body, context, Some(run.id));
        self.supply(predicate, &inputs);
        Some(self.read(Store::Result(predicate), run.id))
    }
}

fn tested_vars(op: &Op) -> Vec<Var> {
    match op {
        Op::Primitive(_, args) => args.iter().copied().take(1).collect(),
        Op::Call(call) if call.block.is_none() && call.args.positional.len() <= 1 => {
            [&[call.receiver], &call.args.positional[..]].concat()
        }
        _ => Vec::new(),
    }
}
