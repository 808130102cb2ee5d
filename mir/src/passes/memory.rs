//! Which parts of the heap an operation may change.

use spinel_frontend::names::Name;
use spinel_frontend::primitives::{Crossing, Effect};

use crate::Context;
use crate::ir::{Intrinsic, Op};

/// The same part of every object.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Area {
    Slot(usize),
    /// An instance variable, wherever it is kept.
    Variable(Name),
    Cell,
    ArraySize,
    ArrayItem,
    /// A String's size and bytes.
    Text,
    /// What only other Ruby code or a primitive changes: classes, lookups, what is frozen, and
    /// which slots are set.
    Status,
}

impl Area {
    pub fn read_by(op: &Op) -> Option<Area> {
        Some(match *op {
            Op::SlotGet(index) => Area::Slot(index),
            Op::IvarGet(name) | Op::ModuleVariableGet(name) => Area::Variable(name),
            Op::CellGet => Area::Cell,
            Op::Intrinsic(Intrinsic::ArraySize, _) => Area::ArraySize,
            Op::Intrinsic(Intrinsic::ArrayAt | Intrinsic::ArrayEntry, _) => Area::ArrayItem,
            Op::Intrinsic(Intrinsic::StringSize | Intrinsic::StringByte, _) => Area::Text,
            _ => return None,
        })
    }

    /// Holds where the operation returns. Where it unwinds, anything may have changed.
    pub fn may_be_changed_by(self, context: &Context, op: &Op) -> bool {
        match *op {
            Op::SlotSet(index, name, _) => {
                self == Area::Slot(index) || self == Area::Variable(name)
            }
            Op::CellSet => self == Area::Cell,
            Op::Intrinsic(Intrinsic::ArrayPut, _) => self == Area::ArrayItem,
            Op::Intrinsic(
                Intrinsic::ArrayPush | Intrinsic::ArrayPop | Intrinsic::ArrayShift,
                _,
            ) => {
                matches!(self, Area::ArraySize | Area::ArrayItem)
            }
            Op::Intrinsic(Intrinsic::StringSetByte, _) => self == Area::Text,
            _ => op.effect(context) != Effect::Reads,
        }
    }
}

/// Whether an Array may come to share its buffer. Taking a slice does that, though it only reads.
pub fn may_share_buffer(context: &Context, op: &Op) -> bool {
    matches!(*op, Op::Primitive(id) if context.program.primitives[id].result == Crossing::Array)
}
