//! Times Ruby programs under several implementations, side by side.

mod measure;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use measure::Measurement;

/// Times Ruby programs under several implementations, and checks that their outputs agree.
///
/// In a command, {} stands for the program. A command that also has {out} is a compiler: it
/// runs once, and then what it wrote there is timed. Ratios say how many times faster the
/// first implementation is than each other one.
#[derive(Parser)]
struct Arguments {
    /// Programs, or folders of them
    #[arg(required = true)]
    programs: Vec<PathBuf>,

    /// An implementation, such as 'yjit=ruby --yjit {}' or 'spinel=spinel {} -o {out}'
    #[arg(long = "with", value_name = "NAME=COMMAND", required = true)]
    implementations: Vec<Implementation>,

    /// How often to run each; the fastest run counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

#[derive(Clone)]
struct Implementation {
    name: String,
    words: Vec<String>,
}

impl FromStr for Implementation {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
        let words = shell_words::split(command)?;
        ensure!(!words.is_empty(), "the command is empty");
        Ok(Implementation { name: name.to_owned(), words })
    }
}

impl Implementation {
    fn measure(&self, program: &Path, runs: u32) -> Result<Measurement> {
        let scratch = tempfile::tempdir()?;
        let binary = scratch.path().join("program");
        let words: Vec<&Path> = (self.words.iter())
            .map(|word| match word.as_str() {
                "{}" => program,
                "{out}" => &binary,
                word => Path::new(word),
            })
            .collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        if words.contains(&binary.as_path()) {
            measure::run(&mut command).context("the build failed")?;
            command = Command::new(&binary);
        }
        let measurements =
            (0..runs).map(|_| measure::run(&mut command)).collect::<Result<Vec<_>>>()?;
        measurements
            .into_iter()
            .min_by(|left, right| left.seconds.total_cmp(&right.seconds))
            .context("no runs")
    }
}

fn main() -> Result<ExitCode> {
    let Arguments { programs, implementations, runs } = Arguments::parse();
    print_heading(&implementations);
    let mut rows = Vec::new();
    let mut all_agree = true;
    for program in list_programs(&programs)? {
        let name = program.file_stem().unwrap_or_default().display();
        match measure_row(&program, &implementations, runs) {
            Ok(row) => {
                print_row(&name.to_string(), &row);
                rows.push(row);
            }
            Err(error) => {
                println!("| {name} | {error:#} |");
                all_agree = false;
            }
        }
    }
    print_means(&rows);
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list_programs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            programs.push(path.clone());
            continue;
        }
        let mut found =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        found.retain(|path| path.extension().is_some_and(|extension| extension == "rb"));
        found.sort();
        programs.extend(found);
    }
    Ok(programs)
}

fn measure_row(
    program: &Path,
    implementations: &[Implementation],
    runs: u32,
) -> Result<Vec<Measurement>> {
    let mut row: Vec<Measurement> = Vec::new();
    for implementation in implementations {
        let measurement =
            implementation.measure(program, runs).with_context(|| implementation.name.clone())?;
        let agrees = row.first().is_none_or(|first| first.output == measurement.output);
        ensure!(
            agrees,
            "{} and {} print different things",
            implementations[0].name,
            implementation.name
        );
        row.push(measurement);
    }
    Ok(row)
}

fn print_heading(implementations: &[Implementation]) {
    let mut cells = vec!["program".to_owned()];
    for (index, Implementation { name, .. }) in implementations.iter().enumerate() {
        cells.extend([format!("{name} s"), format!("{name} MB")]);
        cells.extend((index > 0).then(|| format!("x {name}")));
    }
    println!("| {} |\n|---|{}", cells.join(" | "), "--:|".repeat(cells.len() - 1));
}

fn print_row(name: &str, row: &[Measurement]) {
    let mut cells = vec![name.to_owned()];
    for (index, measurement) in row.iter().enumerate() {
        cells.extend([
            format!("{:.3}", measurement.seconds),
            format!("{:.0}", measurement.megabytes),
        ]);
        cells.extend((index > 0).then(|| format!("{:.2}", measurement.seconds / row[0].seconds)));
    }
    println!("| {} |", cells.join(" | "));
}

fn print_means(rows: &[Vec<Measurement>]) {
    let Some(first) = rows.first() else { return };
    let mean = |index: usize, figure: fn(&Measurement) -> f64| {
        (rows.iter().map(|row| figure(&row[index]).ln()).sum::<f64>() / rows.len() as f64).exp()
    };
    let means = (0..first.len()).map(|index| Measurement {
        seconds: mean(index, |measurement| measurement.seconds),
        megabytes: mean(index, |measurement| measurement.megabytes),
        output: Vec::new(),
    });
    print_row("geometric mean", &means.collect::<Vec<_>>());
}
