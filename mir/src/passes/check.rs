//! For `--check-types`: asserts each proof where its value is defined.

use crate::ir::{Function, Inst, Op, PlaceId, Value};
use crate::proof::Proof;

pub fn run(function: &mut Function) {
    for id in function.blocks.ids() {
        let mut checked = Vec::new();
        for param in function.blocks[id].params.clone() {
            checked.extend(check_of(function, param, PlaceId(0)));
        }
        for inst in std::mem::take(&mut function.blocks[id].insts) {
            let check = check_of(function, inst.dest, inst.place);
            checked.push(inst);
            checked.extend(check);
        }
        function.blocks[id].insts = checked;
    }
}

fn check_of(function: &mut Function, value: Value, place: PlaceId) -> Option<Inst> {
    let proof = function.values[value].proof;
    (proof != Proof::ANY).then(|| Inst {
        dest: function.new_value(Proof::ANY),
        op: Op::Check(proof),
        args: vec![value],
        place,
    })
}
