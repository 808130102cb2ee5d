//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, ValueEnum, ValueHint};
use spinel_pipeline::{Backend, Evaluator, IntOverflow, Options};

use crate::housekeeping::Chore;

/// Compiles a Ruby program to a native executable.
#[derive(Parser)]
#[command(name = "spinel", version, arg_required_else_help = true, after_help = subcommands())]
pub struct Arguments {
    /// The program; with -E, then its arguments
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, required_unless_present = "code")]
    pub words: Vec<OsString>,

    /// Where to write the result [default: the program's name, without .rb]
    #[arg(short, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Write C instead of an executable, or with --backend=rust a Cargo package
    #[arg(short = 'c', conflicts_with_all = ["print_c", "run"])]
    pub write_c: bool,

    /// Print the C, or the Rust, instead of building
    #[arg(short = 'S', conflicts_with = "run")]
    pub print_c: bool,

    /// Compile this code instead of a file; each use adds a line
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Vec<OsString>,

    /// Build and run. What follows the program is passed to it
    #[arg(short = 'E')]
    pub run: bool,

    /// Look for required files here too
    #[arg(short = 'I', value_name = "DIR")]
    load_path: Vec<PathBuf>,

    /// Require a library before the program starts
    #[arg(short = 'r', value_name = "FEATURE")]
    preloads: Vec<String>,

    /// Take the standard library and gems from this Ruby [default: the one on PATH]
    #[arg(long, value_name = "PATH")]
    ruby: Option<PathBuf>,

    /// Put a file or folder in the executable, for File and Dir to read
    #[arg(long, value_name = "PATH")]
    embed: Vec<PathBuf>,

    /// Take likely types from the RBS files in this folder
    #[arg(long, value_name = "DIR")]
    rbs: Vec<PathBuf>,

    /// List the files that go in, and the requires that cannot be met
    #[arg(long)]
    pub verbose: bool,

    /// Leave the evaluator out: an `eval` of a computed String then raises
    #[arg(long, conflicts_with = "open_world")]
    closed_world: bool,

    /// Link the evaluator even if nothing is seen to need it
    #[arg(long)]
    open_world: bool,

    /// How much of the core library to link [default: reached, but whole with Cranelift or -E]
    #[arg(long, value_enum, value_name = "PART")]
    core: Option<CorePart>,

    /// What Integer +, -, *, ** and << do with a result beyond 64 bits
    #[arg(long, value_enum, value_name = "MODE", default_value = "promote")]
    int_overflow: OverflowName,

    /// Accepted, and changes nothing: Strings are always shared, as in Ruby
    #[arg(long)]
    share_strings: bool,

    /// Let perf and gdb show Ruby's names and lines, and SPINEL_ALLOC_REPORT every site
    #[arg(long)]
    profile: bool,

    /// How many things to compile at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Take what this file from `spinel record` saw as likely
    #[arg(long, value_name = "FILE")]
    profile_use: Option<PathBuf>,

    /// Show how long each phase takes
    #[arg(long)]
    pub timings: bool,

    /// Warn of each parameter and result that is untyped, and say why
    #[arg(long)]
    pub warn_widen: bool,

    #[command(flatten)]
    pub emit: Emit,

    /// Take only the optimisations whose keys this file lists
    #[arg(long, value_name = "FILE", env = "SPINEL_DECISIONS")]
    decisions: Option<PathBuf>,

    /// Write the key of each optimisation that is taken
    #[arg(long, value_name = "FILE", env = "SPINEL_DECISIONS_LOG")]
    pub decisions_log: Option<PathBuf>,

    /// Let --decisions-log replace a file that is not a log
    #[arg(long)]
    pub force: bool,

    /// The C compiler's optimisation level
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = ["0", "1", "2", "3", "s"])]
    optimisation: String,

    /// Keep debugging information
    #[arg(short = 'g')]
    debug_info: bool,

    /// Build for stepping through the Ruby in gdb: -g -O0 --no-infer --backend=c
    #[arg(long)]
    debug: bool,

    /// The command that compiles C and links
    #[arg(long, value_name = "CMD", default_value = "cc")]
    cc: String,

    /// Pass an argument to the link
    #[arg(long = "link", value_name = "ARG", allow_hyphen_values = true)]
    link_args: Vec<OsString>,

    /// Link no shared library, not even the C library
    #[arg(long = "static")]
    is_static: bool,

    /// Map the C to Ruby lines with #line (the default)
    #[arg(long, overrides_with = "no_line_map")]
    line_map: bool,

    /// Leave #line out of the C
    #[arg(long)]
    no_line_map: bool,

    /// What generates the machine code
    #[arg(long, value_enum, default_value = "c")]
    backend: BackendName,

    /// Box every value and look up every call
    #[arg(long)]
    no_infer: bool,

    /// Assert at run time everything that the optimiser proved
    #[arg(long)]
    check_types: bool,

    /// Freeze String literals in files that have no magic comment
    #[arg(long)]
    enable_frozen_string_literal: bool,
}

