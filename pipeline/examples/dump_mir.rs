//! Prints the MIR of a program's optimised functions: `cargo run --example dump_mir app.rb`.

use anyhow::{Context, Result};
use spinel_mir::{ir, plan};
use spinel_pipeline::{Compilation, Entry, Options};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("give a Ruby program")?;
    let entry = Entry { source: std::fs::read(&path)?, path };
    spinel_pipeline::with_threads(|| {
        let options = Options::default();
        let compilation = Compilation::new(Some(entry), &options)?;
        let context = compilation.context();
        for function in
            plan::user_functions(&context).iter().filter(|function| function.is_optimised)
        {
            println!("{}", ir::print(&context, function));
        }
        Ok(())
    })
}
