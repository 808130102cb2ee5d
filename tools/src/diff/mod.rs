//! `spinel diff`: the same program under CRuby and under Spinel.

mod answer;
mod backends;
pub mod judge;

use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

pub use answer::{Answer, Folder};
use judge::{Judge, Label, Ruby, Trial};

use crate::compiler::{progress, scratch, write_result};
use crate::{flatten, process, reduce};

const MINIMISING_TIME: Duration = Duration::from_secs(120);
const SHOWN_LINES: usize = 40;

/// Exit status: 0 same; 1 output-diff, exception-diff, timeout or nondeterministic;
/// 2 compile-error or link-error; 3 crash; 4 the tool's own error.
#[derive(clap::Args)]
pub struct Arguments {
    program: PathBuf,
    /// Try each back end, with and without inference, and name the faulty layer
    #[arg(long, conflicts_with = "emit_issue")]
    backends: bool,
    /// Do not shrink a program that differs
    #[arg(long)]
    no_minimize: bool,
    /// Write a report in Markdown
    #[arg(long, value_name = "PATH")]
    emit_issue: Option<PathBuf>,
    /// The limit on each run
    #[arg(long, value_name = "SEC", default_value = "30", value_parser = process::parse_seconds)]
    timeout: Duration,
    /// The reference
    #[arg(long, value_name = "PATH", default_value = "ruby")]
    ruby: PathBuf,
    /// Pass an option to the compiler
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Keep the temporary files
    #[arg(long)]
    keep_tmp: bool,
    /// The program's arguments
    #[arg(last = true)]
    args: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let Arguments { program, flags, .. } = arguments;
    let (folder, ruby) = (scratch(arguments.keep_tmp)?, Ruby::find(&arguments.ruby));
    let mut judge = Judge::new(program, folder.path(), ruby.as_ref().ok(), arguments.timeout)?;
    judge.args.clone_from(&arguments.args);
    if arguments.backends {
        return backends::run(&judge, ruby.ok().as_ref(), program, flags);
    }

    let ruby = ruby?;
    let (expected, trial) = compare(&judge, &ruby, program, flags)?;
    let details = describe(&expected, &trial);
    print!("{}: {}\n{details}", trial.label.name(), program.display());
    let is_reducible =
        !matches!(trial.label, Label::Same | Label::Timeout | Label::Nondeterministic);
    let mut minimal = None;
    if is_reducible && !arguments.no_minimize {
        minimal = minimise(&mut judge, &ruby, arguments, (&expected, &trial))?;
        minimal.iter().for_each(|text| print!("\nminimized:\n{}", String::from_utf8_lossy(text)));
    }
    if let Some(path) = &arguments.emit_issue {
        let source = minimal.map_or_else(|| fs::read(program), Ok)?;
        let text =
            issue(arguments, &ruby, trial.label, &details, &String::from_utf8_lossy(&source));
        write_result(Some(path), std::slice::from_ref(program), text.as_bytes())?;
    }
    Ok(trial.label.status())
}

/// CRuby's answer and Spinel's.
pub fn compare(
    judge: &Judge,
    ruby: &Ruby,
    program: &Path,
    flags: &[String],
) -> Result<(Answer, Trial)> {
    let spinner = progress().with_message(format!("running {}", program.display()));
    let expected = judge.ask_ruby(ruby, program)?;
    let mut trial = judge.try_program(program, flags, Some(&expected))?;
    if matches!(trial.label, Label::OutputDiff | Label::ExceptionDiff)
        && judge.ask_ruby(ruby, program)? != expected
    {
        trial.label = Label::Nondeterministic;
    }
    drop(spinner);
    Ok((expected, trial))
}

pub fn describe(expected: &Answer, trial: &Trial) -> String {
    let actual = match &trial.answer {
        Ok(actual) => actual,
        Err(message) => return message.clone(),
    };
    let mut text = String::new();
    let difference = similar::TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(&expected.stdout, &actual.stdout);
    for line in
        difference.unified_diff().header("ruby", "spinel").to_string().lines().take(SHOWN_LINES)
    {
        writeln!(text, "{line}").ok();
    }
    if (&expected.exception, expected.ending) != (&actual.exception, actual.ending) {
        for (name, answer) in [("ruby:  ", expected), ("spinel:", actual)] {
            writeln!(
                text,
                "{name} {}, {}",
                answer.ending,
                answer.exception.as_deref().unwrap_or("no exception")
            )
            .ok();
        }
    }
    text
}

fn exception_class(answer: &Answer) -> Option<&str> {
    answer.exception.as_deref().and_then(|text| text.split(": ").next())
}

/// A candidate must get the same label, and raise the same classes on both sides.
fn minimise(
    judge: &mut Judge,
    ruby: &Ruby,
    arguments: &Arguments,
    original: (&Answer, &Trial),
) -> Result<Option<Vec<u8>>> {
    let candidate = judge.binary.with_file_name("candidate.rb");
    let symptoms = |expected: &Answer, trial: &Trial| {
        let classes = [Some(expected), trial.answer.as_ref().ok()]
            .map(|answer| answer.and_then(exception_class).map(str::to_owned));
        (trial.label, classes)
    };
    let wanted = symptoms(original.0, original.1);
    let differs = |judge: &Judge, source: &[u8], flags: &[String]| -> Result<bool> {
        fs::write(&candidate, source)?;
        let expected = judge.ask_ruby(ruby, &candidate)?;
        Ok(exception_class(&expected) == wanted.1[0].as_deref()
            && expected.ending != process::Ending::TimedOut
            && symptoms(&expected, &judge.try_program(&candidate, flags, Some(&expected))?)
                == wanted)
    };

    let Ok(flat) = flatten::flatten(&arguments.program) else { return Ok(None) };
    let quick = [&arguments.flags[..], &["--backend=cranelift".to_owned()]].concat();
    for flags in [&quick, &arguments.flags] {
        let start = Instant::now();
        if differs(judge, &flat.source, flags)? {
            // A candidate that runs much longer than the original has lost the end of a loop.
            judge.timeout = judge.timeout.min(start.elapsed() * 3 + Duration::from_secs(1));
            let test = |source: &[u8]| {
                Ok(start.elapsed() < MINIMISING_TIME && differs(judge, source, flags)?)
            };
            return reduce::shrink(flat.source, test).map(Some);
        }
    }
    Ok(None)
}

fn issue(arguments: &Arguments, ruby: &Ruby, label: Label, details: &str, source: &str) -> String {
    let longest_run = [source, details]
        .iter()
        .flat_map(|text| text.split(|character| character != '`'))
        .map(str::len)
        .max();
    let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
    let args = shell_words::join(arguments.args.iter().map(|arg| arg.to_string_lossy()));
    let name = arguments.program.file_name().unwrap_or_default().display();
    format!(
        "# {}: {name}\n\nSpinel {} against CRuby {}.\n\n## Program\n\n{fence}ruby\n{}\n{fence}\n\n\
         ## Difference\n\nThis is from the whole program.\n\n{fence}text\narguments: {args}\ncompiler options: {}\n{details}{fence}\n",
        label.name(),
        env!("CARGO_PKG_VERSION"),
        ruby.version,
        source.trim_end(),
        shell_words::join(&arguments.flags),
    )
}
