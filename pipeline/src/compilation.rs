//! The stages from source to LIR, none of which writes a file.

use std::fmt;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;
use spinel_frontend::program::Program;
use spinel_frontend::{Diagnostic, Entry, Request};
use spinel_infer::analysis::{self, Analysis};
use spinel_infer::flow::Flows;
use spinel_infer::world::World;
use spinel_mir::lir::Unit;
use spinel_mir::{Context, Settings, plan};

use crate::Options;
use crate::runtime::Runtime;

/// The errors in a program's text.
#[derive(Debug)]
pub struct SourceErrors(pub Vec<Diagnostic>);

impl fmt::Display for SourceErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> =
            self.0.iter().map(|error| error.render(std::io::stderr().is_terminal())).collect();
        f.write_str(rendered.join("\n\n").trim_end())
    }
}

impl std::error::Error for SourceErrors {}

/// A program that has been parsed and analysed.
pub struct Compilation<'a> {
    pub options: &'a Options,
    pub program: Program,
    pub world: World,
    pub flows: Flows,
    pub analysis: Analysis,
    pub(crate) runtime: Runtime,
    load_path: Vec<PathBuf>,
}

impl<'a> Compilation<'a> {
    /// With no entry, the program is the core library alone.
    pub fn new(entry: Option<Entry>, options: &'a Options) -> Result<Self> {
        let runtime = Runtime::load()?;
        let load_path: Vec<PathBuf> =
            options.load_path.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
        let request = Request {
            core_files: runtime.core_files.clone(),
            primitive_tables: runtime.primitive_tables.clone(),
            entry,
            load_path: load_path.clone(),
            frozen_string_literals: options.frozen_string_literals,
        };
        let mut program = spinel_frontend::load(&request).map_err(SourceErrors)?;
        let world = World::build(&mut program);
        let flows = Flows::new(&program);
        let analysis = if options.infer {
            analysis::run(&program, &world, &flows)
        } else {
            Analysis::default()
        };
        Ok(Compilation { options, program, world, flows, analysis, runtime, load_path })
    }

    pub fn context(&self) -> Context<'_> {
        let settings =
            Settings { optimise: self.options.infer, check_types: self.options.check_types };
        Context::new(
            &self.program,
            &self.world,
            &self.flows,
            &self.analysis,
            &self.options.decisions,
            settings,
        )
    }

    /// The user's code. The core library is compiled apart.
    pub fn units(&self) -> Vec<Unit> {
        let context = self.context();
        plan::user_units(&context, &plan::user_functions(&context), &self.load_path)
    }

    /// The user's code as one C file.
    pub fn c_source(&self) -> String {
        let options = spinel_backend_c::Options { line_map: self.options.line_map };
        let units = self.units().into_iter().map(|unit| spinel_backend_c::print(&unit, options));
        std::iter::once(spinel_backend_c::PRELUDE.to_owned()).chain(units).collect()
    }
}
