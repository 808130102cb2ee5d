//! Prints a stage of compilation, or the cache of instances.

use std::collections::HashSet;

use anyhow::Result;
use ruby_prism::Visit;
use spinel_frontend::hir::{self, BodyId};
use spinel_infer::analysis::InstanceId;
use spinel_mir::lir::Unit;
use spinel_mir::{function_symbol, ir};

use super::is_chosen;
use crate::report::Report;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Stage {
    /// Prism's syntax tree
    Ast,
    Hir,
    /// What inference predicts of each expression
    Types,
    Mir,
    C,
    /// Cranelift's IR
    Clif,
    /// The instructions that Cranelift picks
    Vcode,
    /// What the C compiler makes of the C
    Asm,
}

pub fn stage(report: &Report, stage: Stage, method: Option<&str>) -> Result<String> {
    let (compilation, context) = (report.compilation, report.compilation.context());
    let wanted = |body: &BodyId| is_chosen(method, &report.label(*body));
    let own_bodies = || compilation.program.bodies.ids().filter(|&body| !context.is_core(body));
    let functions = || compilation.functions().iter().filter(|function| wanted(&function.body));
    let units = || {
        let symbols: HashSet<String> =
            functions().map(|function| function_symbol(&context, function.key)).collect();
        let units = compilation
            .units()
            .into_iter()
            .map(move |unit| only_functions(unit, &symbols, method.is_some()));
        units.filter(|unit| !unit.functions.is_empty())
    };
    let c_of = |unit: &Unit| {
        let code = spinel_backend_c::print(unit, spinel_backend_c::Options { line_map: false });
        if method.is_some() { without_declarations(&code) } else { code }
    };
    let parts: Vec<String> = match stage {
        Stage::Ast => syntax_trees(report, method.map(|_| own_bodies().filter(wanted).collect())),
        Stage::Hir => {
            let bodies = compilation
                .program
                .bodies
                .ids()
                .filter(|&body| method.is_some() || !context.is_core(body));
            bodies.filter(wanted).map(|body| hir::print_body(&compilation.program, body)).collect()
        }
        Stage::Types => {
            let chosen = report.expressions().into_iter().filter(|(body, _)| wanted(body));
            chosen.map(|(body, expressions)| report.types_text(body, &expressions)).collect()
        }
        Stage::Mir => functions().map(|function| ir::print(&context, function)).collect(),
        Stage::C => units().map(|unit| c_of(&unit)).collect(),
        Stage::Asm => units()
            .map(|unit| spinel_pipeline::assembly(&unit, compilation.options))
            .collect::<Result<_>>()?,
        Stage::Clif | Stage::Vcode => {
            units().map(|unit| cranelift_text(&unit, stage)).collect::<Result<_>>()?
        }
    };
    Ok(parts.join("\n"))
}

fn only_functions(mut unit: Unit, symbols: &HashSet<String>, drops_data: bool) -> Unit {
    unit.functions.retain(|function| symbols.contains(&unit.symbols[function.symbol].name));
    if drops_data {
        unit.data.clear();
        unit.symbols
            .values_mut()
            .for_each(|symbol| symbol.linkage = spinel_mir::lir::Linkage::Export);
    }
    unit
}

/// A unit declares every symbol that any of its functions uses, each on a line of its own.
fn without_declarations(code: &str) -> String {
    let is_declaration = |line: &&str| line.ends_with(';') && !line.starts_with(' ');
    code.lines().skip_while(is_declaration).map(|line| format!("{line}\n")).collect()
}

fn cranelift_text(unit: &Unit, stage: Stage) -> Result<String> {
    let listings = spinel_backend_cranelift::listings(unit)?.into_iter().map(|listing| {
        let text = if matches!(stage, Stage::Clif) { listing.clif } else { listing.vcode };
        format!("; {}\n{text}\n", unit.symbols[listing.symbol].name)
    });
    Ok(listings.collect())
}

/// An outline of the nodes that are inside any of `ranges`.
struct Outline {
    ranges: Vec<std::ops::Range<u32>>,
    /// For each node that is open, whether it was printed.
    open: Vec<bool>,
    text: String,
}

