//! `spinel scale`: times the compiler on generated programs, and shows how each phase grows.

mod shapes;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::compiler::{Compiler, progress, scratch};
use crate::diff::compare;
use crate::diff::judge::{Judge, Label, Ruby};
use shapes::Shape;

const RUN_TIMEOUT: Duration = Duration::from_secs(120);

/// A phase that is linear grows by x2.0 for each doubling.
#[derive(clap::Args)]
pub struct Arguments {
    /// The sizes, in units of about 40 lines
    #[arg(value_name = "K", required = true, value_parser = clap::value_parser!(u32).range(1..))]
    sizes: Vec<u32>,
    /// Also build the binary
    #[arg(long)]
    cc: bool,
    /// Compare its output with CRuby's
    #[arg(long)]
    check: bool,
    /// The kinds of program [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    shape: Vec<Shape>,
    /// Print the program of the first shape and size instead
    #[arg(long)]
    print: bool,
}

/// Each phase's name and seconds, and then the CPU time of the whole.
type Timings = Vec<(String, f64)>;

pub fn run(arguments: &Arguments) -> Result<u8> {
    let shapes =
        if arguments.shape.is_empty() { Shape::value_variants() } else { &arguments.shape };
    if arguments.print {
        print!("{}", shapes[0].program(arguments.sizes[0] as usize));
        return Ok(0);
    }
    let (compiler, folder) = (Compiler::find()?, scratch(false)?);
    let ruby = arguments.check.then(|| Ruby::find("ruby".as_ref())).transpose()?;
    let program = folder.path().join("generated.rb");
    let mut all_agree = true;
    for shape in shapes {
        println!("{shape:?}");
        let mut previous: Option<(u32, Timings)> = None;
        for &size in &arguments.sizes {
            let source = shape.program(size as usize);
            fs::write(&program, &source)?;
            let timings = time(&compiler, &program, arguments.cc)?;
            println!(
                "  K={size:<6} {:7} lines {}",
                source.lines().count(),
                describe(size, &timings, previous.as_ref())
            );
            if let Some(ruby) = &ruby {
                let judge = Judge::new(&program, folder.path(), Some(ruby), RUN_TIMEOUT)?;
                let label = compare(&judge, ruby, &program, &[])?.1.label;
                println!("  against CRuby: {}", label.name());
                all_agree &= label == Label::Same;
            }
            previous = Some((size, timings));
        }
    }
    Ok((!all_agree).into())
}

fn time(compiler: &Compiler, program: &Path, builds: bool) -> Result<Timings> {
    let _spinner = progress().with_message("compiling");
    let flags: &[&str] = if builds { &["--timings"] } else { &["--timings", "-c"] };
    let before = children_seconds();
    let outcome = compiler.build(flags, program, &program.with_extension("out"))?;
    ensure!(outcome.succeeded(), "the build failed ({}):\n{}", outcome.ending, outcome.stderr);
    let phases = outcome.stderr.lines().filter_map(|line| {
        let (name, seconds) = line.strip_suffix(" s")?.rsplit_once(' ')?;
        Some((name.trim().to_owned(), seconds.parse().ok()?))
    });
    Ok(phases.chain([("cpu".to_owned(), children_seconds() - before)]).collect())
}

fn children_seconds() -> f64 {
    // SAFETY: all zeros is a valid rusage, and getrusage writes only to it.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum()
}

fn describe(size: u32, timings: &Timings, previous: Option<&(u32, Timings)>) -> String {
    let cells = timings.iter().enumerate().map(|(index, (name, seconds))| {
        let growth = previous.filter(|(earlier, _)| *earlier != size).map(|(earlier, timings)| {
            let doublings = (f64::from(size) / f64::from(*earlier)).log2();
            format!(" x{:.1}", (seconds / timings[index].1).powf(1.0 / doublings))
        });
        format!(" {name} {seconds:.2}s{}", growth.unwrap_or_default())
    });
    cells.collect::<Vec<_>>().join(",")
}
