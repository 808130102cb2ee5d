//! The probes that rewrite existing programs, in ways that must change nothing.

pub mod dead_code;
pub mod literal;
pub mod operand;
pub mod order;
mod rewriter;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::Settings;
use super::findings::Summary;
use super::workbench::Workbench;
use crate::diff::Answer;
use crate::diff::judge::Label;
use crate::process::Ending;
use crate::reduce;

#[derive(clap::Args)]
pub struct Corpus {
    /// Programs, or folders of them. NAME.rb.args holds a program's arguments
    #[arg(default_value = "tests/programs")]
    programs: Vec<PathBuf>,
    /// Take only N of them, picked by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
}

/// One program of the corpus, on a workbench of its own.
struct Subject<'a> {
    path: &'a Path,
    source: Vec<u8>,
    args: Vec<String>,
    bench: Workbench<'a>,
}

impl Corpus {
    fn paths(&self, seed: u64) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for path in &self.programs {
            if path.is_dir() {
                let folder = glob::Pattern::escape(&path.to_string_lossy());
                paths.extend(glob::glob(&format!("{folder}/**/*.rb"))?.flatten());
            } else {
                paths.push(path.clone());
            }
        }
        ensure!(!paths.is_empty(), "there are no programs there");
        if let Some(count) = self.sample {
            Rng::with_seed(seed).shuffle(&mut paths);
            paths.truncate(count);
        }
        Ok(paths)
    }

    fn run(
        &self,
        settings: &Settings,
        probe: impl Fn(&Subject, &mut Summary) -> Result<()> + Sync,
    ) -> Result<Summary> {
        let summaries = settings.map("program", &self.paths(settings.seed)?, |path| {
            let (subject, mut summary) = (Subject::read(path, settings)?, Summary::default());
            summary.count("programs", 1);
            if reduce::parses(&subject.source) {
                probe(&subject, &mut summary)?;
            } else {
                subject.leave_out("it does not parse", &mut summary);
            }
            Ok(summary)
        })?;
        let mut total = Summary::default();
        summaries.into_iter().for_each(|summary| total.absorb(summary));
        Ok(total)
    }
}

impl<'a> Subject<'a> {
    fn read(path: &'a Path, settings: &'a Settings) -> Result<Self> {
        let source = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let args = fs::read_to_string(path.with_added_extension("args")).unwrap_or_default();
        let bench =
            Workbench::new(settings, &path.file_name().unwrap_or_default().to_string_lossy())?;
        Ok(Subject { path, source, args: shell_words::split(&args)?, bench })
    }

    fn place(&self, offset: usize) -> String {
        let line = self.source[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("{}:{line}", self.path.display())
    }

    fn leave_out(&self, why: &str, summary: &mut Summary) {
        summary.note(&format!("left out: {why}"), &self.path.display().to_string());
    }

    fn ask_ruby(&self, source: &[u8]) -> Result<Answer> {
        self.bench.load(source)?;
        self.bench.run_ruby(&self.args)
    }

    /// What the program answers as it stands. One that fails in the scratch folder, or that is
    /// already wrong, can show nothing about an edit.
    fn baseline(&self, summary: &mut Summary) -> Result<Option<Answer>> {
        let expected = self.ask_ruby(&self.source)?;
        let why = if expected.ending != Ending::Exited(0) {
            "it fails under CRuby, away from its folder"
        } else if self.bench.try_program(QUICK_BUILD, &self.args, &expected)?.label != Label::Same {
            "it differs from CRuby unedited"
        } else {
            return Ok(Some(expected));
        };
        self.leave_out(why, summary);
        Ok(None)
    }
}

/// An edit changes what the shared stages see, so the back end that builds fastest will do.
const QUICK_BUILD: &[&str] = &["--backend=cranelift", "--check-types"];
