//! Interned sets, with the unions that have been worked out.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spinel_frontend::ids::{Id, IdVec};

/// Gives each distinct list of items one id. The caller keeps each list sorted.
pub struct Sets<I, T> {
    items: IdVec<I, Arc<[T]>>,
    ids: FxHashMap<Arc<[T]>, I>,
    /// The caller fills this in, since a union may be capped.
    pub unions: FxHashMap<(I, I), I>,
}

impl<I: Id, T: Copy + Eq + Hash> Sets<I, T> {
    /// A table whose first ids stand for these sets.
    pub fn starting_with(first: &[&[T]]) -> Self {
        let (items, ids, unions) = Default::default();
        let mut sets = Sets { items, ids, unions };
        for items in first {
            sets.intern(items);
        }
        sets
    }

    pub fn items(&self, set: I) -> &Arc<[T]> {
        &self.items[set]
    }

    pub fn intern(&mut self, items: &[T]) -> I {
        self.ids.get(items).copied().unwrap_or_else(|| {
            let set = self.items.push(items.into());
            self.ids.insert(self.items[set].clone(), set);
            set
        })
    }
}
