//! Watches the compiler through its observer traits:
//! `cargo run -p spinel-pipeline --example observer app.rb`.
//!
//! Prints what each method of the program is inferred to return, and how many
//! blocks each optimised function has after each pass.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use spinel_mir::Context;
use spinel_mir::ir::Function;
use spinel_pipeline::{Compilation, Entry, Frame, InferenceObserver, Observer, Options};

struct Printer;

impl InferenceObserver for Printer {
    fn left(&self, frame: &Frame) {
        let Frame { program, world, analysis, body, result, .. } = *frame;
        if !program.files[program.bodies[body].file].is_core {
            println!(
                "{} -> {}",
                world.label(program, body),
                analysis.describe(program, world, result)
            );
        }
    }
}

impl Observer for Printer {
    fn after_pass(&self, context: &Context, pass: &str, function: &Function) {
        if function.is_optimised {
            println!(
                "{} after {pass}: {} blocks",
                context.describe(function.key),
                function.blocks.len()
            );
        }
    }
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("give a Ruby program")?;
    let entry = Entry { source: std::fs::read(&path)?, path };
    let options = Options { observer: Arc::new(Printer), ..Options::default() };
    spinel_pipeline::with_threads(|| {
        println!("{} functions", Compilation::new(Some(entry), &options)?.functions().len());
        Ok(())
    })
}
