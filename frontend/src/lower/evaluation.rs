//! The known text of an `eval`, as a block that the caller's frame carries.

use ruby_prism::{CallNode, ParseResult};

use super::{Dest, Lowerer, Source};
use crate::encodings;
use crate::hir::{BodyKind, Op, Var};
use crate::scopes::Evaluation;

impl Lowerer<'_, '_> {
    pub(super) fn attach_evaluation(&mut self, frame: Var, call: &CallNode) {
        let key = (self.body.scope, call.location().start());
        for evaluation in self.scopes.evaluations.get(&key).cloned().unwrap_or_default() {
            self.attach_text(frame, call, &evaluation);
        }
    }

    fn attach_text(&mut self, frame: Var, call: &CallNode, evaluation: &Evaluation) {
        let (scope, name) = (evaluation.scope, self.body.hir.name);
        let built = self.body_in_scope(BodyKind::Block, scope, &call.location(), name, |this| {
            let mut inner = this.source_of(evaluation);
            inner.has_unknown_nesting |= call.name().as_slice() != b"eval";
            let outer = std::mem::replace(&mut this.source, inner);
            evaluation.parse(|parsed| this.evaluated_text(parsed));
            this.source = outer;
        });
        let code = Op::Closure { body: built.id, captures: built.captured, is_lambda: false };
        let args = [frame, self.frozen_string(&evaluation.text), self.body.emit(code)];
        self.perform_helper("attach_evaluation", &args);
    }

    fn source_of(&self, evaluation: &Evaluation) -> Source {
        let (outer, call) = (&self.source, self.body.span);
        let path = match evaluation.is_in_same_file {
            true => outer.path.clone(),
            false => format!("(eval at {}:{})", outer.path, call.line),
        };
        let declared = encodings::of_source(&evaluation.text).ok().flatten();
        Source {
            has_file_lines: outer.has_file_lines && path == outer.path,
            evaluated_at: Some(call),
            encoding: declared.unwrap_or(outer.encoding),
            path,
            preloads: Vec::new(),
            ..*outer
        }
    }

    fn evaluated_text(&mut self, parsed: &ParseResult) {
        let reasons: Vec<String> = (parsed.errors())
            .map(|error| {
                let (path, line) = (&self.source.path, error.location().start_line());
                format!("{path}:{line}: {}", String::from_utf8_lossy(error.message()))
            })
            .collect();
        match parsed.node().as_program_node().filter(|_| reasons.is_empty()) {
            Some(root) => self.top_level(&root, Dest::Return),
            None => self.raise_syntax_error(&reasons.join("\n")),
        }
    }
}
