//! `spinel doctor`: one report on a program's health, in independent legs.

mod advice;
mod checks;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use spinel_pipeline::{Compilation, Options};

use crate::compiler::{progress, read_program, scratch};
use crate::diff::judge::{Judge, Label, Ruby};
use crate::diff::{compare, describe};
use crate::report::{Note, Place, Report};

const RUN_TIMEOUT: Duration = Duration::from_secs(30);

/// Exit status: 0 if no leg finds an error, or else 1.
#[derive(clap::Args)]
pub struct Arguments {
    program: PathBuf,
    /// Run only these legs
    #[arg(long, value_enum, value_delimiter = ',', value_name = "LEGS")]
    only: Vec<Leg>,
    /// Leave these legs out
    #[arg(long, value_enum, value_delimiter = ',', value_name = "LEGS")]
    skip: Vec<Leg>,
    /// Also run the program, and compare it with CRuby
    #[arg(long)]
    behavior: bool,
    /// Print errors only
    #[arg(long)]
    quiet: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Look for required files here too
    #[arg(short = 'I', value_name = "DIR")]
    load_path: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Debug, ValueEnum)]
enum Leg {
    Build,
    Unsupported,
    Unresolved,
    Inference,
    Advice,
    Requires,
    Behavior,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Status {
    Ok,
    Skipped,
    Info,
    Warning,
    Error,
}

type Finding = (Status, Note);

fn remark(status: Status, message: &str) -> Vec<Finding> {
    vec![(
        status,
        Note {
            place: Place::default(),
            message: message.trim_end().to_owned(),
            details: Vec::new(),
        },
    )]
}

fn lower_case(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let options = Options { load_path: arguments.load_path.clone(), ..Options::default() };
    let compilation = Compilation::new(Some(read_program(&arguments.program)?), &options);
    let report = compilation.as_ref().map(Report::new);
    let is_chosen = |leg: &&Leg| {
        let by_default = arguments.only.is_empty() && **leg != Leg::Behavior;
        (by_default
            || arguments.only.contains(leg)
            || (arguments.behavior && **leg == Leg::Behavior))
            && !arguments.skip.contains(leg)
    };
    let mut legs = Vec::new();
    for &leg in Leg::value_variants().iter().filter(is_chosen) {
        let _spinner = progress().with_message(lower_case(leg));
        let findings = match (&report, leg) {
            (Ok(report), _) => examine(leg, report, arguments)?,
            (Err(error), Leg::Build) => remark(Status::Error, &format!("{error:#}")),
            (Err(_), _) => remark(Status::Skipped, "the program does not compile"),
        };
        legs.push((
            leg,
            findings.iter().map(|(status, _)| *status).max().unwrap_or(Status::Ok),
            findings,
        ));
    }
    if arguments.json {
        print_json(&legs)
    } else {
        print_text(&legs, arguments.quiet)
    }
    Ok(legs.iter().any(|(_, status, _)| *status == Status::Error).into())
}

fn examine(leg: Leg, report: &Report, arguments: &Arguments) -> Result<Vec<Finding>> {
    Ok(match leg {
        Leg::Build => match spinel_pipeline::build(
            report.compilation,
            &scratch(false)?.path().join("program"),
        ) {
            Ok(()) => Vec::new(),
            Err(error) => remark(Status::Error, &format!("{error:#}")),
        },
        Leg::Unsupported => checks::unsupported(report),
        Leg::Unresolved => checks::unresolved(report),
        Leg::Inference => {
            let widenings = report.widenings().into_iter().map(|note| (Status::Info, note));
            checks::openings(report).into_iter().chain(widenings).collect()
        }
        Leg::Advice => advice::rank(report).into_iter().map(|note| (Status::Info, note)).collect(),
        Leg::Requires => checks::requires(report),
        Leg::Behavior => behavior(arguments)?,
    })
}

fn behavior(arguments: &Arguments) -> Result<Vec<Finding>> {
    let Ok(ruby) = Ruby::find("ruby".as_ref()) else {
        return Ok(remark(Status::Skipped, "there is no `ruby` on PATH"));
    };
    let folder = scratch(false)?;
    let judge = Judge::new(&arguments.program, folder.path(), Some(&ruby), RUN_TIMEOUT)?;
    let flags: Vec<String> =
        arguments.load_path.iter().map(|folder| format!("-I{}", folder.display())).collect();
    let (expected, trial) = compare(&judge, &ruby, &arguments.program, &flags)?;
    let message = format!("{}\n{}", trial.label.name(), describe(&expected, &trial));
    Ok(match trial.label {
        Label::Same => Vec::new(),
        Label::Nondeterministic => remark(Status::Warning, &message),
        _ => remark(Status::Error, &message),
    })
}

fn print_text(legs: &[(Leg, Status, Vec<Finding>)], quiet: bool) {
    let is_shown = |status: Status| !quiet || status == Status::Error;
    for (leg, status, findings) in legs.iter().filter(|(_, status, _)| is_shown(*status)) {
        println!("{}: {}", lower_case(leg), lower_case(status));
        findings
            .iter()
            .filter(|(status, _)| is_shown(*status))
            .for_each(|(_, note)| println!("  {note}"));
    }
}

fn print_json(legs: &[(Leg, Status, Vec<Finding>)]) {
    let finding = |(status, note): &Finding| {
        let mut fields = note.to_json();
        fields["severity"] = lower_case(status).into();
        fields
    };
    let legs = legs.iter().map(|(leg, status, findings)| {
        json!({ "leg": lower_case(leg), "status": lower_case(status), "findings": findings.iter().map(finding).collect::<Vec<_>>() })
    });
    println!("{:#}", json!({ "version": 1, "legs": legs.collect::<Vec<_>>() }));
}
