//! What each operation proves, and what each test decides and reveals.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::primitives::Crossing;
use spinel_infer::world::ClassId;

use super::{Kinds, Proof};
use crate::Context;
use crate::ir::{Const, Function, Intrinsic, Op, Test, Value};

/// No Array or String is longer than the address space.
const MAX_LENGTH: i128 = 1 << 48;

/// What `op` gives for operands with these proofs. None if the operation adds
/// nothing to what was proved when its value was made.
pub fn result_of(context: &Context, op: &Op, operands: &[Proof]) -> Option<Proof> {
    let builtin = |builtin| Proof::of_builtin(context.world, builtin);
    Some(match op {
        Op::Intrinsic(intrinsic, id) => arithmetic(*intrinsic, operands)
            .unwrap_or_else(|| of_crossing(context, context.program.primitives[*id].result)),
        Op::Primitive(id) if context.program.primitives[*id].result != Crossing::Any => {
            of_crossing(context, context.program.primitives[*id].result)
        }
        Op::Test(..) => Proof::of(Kinds::BOOLEAN),
        Op::BoxFloat => Proof::of(Kinds::FLOAT),
        Op::Bignum(_) => Proof::of(Kinds::BIGNUM),
        Op::FrozenString(_) | Op::NewString(_) => builtin(Builtin::String),
        Op::NewKeywords(_) => builtin(Builtin::Hash),
        Op::NewArray => builtin(Builtin::Array),
        Op::NewClosure { .. } => builtin(Builtin::Proc),
        Op::NewObject { class, .. } => Proof::of_class(context.world, *class),
        Op::Pick => operands[1..].iter().fold(Proof::NOTHING, |all, &one| all.join(one)),
        _ => return None,
    })
}

fn of_crossing(context: &Context, crossing: Crossing) -> Proof {
    match crossing {
        Crossing::Any | Crossing::Float => Proof::ANY,
        Crossing::Int => Proof::of(Kinds::FIXNUM),
        Crossing::Bool => Proof::of(Kinds::BOOLEAN),
        Crossing::Void => Proof::of(Kinds::NIL),
        Crossing::Integer => Proof::of(Kinds::INTEGER),
        Crossing::Symbol => Proof::of(Kinds::SYMBOL),
        Crossing::String => Proof::of_builtin(context.world, Builtin::String),
        Crossing::Array => Proof::of_builtin(context.world, Builtin::Array),
        Crossing::Hash => Proof::of_builtin(context.world, Builtin::Hash),
    }
}

fn bounds(proof: Proof) -> (i128, i128) {
    (proof.low.into(), proof.high.into())
}

fn arithmetic(intrinsic: Intrinsic, operands: &[Proof]) -> Option<Proof> {
    match intrinsic {
        Intrinsic::ArraySize | Intrinsic::StringSize | Intrinsic::StringLength => {
            return Some(Proof::between(0, MAX_LENGTH));
        }
        Intrinsic::StringByte => return Some(Proof::between(0, 255)),
        _ => {}
    }
    let [left, right] = operands else { return None };
    let ((a, b), (c, d)) = (bounds(*left), bounds(*right));
    let corners = |apply: fn(i128, i128) -> i128, (c, d): (i128, i128)| {
        let corners = [apply(a, c), apply(a, d), apply(b, c), apply(b, d)];
        (
            corners.into_iter().fold(i128::MAX, i128::min),
            corners.into_iter().fold(i128::MIN, i128::max),
        )
    };
    let counts = (c.clamp(0, 64), d.clamp(0, 64));
    let (low, high) = match intrinsic {
        Intrinsic::Add => (a + c, b + d),
        Intrinsic::Subtract => (a - d, b - c),
        Intrinsic::Multiply => corners(|x, y| x * y, (c, d)),
        Intrinsic::Divide if c >= 0 => corners(i128::div_euclid, (c.max(1), d.max(1))),
        Intrinsic::Modulo if c >= 0 => (0, (d - 1).max(0)),
        Intrinsic::ShiftLeft => corners(|x, y| x << y, counts),
        Intrinsic::ShiftRight => corners(|x, y| x >> y, counts),
        Intrinsic::And if a >= 0 && c >= 0 => (0, b.min(d)),
        Intrinsic::And if a >= 0 => (0, b),
        Intrinsic::And if c >= 0 => (0, d),
        Intrinsic::Or | Intrinsic::Xor if a >= 0 && c >= 0 => {
            (0, (b.max(d) as u128 + 1).next_power_of_two() as i128 - 1)
        }
        _ => return None,
    };
    Some(Proof::between(low, high))
}

fn answer(surely: bool, surely_not: bool) -> Option<bool> {
    (surely || surely_not).then_some(surely)
}

