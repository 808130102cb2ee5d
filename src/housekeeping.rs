//! The subcommands that are about the compiler itself, and not about a program.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use spinel_pipeline::Options;

use crate::arguments::Arguments;

#[derive(Parser)]
#[command(name = "spinel")]
pub enum Chore {
    /// Find or empty the build cache
    #[command(subcommand)]
    Cache(CacheChore),
    /// Write the runtime to a folder, for building the C of -c without Spinel
    Runtime {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// For C that was written with --no-infer
        #[arg(long)]
        no_infer: bool,
        /// The command that links
        #[arg(long, value_name = "CMD", default_value = "cc")]
        cc: String,
    },
    /// Print the notices that must go with a compiled program
    Licenses,
    /// Print the completions for a shell
    Completions { shell: Shell },
    /// Print the manual page, in roff
    Manpage,
}

#[derive(Subcommand)]
pub enum CacheChore {
    /// Print the cache's folder
    Dir,
    /// Remove everything in the cache
    Clean,
}

impl Chore {
    pub fn run(self) -> Result<()> {
        let mut text = Vec::new();
        match self {
            Chore::Cache(CacheChore::Dir) => {
                writeln!(text, "{}", spinel_pipeline::cache_folder()?.display())?
            }
            Chore::Cache(CacheChore::Clean) => spinel_pipeline::clean_cache()?,
            Chore::Runtime { folder, no_infer, cc } => {
                let options = Options { infer: !no_infer, cc, ..Options::default() };
                spinel_pipeline::write_runtime(&folder, &options)?
            }
            Chore::Licenses => text.extend(spinel_pipeline::NOTICES.as_bytes()),
            Chore::Completions { shell } => {
                clap_complete::generate(shell, &mut whole_command(), "spinel", &mut text)
            }
            Chore::Manpage => clap_mangen::Man::new(Arguments::command()).render(&mut text)?,
        }
        Ok(std::io::stdout().write_all(&text)?)
    }
}

/// The compiler's options together with every subcommand, though each is parsed apart.
fn whole_command() -> clap::Command {
    let (chores, tools) = (Chore::command(), spinel_tools::command());
    Arguments::command().subcommands(chores.get_subcommands().chain(tools.get_subcommands()))
}
