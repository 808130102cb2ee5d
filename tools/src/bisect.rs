//! `spinel bisect`: names the decisions behind a wrong answer.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::compiler::{progress, scratch};
use crate::diff::Answer;
use crate::diff::judge::{Judge, Ruby};
use crate::process::{self, Ending, Input};
use crate::search::minimal_subset;

const LOCALIZED: u8 = 0;
const NO_DECISION: u8 = 1;
const NOTHING_WRONG: u8 = 2;
const INCONCLUSIVE: u8 = 3;
/// What an oracle exits with when it cannot tell, as for `git bisect run`.
const CANNOT_TELL: i32 = 125;

/// With no option, right is what the program does with every decision denied.
///
/// Exit status: 0 localized; 1 no decision changes the answer; 2 nothing is wrong;
/// 3 inconclusive; 4 the tool's own error.
#[derive(clap::Args)]
pub struct Arguments {
    program: PathBuf,
    /// Right is this output, and exit status 0
    #[arg(long, value_name = "FILE", group = "oracle")]
    expected: Option<PathBuf>,
    /// Right is what CRuby does
    #[arg(long, group = "oracle")]
    cruby: bool,
    /// Right is this command's exiting 0, and 125 means it cannot tell. {} is the binary; without
    /// it the command builds for itself, under SPINEL_DECISIONS
    #[arg(long, value_name = "CMD", group = "oracle")]
    oracle_cmd: Option<String>,
    /// The limit on each run
    #[arg(long, value_name = "SEC", default_value = "30", value_parser = process::parse_seconds)]
    timeout: Duration,
    /// Keep the temporary files
    #[arg(long)]
    keep_tmp: bool,
    /// Options for the compiler
    #[arg(last = true)]
    flags: Vec<String>,
}

enum Oracle<'a> {
    Output(Vec<u8>),
    Answer(Answer),
    Command(&'a str),
}

struct Bisection<'a> {
    arguments: &'a Arguments,
    judge: Judge,
    list: PathBuf,
    builds: Cell<usize>,
    spinner: indicatif::ProgressBar,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let folder = scratch(arguments.keep_tmp)?;
    let ruby = arguments.cruby.then(|| Ruby::find("ruby".as_ref())).transpose()?;
    let judge = Judge::new(&arguments.program, folder.path(), ruby.as_ref(), arguments.timeout)?;
    let bisection = Bisection {
        arguments,
        judge,
        list: folder.path().join("decisions"),
        builds: Cell::new(0),
        spinner: progress(),
    };
    let (status, report) = bisection.search(ruby.as_ref())?;
    bisection.spinner.finish_and_clear();
    println!("{report}");
    Ok(status)
}

impl Bisection<'_> {
    fn search(&self, ruby: Option<&Ruby>) -> Result<(u8, String)> {
        let inconclusive = |why: &str| Ok((INCONCLUSIVE, format!("inconclusive: {why}")));
        let Some(oracle) = self.oracle(ruby)? else {
            return inconclusive("the reference does not build, or does not do the same twice");
        };
        let log = format!("--decisions-log={}", self.list.display());
        let build = self.judge.compiler.build(
            &[&self.arguments.flags[..], &[log]].concat(),
            &self.arguments.program,
            &self.judge.binary,
        )?;
        if !build.succeeded() {
            return inconclusive(&format!(
                "the program does not build\n{}",
                build.stderr.trim_end()
            ));
        }
        let keys: Vec<String> =
            fs::read_to_string(&self.list)?.lines().map(str::to_owned).collect();
        match self.is_right(&oracle)? {
            Some(true) => {
                return Ok((NOTHING_WRONG, "nothing to bisect: the build is right".to_owned()));
            }
            None => return inconclusive("the oracle cannot judge the build"),
            Some(false) => {}
        }
        match self.is_right_under(&[], &oracle)? {
            Some(false) => {
                return Ok((NO_DECISION, "it is wrong with every decision denied too".to_owned()));
            }
            None => return inconclusive("the build with every decision denied cannot be judged"),
            Some(true) => {}
        }

        let mut has_doubts = false;
        let culprits = minimal_subset(&keys, |subset| {
            let verdict = self.is_right_under(subset, &oracle)?;
            has_doubts |= verdict.is_none();
            Ok(verdict == Some(false))
        })?;
        if self.is_right_under(&culprits, &oracle)? != Some(false)
            || (has_doubts && culprits.len() == keys.len())
        {
            return inconclusive("the subsets that would decide it cannot be judged");
        }
        let lines: String = culprits.iter().map(|key| format!("\nkey {key}")).collect();
        let (count, builds) = (culprits.len(), self.builds.get() + 1);
        Ok((
            LOCALIZED,
            format!(
                "wrong with these {count} of {} decisions alone, found in {builds} builds{lines}",
                keys.len()
            ),
        ))
    }

    fn oracle(&self, ruby: Option<&Ruby>) -> Result<Option<Oracle<'_>>> {
        if let Some(path) = &self.arguments.expected {
            return Ok(Some(Oracle::Output(
                fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
            )));
        }
        if let Some(command) = &self.arguments.oracle_cmd {
            return Ok(Some(Oracle::Command(command)));
        }
        if ruby.is_none() && !self.build_under(&[])? {
            return Ok(None);
        }
        let ask = || {
            ruby.map_or_else(
                || self.judge.run_binary(),
                |ruby| self.judge.ask_ruby(ruby, &self.arguments.program),
            )
        };
        let (first, second) = (ask()?, ask()?);
        Ok((first == second).then_some(Oracle::Answer(first)))
    }

    fn write_list(&self, keys: &[String]) -> Result<()> {
        self.builds.set(self.builds.get() + 1);
        self.spinner.set_message(format!("build {}: {} decisions", self.builds.get(), keys.len()));
        Ok(fs::write(&self.list, keys.join("\n"))?)
    }

    fn build_under(&self, keys: &[String]) -> Result<bool> {
        self.write_list(keys)?;
        let flags =
            [&self.arguments.flags[..], &[format!("--decisions={}", self.list.display())]].concat();
        Ok(self
            .judge
            .compiler
            .build(&flags, &self.arguments.program, &self.judge.binary)?
            .succeeded())
    }

    /// None if there is no telling.
    fn is_right_under(&self, keys: &[String], oracle: &Oracle) -> Result<Option<bool>> {
        match oracle {
            Oracle::Command(command) if !command.contains("{}") => self.write_list(keys)?,
            _ if self.build_under(keys)? => {}
            _ => return Ok(None),
        }
        self.is_right(oracle)
    }

    fn is_right(&self, oracle: &Oracle) -> Result<Option<bool>> {
        let Judge { binary, input, timeout, .. } = &self.judge;
        Ok(match oracle {
            Oracle::Answer(expected) => Some(self.judge.run_binary()? == *expected),
            Oracle::Output(expected) => {
                let outcome = process::run(Command::new(binary), input, *timeout)?;
                Some(outcome.succeeded() && outcome.stdout == *expected)
            }
            Oracle::Command(template) => {
                let mut command = process::shell(template, binary);
                command.env("SPINEL_DECISIONS", &self.list);
                match process::run(command, &Input::empty(), *timeout)?.ending {
                    Ending::Exited(CANNOT_TELL) | Ending::TimedOut => None,
                    ending => Some(ending == Ending::Exited(0)),
                }
            }
        })
    }
}
