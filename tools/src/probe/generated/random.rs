//! `spinel probe random`: whole programs from grammars, each in every mode.

use anyhow::Result;
use fastrand::Rng;

use super::batch::Case;
use super::runner::Runner;
use super::template::Template;
use super::{Modes, Sweep, template};
use crate::probe::Settings;
use crate::probe::findings::Summary;

const NUMBERS: &str = include_str!("cases/random/numbers.txt");

/// The factors are the modes alone, and every program is tried in each row of them.
#[derive(clap::Args)]
pub struct Arguments {
    /// How many programs to make
    #[arg(long, value_name = "N", default_value_t = 100)]
    programs: usize,
    /// The grammars, which take the programs in turn
    #[arg(long, value_enum, value_delimiter = ',')]
    #[arg(default_value = "objects,loops,loops,loops,aliases")]
    grammar: Vec<Grammar>,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Grammar {
    /// Objects that escape, mixed containers, blocks, jumps and redefinition
    Objects,
    /// Counted loops, indices at the bounds, and arithmetic at the limits of a machine word
    Loops,
    /// Slices and copies of Arrays and Strings, and changes to each
    Aliases,
}

impl Grammar {
    fn template(self) -> Template {
        template(NUMBERS).with(match self {
            Grammar::Objects => include_str!("cases/random/objects.txt"),
            Grammar::Loops => include_str!("cases/random/loops.txt"),
            Grammar::Aliases => include_str!("cases/random/aliases.txt"),
        })
    }
}

pub(in crate::probe) fn run(
    Arguments { programs, grammar, sweep }: &Arguments,
    settings: &Settings,
) -> Result<Summary> {
    let templates: Vec<Template> = grammar.iter().map(|own| own.template()).collect();
    let mut rng = Rng::with_seed(settings.seed);
    let seeds: Vec<u64> = (0..*programs).map(|_| rng.u64(1..)).collect();
    let mut cases = Vec::new();
    for row in sweep.rows(&templates[0], Modes::Covered, &mut rng, &mut Summary::default())? {
        for (number, (&seed, template)) in seeds.iter().zip(templates.iter().cycle()).enumerate() {
            cases.push(Case { template, row: row.clone(), number, seed });
        }
    }
    Runner { sweep, settings }.run(cases, Summary::default())
}
