//! The build cache: files named by a hash of whatever decides their contents.
//!
//! An entry appears whole, by a rename, so builds may share the cache and may be killed. Beside it
//! is its checksum, and an entry that does not match is made again. Its time of modification says
//! when it was last used.

mod key;
mod upkeep;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;
use std::{env, fs, io};

use anyhow::{Context, Result};
use rayon::prelude::*;
use tempfile::{NamedTempFile, TempDir};

pub use key::Key;
pub use upkeep::clean_cache;

/// The folder that holds the cache, by the XDG rules.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no home folder to keep a cache in")?.join("spinel"))
}

pub struct Cache {
    folder: PathBuf,
    home: Home,
    bytes_added: AtomicU64,
}

enum Home {
    /// The user's cache, which is not cleaned under a build that holds this.
    Shared(upkeep::Lease),
    /// Stands in for a cache that cannot be written, until the build ends.
    Temporary { _folder: TempDir },
}

impl Cache {
    pub fn open() -> Result<Cache> {
        let (folder, home) = match Cache::open_shared() {
            Ok((folder, lease)) => (folder, Home::Shared(lease)),
            Err(_) => {
                let temporary = tempfile::tempdir()?;
                (temporary.path().to_owned(), Home::Temporary { _folder: temporary })
            }
        };
        Ok(Cache { folder, home, bytes_added: AtomicU64::new(0) })
    }

    /// Each build of the compiler has a folder of its own.
    fn open_shared() -> Result<(PathBuf, upkeep::Lease)> {
        let root = cache_folder()?;
        let lease = upkeep::Lease::take(&root)?;
        let folder = root.join(Key::of(&stamp(&env::current_exe()?)).file_name());
        fs::create_dir_all(&folder)?;
        tempfile::tempfile_in(&folder)?;
        Ok((folder, lease))
    }

    /// Ends a build's use of the cache, and keeps the cache within its limit.
    pub fn close(self) {
        if let Home::Shared(lease) = self.home {
            // The build has succeeded, and a later one will try again.
            lease.end(self.bytes_added.into_inner()).ok();
        }
    }

    pub fn path(&self, key: Key, extension: &str) -> PathBuf {
        self.folder.join(key.file_name()).with_extension(extension)
    }

    /// The path of an entry, which `make` writes if it is missing or damaged.
    pub fn entry(
        &self,
        key: Key,
        extension: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path(key, extension);
        if !is_sound(&path) {
            let draft = NamedTempFile::new_in(&self.folder)?.into_temp_path();
            make(&draft)?;
            let contents = File::open(&draft)?;
            self.bytes_added.fetch_add(contents.metadata()?.len(), Ordering::Relaxed);
            fs::write(checksum_path(&path), checksum(&contents)?)?;
            draft.persist(&path)?;
        }
        Ok(path)
    }

    /// The paths of the entries that `make` gives, which is called only if one is missing or
    /// damaged. Other builds that want them wait meanwhile.
    pub fn entries(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<Vec<PathBuf>>,
    ) -> Result<Vec<PathBuf>> {
        let list = self.path(key, "list");
        if let Some(paths) = sound_entries(&list) {
            return Ok(paths);
        }
        let lock = File::create(self.path(key, "lock"))?;
        lock.lock()?;
        if let Some(paths) = sound_entries(&list) {
            return Ok(paths);
        }
        let paths = make()?;
        let names: Vec<_> = paths.iter().filter_map(|path| path.file_name()?.to_str()).collect();
        self.entry(key, "list", |list| Ok(fs::write(list, names.join("\n"))?))?;
        Ok(paths)
    }
}

/// What tells one version of an installed program from another.
pub fn stamp(program: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(program).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn sound_entries(list: &Path) -> Option<Vec<PathBuf>> {
    let names = is_sound(list).then(|| fs::read_to_string(list).ok())??;
    let paths: Vec<PathBuf> = names.lines().map(|name| list.with_file_name(name)).collect();
    paths.par_iter().all(|path| is_sound(path)).then_some(paths)
}

/// Also marks the entry as used.
fn is_sound(path: &Path) -> bool {
    let check = || -> io::Result<bool> {
        let entry = File::open(path)?;
        entry.set_modified(SystemTime::now())?;
        Ok(fs::read(checksum_path(path))? == checksum(&entry)?)
    };
    check().unwrap_or(false)
}

fn checksum_path(entry: &Path) -> PathBuf {
    entry.with_added_extension("sum")
}

fn checksum(contents: &File) -> io::Result<[u8; 32]> {
    Ok(blake3::Hasher::new().update_reader(contents)?.finalize().into())
}
