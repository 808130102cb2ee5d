//! Runs many cases as one program, under CRuby and as a binary, and tells their answers apart.

use anyhow::Result;

use super::difference::Difference;
use super::template::{Row, Template};
use crate::diff::Answer;
use crate::diff::judge::Trial;
use crate::probe::workbench::Workbench;
use crate::process::Ending;

/// What `starts` in `cases/common.txt` prints before each case.
const MARKER: &str = "\n== case\n";

#[derive(Clone)]
pub struct Case<'a> {
    pub template: &'a Template,
    pub row: Row,
    pub number: usize,
    /// Decides what the row leaves to chance. Zero if it leaves nothing.
    pub seed: u64,
}

/// What became of a program: how its build failed, or how each case differs from CRuby.
pub type Verdicts = Result<Vec<Option<Difference>>, Trial>;

impl Case<'_> {
    pub fn text(&self, name: &str) -> String {
        self.template.expand(name, &self.row, self.number, self.seed)
    }

    /// Its number, and the levels that are not the simplest.
    pub fn title(&self) -> String {
        let title = format!("case {} {}", self.number, self.text("title"));
        format!("{}: {}", title.trim_end(), self.template.describe(&self.row))
    }

    /// Cases can share a program if this is the same.
    pub fn mode(&self) -> [String; 3] {
        ["flags", "prelude", "batch"].map(|name| self.text(name))
    }
}

/// The cases must have one mode.
pub fn program(cases: &[Case]) -> String {
    let texts = cases.iter().map(|case| case.text("case"));
    std::iter::once(cases[0].text("prelude")).chain(texts).collect::<Vec<_>>().join("\n")
}

pub fn ask(bench: &Workbench, cases: &[Case]) -> Result<Verdicts> {
    ask_program(bench, program(cases).as_bytes(), &cases[0].text("flags"), cases.len())
}

pub fn ask_program(
    bench: &Workbench,
    source: &[u8],
    flags: &str,
    count: usize,
) -> Result<Verdicts> {
    bench.load(source)?;
    let expected = answers(count, |args| bench.run_ruby(args))?;
    if let Some(failure) = bench.build(&flags.split_whitespace().collect::<Vec<_>>())? {
        return Ok(Err(failure));
    }
    let actual = answers(count, |args| bench.run_binary(args))?;
    Ok(Ok(expected
        .iter()
        .zip(actual)
        .map(|(right, given)| Difference::between(right, given))
        .collect()))
}

/// A case that ends the program is blamed for that, and the program runs again from the next.
fn answers(count: usize, run: impl Fn(&[String]) -> Result<Answer>) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    while answers.len() < count {
        let whole = run(&[answers.len().to_string()])?;
        let mut outputs: Vec<&str> = whole.stdout.split(MARKER).skip(1).collect();
        let last = outputs.pop().unwrap_or(&whole.stdout).to_owned();
        answers.extend(outputs.into_iter().map(|stdout| Answer {
            stdout: stdout.to_owned(),
            exception: None,
            ending: Ending::Exited(0),
        }));
        answers.push(Answer { stdout: last, ..whole });
    }
    Ok(answers)
}