impl Outline {
    fn enter(&mut self, node: &ruby_prism::Node, is_leaf: bool) {
        let location = node.location();
        let is_shown = self
            .ranges
            .iter()
            .any(|range| range.start <= location.start() && location.end() <= range.end);
        if is_shown {
            let (debug, indent) = (
                format!("{node:?}"),
                "  ".repeat(self.open.iter().filter(|&&shown| shown).count()),
            );
            let source = String::from_utf8_lossy(location.as_slice());
            let (kind, line) = (
                debug.split('(').next().unwrap_or_default(),
                source.lines().next().unwrap_or_default(),
            );
            self.text += &format!(
                "{indent}{kind} {}: {}{}\n",
                location.start_line(),
                line,
                if is_leaf || line == source { "" } else { " ..." }
            );
        }
        self.open.push(is_shown);
    }
}

impl<'pr> Visit<'pr> for Outline {
    fn visit_branch_node_enter(&mut self, node: ruby_prism::Node<'pr>) {
        self.enter(&node, false);
    }

    fn visit_branch_node_leave(&mut self) {
        self.open.pop();
    }

    fn visit_leaf_node_enter(&mut self, node: ruby_prism::Node<'pr>) {
        self.enter(&node, true);
        self.open.pop();
    }
}

fn syntax_trees(report: &Report, bodies: Option<Vec<BodyId>>) -> Vec<String> {
    let files = report.compilation.program.files.iter().filter(|(_, file)| !file.is_core);
    let trees = files.map(|(id, file)| {
        let in_file =
            bodies.iter().flatten().map(|&body| report.body(body)).filter(|body| body.file == id);
        let ranges = in_file
            .map(|body| body.span.start..body.span.end)
            .chain(bodies.is_none().then_some(0..u32::MAX));
        let mut outline =
            Outline { ranges: ranges.collect(), open: Vec::new(), text: String::new() };
        outline.visit(&ruby_prism::parse(&file.source).node());
        outline.text
    });
    trees.filter(|text| !text.is_empty()).collect()
}

pub fn instance(report: &Report, id: InstanceId) -> String {
    let instance = &report.compilation.analysis.instances[id];
    let arguments: Vec<String> =
        instance.slots.iter().map(|&given| report.describe([given])).collect();
    let (this, result) = (report.describe([instance.this]), report.describe([instance.result]));
    format!("{}({}) on {this} -> {result}", report.label(instance.body), arguments.join(", "))
}

pub fn instances(report: &Report, method: Option<&str>, shows_core: bool) -> String {
    let (analysis, context) = (&report.compilation.analysis, report.compilation.context());
    let is_shown = |body| {
        (shows_core || method.is_some() || !context.is_core(body))
            && is_chosen(method, &report.label(body))
    };
    let mut text =
        format!("{} instances, {} containers\n", analysis.instances.len(), analysis.births.len());
    for (id, found) in analysis.instances.iter().filter(|(_, instance)| is_shown(instance.body)) {
        let merged =
            found.merged_into.map_or(String::new(), |first| format!(", merged into {first}"));
        text += &format!("{id} {}{merged}\n", instance(report, id));
    }
    for (birth, &(maker, site)) in analysis.births.iter() {
        let Some(&(keys, items)) = analysis.contents.get(&birth) else { continue };
        let mut makers = std::iter::successors(Some(maker), |&id| analysis.instances[id].parent);
        let Some(owner) = makers.find(|&id| !context.is_core(analysis.instances[id].body)) else {
            continue;
        };
        let body = analysis.instances[maker].body;
        if is_shown(analysis.instances[owner].body) {
            let keys = if analysis.has_kinds(keys) {
                format!("{} => ", report.describe([keys]))
            } else {
                String::new()
            };
            // A container that a signature declares is made by no instruction.
            let instr = report.body(body).blocks[site.0].instrs.get(site.1 as usize);
            let (line, label) = (instr.map_or(1, |instr| instr.span.line), report.label(body));
            text += &format!(
                "{birth} of {keys}{}, made by {label} at line {line} for {owner}\n",
                report.describe([items])
            );
        }
    }
    text
}
