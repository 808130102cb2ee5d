//! Covering arrays: few rows, among which every combination of levels of any T factors appears.
//!
//! Each row starts from a combination that is still missing, and takes for every other factor the
//! level that adds the most. Levels that cannot go together are never tried.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::template::{Condition, Row, Template};

/// A set of one factor's levels.
type Levels = u128;

/// How often a row is started afresh before its combination counts as impossible.
const ATTEMPTS: usize = 3;

/// The rows that a template allows.
pub struct Space<'a> {
    template: &'a Template,
    /// For each factor, the levels that may be taken.
    domains: Vec<Levels>,
    /// For each level of each factor, the levels of every factor that it can go with.
    partners: Vec<Vec<Vec<Levels>>>,
}

/// Some factors, and for each combination of their levels whether a row has taken it.
struct Group {
    factors: Vec<usize>,
    sizes: Vec<usize>,
    taken: Vec<bool>,
}

pub struct Covering {
    pub rows: Vec<Row>,
    pub taken: usize,
    pub combinations: usize,
}

fn members(levels: Levels) -> impl Iterator<Item = usize> {
    let highest = Levels::BITS - levels.leading_zeros();
    (0..highest as usize).filter(move |level| levels >> level & 1 == 1)
}

/// Every choice of `count` of the items, in their order.
pub fn choices(items: &[usize], count: usize) -> Vec<Vec<usize>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    let starting_at = |start: usize| {
        let rests = choices(&items[start + 1..], count - 1);
        rests.into_iter().map(move |rest| [vec![items[start]], rest].concat())
    };
    (0..items.len()).flat_map(starting_at).collect()
}

impl Group {
    /// None if one of its factors has no level yet.
    fn index(&self, level_of: impl Fn(usize) -> Option<usize>) -> Option<usize> {
        let mut digits = self.factors.iter().zip(&self.sizes);
        digits.try_fold(0, |index, (&factor, size)| Some(index * size + level_of(factor)?))
    }

    fn combination(&self, mut index: usize) -> Vec<(usize, usize)> {
        let digits = self.factors.iter().zip(&self.sizes).rev().map(|(&factor, size)| {
            let level = index % size;
            index /= size;
            (factor, level)
        });
        digits.collect()
    }
}

impl<'a> Space<'a> {
    /// `only` holds conditions that every row must meet.
    pub fn new(template: &'a Template, only: &[String]) -> Result<Self> {
        let factors = &template.factors;
        let all: Vec<Levels> =
            factors.iter().map(|factor| (1 << factor.levels.len()) - 1).collect();
        let partners =
            factors.iter().map(|factor| vec![all.clone(); factor.levels.len()]).collect();
        let mut space = Space { template, domains: all.clone(), partners };
        for term in only {
            let condition = Condition::parse(term).context("--only takes FACTOR=LEVEL")?;
            let (factor, admitted) = space.admitted_by(&condition)?;
            space.domains[factor] &= admitted;
        }
        for (factor, section) in factors.iter().enumerate() {
            for level in 0..section.levels.len() {
                for condition in section.needs(level) {
                    let (other, admitted) = space.admitted_by(&condition)?;
                    space.partners[factor][level][other] &= admitted;
                    for excluded in members(all[other] & !admitted) {
                        space.partners[other][excluded][factor] &= !(1 << level);
                    }
                }
            }
        }
        Ok(space)
    }

    pub fn factor_named(&self, name: &str) -> Result<usize> {
        let names: Vec<&str> = self.template.factors.iter().map(|own| own.name.as_str()).collect();
        let found = names.iter().position(|own| *own == name);
        found.with_context(|| format!("no factor `{name}`; there are {}", names.join(", ")))
    }

    fn admitted_by(&self, condition: &Condition) -> Result<(usize, Levels)> {
        let factor = self.factor_named(condition.factor)?;
        let levels = &self.template.factors[factor].levels;
        let names: Vec<&str> = levels.iter().map(|level| level.name.as_str()).collect();
        for name in &condition.levels {
            ensure!(names.contains(name), "no level `{name}`; there are {}", names.join(", "));
        }
        let admitted = levels.iter().enumerate().filter(|(_, level)| condition.admits(level));
        Ok((factor, admitted.map(|(index, _)| 1 << index).sum()))
    }

    pub fn allows(&self, row: &Row) -> bool {
        row.iter().enumerate().all(|(factor, &level)| {
            self.partners[factor][level]
                .iter()
                .zip(row)
                .all(|(levels, other)| levels >> other & 1 == 1)
        })
    }

    pub fn random_row(&self, rng: &mut Rng) -> Option<Row> {
        (0..ATTEMPTS * ATTEMPTS).find_map(|_| self.complete(&[], rng, |_, _, _| 0))
    }

