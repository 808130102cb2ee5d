//! Keeps the cache within its limit, by removing the entries that were used longest ago.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use anyhow::{Context, Result};

use super::cache_folder;

const LIMIT_VARIABLE: &str = "SPINEL_CACHE_MEGABYTES";
const USUAL_MEGABYTES: u64 = 1000;

/// Measuring the cache is slow, so it is done once builds have added this fraction of the limit.
const SWEEPS_PER_LIMIT: u64 = 10;

/// A build that is still running may yet link an entry that it used this recently.
const LONGEST_BUILD: Duration = Duration::from_secs(3600);

/// The file that builds lock, and in which each notes on a line how many bytes it added.
const LEDGER: &str = "ledger";

/// A running build's share of the lock on the cache.
pub struct Lease {
    root: PathBuf,
    ledger: File,
}

/// The files that bear one key: an entry, its checksum and its lock.
struct Entry {
    files: Vec<PathBuf>,
    bytes: u64,
    used_at: SystemTime,
}

impl Lease {
    pub fn take(root: &Path) -> Result<Lease> {
        let ledger = open_ledger(root)?;
        ledger.lock_shared()?;
        Ok(Lease { root: root.to_owned(), ledger })
    }

    pub fn end(mut self, bytes_added: u64) -> Result<()> {
        if bytes_added == 0 {
            return Ok(());
        }
        self.ledger.write_all(format!("{bytes_added}\n").as_bytes())?;
        let additions = fs::read(self.root.join(LEDGER))?;
        let additions = String::from_utf8_lossy(&additions);
        let unswept: u64 = additions.lines().filter_map(|line| line.parse::<u64>().ok()).sum();
        let limit = limit();
        let headroom = limit / SWEEPS_PER_LIMIT;
        if unswept < headroom {
            return Ok(());
        }
        self.ledger.set_len(0)?;
        self.ledger.unlock()?;
        let is_alone = self.ledger.try_lock().is_ok();
        let grace = if is_alone { Duration::ZERO } else { LONGEST_BUILD };
        sweep(&self.root, limit - headroom, SystemTime::now() - grace)?;
        if is_alone {
            // This removes only those that are empty.
            folders(&self.root)?.for_each(|folder| drop(fs::remove_dir(folder)));
        }
        Ok(())
    }
}

/// Empties the cache, once the builds that are using it have ended.
pub fn clean_cache() -> Result<()> {
    let root = cache_folder()?;
    let clean = || -> Result<()> {
        let ledger = open_ledger(&root)?;
        ledger.lock()?;
        folders(&root)?.try_for_each(fs::remove_dir_all)?;
        Ok(ledger.set_len(0)?)
    };
    clean().with_context(|| format!("cannot clean {}", root.display()))
}

fn limit() -> u64 {
    let megabytes = env::var(LIMIT_VARIABLE).ok().and_then(|text| text.parse().ok());
    megabytes.unwrap_or(USUAL_MEGABYTES).saturating_mul(1_000_000)
}

fn open_ledger(root: &Path) -> Result<File> {
    fs::create_dir_all(root)?;
    Ok(File::options().create(true).read(true).append(true).open(root.join(LEDGER))?)
}

/// The folder of each compiler that has used the cache.
fn folders(root: &Path) -> Result<impl Iterator<Item = PathBuf>> {
    let children = fs::read_dir(root)?.flatten();
    let is_folder = |child: &fs::DirEntry| child.file_type().is_ok_and(|kind| kind.is_dir());
    Ok(children.filter(is_folder).map(|child| child.path()))
}

fn sweep(root: &Path, bytes_to_keep: u64, spare_after: SystemTime) -> Result<()> {
    let mut entries = entries(root)?;
    entries.sort_by_key(|entry| entry.used_at);
    let mut bytes: u64 = entries.iter().map(|entry| entry.bytes).sum();
    for entry in entries {
        if bytes <= bytes_to_keep || entry.used_at > spare_after {
            break;
        }
        entry.files.iter().try_for_each(fs::remove_file)?;
        bytes -= entry.bytes;
    }
    Ok(())
}

fn entries(root: &Path) -> Result<Vec<Entry>> {
    let mut entries: BTreeMap<PathBuf, Entry> = BTreeMap::new();
    for folder in folders(root)? {
        for file in fs::read_dir(&folder)?.flatten() {
            // Another build's draft may have gone since it was listed.
            let Ok(metadata) = file.metadata() else { continue };
            let path = file.path();
            let key = folder.join(path.file_prefix().unwrap_or_default());
            let empty = Entry { files: Vec::new(), bytes: 0, used_at: SystemTime::UNIX_EPOCH };
            let entry = entries.entry(key).or_insert(empty);
            entry.bytes += metadata.len();
            entry.used_at = entry.used_at.max(metadata.modified()?);
            entry.files.push(path);
        }
    }
    Ok(entries.into_values().collect())
}
