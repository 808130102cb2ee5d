//! What the compiler can say about a program: the text of `--emit-rbs`, `--warn-widen` and their kin.

mod costs;
mod local_reads;
mod rbs;
mod representation;
mod types;
mod widening;

use std::collections::BTreeMap;

use spinel_frontend::hir::{Body, BodyId, Instr, Span};
use spinel_frontend::names::Name;
use spinel_infer::analysis::{Explainer, Instance, InstanceId, Site, Type};
use spinel_pipeline::Compilation;

/// A compilation, with the instances that its code can reach.
pub struct Report<'a> {
    pub compilation: &'a Compilation<'a>,
    /// For each of the user's bodies, its instances with how deep in loops they run.
    pub instances: BTreeMap<BodyId, Vec<(InstanceId, u32)>>,
}

/// Something to tell the user about a place in the program.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Note {
    pub place: Place,
    pub message: String,
    /// Each step of why, then what to change.
    pub details: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Place {
    pub path: String,
    pub line: u32,
    pub column: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.place.line > 0 {
            write!(f, "{}: ", self.place)?;
        }
        f.write_str(&self.message)?;
        self.details.iter().try_for_each(|detail| write!(f, "\n    {detail}"))
    }
}

impl Note {
    pub fn to_json(&self) -> serde_json::Value {
        let Note { place: Place { path, line, column }, message, details } = self;
        serde_json::json!({ "file": path, "line": line, "column": column, "message": message, "details": details })
    }
}

impl<'a> Report<'a> {
    pub fn new(compilation: &'a Compilation<'a>) -> Self {
        let Compilation { program, analysis, flows, .. } = compilation;
        let mut instances: BTreeMap<BodyId, Vec<_>> = BTreeMap::new();
        for (id, depth) in analysis.loop_depths(program, flows).iter() {
            let body = analysis.instances[id].body;
            if let Some(depth) = depth.filter(|_| !program.files[program.bodies[body].file].is_core)
            {
                instances.entry(body).or_default().push((id, depth));
            }
        }
        Report { compilation, instances }
    }

    pub fn body(&self, id: BodyId) -> &'a Body {
        &self.compilation.program.bodies[id]
    }

    pub fn instr(&self, body: BodyId, (block, index): Site) -> &'a Instr {
        &self.body(body).blocks[block].instrs[index as usize]
    }

    pub fn instances_of(&self, body: BodyId) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        let ids = self.instances.get(&body).into_iter().flatten();
        ids.map(|&(id, _)| (id, &self.compilation.analysis.instances[id]))
    }

    pub fn label(&self, body: BodyId) -> String {
        self.compilation.world.label(&self.compilation.program, body)
    }

    pub fn name(&self, name: Name) -> String {
        self.compilation.program.names.text(name).into_owned()
    }

    /// The union of these types, in the notation of RBS.
    pub fn describe(&self, types: impl IntoIterator<Item = Type>) -> String {
        let Compilation { program, world, analysis, .. } = self.compilation;
        analysis.describe_all(program, world, &types.into_iter().collect::<Vec<_>>())
    }

    pub fn place(&self, body: BodyId, span: Span) -> Place {
        let file = &self.compilation.program.files[self.body(body).file];
        Place {
            path: file.path.clone(),
            line: span.line,
            column: spinel_mir::decisions::column_of(file, span),
        }
    }

    pub fn explainer(&self) -> Explainer<'a> {
        let Compilation { program, world, analysis, .. } = self.compilation;
        Explainer { program, world, analysis }
    }

    /// Each function's symbol, with the Ruby that it is.
    pub fn symbol_map(&self) -> String {
        let context = self.compilation.context();
        let symbols = self.compilation.functions().iter().map(|function| {
            let name_of = if context.settings.profile { spinel_mir::profile_name } else { spinel_mir::function_symbol };
            let Place { path, line, .. } = self.place(function.body, self.body(function.body).span);
            serde_json::json!({ "symbol": name_of(&context, function.key), "ruby": self.label(function.body), "file": path, "line": line })
        });
        format!("{:#}\n", serde_json::json!({ "symbols": symbols.collect::<Vec<_>>() }))
    }
}
