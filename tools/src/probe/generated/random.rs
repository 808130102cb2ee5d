//! `spinel probe random`: whole programs from a grammar, each in every mode.

use anyhow::Result;
use fastrand::Rng;

use super::batch::Case;
use super::runner::Runner;
use super::{Sweep, template};
use crate::probe::Settings;
use crate::probe::findings::Summary;

const GRAMMAR: &str = include_str!("cases/random.txt");

/// The factors are the modes alone, and every program is tried in each row of them.
#[derive(clap::Args)]
pub struct Arguments {
    /// How many programs to make
    #[arg(long, value_name = "N", default_value_t = 100)]
    programs: usize,
    #[command(flatten)]
    sweep: Sweep,
}

pub(in crate::probe) fn run(
    Arguments { programs, sweep }: &Arguments,
    settings: &Settings,
) -> Result<Summary> {
    let (template, mut rng) = (&template(GRAMMAR), Rng::with_seed(settings.seed));
    let seeds: Vec<u64> = (0..*programs).map(|_| rng.u64(1..)).collect();
    let mut cases = Vec::new();
    for row in sweep.rows(template, &mut rng, &mut Summary::default())? {
        let case = |(number, &seed)| Case { template, row: row.clone(), number, seed };
        cases.extend(seeds.iter().enumerate().map(case));
    }
    Runner { sweep, settings }.run(cases, Summary::default())
}
