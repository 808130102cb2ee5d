//! Answers questions about objects that were made since the last side effect.
//!
//! Nothing can have changed such an object, so the tests that a core method makes
//! of its rest Array or keyword Hash fold before their other arms are built.

use spinel_frontend::names::Name;

use super::Builder;
use crate::ir::{Op, Value};

#[derive(Clone)]
pub(super) enum Fresh {
    Array(Vec<Value>),
    Keywords(Vec<(Name, Value)>),
    Object,
}

impl Fresh {
    pub fn of(op: &Op, args: &[Value]) -> Option<Fresh> {
        match op {
            Op::NewArray => Some(Fresh::Array(args.to_vec())),
            Op::NewKeywords(names) => {
                Some(Fresh::Keywords(names.iter().copied().zip(args.iter().copied()).collect()))
            }
            Op::NewObject { is_frozen: false, .. } => Some(Fresh::Object),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub fn fresh(&self, value: Value) -> Option<&Fresh> {
        let (epoch, fresh) = self.fresh.get(&value)?;
        (self.cursor?.epoch == *epoch).then_some(fresh)
    }

    pub fn fresh_items(&self, array: Value) -> Option<Vec<Value>> {
        match self.fresh(array)? {
            Fresh::Array(items) => Some(items.clone()),
            _ => None,
        }
    }

    pub fn fresh_keywords(&self, hash: Value) -> Option<Vec<(Name, Value)>> {
        match self.fresh(hash)? {
            Fresh::Keywords(keywords) => Some(keywords.clone()),
            _ => None,
        }
    }

    /// Notes that any object may have changed.
    pub fn start_epoch(&mut self) {
        self.epochs += 1;
        if let Some(edge) = &mut self.cursor {
            edge.epoch = self.epochs;
        }
    }
}
