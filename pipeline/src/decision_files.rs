//! Reads and writes lists of decisions: a key on each line, and `#` before a comment.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use spinel_mir::decisions::{Decision, Decisions};

pub fn read_decisions(path: &Path) -> Result<HashSet<String>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let keys = lines.filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#')).map(
        |(line, number)| {
            ensure!(is_key(line), "{}:{number}: not a decision's key: {line}", path.display());
            Ok(line.to_owned())
        },
    );
    keys.collect()
}

/// Refuses to replace a file that is not an earlier log, unless forced.
pub fn write_decisions(decisions: &Decisions, path: &Path, force: bool) -> Result<()> {
    let earlier = fs::read(path).unwrap_or_default();
    let is_log = String::from_utf8_lossy(&earlier).lines().next().is_none_or(is_key);
    ensure!(is_log || force, "{} is not a log of decisions; --force replaces it", path.display());
    let text: String = decisions.taken().iter().map(|key| format!("{key}\n")).collect();
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn is_key(line: &str) -> bool {
    line.split_once('@').is_some_and(|(kind, _)| Decision::named(kind).is_some())
}
