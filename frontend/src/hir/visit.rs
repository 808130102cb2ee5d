//! The operands of instructions and the edges of blocks.

use super::{
    Args, BlockId, Body, Exit, Handler, Keywords, Op, OpenTarget, ParamKind, Params, Spread,
    Target, Var,
};
use crate::names::Name;

impl Op {
    pub fn for_each_use(&self, mut visit: impl FnMut(Var)) {
        match self {
            Op::Literal(_)
            | Op::SelfValue
            | Op::BlockValue
            | Op::Scope
            | Op::IsLambda
            | Op::CallerFrame
            | Op::NewString(_)
            | Op::OnceGet(_)
            | Op::GlobalGet(_)
            | Op::Alias { .. }
            | Op::Undef(_) => {}
            Op::Copy(var)
            | Op::NewCell(var)
            | Op::CellGet(var)
            | Op::OnceSet(_, var)
            | Op::GlobalSet(_, var)
            | Op::IvarGet { object: var, .. } => visit(*var),
            Op::CellSet { cell: owner, value } | Op::IvarSet { object: owner, value, .. } => {
                visit(*owner);
                visit(*value);
            }
            Op::Closure { captures: vars, .. }
            | Op::NewArray(vars)
            | Op::Concat(vars)
            | Op::Primitive(_, vars) => vars.iter().copied().for_each(visit),
            Op::ConstGet { base: var, .. } | Op::Def { singleton: var, .. } => {
                var.iter().copied().for_each(visit);
            }
            Op::ConstSet { base, value, .. } => base.iter().chain([value]).copied().for_each(visit),
            Op::Open { target, .. } => match target {
                OpenTarget::Class { base, superclass, .. } => {
                    base.iter().chain(superclass).copied().for_each(visit);
                }
                OpenTarget::Module { base, .. } => base.iter().copied().for_each(visit),
                OpenTarget::Singleton(object) => visit(*object),
            },
            Op::Call(call) => {
                if let Target::Named { name: var, .. } | Target::Callee(var) = call.target {
                    visit(var);
                }
                visit(call.receiver);
                call.args.for_each_use(&mut visit);
                call.block.iter().chain(&call.frame).copied().for_each(visit);
            }
        }
    }
}

impl Args {
    pub fn for_each_use(&self, mut visit: impl FnMut(Var)) {
        self.positional.iter().copied().for_each(&mut visit);
        if let Spread::Array(array) = self.spread {
            visit(array);
        }
        match &self.keywords {
            Keywords::None => {}
            Keywords::Named(pairs) => pairs.iter().for_each(|(_, var)| visit(*var)),
            Keywords::Hash(hash) => visit(*hash),
        }
    }
}

impl Exit {
    pub fn for_each_use(&self, mut visit: impl FnMut(Var)) {
        match *self {
            Exit::Jump(_) | Exit::Unreachable => {}
            Exit::Branch { condition: var, .. } | Exit::Return(var) | Exit::Unwind(var) => {
                visit(var)
            }
            Exit::Throw { tag, value, .. } => {
                visit(tag);
                visit(value);
            }
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = BlockId> + use<> {
        let targets = match *self {
            Exit::Jump(target) => [Some(target), None],
            Exit::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }
}

impl Body {
    /// The `SP_BODY_` flags of `abi.h`.
    pub fn runtime_flags(&self, is_core: bool) -> u64 {
        let params = &self.params;
        let flags = [
            is_core,
            self.takes_frame,
            params.rest.is_some(),
            params.keyword_rest.is_some(),
            params.refuses_keywords,
            params.spreads,
            params.forwards,
            params.packs,
        ];
        flags.into_iter().enumerate().map(|(bit, is_set)| u64::from(is_set) << bit).sum()
    }

    /// The handlers that unwinding from `block` tries, innermost first.
    pub fn handlers_of(&self, block: BlockId) -> impl Iterator<Item = &Handler> {
        let first = self.blocks[block].handler.map(|id| &self.handlers[id]);
        std::iter::successors(first, |handler| handler.parent.map(|id| &self.handlers[id]))
    }
}

impl Params {
    /// What the runtime's descriptor lists: the keywords in slot order, then what reflection shows.
    pub fn described(&self) -> impl Iterator<Item = (ParamKind, Option<Name>)> {
        let keywords = self.keywords.iter().map(|keyword| match keyword.required {
            true => (ParamKind::RequiredKeyword, Some(keyword.name)),
            false => (ParamKind::OptionalKeyword, Some(keyword.name)),
        });
        keywords.chain(self.reflected.iter().copied())
    }

    /// The variables in the order in which binding fills its slots.
    pub fn slots(&self) -> impl Iterator<Item = Var> {
        let positional =
            self.required.iter().chain(&self.optional).chain(&self.rest).chain(&self.post);
        let keywords = self.keywords.iter().map(|keyword| &keyword.var);
        positional.chain(keywords).chain(&self.keyword_rest).copied()
    }
}
