//! The predicted type of each expression, and how each call is dispatched.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use spinel_frontend::hir::{BodyId, Literal, Op, Span, Target, Var};
use spinel_infer::analysis::Site;
use spinel_mir::ir::CallRecord;

use super::{Note, Report, local_reads};

/// Each expression of a body with its type, inner ones first.
pub type Expressions = Vec<(Span, String)>;

impl Report<'_> {
    /// The document of `--emit-types`.
    pub fn types_json(&self) -> String {
        let types = self.expressions().into_iter().flat_map(|(body, expressions)| {
            expressions
                .into_iter()
                .map(move |(span, types)| self.located(body, span, json!({ "type": types })))
        });
        let diagnostics: Vec<Value> = self.widenings().iter().map(Note::to_json).collect();
        let calls: Vec<Value> = self
            .calls()
            .into_iter()
            .map(|((body, site), records)| self.call_json(body, site, &records))
            .collect();
        format!(
            "{:#}\n",
            json!({ "version": 1, "types": types.collect::<Vec<_>>(), "diagnostics": diagnostics, "calls": calls })
        )
    }

    /// A body's signature and expressions, as text.
    pub fn types_text(&self, body: BodyId, expressions: &Expressions) -> String {
        let mut text = format!("{}: {}\n", self.label(body), self.signature(body));
        for (span, types) in expressions {
            let code = String::from_utf8_lossy(self.source(body, *span));
            let first_line = code.lines().next().unwrap_or_default();
            text += &format!("  {:4} {first_line}: {types}\n", span.line);
        }
        text
    }

    /// The records of each call that optimised code makes.
    pub fn calls(&self) -> BTreeMap<(BodyId, Site), Vec<&CallRecord>> {
        let mut calls: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for record in self.compilation.functions().iter().flat_map(|function| &function.calls) {
            calls
                .entry((self.compilation.analysis.instances[record.instance].body, record.site))
                .or_default()
                .push(record);
        }
        calls
    }

    pub fn expressions(&self) -> BTreeMap<BodyId, Expressions> {
        let mut reads = local_reads::by_body(&self.compilation.program);
        let bodies = self.instances.keys();
        bodies
            .map(|&body| (body, self.expressions_of(body, reads.remove(&body).unwrap_or_default())))
            .collect()
    }

    /// A local variable has the type of everything that its body assigns to it.
    fn expressions_of(&self, body: BodyId, reads: Vec<(Span, Var)>) -> Expressions {
        let program = &self.compilation.program;
        let instances = || self.instances_of(body).map(|(_, instance)| instance);
        let mut by_range = BTreeMap::new();
        let mut of_var = BTreeMap::new();
        for (span, var) in reads {
            let types = of_var.entry(var).or_insert_with(|| {
                self.describe(instances().flat_map(|instance| instance.types_of(program, var)))
            });
            by_range.insert((span.end, Reverse(span.start)), (span, types.clone()));
        }
        // Several instructions may come from one expression, and the last gives its value.
        let sites: BTreeSet<Site> =
            instances().flat_map(|instance| instance.values.keys().copied()).collect();
        for site in sites.into_iter().filter(|&site| self.is_expression(body, site)) {
            let span = self.instr(body, site).span;
            let types = self.describe(instances().map(|instance| instance.value_at(site)));
            by_range.insert((span.end, Reverse(span.start)), (span, types));
        }
        by_range.into_values().collect()
    }

    /// Whether the instruction gives the value of the text that it spans.
    fn is_expression(&self, body: BodyId, site: Site) -> bool {
        let instr = self.instr(body, site);
        let is_own = instr.span != self.body(body).span && instr.span.start < instr.span.end;
        is_own
            && match instr.op {
                Op::Literal(Literal::Nil) => self.source(body, instr.span) == b"nil",
                Op::Literal(Literal::Builtin(_) | Literal::Undefined) => false,
                Op::Closure { is_lambda, .. } => is_lambda,
                Op::Literal(_)
                | Op::Call(_)
                | Op::CellGet(_)
                | Op::NewString(_)
                | Op::NewArray(_)
                | Op::Concat(_)
                | Op::IvarGet { .. }
                | Op::GlobalGet(_)
                | Op::ConstGet { .. } => true,
                _ => false,
            }
    }

    fn source(&self, body: BodyId, span: Span) -> &[u8] {
        let source = &self.compilation.program.files[self.body(body).file].source;
        source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn located(&self, body: BodyId, span: Span, mut fields: Value) -> Value {
        let place = self.place(body, span);
        for (key, value) in [
            ("file", json!(place.path)),
            ("line", json!(place.line)),
            ("column", json!(place.column)),
            ("start", json!(span.start)),
            ("end", json!(span.end)),
        ] {
            fields[key] = value;
        }
        fields
    }

    fn call_json(&self, body: BodyId, site: Site, records: &[&CallRecord]) -> Value {
        let (world, program) = (&self.compilation.world, &self.compilation.program);
        let bound: BTreeSet<_> = records.iter().flat_map(|record| &record.bound).collect();
        let dispatch = match records.iter().map(|record| record.bound.len()).max() {
            _ if records.iter().any(|record| record.is_looked_up) => "lookup",
            Some(1) => "direct",
            _ => "switch",
        };
        let mut targets: Vec<Value> = Vec::new();
        for (kind, how) in bound {
            let class =
                kind.map_or("BasicObject".to_owned(), |kind| world.describe(program, kind.class()));
            let target = json!({ "class": class, "how": format!("{how:?}").to_lowercase() });
            // Small and large Integers are bound apart, but have one name.
            targets.extend((!targets.contains(&target)).then_some(target));
        }
        let fields =
            json!({ "name": self.call_name(body, site), "dispatch": dispatch, "targets": targets });
        self.located(body, self.instr(body, site).span, fields)
    }

    pub fn call_name(&self, body: BodyId, site: Site) -> String {
        match &self.instr(body, site).op {
            Op::Call(call) if let Target::Method { name, .. } = call.target => self.name(name),
            _ => "super".to_owned(),
        }
    }
}
