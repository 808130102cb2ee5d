//! The names of the cache's entries.

use std::hash::{Hash, Hasher};

/// A hash of whatever decides an entry's contents.
#[derive(Clone, Copy, Hash)]
pub struct Key([u8; 32]);

/// Gathers the bytes first, because BLAKE3 is slow on many small writes.
#[derive(Default)]
struct KeyHasher(Vec<u8>);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is the hash of all the bytes")
    }
}

impl Key {
    pub fn of(inputs: &impl Hash) -> Key {
        let mut hasher = KeyHasher::default();
        inputs.hash(&mut hasher);
        Key(blake3::hash(&hasher.0).into())
    }

    pub(super) fn file_name(self) -> String {
        blake3::Hash::from(self.0).to_hex()[..32].to_owned()
    }
}