    /// The simplest row, once with each other level of each mode.
    pub fn simplest_in_each_mode(&self) -> Vec<Row> {
        let simplest: Row = self.domains.iter().map(|own| own.trailing_zeros() as usize).collect();
        let mut rows = Vec::new();
        for factor in (0..simplest.len()).filter(|&factor| self.template.is_mode(factor)) {
            for level in members(self.domains[factor]).skip(1) {
                let mut row = simplest.clone();
                row[factor] = level;
                rows.push(row);
            }
        }
        rows.retain(|row| self.allows(row));
        rows
    }

    /// Covers every combination of levels within each of these sets of factors.
    pub fn cover(&self, sets: Vec<Vec<usize>>, rng: &mut Rng) -> Covering {
        let mut groups: Vec<Group> = sets.into_iter().map(|set| self.group(set)).collect();
        // The largest group decides how many rows there are, and the rest mostly come with it.
        groups.sort_by_key(|group| std::cmp::Reverse(group.taken.len()));
        let with_factor = |factor| {
            (0..groups.len()).filter(|&group| groups[group].factors.contains(&factor)).collect()
        };
        let groups_of: Vec<Vec<usize>> = (0..self.domains.len()).map(with_factor).collect();
        let mut rows = Vec::new();
        for group in 0..groups.len() {
            let mut indices: Vec<usize> = (0..groups[group].taken.len()).collect();
            rng.shuffle(&mut indices);
            for index in indices {
                if groups[group].taken[index] {
                    continue;
                }
                let gain = |so_far: &[Option<usize>], factor: usize, level| {
                    let level_of =
                        |other| if other == factor { Some(level) } else { so_far[other] };
                    let own = groups_of[factor].iter().map(|&group| &groups[group]);
                    own.filter(|group| group.index(level_of).is_some_and(|at| !group.taken[at]))
                        .count()
                };
                let start = groups[group].combination(index);
                if let Some(row) = (0..ATTEMPTS).find_map(|_| self.complete(&start, rng, gain)) {
                    mark_taken(&mut groups, &row);
                    rows.push(row);
                }
            }
        }
        let flags = || groups.iter().flat_map(|group| &group.taken);
        Covering {
            rows,
            taken: flags().filter(|&&taken| taken).count(),
            combinations: flags().count(),
        }
    }

    fn group(&self, factors: Vec<usize>) -> Group {
        let sizes: Vec<usize> = factors.iter().map(|&factor| self.partners[factor].len()).collect();
        Group { taken: vec![false; sizes.iter().product()], factors, sizes }
    }

    /// A row with these levels, and for each other factor the one that gains most.
    fn complete(
        &self,
        start: &[(usize, usize)],
        rng: &mut Rng,
        gain: impl Fn(&[Option<usize>], usize, usize) -> usize,
    ) -> Option<Row> {
        let (mut domains, mut row) = (self.domains.clone(), vec![None; self.domains.len()]);
        let narrow = |domains: &mut [Levels], factor: usize, level: usize| {
            domains[factor] &= 1 << level;
            domains
                .iter_mut()
                .zip(&self.partners[factor][level])
                .for_each(|(own, with)| *own &= with);
        };
        for &(factor, level) in start {
            narrow(&mut domains, factor, level);
            row[factor] = Some(level);
        }
        let mut open: Vec<usize> = (0..row.len()).filter(|&factor| row[factor].is_none()).collect();
        rng.shuffle(&mut open);
        // Modes come last, and of equals the first level wins: the later ones are slow to build.
        let is_mode = |factor: usize| self.template.is_mode(factor);
        open.sort_by_key(|&factor| is_mode(factor));
        for factor in open {
            let leaves_a_choice = |level: &usize| {
                domains
                    .iter()
                    .zip(&self.partners[factor][*level])
                    .all(|(own, with)| own & with != 0)
            };
            let level = members(domains[factor]).filter(leaves_a_choice).max_by_key(|&level| {
                let luck = if is_mode(factor) { usize::MAX - level } else { rng.usize(..) };
                (gain(&row, factor, level), luck)
            })?;
            narrow(&mut domains, factor, level);
            row[factor] = Some(level);
        }
        row.into_iter().collect::<Option<Row>>().filter(|_| !domains.contains(&0))
    }
}

fn mark_taken(groups: &mut [Group], row: &Row) {
    for group in groups {
        let index = group.index(|factor| Some(row[factor])).expect("a row has every level");
        group.taken[index] = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_every_pair_that_is_allowed_in_few_rows() {
        let factor = |name| format!("[{name}] factor\nx:\ny:\nz:\n");
        let text = ["a", "b", "c", "d", "e"].map(factor).concat() + "z.needs: a!=y\n";
        let template = Template::default().with(&text);
        let space = Space::new(&template, &[]).unwrap();
        let covering = space.cover(choices(&[0, 1, 2, 3, 4], 2), &mut Rng::with_seed(1));
        assert_eq!((covering.taken, covering.combinations), (89, 90));
        assert!(covering.rows.iter().all(|row| (row[0], row[4]) != (1, 2)));
        assert!(covering.rows.len() <= 18, "{} rows", covering.rows.len());
    }
}
