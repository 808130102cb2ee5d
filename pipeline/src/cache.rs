//! The build cache: files named by a hash of whatever decides their contents.
//!
//! An entry appears whole, by a rename, so builds may share the cache and may be killed.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use tempfile::TempDir;

#[derive(Clone, Copy, Hash)]
pub struct Key([u8; 32]);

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

    fn file_name(self) -> String {
        blake3::Hash::from(self.0).to_hex()[..32].to_owned()
    }
}

pub struct Cache {
    folder: PathBuf,
    /// Stands in for a cache that cannot be written, until the build ends.
    _temporary: Option<TempDir>,
}

impl Cache {
    /// Each build of the compiler has a folder of its own.
    pub fn open() -> Result<Cache> {
        let compiler = fs::metadata(env::current_exe()?)?;
        let identity = Key::of(&(compiler.len(), compiler.modified()?)).file_name();
        let folder = dirs::cache_dir().map(|root| root.join("spinel").join(identity));
        let is_writable = |folder: &PathBuf| {
            fs::create_dir_all(folder).is_ok() && tempfile::tempfile_in(folder).is_ok()
        };
        Ok(match folder.filter(is_writable) {
            Some(folder) => Cache { folder, _temporary: None },
            None => {
                let temporary = tempfile::tempdir()?;
                Cache { folder: temporary.path().to_owned(), _temporary: Some(temporary) }
            }
        })
    }

    pub fn path(&self, key: Key, extension: &str) -> PathBuf {
        self.folder.join(key.file_name()).with_extension(extension)
    }

    /// The path of an entry, which `make` writes if it is not there yet.
    pub fn entry(
        &self,
        key: Key,
        extension: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path(key, extension);
        if !path.exists() {
            let draft = tempfile::NamedTempFile::new_in(&self.folder)?.into_temp_path();
            make(&draft)?;
            draft.persist(&path)?;
        }
        Ok(path)
    }

    /// Holds other builds off an entry that is slow to make, until the result is dropped.
    pub fn lock(&self, key: Key) -> Result<fs::File> {
        let file = fs::File::create(self.path(key, "lock"))?;
        file.lock()?;
        Ok(file)
    }
}