/// The answer of a test, if the proofs of its operands settle it.
pub fn decide(
    context: &Context,
    function: &Function,
    test: Test,
    args: &[Value],
    proofs: &[Proof],
) -> Option<bool> {
    let is = |kinds| answer(proofs[0].kinds.is_within(kinds), !proofs[0].kinds.meets(kinds));
    let doubles = || Some((function.double_of(args[0])?, function.double_of(args[1])?));
    match test {
        Test::Truthy => is(Kinds::ALL - Kinds::FALSY),
        Test::Is(kinds) => is(kinds),
        Test::Same => decide_same(function, args, proofs),
        Test::Less => answer(proofs[0].high < proofs[1].low, proofs[0].low >= proofs[1].high),
        Test::LessOrEqual => {
            answer(proofs[0].high <= proofs[1].low, proofs[0].low > proofs[1].high)
        }
        Test::FloatEqual => doubles().map(|(left, right)| left == right),
        Test::FloatLess => doubles().map(|(left, right)| left < right),
        Test::FloatLessOrEqual => doubles().map(|(left, right)| left <= right),
        Test::Frozen => answer(!proofs[0].kinds.meets(Kinds::OBJECT), false),
        Test::Unwound => {
            matches!(function.const_of(args[0]), Some(Const::Immediate(_))).then_some(false)
        }
        Test::Class(class) => decide_class(context, class, proofs[0]),
        Test::Guard(region) => {
            let region = &function.regions[region];
            decide_class(context, region.guarded?, proofs[0])
                .filter(|&is_class| !is_class || region.may_merge)
        }
        Test::Interrupted
        | Test::Gives(_)
        | Test::Locked
        | Test::Lambda
        | Test::Inherited
        | Test::Jump
        | Test::Ready(_)
        | Test::Callable(_) => None,
    }
}

fn decide_class(context: &Context, class: ClassId, proof: Proof) -> Option<bool> {
    let is_other = proof.class.is_some_and(|proved| proved != class)
        || !proof.kinds.meets(Proof::of_class(context.world, class).kinds);
    answer(proof.exact_class() == Some(class), is_other)
}

fn decide_same(function: &Function, args: &[Value], proofs: &[Proof]) -> Option<bool> {
    if let (Some(left), Some(right)) = (proofs[0].immediate(), proofs[1].immediate()) {
        return Some(left == right);
    }
    let are_names = args
        .iter()
        .all(|&arg| matches!(function.const_of(arg), Some(Const::Symbol(_) | Const::Module(_))));
    let mut shared = proofs[0].kinds & proofs[1].kinds;
    if proofs[0].high < proofs[1].low || proofs[1].high < proofs[0].low {
        shared = shared - Kinds::FIXNUM;
    }
    // A Float may be boxed afresh at each use.
    let is_one_value = args[0] == args[1] && !shared.meets(Kinds::FLOAT);
    answer(is_one_value, shared == Kinds::EMPTY || are_names)
}

/// What a test's giving `truth` shows about each of its first two operands.
pub fn refinements(
    context: &Context,
    function: &Function,
    test: Test,
    truth: bool,
    proofs: &[Proof],
) -> [Option<Proof>; 2] {
    let keep = |kinds| if truth { proofs[0].within(kinds) } else { proofs[0].without(kinds) };
    let of_class = |class| truth.then(|| Proof::of_class(context.world, class));
    match test {
        Test::Truthy => [Some(keep(Kinds::ALL - Kinds::FALSY)), None],
        Test::Is(kinds) => [Some(keep(kinds)), None],
        Test::Class(class) => [of_class(class), None],
        Test::Guard(region) => [function.regions[region].guarded.and_then(of_class), None],
        Test::Less | Test::LessOrEqual => {
            let gap = i64::from((test == Test::Less) == truth);
            let mut pair = if truth {
                ordered(proofs[0], proofs[1], gap)
            } else {
                ordered(proofs[1], proofs[0], gap)
            };
            if !truth {
                pair.reverse();
            }
            pair.map(Some)
        }
        Test::Same if truth => [Some(proofs[0].within(proofs[1].kinds)), None],
        Test::Same => [excluding(proofs[0], proofs[1]), None],
        _ => [None, None],
    }
}

/// Two Fixnums, given that `small + gap <= large`.
fn ordered(small: Proof, large: Proof, gap: i64) -> [Proof; 2] {
    let high = small.high.min(large.high - gap).max(small.low);
    let low = large.low.max(small.low + gap).min(large.high);
    [Proof { high, ..small }.within(Kinds::FIXNUM), Proof { low, ..large }.within(Kinds::FIXNUM)]
}

fn excluding(proof: Proof, other: Proof) -> Option<Proof> {
    other.immediate()?;
    match other.kinds {
        Kinds::FIXNUM if proof.low == other.low && proof.low < proof.high => {
            Some(Proof { low: proof.low + 1, ..proof })
        }
        Kinds::FIXNUM => None,
        kinds => Some(proof.without(kinds)),
    }
}
