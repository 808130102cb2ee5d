//! Lowers allocation, and the reads and writes of heap objects.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, Text};
use spinel_frontend::names::Name;
use spinel_frontend::primitives::PrimitiveId;
use spinel_infer::world::ClassId;

use super::emitter::{below, equal, int, less, unequal, word};
use super::function::Lowering;
use crate::ir::{FunctionKey, Inst, Intrinsic, StoreChecks};
use crate::layout::{
    self, GRANULE, HeapKind, PAYLOAD, SMALL_GRANULES, WORD, header, ivar_site, sequence, thread,
};
use crate::lir::{BinaryOp, Label, Operand, Width};
use crate::proof::{Kinds, Proof};

const WORDS_PER_GRANULE: usize = GRANULE / WORD as usize;
const MAX_SMALL_WORDS: usize = SMALL_GRANULES * WORDS_PER_GRANULE;
/// Members past this many are kept by name.
const MAX_SLOTS: i64 = 255;
/// An empty literal is usually about to grow.
const EMPTY_ARRAY_CAPACITY: usize = 4;

/// The part of a header above the class id.
pub fn header_bits(kind: HeapKind, flags: u8, first: usize, second: usize) -> u64 {
    u64::from_le_bytes([0, 0, 0, 0, kind as u8, flags, first as u8, second as u8])
}

pub(super) fn slot_offset(index: usize) -> i32 {
    PAYLOAD + index as i32 * WORD
}

impl Lowering<'_, '_> {
    /// Uninitialised memory for an object of this many words, header included.
    pub fn allocate(&mut self, words: usize) -> Operand {
        let granules = words.div_ceil(WORDS_PER_GRANULE);
        let bytes = int((granules * GRANULE) as i64);
        if granules > SMALL_GRANULES {
            return self.call("sp_allocate_large", &[bytes]);
        }
        let (thread, run) = (self.thread(), thread::RUNS + granules as i32 * thread::RUN_SIZE);
        self.fast_or_slow(
            |this, slow| {
                let (next, end) = (this.code.load(thread, run), this.code.load(thread, run + WORD));
                this.code.require(unequal(next, end), slow);
                let bumped = this.code.binary(BinaryOp::Add, next, bytes);
                this.code.store(bumped, thread, run);
                next
            },
            |this| this.call("sp_refill", &[int(granules as i64)]),
        )
    }

    pub fn fill(&mut self, object: Operand, words: impl IntoIterator<Item = Operand>) -> Operand {
        for (field, index) in words.into_iter().zip(0..) {
            self.code.store(field, object, index * WORD);
        }
        object
    }

    pub fn new_cell(&mut self, value: Operand) -> Operand {
        if !self.is_hot() {
            return self.call("sp_new_cell", &[value]);
        }
        let cell = self.allocate(2);
        self.fill(cell, [word(header_bits(HeapKind::Cell, 0, 0, 0)), value])
    }

    pub fn new_closure(&mut self, body: BodyId, is_lambda: bool, parts: &[Operand]) -> Operand {
        let flags = if is_lambda { header::LAMBDA } else { 0 };
        let descriptor = Operand::Address(self.unit.body(body));
        if !self.is_hot() {
            let parts = self.pack(0, parts);
            return self.call("sp_new_closure", &[descriptor, int(flags), parts]);
        }
        let header =
            word(header_bits(HeapKind::Proc, flags, 0, 0) | u64::from(Builtin::Proc.instance_id()));
        let code = Operand::Address(self.unit.function(FunctionKey::Generic(body)));
        let proc = self.allocate(3 + parts.len());
        self.fill(proc, [header, code, descriptor].into_iter().chain(parts.iter().copied()))
    }

