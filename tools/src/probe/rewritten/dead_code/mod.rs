//! `spinel probe dead-code`: a program keeps its answer when code that never runs is added.
//!
//! Inference sees that code, so each edit sends part of the program down a path that it did not
//! take before.

mod sites;

use std::cell::Cell;

use anyhow::Result;
use clap::ValueEnum;

use super::rewriter::apply;
use super::{Corpus, QUICK_BUILD, Subject};
use crate::diff::judge::{Label, Ruby, Trial};
use crate::diff::{Answer, describe};
use crate::probe::Settings;
use crate::probe::findings::{Finding, Summary};
use crate::probe::workbench::tier_of;
use crate::search::minimal_subset;
use sites::{Kind, Site};

#[derive(clap::Args)]
pub struct Arguments {
    /// The kinds of edit [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    kind: Vec<Kind>,
    /// The value that the edits bring in
    #[arg(long, value_enum, default_value = "sym")]
    alien: Alien,
    /// Make one pass of all kinds, not a pass of each
    #[arg(long)]
    together: bool,
    /// Make a pass of each single edit
    #[arg(long, conflicts_with = "together")]
    each: bool,
    /// Build with the C back end, at this level
    #[arg(long, value_name = "LEVEL")]
    opt: Option<String>,
    /// How many builds a program may spend on cutting its findings down
    #[arg(long, value_name = "N", default_value_t = 40)]
    builds: usize,
    #[command(flatten)]
    corpus: Corpus,
}

#[derive(Clone, Copy, ValueEnum)]
enum Alien {
    Sym,
    Str,
    Int,
    Float,
    Nil,
    Ary,
    Obj,
}

impl Alien {
    fn code(self) -> &'static str {
        match self {
            Alien::Sym => ":dead",
            Alien::Str => "'dead'",
            Alien::Int => "9123",
            Alien::Float => "91.23",
            Alien::Nil => "nil",
            Alien::Ary => "[:dead]",
            Alien::Obj => "::Object.new",
        }
    }
}

pub(in crate::probe) fn run(arguments: &Arguments, settings: &Settings) -> Result<Summary> {
    Ruby::find(&settings.ruby)?;
    let flags = match &arguments.opt {
        Some(level) => vec!["-O", level],
        None => QUICK_BUILD.to_vec(),
    };
    arguments.corpus.run(settings, |subject, summary| {
        let Some(expected) = subject.baseline(summary)? else { return Ok(()) };
        let spare_builds = Cell::new(if settings.no_reduce { 0 } else { arguments.builds });
        let prober = Prober { subject, expected, flags: &flags, spare_builds };
        arguments.passes(&subject.source).into_iter().try_for_each(|pass| prober.run(pass, summary))
    })
}

impl Arguments {
    fn passes(&self, source: &[u8]) -> Vec<Vec<Site>> {
        let mut sites = sites::find(source, self.alien.code());
        sites.retain(|site| {
            (self.kind.is_empty() || self.kind.contains(&site.kind)) && site.edit.fits(source)
        });
        sites.sort_by_key(|site| site.kind);
        let passes =
            sites.chunk_by(|one, other| self.together || (!self.each && one.kind == other.kind));
        passes.map(<[Site]>::to_vec).collect()
    }
}

struct Prober<'a> {
    subject: &'a Subject<'a>,
    expected: Answer,
    flags: &'a [&'a str],
    spare_builds: Cell<usize>,
}

impl Prober<'_> {
    fn edited(&self, sites: &[Site]) -> Vec<u8> {
        apply(&self.subject.source, sites.iter().map(|site| &site.edit))
    }

    fn trial(&self, sites: &[Site]) -> Result<Trial> {
        self.subject.bench.load(&self.edited(sites))?;
        self.subject.bench.try_program(self.flags, &self.subject.args, &self.expected)
    }

    /// One failure may hide others, so the pass runs again without the edits that carry it.
    fn run(&self, mut sites: Vec<Site>, summary: &mut Summary) -> Result<()> {
        summary.count("passes", 1);
        summary.count("edits", sites.len());
        while !sites.is_empty() && self.trial(&sites)?.label != Label::Same {
            let culprits = minimal_subset(&sites, |subset| {
                let has_builds =
                    self.spare_builds.replace(self.spare_builds.get().saturating_sub(1)) > 0;
                Ok(has_builds && self.trial(subset)?.label != Label::Same)
            })?;
            self.report(&culprits, summary)?;
            let is_culprit =
                |site: &Site| culprits.iter().any(|culprit| culprit.number == site.number);
            sites.retain(|site| !is_culprit(site));
        }
        Ok(())
    }

    fn report(&self, culprits: &[Site], summary: &mut Summary) -> Result<()> {
        let place = self.subject.place(culprits[0].edit.range.start);
        let edited = self.edited(culprits);
        if self.subject.ask_ruby(&edited)? != self.expected {
            summary.note("the edit changes what CRuby answers", &place);
            return Ok(());
        }
        let trial = self.trial(culprits)?;
        if trial.label == Label::Same {
            summary.note("a difference did not come twice", &place);
            return Ok(());
        }
        let family = format!("{} from an edit of kind {:?}", trial.label.name(), culprits[0].kind);
        let finding =
            Finding::new(tier_of(&trial), &family, &place, &describe(&self.expected, &trial));
        summary.add(finding.with("a.rb", &*self.subject.source).with("b.rb", edited));
        Ok(())
    }
}
