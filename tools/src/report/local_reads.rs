//! Finds where local variables are read. HIR has no instruction for that, so the syntax is asked.

use std::collections::BTreeMap;

use ruby_prism::{LocalVariableReadNode, Visit};
use spinel_frontend::hir::{BodyId, Span, Var};
use spinel_frontend::program::{File, Program};

struct Reads(Vec<(Span, Vec<u8>)>);

impl<'pr> Visit<'pr> for Reads {
    fn visit_local_variable_read_node(&mut self, node: &LocalVariableReadNode<'pr>) {
        let location = node.location();
        let line = location.start_line().unsigned_abs();
        let span = Span { start: location.start(), end: location.end(), line };
        self.0.push((span, node.name().as_slice().to_vec()));
    }
}

pub fn by_body(program: &Program) -> BTreeMap<BodyId, Vec<(Span, Var)>> {
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in program.files.values().filter(|file| !file.is_core) {
        for (body, read) in in_file(program, file) {
            found.entry(body).or_default().push(read);
        }
    }
    found
}

fn in_file(program: &Program, file: &File) -> Vec<(BodyId, (Span, Var))> {
    let mut reads = Reads(Vec::new());
    reads.visit(&ruby_prism::parse(&file.source).node());
    let bodies = file.bodies.clone().map(BodyId);
    let by_start: BTreeMap<u32, BodyId> =
        bodies.map(|body| (program.bodies[body].span.start, body)).collect();
    let resolve = |(span, name): (Span, Vec<u8>)| {
        let latest = by_start.range(..=span.start).next_back().map(|(_, &body)| body);
        let mut around = std::iter::successors(latest, |&body| program.bodies[body].parent);
        let body = around.find(|&body| span.end <= program.bodies[body].span.end)?;
        let name = program.names.find(name)?;
        let (var, _) = program.bodies[body].vars.iter().find(|(_, own)| **own == Some(name))?;
        Some((body, (span, var)))
    };
    reads.0.into_iter().filter_map(resolve).collect()
}
