//! Long Array literals. As one instruction for each item, all alive until the last, they would
//! take a back end quadratic time.

use ruby_prism::Node;

use super::Lowerer;
use super::literals::boolean;
use crate::hir::{Literal, Op, Text};

/// The most items that a literal evaluates before it makes its Array.
pub const MOST_PENDING_ITEMS: usize = 64;

/// Ends each word of a table.
const TERMINATOR: u8 = 0;

impl Lowerer<'_, '_> {
    /// Makes the Array from one String, if its items are all Fixnums, Strings or Symbols.
    pub(super) fn table(&mut self, items: &[Node]) -> Option<Op> {
        match items.first().filter(|_| items.len() > MOST_PENDING_ITEMS)? {
            Node::IntegerNode { .. } => self.fixnum_table(items),
            Node::StringNode { .. } => self.string_table(items),
            Node::SymbolNode { .. } => self.symbol_table(items),
            _ => None,
        }
    }

    fn fixnum_table(&mut self, items: &[Node]) -> Option<Op> {
        let mut numbers = Vec::new();
        for item in items {
            let Literal::Fixnum(number) = self.constant_literal(item)? else { return None };
            numbers.push(number);
        }
        let text = self.body.literal(Literal::FrozenString(Text::of_fixnums(numbers)));
        Some(self.helper_op("fixnum_table", &[text]))
    }

    fn string_table(&mut self, items: &[Node]) -> Option<Op> {
        let is_frozen = items[0].as_string_node()?.is_frozen();
        let words = items.iter().map(|item| {
            let text = self.string_text(&item.as_string_node()?);
            (text.encoding == self.source.encoding).then(|| text.bytes.into_vec())
        });
        let text = terminated(words)?;
        let args = [self.frozen_string(&text), self.body.literal(boolean(is_frozen))];
        Some(self.helper_op("string_table", &args))
    }

    fn symbol_table(&mut self, items: &[Node]) -> Option<Op> {
        let words = items.iter().map(|item| {
            Some(item.as_symbol_node()?.unescaped().to_vec()).filter(|name| name.is_ascii())
        });
        let text = self.frozen_string(&terminated(words)?);
        Some(self.helper_op("symbol_table", &[text]))
    }
}

fn terminated(words: impl Iterator<Item = Option<Vec<u8>>>) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for word in words {
        text.extend(word.filter(|word| !word.contains(&TERMINATOR))?);
        text.push(TERMINATOR);
    }
    Some(text)
}