    pub fn new_array(&mut self, items: &[Operand]) -> Operand {
        let size = int(items.len() as i64);
        let capacity =
            if items.is_empty() { EMPTY_ARRAY_CAPACITY } else { items.len().next_multiple_of(2) };
        let words = (sequence::INLINE_ITEMS / WORD) as usize + capacity;
        if !self.is_hot() || words > MAX_SMALL_WORDS {
            let items = self.pack(0, items);
            return self.call("sp_array_of", &[items, size]);
        }
        let header =
            word(header_bits(HeapKind::Array, 0, 0, 0) | u64::from(Builtin::Array.instance_id()));
        let array = self.allocate(words);
        let inline = self.code.binary(BinaryOp::Add, array, int(sequence::INLINE_ITEMS));
        self.fill(
            array,
            [header, size, inline, int(capacity as i64)].into_iter().chain(items.iter().copied()),
        )
    }

    /// The String shares the literal's bytes, which a capacity of 0 says.
    pub fn new_string(&mut self, text: &Text) -> Operand {
        let bytes = Operand::Address(self.unit.text(&text.bytes));
        let size = int(text.bytes.len() as i64);
        if !self.is_hot() {
            return self.call("sp_string_literal", &[bytes, size, int(text.encoding)]);
        }
        let range = if text.bytes.is_ascii() { layout::RANGE_ASCII } else { 0 };
        let header = header_bits(HeapKind::String, 0, text.encoding.into(), range);
        let string = self.allocate(4);
        self.fill(
            string,
            [word(header | u64::from(Builtin::String.instance_id())), size, bytes, int(0)],
        )
    }

    pub fn new_keywords(&mut self, names: &[Name], values: &[Operand]) -> Operand {
        let mut pairs = Vec::new();
        for (&name, &value) in names.iter().zip(values) {
            pairs.extend([self.symbol(name), value]);
        }
        let pairs = self.pack(0, &pairs);
        self.call("sp_keyword_hash", &[pairs, int(names.len() as i64)])
    }

    pub fn new_object(&mut self, class: ClassId, is_frozen: bool, set: &[Operand]) -> Operand {
        let words = (self.unit.context.world.classes[class].slots.len() + 1)
            .next_multiple_of(WORDS_PER_GRANULE);
        let flags = if is_frozen { header::FROZEN } else { 0 };
        let object = self.allocate(words);
        let class_id = self.class_id(class);
        let rest = word(header_bits(HeapKind::Object, flags, words - 1, set.len()));
        let header = self.code.binary(BinaryOp::Or, class_id, rest);
        let slots = set.iter().copied().chain(std::iter::repeat(word(layout::NONE)));
        self.fill(object, std::iter::once(header).chain(slots).take(words))
    }

    pub fn write_barrier(&mut self, owner: Operand, value: Operand, proof: Proof) {
        if !proof.kinds.meets(Kinds::POINTER | Kinds::FLOAT) {
            return;
        }
        let (remember, done) = (self.code.label(true), self.code.next_label());
        self.require_pointer(value, proof.kinds, done);
        let is_watched = self.has_flag(owner, header::WATCHED);
        self.code.branch(is_watched, remember, done);
        self.code.enter(remember);
        self.call("sp_remember", &[owner]);
        self.code.jump(done);
        self.code.enter(done);
    }

    pub fn or_nil(&mut self, slot: Operand) -> Operand {
        self.code.select(equal(slot, word(layout::NONE)), word(layout::NIL), slot)
    }

    fn slot_get(&mut self, object: Operand, index: usize) -> Operand {
        let slot = self.code.load(object, slot_offset(index));
        self.or_nil(slot)
    }

    fn slot_put(&mut self, object: Operand, index: usize, value: Operand, proof: Proof) -> Operand {
        let (filled, past) =
            (self.code.load_narrow(Width::Byte, object, header::SECOND), int(index as i64 + 1));
        let filled = self.code.select(below(filled, past), past, filled);
        self.code.store_byte(filled, object, header::SECOND);
        self.code.store(value, object, slot_offset(index));
        self.write_barrier(object, value, proof);
        word(layout::NIL)
    }

