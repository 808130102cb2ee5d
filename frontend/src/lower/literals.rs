//! Literals, and values that are made once.

use std::fmt::Write;

use ruby_prism::{Integer, Node};

use super::Lowerer;
use crate::encodings::UTF_8;
use crate::hir::{Literal, Op};
use crate::syntax::match_node;

const FIXNUMS: std::ops::Range<i128> = -(1 << 62)..(1 << 62);

impl Lowerer<'_, '_> {
    /// The value of a node that needs no code, other than a String.
    pub(super) fn constant_literal(&mut self, node: &Node) -> Option<Literal> {
        Some(match_node!(node, {
            as_integer_node(node) => integer(&node.value()),
            as_symbol_node(node) => {
                // A Name has no encoding, and stands for UTF-8.
                let is_utf8 = self.source.encoding == UTF_8 || node.is_forced_utf8_encoding();
                if !is_utf8 && !node.unescaped().is_ascii() {
                    return None;
                }
                Literal::Symbol(self.intern(node.unescaped()))
            },
            as_nil_node(_) => Literal::Nil,
            as_true_node(_) => Literal::True,
            as_false_node(_) => Literal::False,
            as_float_node(node) => Literal::Float(node.value()),
            as_source_line_node(node) => Literal::Fixnum(node.location().start_line().into()),
            _ => return None,
        }))
    }

    pub(super) fn literal(&mut self, node: &Node) -> Option<Op> {
        if let Some(literal) = self.constant_literal(node) {
            return Some(Op::Literal(literal));
        }
        Some(match_node!(node, {
            as_array_node(node) => self.array_literal(&node.elements().iter().collect::<Vec<_>>()),
            as_hash_node(node) => Op::Copy(self.new_hash(&node.elements())),
            as_keyword_hash_node(node) => Op::Copy(self.new_hash(&node.elements())),
            as_splat_node(_) => self.array_literal(std::slice::from_ref(node)),
            as_range_node(node) => self.range_literal(&node),
            as_rational_node(node) => self.once(|this| {
                let parts = [node.numerator(), node.denominator()];
                let parts = parts.map(|part| this.body.literal(integer(&part)));
                this.helper_op("rational_literal", &parts)
            }),
            as_imaginary_node(node) => self.once(|this| {
                let number = this.value(&node.numeric());
                this.helper_op("imaginary_literal", &[number])
            }),
            _ => return self.text_literal(node),
        }))
    }

    /// Runs the code the first time that it is reached, and gives that value ever after.
    pub(super) fn once(&mut self, lower: impl FnOnce(&mut Self) -> Op) -> Op {
        let slot = self.body.once_slots;
        self.body.once_slots += 1;
        let (result, done) = (self.body.emit(Op::OnceGet(slot)), self.body.new_block());
        let is_unset = self.primitive("is_undefined", &[result]);
        self.body.jump_unless(is_unset, done);
        let value = lower(self);
        self.body.assign(result, value);
        self.body.perform(Op::OnceSet(slot, result));
        self.body.continue_in(done);
        Op::Copy(result)
    }
}

pub fn boolean(truth: bool) -> Literal {
    if truth { Literal::True } else { Literal::False }
}

fn integer(number: &Integer) -> Literal {
    let (is_negative, digits) = number.to_u32_digits();
    let length = digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1);
    let from_highest = digits[..length].iter().rev();
    if length <= 2 {
        let size = from_highest.clone().fold(0, |size, &digit| size << 32 | i128::from(digit));
        let value = if is_negative { -size } else { size };
        if FIXNUMS.contains(&value) {
            return Literal::Fixnum(value as i64);
        }
    }
    let mut text = String::from(if is_negative { "-" } else { "" });
    for (index, digit) in from_highest.enumerate() {
        let width = if index == 0 { 0 } else { 8 };
        write!(text, "{digit:0width$x}").expect("a String takes any text");
    }
    Literal::Bignum(text.into())
}
