//! The common cases of Array and String primitives that loops call. The rest goes to the runtime.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::primitives::PrimitiveId;

use super::emitter::{below, equal, int, less, word};
use super::function::Lowering;
use super::heap::header_bits;
use crate::ir::Intrinsic;
use crate::layout::{self, HeapKind, WORD, header, sequence};
use crate::lir::{BinaryOp, Label, Operand, Width};

impl Lowering<'_, '_> {
    pub fn sequence_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        id: PrimitiveId,
        args: &[Operand],
    ) -> Operand {
        let common_case = match intrinsic {
            Intrinsic::ArrayPop => Self::array_pop,
            Intrinsic::ArrayShift => Self::array_shift,
            Intrinsic::StringLength => Self::ascii_length,
            Intrinsic::StringChar => Self::ascii_char,
            Intrinsic::StringSetByte => Self::set_byte,
            _ => return self.call_primitive(id, args),
        };
        self.fast_if_hot(
            |this, slow| common_case(this, args, slow),
            |this| this.call_primitive(id, args),
        )
    }

    /// Takes one from the size, which must be above `least`, and gives the new size.
    fn shorten(&mut self, array: Operand, least: i64, slow: Label) -> Operand {
        let size = self.code.load(array, sequence::SIZE);
        self.code.require(less(int(least), size), slow);
        let shorter = self.code.binary(BinaryOp::Sub, size, int(1));
        self.code.store(shorter, array, sequence::SIZE);
        shorter
    }

    fn array_pop(&mut self, args: &[Operand], slow: Label) -> Operand {
        let last = self.shorten(args[0], 0, slow);
        let address = self.item_address(args[0], last);
        self.code.load(address, 0)
    }

    fn array_shift(&mut self, args: &[Operand], slow: Label) -> Operand {
        let array = args[0];
        self.shorten(array, 1, slow);
        let (items, capacity) =
            (self.code.load(array, sequence::ITEMS), self.code.load(array, sequence::CAPACITY));
        let rest = self.code.binary(BinaryOp::Add, items, int(WORD));
        self.code.store(rest, array, sequence::ITEMS);
        let capacity = self.code.binary(BinaryOp::Sub, capacity, int(1));
        self.code.store(capacity, array, sequence::CAPACITY);
        self.code.load(items, 0)
    }

    /// The size of a String that is known to be ASCII.
    fn ascii_size(&mut self, string: Operand, slow: Label) -> Operand {
        let range = self.code.load_narrow(Width::Byte, string, header::SECOND);
        self.code.require(equal(range, int(layout::RANGE_ASCII as i64)), slow);
        self.code.load(string, sequence::SIZE)
    }

    fn ascii_length(&mut self, args: &[Operand], slow: Label) -> Operand {
        let size = self.ascii_size(args[0], slow);
        self.code.tag(size)
    }

    fn byte_address(&mut self, string: Operand, index: Operand) -> Operand {
        let bytes = self.code.load(string, sequence::ITEMS);
        self.code.binary(BinaryOp::Add, bytes, index)
    }

    /// The new String borrows its byte from a table of them all.
    fn ascii_char(&mut self, args: &[Operand], slow: Label) -> Operand {
        let (size, index) = (self.ascii_size(args[0], slow), self.code.untag(args[1]));
        self.code.require(below(index, size), slow);
        let address = self.byte_address(args[0], index);
        let byte = self.code.load_narrow(Width::Byte, address, 0);
        let every_byte: Vec<u8> = (0..0x80).collect();
        let table = Operand::Address(self.unit.text(&every_byte));
        let bytes = self.code.binary(BinaryOp::Add, table, byte);

        let encoding = self.code.load_narrow(Width::Byte, args[0], header::FIRST);
        let encoding = self.code.binary(BinaryOp::ShiftLeft, encoding, int(8 * header::FIRST));
        let rest = header_bits(HeapKind::String, 0, 0, layout::RANGE_ASCII)
            | u64::from(Builtin::String.instance_id());
        let header = self.code.binary(BinaryOp::Or, encoding, word(rest));
        let string = self.allocate(4);
        self.fill(string, [header, int(1), bytes, int(0)])
    }

    /// For a String that owns its bytes, and of which the store leaves nothing false known.
    fn set_byte(&mut self, args: &[Operand], slow: Label) -> Operand {
        let string = args[0];
        let (index, byte) = (self.code.untag(args[1]), self.code.untag(args[2]));
        let capacity = self.code.load(string, sequence::CAPACITY);
        self.code.require(less(index, capacity), slow);
        let flags = self.code.load_narrow(Width::Byte, string, header::FLAGS);
        let is_unindexed = self.code.masked(flags, header::INDEXED.into(), 0);
        self.code.require(is_unindexed, slow);
        // The range may be unknown, which is 0, or ASCII, which is 1, if the byte is ASCII too.
        let range = self.code.load_narrow(Width::Byte, string, header::SECOND);
        let high_bit = self.code.binary(BinaryOp::ShiftRightUnsigned, byte, int(7));
        let sum = self.code.binary(BinaryOp::Add, range, high_bit);
        self.code.require(below(sum, int(2)), slow);
        let address = self.byte_address(string, index);
        self.code.store_byte(byte, address, 0);
        word(layout::NIL)
    }
}
