//! What a probe found, and the folder in which it says so.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// How many findings of a family the summary names.
const NAMED_PER_FAMILY: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Tier {
    Wrong,
    /// The compiler or the runtime says by name what it cannot do.
    Refused,
    /// docs/compatibility.md gives this difference.
    Documented,
    /// Worth a look, but no fault.
    Noted,
}

pub struct Finding {
    pub tier: Tier,
    /// The kind of difference, in the same words for all that make it.
    pub family: String,
    /// The case, or the place in a program.
    pub subject: String,
    pub details: String,
    /// Programs that show it, by file name.
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Default)]
pub struct Summary {
    counts: BTreeMap<String, usize>,
    findings: Vec<Finding>,
}

impl Finding {
    pub fn new(tier: Tier, family: &str, subject: &str, details: &str) -> Finding {
        let [family, subject, details] = [family, subject, details].map(str::to_owned);
        Finding { tier, family, subject, details, files: Vec::new() }
    }

    pub fn with(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Finding {
        self.files.push((name.to_owned(), contents.into()));
        self
    }
}

impl Summary {
    pub fn count(&mut self, what: &str, more: usize) {
        *self.counts.entry(what.to_owned()).or_default() += more;
    }

    pub fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn note(&mut self, family: &str, subject: &str) {
        self.add(Finding::new(Tier::Noted, family, subject, ""));
    }

    pub fn absorb(&mut self, other: Summary) {
        other.counts.iter().for_each(|(what, count)| self.count(what, *count));
        self.findings.extend(other.findings);
    }

    /// Writes the folder, prints the summary, and gives the exit status.
    pub fn publish(mut self, folder: &Path) -> Result<u8> {
        self.findings
            .sort_by(|one, other| (one.tier, &one.family).cmp(&(other.tier, &other.family)));
        let text = self.text();
        print!("{text}");
        self.write(folder, &text).with_context(|| format!("cannot write {}", folder.display()))?;
        Ok(self.findings.iter().any(|finding| finding.tier == Tier::Wrong).into())
    }

    fn text(&self) -> String {
        let mut text: String =
            self.counts.iter().map(|(what, count)| format!("{what}: {count}\n")).collect();
        let numbered: Vec<(usize, &Finding)> = (1..).zip(&self.findings).collect();
        for tier in [Tier::Wrong, Tier::Refused, Tier::Documented, Tier::Noted] {
            let own: Vec<_> = numbered.iter().filter(|(_, finding)| finding.tier == tier).collect();
            text += &format!("{}: {}\n", format!("{tier:?}").to_lowercase(), own.len());
            for family in own.chunk_by(|(_, one), (_, other)| one.family == other.family) {
                text += &format!("  {} ({})\n", family[0].1.family, family.len());
                for (number, finding) in family.iter().take(NAMED_PER_FAMILY) {
                    text += &format!("    findings/{number}: {}\n", finding.subject);
                }
            }
        }
        text
    }

    fn write(&self, folder: &Path, text: &str) -> Result<()> {
        let (summary, findings) = (folder.join("summary.txt"), folder.join("findings"));
        if findings.exists() {
            ensure!(summary.exists(), "it has findings that no probe wrote");
            fs::remove_dir_all(&findings)?;
        }
        fs::create_dir_all(folder)?;
        fs::write(summary, text)?;
        for (number, Finding { family, subject, details, files, .. }) in (1..).zip(&self.findings) {
            let own = findings.join(usize::to_string(&number));
            fs::create_dir_all(&own)?;
            fs::write(own.join("finding.txt"), format!("{family}\n{subject}\n{details}\n"))?;
            files.iter().try_for_each(|(name, contents)| fs::write(own.join(name), contents))?;
        }
        Ok(())
    }
}
