//! The subcommands that are about the compiler itself, and not about a program.

use std::io::Write;

use anyhow::Result;
use clap::{Parser, Subcommand};

const NOTICES: &str = include_str!("../NOTICES.md");

#[derive(Parser)]
#[command(name = "spinel")]
pub enum Chore {
    /// Find or empty the build cache
    #[command(subcommand)]
    Cache(CacheChore),
    /// Print the notices that must go with a compiled program
    Licenses,
}

#[derive(Subcommand)]
pub enum CacheChore {
    /// Print the cache's folder
    Dir,
    /// Remove everything in the cache
    Clean,
}

impl Chore {
    pub fn run(&self) -> Result<()> {
        let mut out = std::io::stdout();
        match self {
            Chore::Cache(CacheChore::Dir) => {
                writeln!(out, "{}", spinel_pipeline::cache_folder()?.display())?
            }
            Chore::Cache(CacheChore::Clean) => spinel_pipeline::clean_cache()?,
            Chore::Licenses => out.write_all(NOTICES.as_bytes())?,
        }
        Ok(())
    }
}
