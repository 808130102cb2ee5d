//! Puts a build's result in place, and never in that of a source.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::Compilation;

impl Compilation<'_> {
    pub fn refuse_to_overwrite(&self, output: &Path) -> Result<()> {
        let Ok(existing) = fs::canonicalize(output) else { return Ok(()) };
        let compiled = self.program.files.values().filter(|file| !file.is_core);
        let mut inputs = (compiled.map(|file| Path::new(&file.real_path)))
            .chain(self.embedding.data.iter().map(PathBuf::as_path))
            .chain(self.options.link_args.iter().map(Path::new));
        let shown = output.display();
        ensure!(
            !inputs.any(|input| fs::canonicalize(input).is_ok_and(|input| input == existing)),
            "{shown} is a source of this program; choose another output with -o"
        );
        ensure!(
            existing.extension().is_none_or(|extension| extension != "rb"),
            "{shown} is a Ruby file; choose another output with -o"
        );
        Ok(())
    }
}

/// A file that takes the place of another once it is whole.
pub struct Draft {
    folder: TempDir,
    destination: PathBuf,
    /// The destination is such as `/dev/null`, which is written to and not replaced.
    is_device: bool,
}

impl Draft {
    pub fn for_file(destination: &Path) -> Result<Draft> {
        let shown = destination.display();
        ensure!(!destination.is_dir(), "{shown} is a folder; choose another output with -o");
        let is_device = destination.exists() && !destination.is_file();
        let parent = match is_device {
            true => std::env::temp_dir(),
            false => std::path::absolute(destination)?.with_file_name(""),
        };
        let folder = tempfile::Builder::new().prefix(".spinel").tempdir_in(parent);
        let folder = folder.map_err(|error| std::io::Error::from(error.kind()));
        let folder = folder.with_context(|| format!("cannot write {shown}"))?;
        Ok(Draft { folder, destination: destination.to_owned(), is_device })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("program")
    }

    pub fn finish(self) -> Result<()> {
        let place = || match self.is_device {
            true => {
                let mut device = File::create(&self.destination)?;
                std::io::copy(&mut File::open(self.path())?, &mut device).map(drop)
            }
            false => fs::rename(self.path(), &self.destination),
        };
        place().with_context(|| format!("cannot write {}", self.destination.display()))
    }
}

/// Writes a file whole, or leaves what was there.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let draft = Draft::for_file(path)?;
    fs::write(draft.path(), contents)?;
    draft.finish()
}
