//! `spinel inspect`: inference, and each stage of compilation.

mod dump;
mod trace;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::builder::PossibleValuesParser;
use spinel_infer::analysis::{self, EntryCall};
use spinel_mir::ir::{self, Function, FunctionKey};
use spinel_mir::{Context, passes};
use spinel_pipeline::{Compilation, Frame, InferenceObserver, Observer, Options};

use crate::compiler::read_program;
use crate::report::Report;
use trace::Trace;

#[derive(clap::Args)]
pub struct Arguments {
    program: PathBuf,
    /// Show inference as a call tree
    #[arg(long)]
    trace: bool,
    /// Infer from this call, such as 'Foo#bar(Integer, String)' or 'Foo.baz'
    #[arg(long, value_name = "CALL", value_parser = parse_call)]
    call: Option<EntryCall>,
    /// List the instances of methods, and the containers that are told apart
    #[arg(long)]
    instances: bool,
    /// Follow the trace and the instances into the core library
    #[arg(long)]
    core: bool,
    /// Print a stage [default: types]
    #[arg(long, value_enum, value_name = "STAGE")]
    dump: Option<dump::Stage>,
    /// Only this method and its blocks: bar, Foo#bar or Foo.bar
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// Print MIR before each run of this pass
    #[arg(long, value_name = "PASS", value_parser = pass_names(&[]))]
    before: Option<String>,
    /// Print MIR after each run of this pass
    #[arg(long, value_name = "PASS", value_parser = pass_names(&["build"]))]
    after: Option<String>,
    /// Forget which Symbol a literal is
    #[arg(long)]
    no_constant_propagation: bool,
    /// The most instances of each of the program's methods
    #[arg(long, value_name = "N", default_value_t = analysis::Settings::default().max_copies)]
    max_copies: usize,
    /// How long a chain of core calls is told apart
    #[arg(long, value_name = "N", default_value_t = analysis::Settings::default().max_core_depth)]
    max_core_depth: usize,
    /// Skip a pass
    #[arg(long, value_name = "PASS", value_parser = pass_names(&[]))]
    no_pass: Vec<String>,
    /// Never inline this method: Foo#bar or Foo.bar
    #[arg(long, value_name = "NAME")]
    no_inline: Vec<String>,
    /// Box every value and look up every call
    #[arg(long)]
    no_infer: bool,
    /// Look for required files here too
    #[arg(short = 'I', value_name = "DIR")]
    load_path: Vec<PathBuf>,
}

fn pass_names(more: &[&'static str]) -> PossibleValuesParser {
    let names: std::collections::BTreeSet<&str> =
        passes::OPTIMISED.iter().map(|pass| pass.name).chain(more.iter().copied()).collect();
    PossibleValuesParser::new(names)
}

fn parse_call(text: &str) -> Result<EntryCall> {
    let (head, arguments) = text.split_once('(').unwrap_or((text, ""));
    let (receiver, method) =
        head.split_once(['#', '.']).context("expected Class#method(Class, ...)")?;
    let arguments =
        arguments.trim_end_matches(')').split(',').map(str::trim).filter(|name| !name.is_empty());
    Ok(EntryCall {
        receiver: receiver.to_owned(),
        is_singleton: head[receiver.len()..].starts_with('.'),
        method: method.trim().to_owned(),
        arguments: arguments.map(str::to_owned).collect(),
    })
}

/// Whether `--method` chooses the body with this label.
fn is_chosen(method: Option<&str>, label: &str) -> bool {
    let label = label.trim_start_matches("block in ");
    method.is_none_or(|method| {
        label == method || label.split_once(['#', '.']).is_some_and(|(_, name)| name == method)
    })
}

struct Watcher {
    trace: Option<Trace>,
    method: Option<String>,
    /// Each function's text after each pass, if a pass is asked about.
    history: Option<Mutex<Vec<(FunctionKey, String, String)>>>,
}

impl InferenceObserver for Watcher {
    fn entered(&self, frame: &Frame) {
        self.trace.iter().for_each(|trace| trace.enter(frame));
    }

    fn left(&self, frame: &Frame) {
        self.trace.iter().for_each(|trace| trace.leave(frame));
    }

    fn found_cycle(&self, frame: &Frame) {
        self.trace.iter().for_each(|trace| trace.cycle(frame));
    }
}

impl Observer for Watcher {
    fn after_pass(&self, context: &Context, pass: &str, function: &Function) {
        let label = || context.world.label(context.program, function.body);
        if let Some(Ok(mut history)) = self
            .history
            .as_ref()
            .filter(|_| is_chosen(self.method.as_deref(), &label()))
            .map(Mutex::lock)
        {
            history.push((function.key, pass.to_owned(), ir::print(context, function)));
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let shows_passes = arguments.before.is_some() || arguments.after.is_some();
    ensure!(
        !shows_passes || matches!(arguments.dump, None | Some(dump::Stage::Mir)),
        "passes work on MIR; use --dump mir"
    );
    let trace = arguments.trace.then(|| Trace::new(arguments.core));
    let watcher = Arc::new(Watcher {
        trace,
        method: arguments.method.clone(),
        history: shows_passes.then(Mutex::default),
    });
    let options = Options { observer: watcher.clone(), ..options_of(arguments) };
    let compilation = Compilation::new(Some(read_program(&arguments.program)?), &options)?;
    let called =
        compilation.analysis.called.clone().transpose().map_err(|message| anyhow!(message))?;
    let report = Report::new(&compilation);

    let mut text = watcher.trace.as_ref().map(|trace| trace.text(called)).unwrap_or_default();
    text.extend(called.map(|id| format!("{}\n", dump::instance(&report, id))));
    if arguments.instances {
        text += &dump::instances(&report, arguments.method.as_deref(), arguments.core);
    }
    if shows_passes {
        compilation.functions();
        text += &around_passes(&watcher, arguments);
    } else if let Some(stage) = arguments.dump.or((text.is_empty()).then_some(dump::Stage::Types)) {
        text += &dump::stage(&report, stage, arguments.method.as_deref())?;
    }
    ensure!(!text.is_empty(), "nothing matches; --instances lists the methods that are reached");
    print!("{text}");
    Ok(0)
}

fn options_of(arguments: &Arguments) -> Options {
    Options {
        infer: !arguments.no_infer,
        load_path: arguments.load_path.clone(),
        never_inline: arguments.no_inline.clone(),
        skipped_passes: arguments.no_pass.clone(),
        inference: analysis::Settings {
            propagate_constants: !arguments.no_constant_propagation,
            max_copies: arguments.max_copies,
            max_core_depth: arguments.max_core_depth,
            call: arguments.call.clone(),
        },
        ..Options::default()
    }
}

fn around_passes(watcher: &Watcher, arguments: &Arguments) -> String {
    let mut history = watcher
        .history
        .iter()
        .flat_map(|history| history.lock().map(|all| all.clone()).unwrap_or_default())
        .collect::<Vec<_>>();
    history.sort_by_key(|(key, ..)| *key);
    let mut text = String::new();
    for (index, (_, pass, after)) in history.iter().enumerate() {
        if arguments.before.as_ref() == Some(pass) {
            text += &format!("; before {pass}\n{}\n", history[index - 1].2);
        }
        if arguments.after.as_ref() == Some(pass) {
            text += &format!("; after {pass}\n{after}\n");
        }
    }
    text
}
