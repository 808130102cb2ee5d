//! Reads the RBS files of `--rbs`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use spinel_infer::signatures::Source;

/// Each path is a file, or a folder in which every `.rbs` file counts.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => files.extend(crate::runtime::files(path, "**/*.rbs")?),
            false => files.push(path.clone()),
        }
    }
    let read = |file: &PathBuf| {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Source {
            path: file.display().to_string(),
            text: String::from_utf8_lossy(&bytes).into_owned(),
        })
    };
    files.iter().map(read).collect()
}
