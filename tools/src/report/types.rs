//! The predicted type of each expression, and how each call is dispatched.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use spinel_frontend::hir::{BodyId, Op, Target};
use spinel_infer::analysis::{Site, Type};
use spinel_mir::ir::CallRecord;

use super::{Note, Report};

impl Report<'_> {
    /// The document of `--emit-types`.
    pub fn types_json(&self) -> String {
        let types = self.instances.keys().flat_map(|&body| {
            let values = self.expression_types(body).into_iter();
            values.map(move |(site, types)| {
                self.located(body, site, json!({ "type": self.describe(types) }))
            })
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
    pub fn types_text(&self, body: BodyId) -> String {
        let source = &self.compilation.program.files[self.body(body).file].source;
        let mut text = format!("{}: {}\n", self.label(body), self.signature(body));
        for (site, types) in self.expression_types(body) {
            let span = self.instr(body, site).span;
            let code = String::from_utf8_lossy(
                source.get(span.start as usize..span.end as usize).unwrap_or_default(),
            );
            text += &format!(
                "  {:4} {}: {}\n",
                span.line,
                code.lines().next().unwrap_or_default(),
                self.describe(types)
            );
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

    /// Several instructions may come from one expression, and the last gives its value.
    fn expression_types(&self, body: BodyId) -> BTreeMap<Site, Vec<Type>> {
        let mut by_site: BTreeMap<Site, Vec<Type>> = BTreeMap::new();
        for (&site, &value) in self.instances_of(body).flat_map(|(_, instance)| &instance.values) {
            let instr = self.instr(body, site);
            let is_plumbing = matches!(
                instr.op,
                Op::SelfValue
                    | Op::Scope
                    | Op::IsLambda
                    | Op::BlockValue
                    | Op::NewCell(_)
                    | Op::Primitive(..)
                    | Op::OnceGet(_)
                    | Op::Open { .. }
            );
            if instr.dest.is_some() && !is_plumbing {
                by_site.entry(site).or_default().push(value);
            }
        }
        let last_by_span: BTreeMap<_, Site> = by_site
            .keys()
            .map(|&site| (self.instr(body, site).span, site))
            .map(|(span, site)| ((span.start, span.end), site))
            .collect();
        let kept: BTreeSet<Site> = last_by_span.into_values().collect();
        by_site.retain(|site, _| kept.contains(site));
        by_site
    }

    fn located(&self, body: BodyId, site: Site, mut fields: Value) -> Value {
        let span = self.instr(body, site).span;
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
        let targets = bound.into_iter().map(|(kind, how)| {
            let class =
                kind.map_or("BasicObject".to_owned(), |kind| world.describe(program, kind.class()));
            json!({ "class": class, "how": format!("{how:?}").to_lowercase() })
        });
        self.located(body, site, json!({ "name": self.call_name(body, site), "dispatch": dispatch, "targets": targets.collect::<Vec<_>>() }))
    }

    pub fn call_name(&self, body: BodyId, site: Site) -> String {
        match &self.instr(body, site).op {
            Op::Call(call) if let Target::Method { name, .. } = call.target => self.name(name),
            _ => "super".to_owned(),
        }
    }
}