    pub fn slot_set(
        &mut self,
        args: &[Operand],
        index: usize,
        name: Name,
        checks: StoreChecks,
        proof: Proof,
    ) -> Operand {
        let replace = |this: &mut Self| {
            this.code.store(args[1], args[0], slot_offset(index));
            this.write_barrier(args[0], args[1], proof);
            word(layout::NIL)
        };
        if !checks.frozen && !checks.unset {
            return replace(self);
        }
        self.fast_if_hot(
            |this, slow| {
                if checks.frozen {
                    this.require_unfrozen(args[0], slow);
                }
                if !checks.unset {
                    return replace(this);
                }
                let address = this.code.binary(BinaryOp::Add, args[0], int(slot_offset(index)));
                this.store_slot(args, address, int(index as i64), proof, slow)
            },
            |this| {
                let site = this.ivar_site(name);
                this.call_placed("sp_ivar_set", &[args[0], args[1], site])
            },
        )
    }

    pub fn require_unfrozen(&mut self, object: Operand, otherwise: Label) {
        let flags = self.code.load_narrow(Width::Byte, object, header::FLAGS);
        let is_plain = self.code.masked(flags, header::FROZEN.into(), 0);
        self.code.require(is_plain, otherwise);
    }

    /// Leaves for `slow` if a first store would break slot order.
    fn store_slot(
        &mut self,
        args: &[Operand],
        address: Operand,
        index: Operand,
        proof: Proof,
        slow: Label,
    ) -> Operand {
        let (object, value) = (args[0], args[1]);
        let (first_store, store) = (self.code.next_label(), self.code.next_label());
        let old = self.code.load(address, 0);
        self.code.branch(unequal(old, word(layout::NONE)), store, first_store);

        self.code.enter(first_store);
        let flags = self.code.load_narrow(Width::Byte, object, header::FLAGS);
        let is_in_order = self.code.masked(flags, (header::EXTRAS | header::REORDERED).into(), 0);
        self.code.require(is_in_order, slow);
        let filled = self.code.load_narrow(Width::Byte, object, header::SECOND);
        let past = self.code.binary(BinaryOp::Add, index, int(1));
        self.code.require(below(filled, past), slow);
        self.code.store_byte(past, object, header::SECOND);
        self.code.jump(store);

        self.code.enter(store);
        self.code.store(value, address, 0);
        self.write_barrier(object, value, proof);
        word(layout::NIL)
    }

    /// The address and index of the slot that a site has cached for this object.
    fn cached_slot(&mut self, object: Operand, site: Operand, miss: Label) -> (Operand, Operand) {
        self.require_pointer(object, Kinds::ALL, miss);
        let is_cached = equal(self.class_id_of(object), self.code.load(site, ivar_site::CLASS_ID));
        self.code.require(is_cached, miss);
        let index = self.code.load(site, ivar_site::INDEX);
        let slot_count = self.code.load_narrow(Width::Byte, object, header::FIRST);
        self.code.require(below(index, slot_count), miss);
        let offset = self.code.load(site, ivar_site::OFFSET);
        (self.code.binary(BinaryOp::Add, object, offset), index)
    }

    pub fn ivar_get(&mut self, object: Operand, name: Name) -> Operand {
        let site = self.ivar_site(name);

        let cached = |this: &mut Self, miss| {
            let (address, _) = this.cached_slot(object, site, miss);
            let slot = this.code.load(address, 0);
            this.or_nil(slot)
        };
        self.fast_if_hot(cached, |this| this.call("sp_ivar_get", &[object, site]))
    }

    pub fn ivar_set(&mut self, args: &[Operand], name: Name, proof: Proof) -> Operand {
        let site = self.ivar_site(name);

        let cached = |this: &mut Self, miss| {
            let (address, index) = this.cached_slot(args[0], site, miss);
            this.require_unfrozen(args[0], miss);
            this.store_slot(args, address, index, proof, miss)
        };
        self.fast_if_hot(cached, |this| this.call_placed("sp_ivar_set", &[args[0], args[1], site]))
    }

