//! Takes cases through batches, and brings each difference down to the factors that it needs.

use std::collections::BTreeMap;
use std::{ptr, slice};

use anyhow::{Result, ensure};

use super::Sweep;
use super::batch::{self, Case};
use super::covering::Space;
use super::difference::Difference;
use crate::diff::judge::Ruby;
use crate::probe::Settings;
use crate::probe::findings::{Finding, Summary, Tier};
use crate::probe::workbench::Workbench;
use crate::reduce;
use crate::search::minimal_subset;

const PROGRAM: &str = "cases.rb";

pub struct Runner<'a> {
    pub sweep: &'a Sweep,
    pub settings: &'a Settings,
}

/// A case that differed, and the cases that were in its program.
struct Suspect<'a> {
    case: &'a Case<'a>,
    batch: &'a [Case<'a>],
    difference: Difference,
}

impl Runner<'_> {
    pub fn run(&self, cases: Vec<Case>, mut summary: Summary) -> Result<Summary> {
        Ruby::find(&self.settings.ruby)?;
        let by_mode = self.group_by_mode(cases, &mut summary);
        ensure!(!by_mode.is_empty(), "no case has those levels");
        let batches: Vec<&[Case]> = by_mode
            .values()
            .flat_map(|cases| cases.chunks(self.sweep.batch(cases[0].template)))
            .collect();
        summary.count("programs built for them", batches.len());
        let suspects = self.settings.map("program", &batches, |batch| {
            suspects_in(&Workbench::new(self.settings, PROGRAM)?, batch)
        })?;

        let bench = Workbench::new(self.settings, PROGRAM)?;
        let mut reduced: Vec<(Case, String)> = Vec::new();
        for suspect in suspects.into_iter().flatten() {
            let Suspect { case, difference, .. } = &suspect;
            if difference.citation(&case.text("documented")).is_some() {
                let source = batch::program(slice::from_ref(case));
                summary.add(finding(case, suspect.difference, source.into()));
            } else if reduced.iter().any(|(case, kind)| suspect.is_explained_by(case, kind)) {
                summary.count("differences that an earlier finding explains", 1);
            } else {
                summary.add(self.examine(&bench, suspect, &mut reduced)?);
            }
        }
        Ok(summary)
    }

    /// Leaves out other shards' cases, and those that are not Ruby.
    fn group_by_mode<'a>(
        &self,
        cases: Vec<Case<'a>>,
        summary: &mut Summary,
    ) -> BTreeMap<[String; 3], Vec<Case<'a>>> {
        let (shard, shards) = self.sweep.shard;
        let mut by_mode: BTreeMap<_, Vec<Case>> = BTreeMap::new();
        for case in cases.into_iter().filter(|case| case.number % shards == shard) {
            if !reduce::parses(case.text("case").as_bytes()) {
                summary.note("left out: it does not parse", &case.title());
                continue;
            }
            summary.count("cases", 1);
            summary.count(
                &format!(
                    "cases under {}",
                    case.text("flags").split_whitespace().collect::<Vec<_>>().join(" ")
                ),
                1,
            );
            by_mode.entry(case.mode()).or_default().push(case);
        }
        by_mode
    }

    fn examine<'a>(
        &self,
        bench: &Workbench,
        Suspect { case, batch, difference }: Suspect<'a>,
        reduced: &mut Vec<(Case<'a>, String)>,
    ) -> Result<Finding> {
        let own =
            if self.sweep.no_confirm { Some(difference.clone()) } else { alone(bench, case)? };
        let Some(own) = own else { return self.together(bench, case, batch, difference) };
        if self.settings.no_reduce {
            return Ok(finding(case, own, batch::program(slice::from_ref(case)).into()));
        }
        let (simplest, own) = simplify(bench, case.clone(), own)?;
        let mut source = batch::program(slice::from_ref(&simplest)).into_bytes();
        // The levels of a random program do not say what is in it, so its text is shrunk instead.
        if case.seed == 0 {
            reduced.push((simplest.clone(), own.kind.clone()));
        } else {
            let flags = simplest.text("flags");
            source = reduce::shrink(source, |source| {
                let found = first_difference(batch::ask_program(bench, source, &flags, 1)?);
                Ok(found.is_some_and(|found| found.kind == own.kind))
            })?;
        }
        Ok(finding(&simplest, own, source))
    }

    /// The case is right alone, so the finding holds the neighbours that it needs.
    fn together(
        &self,
        bench: &Workbench,
        case: &Case,
        batch: &[Case],
        mut difference: Difference,
    ) -> Result<Finding> {
        let with_case = |others: &[usize]| -> Vec<Case> {
            let is_kept =
                |other: &&Case| other.number == case.number || others.contains(&other.number);
            batch.iter().filter(is_kept).cloned().collect()
        };
        let fails = |others: &[usize]| {
            Ok(first_difference(batch::ask(bench, &with_case(others))?).is_some())
        };
        let all: Vec<usize> = batch.iter().map(|other| other.number).collect();
        let needed = if self.settings.no_reduce { all } else { minimal_subset(&all, fails)? };
        difference.kind += ", only beside other cases";
        Ok(finding(case, difference, batch::program(&with_case(&needed)).into()))
    }
}

