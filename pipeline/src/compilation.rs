//! The stages from source to LIR, none of which writes a file.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fmt};

use anyhow::{Result, ensure};
use spinel_frontend::program::{BUNDLED_FOLDER, Program};
use spinel_frontend::{Diagnostic, Entry, Request, switches};
use spinel_infer::analysis::{self, Analysis};
use spinel_infer::flow::Flows;
use spinel_infer::reach::Obstacle;
use spinel_infer::signatures::Signatures;
use spinel_infer::world::World;
use spinel_mir::decisions::Decision;
use spinel_mir::ir::Function;
use spinel_mir::lir::Unit;
use spinel_mir::{Context, Settings, plan};

use crate::embedding::Embedding;
use crate::libraries::Libraries;
use crate::open_world::{self, Opening};
use crate::profile::Recording;
use crate::runtime::Runtime;
use crate::{Evaluator, Options, Timings};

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

fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}

/// The folders of `-I`, and then of RUBYLIB.
fn given_load_path(options: &Options) -> std::io::Result<Vec<PathBuf>> {
    let inherited = env::var_os("RUBYLIB").unwrap_or_default();
    let inherited = env::split_paths(&inherited).filter(|folder| !folder.as_os_str().is_empty());
    options.load_path.iter().cloned().chain(inherited).map(|folder| real_path(&folder)).collect()
}

/// A program that has been parsed and analysed.
pub struct Compilation<'a> {
    pub options: &'a Options,
    pub program: Program,
    pub world: World,
    pub flows: Flows,
    pub analysis: Analysis,
    /// The requires that will raise LoadError if they are reached.
    pub warnings: Vec<Diagnostic>,
    /// The places that may run text which was not compiled.
    pub openings: Vec<Opening>,
    /// Why the core could not be trimmed.
    pub whole_core_cause: Option<Obstacle>,
    pub embedding: Embedding,
    pub recording: Option<Recording>,
    pub timings: Timings,
    pub(crate) runtime: Runtime,
    functions: OnceLock<Vec<Function>>,
    load_path: Vec<PathBuf>,
}

impl<'a> Compilation<'a> {
    /// With no entry, the program is the core library alone.
    pub fn new(entry: Option<Entry>, options: &'a Options) -> Result<Self> {
        let runtime = Runtime::load()?;
        let mut load_path = given_load_path(options)?;
        let project = real_path(entry.as_ref().map_or(".", |entry| &entry.path).as_ref())?;
        let libraries =
            Arc::new(Libraries::new(runtime.bundled_files()?, options.ruby.clone(), project));
        let request = Request {
            core_files: runtime.core_files.clone(),
            primitive_tables: runtime.primitive_tables.clone(),
            entry,
            preloads: options
                .int_overflow
                .library()
                .into_iter()
                .chain(options.record.then(|| Recording::LIBRARY.to_owned()))
                .chain(options.preloads.clone())
                .collect(),
            load_path: load_path.clone(),
            libraries: Some(libraries.clone()),
            frozen_string_literals: options.frozen_string_literals,
            evaluated_texts: options.profile_use.evaluated_texts(),
            loaded_files: options.profile_use.loaded_files(),
        };
        let timings = Timings::new(options.progress.clone());
        let mut program =
            timings.time("front end", || spinel_frontend::load(&request)).map_err(SourceErrors)?;
        #[cfg(feature = "planted-faults")]
        crate::planted::in_front_end(&mut program);
        switches::apply(&mut program, |file, span| {
            options.infer && options.decisions.allow(Decision::Switch, file, span)
        });
        let embedding = Embedding::new(&program, libraries.answer()?, &options.embedded)?;
        let (warnings, errors): (Vec<_>, Vec<_>) = (program.missing_features.iter())
            .map(|missing| libraries.report(&program, missing, &load_path))
            .partition(|report| report.is_warning);
        ensure!(errors.is_empty(), SourceErrors(errors));
        load_path.push(BUNDLED_FOLDER.into());
        load_path.extend(program.library_folders.iter().cloned());
        let openings = open_world::openings(&program);
        if openings.is_empty() && options.evaluator != Evaluator::Always {
            crate::entry_path::forget_if_unused(&mut program);
        }
        let is_open = options.evaluator.is_linked(&openings) || options.record;
        let whole_core_cause =
            timings.time("reach", || crate::core_library::trim(&mut program, options, is_open));
        let may_evaluate = options.evaluator != Evaluator::Never;
        let mut world = timings.time("classes", || World::build(&mut program, may_evaluate));
        world.signatures = Signatures::read(&program, &world, crate::rbs::sources(&options.rbs)?);
        let recording = options.record.then(|| Recording::instrument(&mut program));
        let flows = Flows::new(&program, options.profile_use.apply(&program, &world));
        let analysis = if options.infer {
            timings.time("inference", || {
                analysis::run(&program, &world, &flows, &options.inference, &*options.observer)
            })
        } else {
            Analysis::default()
        };
        Ok(Compilation {
            options,
            program,
            world,
            flows,
            analysis,
            warnings,
            openings,
            whole_core_cause,
            embedding,
            recording,
            runtime,
            timings,
            functions: OnceLock::new(),
            load_path,
        })
    }

    pub fn links_evaluator(&self) -> bool {
        self.options.evaluator.is_linked(&self.openings)
    }

    pub fn context(&self) -> Context<'_> {
        let settings = Settings {
            optimise: self.options.infer,
            check_types: self.options.check_types,
            profile: self.options.profile,
            polls: crate::interruptions::may_be_interrupted(&self.program),
            never_inline: &self.options.never_inline,
            skipped_passes: &self.options.skipped_passes,
            observer: &*self.options.observer,
        };
        Context::new(
            &self.program,
            &self.world,
            &self.flows,
            &self.analysis,
            &self.options.decisions,
            settings,
        )
    }

    /// The user's code, optimised. The core library is compiled apart.
    pub fn functions(&self) -> &[Function] {
        self.functions.get_or_init(|| {
            let functions =
                self.timings.time("optimiser", || plan::user_functions(&self.context()));
            #[cfg(feature = "planted-faults")]
            let functions = crate::planted::in_optimiser(functions);
            functions
        })
    }

    pub fn units(&self) -> Vec<Unit> {
        let functions = self.functions();
        self.timings
            .time("lowering", || plan::user_units(&self.context(), functions, &self.load_path))
    }
}