    pub fn heap_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        id: PrimitiveId,
        inst: &Inst,
        args: &[Operand],
    ) -> Operand {
        let nil = word(layout::NIL);
        let [_, stored] = self.mir.last_operands(inst);
        match intrinsic {
            Intrinsic::ArraySize | Intrinsic::StringSize => {
                let size = self.code.load(args[0], sequence::SIZE);
                self.code.tag(size)
            }
            Intrinsic::ArrayAt => {
                let index = self.code.untag(args[1]);
                let address = self.item_address(args[0], index);
                self.code.load(address, 0)
            }
            Intrinsic::ArrayEntry => self.array_entry(args[0], args[1], id),
            Intrinsic::ArrayPut => {
                let index = self.code.untag(args[1]);
                self.store_item(args[0], index, args[2], stored);
                nil
            }
            Intrinsic::ArrayPush if self.is_hot() => self.fast_or_slow(
                |this, slow| this.array_push(args[0], args[1], stored, slow),
                |this| this.call_primitive(id, args),
            ),
            Intrinsic::StringByte => {
                let (bytes, index) =
                    (self.code.load(args[0], sequence::ITEMS), self.code.untag(args[1]));
                let address = self.code.binary(BinaryOp::Add, bytes, index);
                let byte = self.code.load_narrow(Width::Byte, address, 0);
                self.code.tag(byte)
            }
            Intrinsic::SlotAt
                if let Some(index @ 0..MAX_SLOTS) = self.mir.fixnum_of(inst.args[1]) =>
            {
                self.slot_get(args[0], index as usize)
            }
            Intrinsic::SlotPut
                if let Some(index @ 0..MAX_SLOTS) = self.mir.fixnum_of(inst.args[1]) =>
            {
                self.slot_put(args[0], index as usize, args[2], stored)
            }
            Intrinsic::SetFrozen => {
                let flags = self.code.load_narrow(Width::Byte, args[0], header::FLAGS);
                let flags = self.code.binary(BinaryOp::Or, flags, int(header::FROZEN));
                self.code.store_byte(flags, args[0], header::FLAGS);
                nil
            }
            _ => self.sequence_intrinsic(intrinsic, id, args),
        }
    }

    pub fn item_address(&mut self, array: Operand, index: Operand) -> Operand {
        let items = self.code.load(array, sequence::ITEMS);
        let offset = self.code.binary(BinaryOp::ShiftLeft, index, int(3));
        self.code.binary(BinaryOp::Add, items, offset)
    }

    fn store_item(&mut self, array: Operand, index: Operand, item: Operand, proof: Proof) {
        let address = self.item_address(array, index);
        self.code.store(item, address, 0);
        self.write_barrier(array, item, proof);
    }

    fn array_entry(&mut self, array: Operand, fixnum: Operand, id: PrimitiveId) -> Operand {
        let in_bounds = |this: &mut Self, outside| {
            let size = this.code.load(array, sequence::SIZE);
            let mut index = this.code.untag(fixnum);
            if matches!(index, Operand::Int(..0)) {
                index = this.code.binary(BinaryOp::Add, size, index);
            }
            this.code.require(below(index, size), outside);
            let address = this.item_address(array, index);
            this.code.load(address, 0)
        };
        self.fast_or_slow(in_bounds, |this| match fixnum {
            Operand::Int(_) => word(layout::NIL),
            _ => this.call_primitive(id, &[array, fixnum]),
        })
    }

    fn array_push(&mut self, array: Operand, item: Operand, proof: Proof, full: Label) -> Operand {
        let (size, capacity) =
            (self.code.load(array, sequence::SIZE), self.code.load(array, sequence::CAPACITY));
        self.code.require(less(size, capacity), full);
        let grown = self.code.binary(BinaryOp::Add, size, int(1));
        self.code.store(grown, array, sequence::SIZE);
        self.store_item(array, size, item, proof);
        word(layout::NIL)
    }
}
