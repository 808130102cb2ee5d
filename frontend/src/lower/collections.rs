//! Array, Hash and Range literals.

use ruby_prism::{AssocNode, Node, NodeList, RangeNode};

use super::Lowerer;
use super::literals::boolean;
use super::multiple_assignment::is_single_value;
use super::tables::MOST_PENDING_ITEMS;
use crate::hir::{Literal, Op, Var};
use crate::scopes::ANONYMOUS_KEYWORDS;
use crate::syntax::match_node;

impl Lowerer<'_, '_> {
    pub(super) fn new_array(&mut self, elements: &[Node]) -> Var {
        let array = self.array_literal(elements);
        self.body.operand(array)
    }

    pub(super) fn array_literal(&mut self, elements: &[Node]) -> Op {
        if let Some(table) = self.table(elements) {
            return table;
        }
        let plain = elements.iter().take(MOST_PENDING_ITEMS);
        let plain = plain.take_while(|element| is_single_value(element));
        let items: Vec<Var> = plain.map(|element| self.value(element)).collect();
        let others = &elements[items.len()..];
        if others.is_empty() {
            return Op::NewArray(items);
        }
        let array = self.body.emit(Op::NewArray(items));
        for element in others {
            self.append_element(array, element);
        }
        Op::Copy(array)
    }

    fn append_element(&mut self, array: Var, element: &Node) {
        match_node!(element, {
            as_splat_node(splat) => {
                let items = self.splat(&splat);
                self.perform_primitive("array_concat", &[array, items]);
            },
            as_keyword_hash_node(keywords) => {
                let hash = self.new_hash(&keywords.elements());
                self.perform_helper("push_keywords", &[array, hash]);
            },
            _ => {
                let item = self.value(element);
                self.perform_primitive("array_push", &[array, item]);
            },
        });
    }

    pub(super) fn new_hash(&mut self, elements: &NodeList) -> Var {
        let count = self.body.integer(elements.iter().count() as i64);
        let hash = self.primitive("hash_with_capacity", &[count]);
        for element in elements {
            if let Some(pair) = element.as_assoc_node() {
                self.store_pair(hash, &pair);
            } else if let Some(splat) = element.as_assoc_splat_node() {
                let other = match splat.value() {
                    Some(value) => self.value(&value),
                    None => {
                        let local = self.local(ANONYMOUS_KEYWORDS);
                        self.local_value(local)
                    }
                };
                self.perform_helper("merge_splat", &[hash, other]);
            }
        }
        hash
    }

    fn store_pair(&mut self, hash: Var, pair: &AssocNode) {
        let key = pair.key();
        let is_plain = key.as_string_node().is_some() || self.constant_literal(&key).is_some();
        let args = [hash, self.read_only_value(&key), self.value(&pair.value())];
        let store = if is_plain {
            self.primitive_op("hash_store", &args)
        } else {
            self.sealed_call(hash, "[]=", &args[1..])
        };
        self.body.perform(store);
    }

    pub(super) fn range_literal(&mut self, node: &RangeNode) -> Op {
        let parts = [
            self.optional_value(node.left()),
            self.optional_value(node.right()),
            self.body.literal(boolean(node.is_exclude_end())),
        ];
        let is_constant = node.left().into_iter().chain(node.right()).all(|end| {
            matches!(self.constant_literal(&end), Some(Literal::Fixnum(_) | Literal::Nil))
        });
        if !is_constant {
            return self.helper_op("range", &parts);
        }
        let range = self.once(|this| this.helper_op("range", &parts));
        let range = self.body.emit(range);
        self.primitive_op("literal_range", &[&[range], &parts[..]].concat())
    }
}
