//! The probes that generate their cases, each from a template in `cases/`.

mod batch;
pub mod builtin_row;
mod covering;
mod difference;
pub mod random;
mod runner;
mod template;

use std::collections::HashSet;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::Settings;
use super::findings::Summary;
use batch::Case;
use covering::{Space, choices};
use runner::Runner;
use template::{Row, Template};

pub const CALL_BINDING: &str = include_str!("cases/call_binding.txt");
pub const NIL_NARROWING: &str = include_str!("cases/nil_narrowing.txt");
pub const SHARE: &str = include_str!("cases/share.txt");
pub const VALUE_FLOW: &str = include_str!("cases/value_flow.txt");
/// What every template has: the modes, and the ways to print.
const COMMON: &str = include_str!("cases/common.txt");

/// Which cases to take.
#[derive(clap::Args)]
pub struct Sweep {
    /// Cover every combination of levels of any T factors [default: 2; 3 for call-binding]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u8).range(1..=4))]
    strength: Option<u8>,
    /// Cover every combination of three of these factors too [default: the probe's own choice]
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    strength3: Option<Vec<String>>,
    /// Take N random cases instead
    #[arg(long, value_name = "N", conflicts_with_all = ["strength", "strength3"])]
    random: Option<usize>,
    /// Pin factors: FACTOR=LEVEL, FACTOR=ONE|OTHER or FACTOR!=LEVEL
    #[arg(long, value_name = "F=L", value_delimiter = ',')]
    only: Vec<String>,
    /// Take every N-th case from the I-th, counting from 0
    #[arg(long, value_name = "I/N", default_value = "0/1", value_parser = parse_shard)]
    shard: (usize, usize),
    /// How many cases to compile in one program [default: 100; fewer for random]
    #[arg(long, value_name = "N")]
    batch: Option<NonZeroUsize>,
    /// Take a difference as its case's own, without building the case alone
    #[arg(long)]
    no_confirm: bool,
}

/// What a covering does with the factors that are modes.
#[derive(Clone, Copy, PartialEq)]
enum Modes {
    /// They are factors like the others.
    Covered,
    /// Each of their levels is in one case.
    Met,
}

fn parse_shard(text: &str) -> Result<(usize, usize)> {
    let (index, count) = text.split_once('/').context("expected I/N")?;
    let (index, count) = (index.parse()?, count.parse()?);
    ensure!(index < count, "I counts from 0, and must be less than N");
    Ok((index, count))
}

fn template(text: &str) -> Template {
    Template::default().with(COMMON).with(text)
}

pub(super) fn run_template(text: &str, sweep: &Sweep, settings: &Settings) -> Result<Summary> {
    run_templates(&[template(text)], sweep, settings)
}

/// The choice of template counts as one more factor: each meets every level of every mode, and
/// the first with each list of factors combines their levels with the modes.
fn run_templates(templates: &[Template], sweep: &Sweep, settings: &Settings) -> Result<Summary> {
    let (mut summary, mut cases) = (Summary::default(), Vec::new());
    let mut rng = Rng::with_seed(settings.seed);
    let mut shapes = HashSet::new();
    for template in templates {
        let modes = if shapes.insert(template.factors.len()) { Modes::Covered } else { Modes::Met };
        for row in sweep.rows(template, modes, &mut rng, &mut summary)? {
            cases.push(Case { template, row, number: cases.len(), seed: 0 });
        }
    }
    Runner { sweep, settings }.run(cases, summary)
}

impl Sweep {
    fn batch(&self, template: &Template) -> usize {
        self.batch.map_or_else(|| template.number("batch"), usize::from)
    }

    fn rows(
        &self,
        template: &Template,
        modes: Modes,
        rng: &mut Rng,
        summary: &mut Summary,
    ) -> Result<Vec<Row>> {
        let space = Space::new(template, &self.only)?;
        if let Some(count) = self.random {
            return Ok((0..count).filter_map(|_| space.random_row(rng)).collect());
        }
        let is_covered = |factor: &usize| modes == Modes::Covered || !template.is_mode(*factor);
        let all: Vec<usize> = (0..template.factors.len()).filter(is_covered).collect();
        let strength: usize = match self.strength {
            Some(strength) => strength.into(),
            None => template.number("strength"),
        };
        let close: Vec<usize> = match &self.strength3 {
            Some(names) => {
                let names = names.iter().filter(|name| !name.is_empty());
                names.map(|name| space.factor_named(name)).collect::<Result<_>>()?
            }
            None if strength != 2 => Vec::new(),
            None => all
                .iter()
                .copied()
                .filter(|&it| template.factors[it].is_marked("strength3"))
                .collect(),
        };
        let sets = [choices(&all, strength.min(all.len())), choices(&close, 3)].concat();
        let mut covering = space.cover(sets, rng);
        if modes == Modes::Met {
            covering.rows.extend(space.simplest_in_each_mode());
        }
        summary.count("combinations of levels", covering.combinations);
        summary.count("combinations that a case can take", covering.taken);
        Ok(covering.rows)
    }
}
