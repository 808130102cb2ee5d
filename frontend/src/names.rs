//! Interned names: of methods, variables, constants and Symbols.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::id_type;
use crate::ids::IdVec;

id_type!(Name, "n");

#[derive(Default)]
pub struct Names {
    texts: IdVec<Name, Box<[u8]>>,
    by_text: FxHashMap<Box<[u8]>, Name>,
}

impl Names {
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        let text = text.as_ref();
        self.find(text).unwrap_or_else(|| {
            let name = self.texts.push(text.into());
            self.by_text.insert(text.into(), name);
            name
        })
    }

    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Name> {
        self.by_text.get(text.as_ref()).copied()
    }

    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.texts[name]
    }

    /// The name as text for people. Generated code uses `bytes`.
    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }
}
