//! Faults planted in the HIR of the user's code.

use spinel_frontend::blame::Blame;
use spinel_frontend::hir::{Body, BodyKind, Instr, Keywords, Literal, Op};
use spinel_frontend::program::Program;

use super::is_planted;

pub fn in_front_end(program: &mut Program) {
    let Some(entry) = program.entry else { return };
    let own: Vec<_> = program.bodies.ids().filter(|&id| program.bodies[id].file == entry).collect();
    let faults: [super::Fault<Body>; 5] = [
        ("keywords", swap_keywords),
        ("operands", swap_operands),
        ("copy", copy_stored_strings),
        ("boxed", miscount_beside_a_symbol),
        ("text", obey_literals),
    ];
    for (_, plant) in faults.into_iter().filter(|(name, _)| is_planted(name)) {
        own.iter().for_each(|&id| plant(&mut program.bodies[id]));
    }
    let mut methods = own.iter().copied().filter(|&id| program.bodies[id].kind == BodyKind::Method);
    if is_planted("order")
        && let Some(first) = methods.next()
    {
        change_integers(&mut program.bodies[first], |number| Literal::Float(number as f64));
    } else if is_planted("panic")
        && let Some(id) =
            methods.find(|&id| program.names.bytes(program.bodies[id].name) == b"panic")
    {
        let _blame = Blame(program, id);
        panic!("this panic is planted");
    }
}

fn instrs(body: &mut Body) -> impl Iterator<Item = &mut Instr> {
    body.blocks.values_mut().flat_map(|block| &mut block.instrs)
}

fn change_integers(body: &mut Body, change: fn(i64) -> Literal) {
    for instr in instrs(body) {
        if let Op::Literal(Literal::Fixnum(number)) = instr.op {
            instr.op = Op::Literal(change(number));
        }
    }
}

/// The first two keywords of a call get each other's values.
fn swap_keywords(body: &mut Body) {
    for instr in instrs(body) {
        if let Op::Call(call) = &mut instr.op
            && let Keywords::Named(pairs) = &mut call.args.keywords
            && let [(_, first), (_, second), ..] = &mut pairs[..]
        {
            std::mem::swap(first, second);
        }
    }
}

/// The last argument of a call is worked out before its receiver.
fn swap_operands(body: &mut Body) {
    for instrs in body.blocks.values_mut().map(|block| &mut block.instrs) {
        for index in 2..instrs.len() {
            let Op::Call(call) = &instrs[index].op else { continue };
            let Op::Call(argument) = &instrs[index - 1].op else { continue };
            let makes_receiver = |instr: &Instr| instr.dest == Some(call.receiver);
            if call.args.positional.last().copied() == instrs[index - 1].dest
                && argument.receiver != call.receiver
                && let Some(maker) = instrs[..index - 1].iter().rposition(makes_receiver)
            {
                instrs[maker..index].rotate_left(1);
            }
        }
    }
}

/// An instance variable gets a copy of the String that is stored in it.
fn copy_stored_strings(body: &mut Body) {
    for block in body.blocks.values_mut() {
        for mut instr in std::mem::take(&mut block.instrs) {
            if let Op::IvarSet { value, .. } = &mut instr.op {
                let (dest, op) = (body.vars.push(None), Op::Concat(vec![*value]));
                block.instrs.push(Instr { dest: Some(dest), op, span: instr.span });
                *value = dest;
            }
            block.instrs.push(instr);
        }
    }
}

/// Integers are wrong in a body where a variable may hold a Symbol.
fn miscount_beside_a_symbol(body: &mut Body) {
    let vars = body.vars.clone();
    let is_named = |instr: &Instr| instr.dest.is_some_and(|var| vars[var].is_some());
    if instrs(body)
        .any(|instr| is_named(instr) && matches!(instr.op, Op::Literal(Literal::Symbol(_))))
    {
        change_integers(body, |number| Literal::Fixnum(number + 1));
    }
}

/// Integers are wrong in a body that has a String with the name of a C type.
fn obey_literals(body: &mut Body) {
    let spells_it = |bytes: &[u8]| bytes.windows(3).any(|word| word == b"u64");
    if instrs(body).any(|instr| matches!(&instr.op, Op::NewString(text) if spells_it(&text.bytes)))
    {
        change_integers(body, |number| Literal::Fixnum(number + 1));
    }
}
