//! Turns a long run of `when`s on Fixnum literals into comparisons of words, of which a back end
//! can make a table.
//!
//! Runs after refinements, so that the calls which they may take over are left alone.

use crate::builtins::Builtin;
use crate::hir::{
    Args, Block, BlockId, Body, Call, CallStyle, Exit, Instr, Literal, Op, Span, Target, Text, Var,
};
use crate::ids::IdVec;
use crate::names::Name;
use crate::primitives::PrimitiveId;
use crate::program::{File, Program};

/// Fewer are tried in turn about as quickly.
const LEAST_LITERALS: usize = 10;

/// A block that ends by branching on `number === subject`.
#[derive(Clone, Copy)]
struct Link {
    block: BlockId,
    number: i64,
    literal: Var,
    subject: Var,
    next: BlockId,
    span: Span,
}

struct Switcher {
    case_equal: Name,
    case_key: Name,
    is_same: PrimitiveId,
}

/// `is_allowed` is asked about each run, with the place of its first literal.
pub fn apply(program: &mut Program, is_allowed: impl Fn(&File, Span) -> bool) {
    let Some(is_same) = program.primitives.find("is_same") else { return };
    let [case_equal, case_key] = ["===", "case_key"].map(|name| program.names.intern(name));
    let switcher = Switcher { case_equal, case_key, is_same };
    for body in program.bodies.values_mut().filter(|body| !program.files[body.file].is_core) {
        for chain in switcher.chains(body) {
            if chain.len() >= LEAST_LITERALS && is_allowed(&program.files[body.file], chain[0].span)
            {
                switcher.rewrite(body, &chain);
            }
        }
    }
}

impl Switcher {
    fn chains(&self, body: &Body) -> Vec<Vec<Link>> {
        let mut links: IdVec<BlockId, Option<Link>> =
            body.blocks.iter().map(|(id, block)| self.link(id, block)).collect();
        let mut entries: IdVec<BlockId, usize> = IdVec::filled(0, body.blocks.len());
        let handled = body.handlers.values().map(|handler| handler.target);
        let targets = body.blocks.values().flat_map(|block| block.exit.targets());
        targets.chain(handled).chain([BlockId(0)]).for_each(|target| entries[target] += 1);

        let mut chains = Vec::new();
        for id in body.blocks.ids() {
            let follow = |last: &Link| {
                let block = &body.blocks[last.next];
                let is_bare = block.instrs.len() == 2 && entries[last.next] == 1;
                let is_alike = is_bare && block.handler == body.blocks[id].handler;
                links[last.next].filter(|link| is_alike && link.subject == last.subject)
            };
            let chain: Vec<Link> = std::iter::successors(links[id], follow).collect();
            chain.iter().for_each(|link| links[link.block] = None);
            chains.extend((!chain.is_empty()).then_some(chain));
        }
        chains
    }

    fn link(&self, id: BlockId, block: &Block) -> Option<Link> {
        let Exit::Branch { condition, otherwise: next, .. } = block.exit else { return None };
        let [.., pattern, test] = &block.instrs[..] else { return None };
        let (&Op::Literal(Literal::Fixnum(number)), Op::Call(call)) = (&pattern.op, &test.op)
        else {
            return None;
        };
        // Only `when` and `in` call a literal's method whatever its visibility.
        let is_case_test = matches!(call.target,
            Target::Method { name, style: CallStyle::Implicit, .. } if name == self.case_equal);
        let &[subject] = &call.args.positional[..] else { return None };
        let literal = call.receiver;
        (is_case_test && pattern.dest == Some(literal) && test.dest == Some(condition))
            .then_some(Link { block: id, number, literal, subject, next, span: pattern.span })
    }

    /// Asks the core which literal the subject stands for, and compares each with that.
    fn rewrite(&self, body: &mut Body, chain: &[Link]) {
        let [core, table, key] = [(); 3].map(|()| body.vars.push(None));
        for link in chain {
            let test = body.blocks[link.block].instrs.last_mut().expect("a link has a test");
            test.op = Op::Primitive(self.is_same, vec![key, link.literal]);
        }
        let numbers = Text::of_fixnums(chain.iter().map(|link| link.number));
        let call = Call {
            target: Target::Method {
                name: self.case_key,
                style: CallStyle::Implicit,
                sealed: true,
            },
            receiver: core,
            args: Args { positional: vec![chain[0].subject, table], ..Args::default() },
            block: None,
            frame: None,
            loads: None,
        };
        let added = [
            (core, Op::Literal(Literal::Builtin(Builtin::Core))),
            (table, Op::Literal(Literal::FrozenString(numbers))),
            (key, Op::Call(Box::new(call))),
        ];
        let instrs = &mut body.blocks[chain[0].block].instrs;
        let (place, span) = (instrs.len() - 2, chain[0].span);
        instrs.splice(place..place, added.map(|(dest, op)| Instr { dest: Some(dest), op, span }));
    }
}