/// Reports that take the place of the executable. Each goes to -o, or else to standard output.
#[derive(clap::Args, Default, PartialEq)]
#[group(multiple = false, conflicts_with_all = ["write_c", "print_c", "run"])]
pub struct Emit {
    /// Print the inferred signatures, in RBS
    #[arg(long)]
    pub emit_rbs: bool,

    /// Print each expression's type and each call's dispatch, in JSON
    #[arg(long)]
    pub emit_types: bool,

    /// Print the Ruby name of each function's symbol, in JSON
    #[arg(long)]
    pub emit_symbol_map: bool,

    /// Print each method's count of costly operations, in JSON
    #[arg(long)]
    pub emit_costs: bool,

    /// Print how each parameter and instance variable is held
    #[arg(long)]
    pub dump_repr: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    /// The C compiler, for the fastest binaries
    C,
    /// Cranelift, for the fastest builds
    Cranelift,
    /// rustc
    Rust,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CorePart {
    /// What the program can reach, if that can be known: it is smaller, and starts sooner
    Reached,
    /// All of it, which is compiled already
    Whole,
}

#[derive(Clone, Copy, ValueEnum)]
enum OverflowName {
    /// Grow into a larger Integer, as Ruby does
    Promote,
    /// Raise RangeError
    Raise,
    /// Keep the low 64 bits, as a signed number
    Wrap,
}

fn subcommands() -> String {
    let describe = |chore: &clap::Command| {
        format!("  {:11} {}\n", chore.get_name(), chore.get_about().cloned().unwrap_or_default())
    };
    let chores: String = Chore::command().get_subcommands().map(describe).collect();
    let record = describe(&clap::Command::new("record").about(crate::record::ABOUT));
    format!("Commands (spinel COMMAND --help):\n{record}{chores}\n{}", spinel_tools::summary())
}

impl Arguments {
    /// With -E, options end at the program, so that those after it are the program's own.
    pub fn read(words: &[OsString]) -> Arguments {
        let ends_at_program = |count: &usize| {
            Arguments::try_parse_from(&words[..*count])
                .is_ok_and(|parsed| parsed.run && !parsed.words.is_empty())
        };
        let count = (1..words.len()).find(ends_at_program).unwrap_or(words.len());
        let mut arguments = Arguments::parse_from(&words[..count]);
        arguments.words.extend_from_slice(&words[count..]);
        arguments
    }

    fn trims_core(&self) -> bool {
        let is_draft = matches!(self.backend, BackendName::Cranelift)
            || self.run
            || self.no_infer
            || self.debug;
        let links = !self.write_c && !self.print_c && self.emit == Emit::default();
        links && self.core.map_or(!is_draft, |part| part == CorePart::Reached)
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        let mut options = Options {
            backend: match self.backend {
                _ if self.debug => Backend::C,
                BackendName::C => Backend::C,
                BackendName::Cranelift => Backend::Cranelift,
                BackendName::Rust => Backend::Rust,
            },
            infer: !self.no_infer && !self.debug,
            check_types: self.check_types,
            optimisation: if self.debug { "0".to_owned() } else { self.optimisation.clone() },
            debug_info: self.debug_info || self.debug || self.profile,
            profile: self.profile,
            line_map: !self.no_line_map,
            cc: self.cc.clone(),
            link_args: self.link_args.clone(),
            is_static: self.is_static,
            load_path: self.load_path.clone(),
            preloads: self.preloads.clone(),
            ruby: self.ruby.clone(),
            embedded: self.embed.clone(),
            rbs: self.rbs.clone(),
            evaluator: match (self.closed_world, self.open_world) {
                (true, _) => Evaluator::Never,
                (_, true) => Evaluator::Always,
                _ => Evaluator::IfNeeded,
            },
            int_overflow: match self.int_overflow {
                OverflowName::Promote => IntOverflow::Promote,
                OverflowName::Raise => IntOverflow::Raise,
                OverflowName::Wrap => IntOverflow::Wrap,
            },
            frozen_string_literals: self.enable_frozen_string_literal,
            trims_core: self.trims_core(),
            ..Options::default()
        };
        if let Some(path) = &self.profile_use {
            options.profile_use = spinel_pipeline::Profile::read(path)?;
        }
        options.decisions.allowed =
            self.decisions.as_deref().map(spinel_pipeline::read_decisions).transpose()?;
        options.decisions.log = self.decisions_log.is_some().then(Default::default);
        Ok(options)
    }
}