impl Suspect<'_> {
    /// Whether it makes the same difference as a reduced case, and has every level that one needs.
    fn is_explained_by(&self, reduced: &Case, kind: &str) -> bool {
        ptr::eq(reduced.template, self.case.template)
            && kind == self.difference.kind
            && reduced
                .row
                .iter()
                .zip(&self.case.row)
                .all(|(&needed, &own)| needed == 0 || needed == own)
    }
}

/// A program that does not build is halved until one case, or no half, carries the failure.
fn suspects_in<'a>(bench: &Workbench, batch: &'a [Case<'a>]) -> Result<Vec<Suspect<'a>>> {
    let failure = match batch::ask(bench, batch)? {
        Ok(verdicts) => {
            let differing = batch.iter().zip(verdicts);
            return Ok(differing
                .filter_map(|(case, found)| Some(Suspect { case, batch, difference: found? }))
                .collect());
        }
        Err(failure) => failure,
    };
    let mut suspects = Vec::new();
    for half in batch.chunks(batch.len().div_ceil(2)).filter(|_| batch.len() > 1) {
        suspects.extend(suspects_in(bench, half)?);
    }
    if suspects.is_empty() {
        suspects.push(Suspect {
            case: &batch[0],
            batch,
            difference: Difference::of_failed_build(failure),
        });
    }
    Ok(suspects)
}

fn first_difference(verdicts: batch::Verdicts) -> Option<Difference> {
    match verdicts {
        Ok(verdicts) => verdicts.into_iter().flatten().next(),
        Err(failure) => Some(Difference::of_failed_build(failure)),
    }
}

fn alone(bench: &Workbench, case: &Case) -> Result<Option<Difference>> {
    Ok(first_difference(batch::ask(bench, slice::from_ref(case))?))
}

/// Takes each factor to its simplest level, if the case then still makes the same difference.
fn simplify<'a>(
    bench: &Workbench,
    mut case: Case<'a>,
    mut difference: Difference,
) -> Result<(Case<'a>, Difference)> {
    let space = Space::new(case.template, &[])?;
    for factor in 0..case.row.len() {
        let mut simpler = case.clone();
        simpler.row[factor] = 0;
        if simpler.row != case.row
            && space.allows(&simpler.row)
            && let Some(same) = alone(bench, &simpler)?.filter(|new| new.kind == difference.kind)
        {
            (case, difference) = (simpler, same);
        }
    }
    Ok((case, difference))
}

fn finding(case: &Case, difference: Difference, source: Vec<u8>) -> Finding {
    let rules = case.text("documented");
    let (tier, family) = match difference.citation(&rules) {
        Some(citation) => (Tier::Documented, citation),
        None => (difference.tier, difference.kind.as_str()),
    };
    let details = format!("options: {}{}", case.text("flags"), difference.details);
    Finding::new(tier, family, &case.title(), &details).with("case.rb", source)
}
