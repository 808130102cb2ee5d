//! Recognises a loop whose turn does nothing but add to its variables.

use rustc_hash::{FxHashMap, FxHashSet};
use spinel_frontend::primitives::Effect;

use crate::Context;
use crate::ir::{BlockId, Exit, Function, Inst, Intrinsic, Op, Test, Value};
use crate::proof::Kinds;

const MOST_STEPS: usize = 200;

/// The hot path from a loop's first block back to it.
pub struct Turn {
    pub steps: Vec<Step>,
    pub end: End,
    /// For each of the loop's parameters, what a turn adds to it, if that is a constant.
    pub strides: Vec<Option<i64>>,
}

pub enum Step {
    Run(Inst),
    /// The hot path goes on where the test gives this answer.
    Require(Condition),
    /// The arguments of a jump, and the block that takes them.
    Pass(Vec<Value>, BlockId),
}

#[derive(Clone)]
pub struct Condition {
    pub test: Test,
    pub args: Vec<Value>,
    pub answer: bool,
    /// The other way is warm, and ends the loop.
    pub is_end: bool,
}

/// The loop goes on while `small + gap <= large`. Each turn brings the two closer by `closing`.
#[derive(Clone, Copy)]
pub struct End {
    pub small: Value,
    pub large: Value,
    pub gap: i64,
    pub closing: i64,
    /// Where the loop goes when it ends.
    pub exit: BlockId,
}

/// One of the loop's parameters, plus an amount that is the same in every turn.
#[derive(Clone, Copy)]
struct Moving {
    param: usize,
    /// The amount, if it is a constant.
    offset: Option<i64>,
}

struct Walk<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    members: &'a FxHashSet<BlockId>,
    /// Every other value is the same in each turn.
    moving: FxHashMap<Value, Moving>,
    steps: Vec<Step>,
    end: Option<(Condition, BlockId)>,
}

impl Turn {
    pub fn of(
        context: &Context,
        function: &Function,
        header: BlockId,
        members: &FxHashSet<BlockId>,
    ) -> Option<Turn> {
        let params = function.blocks[header].params.iter().enumerate();
        let moving = params.map(|(param, &value)| (value, Moving { param, offset: Some(0) }));
        let moving = moving.collect();
        let mut walk = Walk { context, function, members, moving, steps: Vec::new(), end: None };
        let mut at = header;
        while walk.steps.len() < MOST_STEPS {
            function.blocks[at].insts.iter().try_for_each(|inst| walk.run(inst))?;
            at = match &function.blocks[at].exit {
                Exit::Jump(target, args) if *target == header => return walk.finish(args, header),
                exit => {
                    walk.leave(exit).filter(|next| members.contains(next) && *next != header)?
                }
            };
        }
        None
    }
}

impl Walk<'_> {
    fn run(&mut self, inst: &Inst) -> Option<()> {
        let is_repeatable = match inst.op {
            Op::Intrinsic(..) => inst.op.effect(self.context) == Effect::Reads,
            Op::SlotGet(_) | Op::IvarGet(_) | Op::ModuleVariableGet(_) | Op::CellGet => true,
            _ => false,
        };
        is_repeatable.then_some(())?;
        self.steps.push(Step::Run(inst.clone()));
        if !inst.args.iter().any(|arg| self.moving.contains_key(arg)) {
            return Some(());
        }
        let (Op::Intrinsic(intrinsic, _), &[left, right]) = (&inst.op, &inst.args[..]) else {
            return None;
        };
        let (base, amount) = match (intrinsic, self.moving.get(&left), self.moving.get(&right)) {
            (Intrinsic::Add, Some(&base), None) => (base, self.function.fixnum_of(right)),
            (Intrinsic::Add, None, Some(&base)) => (base, self.function.fixnum_of(left)),
            (Intrinsic::Subtract, Some(&base), None) => {
                (base, self.function.fixnum_of(right).map(|amount| -amount))
            }
            (Intrinsic::Subtract, Some(one), Some(other)) if one.param == other.param => {
                return Some(());
            }
            _ => return None,
        };
        // Small enough that sums and negations of offsets stay Fixnums.
        let offset = base
            .offset
            .zip(amount)
            .and_then(|(offset, amount)| i32::try_from(offset + amount).ok().map(i64::from));
        self.moving.insert(inst.dest, Moving { offset, ..base });
        Some(())
    }

    /// The next block of the hot path.
    fn leave(&mut self, exit: &Exit) -> Option<BlockId> {
        match *exit {
            Exit::Jump(target, ref args) => {
                for (param, arg) in self.function.blocks[target].params.iter().zip(args) {
                    let moving = self.moving.get(arg).copied();
                    self.moving.extend(moving.map(|moving| (*param, moving)));
                }
                self.steps.push(Step::Pass(args.clone(), target));
                Some(target)
            }
            Exit::Branch { test, ref args, then, otherwise } => {
                self.branch(test, args, then, otherwise)
            }
            Exit::Return(_) | Exit::Unreachable => None,
        }
    }

    fn branch(
        &mut self,
        test: Test,
        args: &[Value],
        then: BlockId,
        otherwise: BlockId,
    ) -> Option<BlockId> {
        let is_warm = |block: BlockId| !self.function.blocks[block].is_cold;
        let goes_on = |block| is_warm(block) && self.members.contains(&block);
        let answer = (goes_on(then) != goes_on(otherwise)).then(|| goes_on(then))?;
        let (next, other) = if answer { (then, otherwise) } else { (otherwise, then) };
        // Of an amount that moves steadily, these hold in every turn between two where they hold.
        let is_convex = matches!(test, Test::Less | Test::LessOrEqual)
            || (test == Test::Is(Kinds::FIXNUM) && answer);
        if !is_convex && args.iter().any(|arg| self.moving.contains_key(arg)) {
            return None;
        }
        let condition = Condition { test, args: args.to_vec(), answer, is_end: is_warm(other) };
        if condition.is_end && self.end.replace((condition.clone(), other)).is_some() {
            return None;
        }
        self.steps.push(Step::Require(condition));
        Some(next)
    }

    fn finish(mut self, args: &[Value], header: BlockId) -> Option<Turn> {
        let stride_of = |(param, arg)| {
            self.moving.get(arg).filter(|moving| moving.param == param).map(|moving| moving.offset)
        };
        let strides: Vec<_> = args.iter().enumerate().map(stride_of).collect::<Option<_>>()?;
        let (Condition { test, args: ends, answer, .. }, exit) = self.end?;
        let (Test::Less | Test::LessOrEqual, &[left, right]) = (test, &ends[..]) else {
            return None;
        };
        let (small, large) = if answer { (left, right) } else { (right, left) };
        let speed = |end| self.moving.get(&end).map_or(Some(0), |moving| strides[moving.param]);
        let closing = Some(speed(small)? - speed(large)?).filter(|&closing| closing > 0)?;
        let gap = i64::from((test == Test::Less) == answer);
        self.steps.push(Step::Pass(args.to_vec(), header));
        Some(Turn { steps: self.steps, end: End { small, large, gap, closing, exit }, strides })
    }
}
