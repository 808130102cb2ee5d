//! The files that an executable carries, for File and Dir to fall back on.
//!
//! `runtime/c/system/embedded.c` reads the table that this writes.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spinel_frontend::program::Program;

use crate::installed::Installed;

/// Executables are laid out within 2 GB.
const MOST_BYTES: u64 = 1 << 30;
/// The folders and kinds of file in a gem that are not for its own use at run time.
const IDLE_FOLDERS: [&str; 11] =
    ["bin", "doc", "docs", "examples", "exe", "ext", "man", "sample", "sig", "spec", "test"];
const IDLE_EXTENSIONS: [&str; 10] =
    ["c", "gem", "gemspec", "h", "jar", "md", "o", "rb", "rdoc", "so"];

#[derive(Default)]
pub struct Embedding {
    /// The files whose contents go in.
    pub data: BTreeSet<PathBuf>,
    /// The compiled files. Only their names go in, so that a glob still finds them.
    sources: BTreeSet<PathBuf>,
}

impl Embedding {
    pub(crate) fn new(
        program: &Program,
        installed: Option<&Installed>,
        own: &[PathBuf],
    ) -> Result<Self> {
        let mut embedding = Embedding::default();
        let entry = program.entry.map(|entry| Path::new(&program.files[entry].real_path));
        // The application may be a gem of its own bundle.
        let is_library = |root: &PathBuf| !entry.is_some_and(|entry| entry.starts_with(root));
        let mut roots = BTreeSet::new();

        for (id, file) in program.files.iter().filter(|(_, file)| !file.has_core_dialect()) {
            let path = Path::new(&file.real_path);
            if Some(id) != program.entry {
                embedding.sources.insert(path.to_owned());
            }
            let root = installed.and_then(|installed| library_root(installed, path));
            let Some(root) = root.filter(is_library) else { continue };
            if file.names_itself {
                // It may open itself, as logger does.
                embedding.data.insert(path.to_owned());
            }
            if file.names_itself || file.names_its_folder {
                roots.insert(root);
            }
        }
        for root in &roots {
            embedding
                .data
                .extend(files_under(root)?.into_iter().filter(|path| is_data(root, path)));
        }
        for given in own {
            let path = given
                .canonicalize()
                .with_context(|| format!("cannot embed {}", given.display()))?;
            embedding.data.extend(if path.is_dir() { files_under(&path)? } else { vec![path] });
        }
        Ok(embedding)
    }

    /// The folder of the build, and then each path with its size (-1 if absent) and contents.
    /// Paths end in a NUL, and an empty one ends the table.
    pub(crate) fn table(&self) -> Result<Option<Vec<u8>>> {
        if self.data.is_empty() && self.sources.is_empty() {
            return Ok(None);
        }
        let sizes = self.data.iter().filter_map(|path| fs::metadata(path).ok());
        let total: u64 = sizes.map(|metadata| metadata.len()).sum();
        ensure!(total <= MOST_BYTES, "cannot embed {total} bytes of files; the limit is 1 GB");

        let mut entries: BTreeMap<&Path, Option<Vec<u8>>> =
            self.sources.iter().map(|path| (path.as_path(), None)).collect();
        for path in &self.data {
            let contents =
                fs::read(path).with_context(|| format!("cannot embed {}", path.display()))?;
            entries.insert(path, Some(contents));
        }
        let mut table = [env::current_dir()?.as_os_str().as_bytes(), b"\0"].concat();
        for (path, contents) in entries {
            table.extend([path.as_os_str().as_bytes(), b"\0"].concat());
            table.extend(contents.as_ref().map_or(-1, |bytes| bytes.len() as i64).to_le_bytes());
            table.extend(contents.unwrap_or_default());
        }
        table.push(0);
        Ok(Some(table))
    }
}

/// The gem that a file is in or, for a library that is not a gem, the folder that bears its name.
fn library_root(installed: &Installed, file: &Path) -> Option<PathBuf> {
    let gem = installed.gems.iter().find(|root| file.starts_with(root));
    gem.cloned().or_else(|| {
        let folder = installed.folders.iter().find(|folder| file.starts_with(folder))?;
        let name = file.strip_prefix(folder).ok()?.iter().next()?;
        Some(folder.join(name).with_extension(""))
    })
}

fn is_data(root: &Path, path: &Path) -> bool {
    let is_among = |names: &[&str], name: Option<&std::ffi::OsStr>| {
        names.iter().any(|known| Some(known.as_ref()) == name)
    };
    let inside = path.strip_prefix(root).unwrap_or(path);
    !is_among(&IDLE_FOLDERS, inside.iter().next())
        && !is_among(&IDLE_EXTENSIONS, path.extension())
        && !inside.iter().any(|name| name.as_bytes().starts_with(b"."))
}

fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    Ok(crate::runtime::files(root, "**/*")?.into_iter().filter(|path| path.is_file()).collect())
}
