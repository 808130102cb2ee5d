//! The outermost bodies: of a file, and of a text that is evaluated at run time.

use ruby_prism::{Location, Node, ParseResult, ProgramNode};

use super::variables::Variable;
use super::{Dest, Lowerer, Problem, Source, positional};
use crate::hir::{BodyKind, CallStyle, Literal, Op, ParamKind};
use crate::loader::{Finder, Manner};
use crate::program::Program;
use crate::scopes::{self, Scopes};

/// Adds the file's bodies to the program; the first is its main body.
pub fn lower_file(
    program: &mut Program,
    finder: &mut Finder,
    source: Source,
    parsed: &ParseResult,
) -> Vec<Problem> {
    let root = parsed.node().as_program_node().expect("Prism's root is a program");
    let is_core = program.files[source.file].has_core_dialect();
    let scopes = scopes::survey(&root, program, is_core, source.shares_locals, &source.path);
    let label = if source.is_entry { "<main>" } else { "<top (required)>" };
    let mut lowerer = Lowerer::new(program, finder, source, scopes, label.as_bytes());
    lowerer.body.hir.span.end = root.location().end();
    if let Some(data) = parsed.data_loc().filter(|_| lowerer.source.is_entry) {
        lowerer.define_data(parsed.source(), &data);
    }
    lowerer.preload();
    if lowerer.source.shares_locals {
        let frame = lowerer.frame_with_locals();
        lowerer.perform_helper("share_toplevel_locals", &[frame]);
    }
    lowerer.top_level(&root, Dest::Discard);
    lowerer.finish(Op::Literal(Literal::Nil), Dest::Return);
    lowerer.finish_body();
    std::mem::take(&mut lowerer.problems)
}

/// Adds a main body that raises SyntaxError.
pub fn lower_broken_file(program: &mut Program, finder: &mut Finder, source: Source, why: &str) {
    let empty = ruby_prism::parse(b"");
    let root = empty.node().as_program_node().expect("Prism's root is a program");
    let scopes = scopes::survey(&root, program, false, false, &source.path);
    let mut lowerer = Lowerer::new(program, finder, source, scopes, b"<top (required)>");
    lowerer.raise_syntax_error(why);
    lowerer.finish_body();
}

/// Adds the body that `evaluated::Lowered::main` describes.
pub fn lower_evaluated(
    program: &mut Program,
    finder: &mut Finder,
    source: Source,
    root: &ProgramNode,
    locals: &[&[u8]],
    label: &[u8],
) -> Vec<Problem> {
    let scopes = scopes::survey_evaluated(root, program, locals);
    let mut lowerer = Lowerer::new(program, finder, source, scopes, label);
    lowerer.receive_context(locals);
    let name = lowerer.body.hir.name;
    let built =
        lowerer.body_in_scope(BodyKind::Block, Scopes::EVALUATED, &root.location(), name, |this| {
            // With no parent, backtraces do not call it a block.
            this.body.hir.parent = None;
            this.top_level(root, Dest::Return);
        });
    let code = Op::Closure { body: built.id, captures: built.captured, is_lambda: false };
    lowerer.finish(code, Dest::Return);
    lowerer.finish_body();
    std::mem::take(&mut lowerer.problems)
}

impl Lowerer<'_, '_> {
    pub(super) fn top_level(&mut self, root: &ProgramNode, dest: Dest) {
        let (mut statements, ordinary): (Vec<Node>, Vec<Node>) = (root.statements().body().iter())
            .partition(|statement| statement.as_pre_execution_node().is_some());
        statements.extend(ordinary);
        let last = statements.pop();
        for statement in &statements {
            self.top_statement = statement.location().start();
            self.statement(statement, Dest::Discard);
        }
        self.top_statement = last.as_ref().map_or(0, |last| last.location().start());
        match last {
            Some(last) => self.statement(&last, dest),
            None => self.finish(Op::Literal(Literal::Nil), dest),
        }
    }

    fn define_data(&mut self, source: &[u8], data: &Location) {
        let marker = data.as_slice().split_inclusive(|&byte| byte == b'\n').next();
        let offset = data.start() as usize + marker.map_or(0, <[u8]>::len);
        let args = [self.frozen_string(source), self.body.integer(offset as i64)];
        self.perform_helper("define_data", &args);
    }

    fn preload(&mut self) {
        for feature in std::mem::take(&mut self.source.preloads) {
            let (main, require) = (self.self_value(), self.intern("require"));
            let args = positional(&[self.frozen_string(feature.as_bytes())]);
            let mut call = self.method_call(main, require, CallStyle::Implicit, args);
            call.loads = self.find_whole_feature(&feature, Manner::Unconditional);
            self.body.perform(Op::Call(Box::new(call)));
        }
    }

    fn receive_context(&mut self, locals: &[&[u8]]) {
        let [cells, match_cell, block] = std::array::from_fn(|_| self.body.new_var());
        self.body.hir.params.required = vec![cells, match_cell, block];
        self.body.hir.params.reflected = vec![(ParamKind::Required, None); 3];
        self.body.variables.extend([(Variable::Frame, match_cell), (Variable::Block, block)]);
        for (index, name) in (0..).zip(locals) {
            let (local, index) = (self.local(name), self.body.integer(index));
            let cell = self.primitive("array_entry", &[cells, index]);
            self.body.variables.entry(Variable::Local(local)).or_insert(cell);
        }
    }
}
