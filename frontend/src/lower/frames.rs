//! What a call shows of its caller, and the variables that live there: `$~` and `$_`.
//!
//! A `$~` cell is a `Core::MatchCell`. Calls that need more get a `Core::Frame`.

use ruby_prism::{CallNode, MatchWriteNode};

use super::Lowerer;
use super::builder::PROLOGUE;
use super::variables::Variable;
use crate::hir::{BodyKind, Literal, Op, Var};
use crate::names::Name;
use crate::scopes::{FrameNeed, IT, frame_need};

const OPERATORS_THAT_NEVER_MATCH: [&str; 21] = [
    "+", "-", "*", "/", "%", "**", "<", "<=", ">", ">=", "==", "!=", "<=>", "<<", ">>", "&", "|",
    "^", "!", "-@", "+@",
];

impl Lowerer<'_, '_> {
    pub(super) fn take_caller_frame(&mut self) {
        let frame = self.body.emit_in_prologue(Op::CallerFrame);
        self.body.variables.insert(Variable::Frame, frame);
        self.body.hir.takes_frame = true;
    }

    pub(super) fn new_frame_variable(&mut self) -> Var {
        if self.is_core {
            return self.body.emit_in_prologue(Op::Literal(Literal::Nil));
        }
        let resume = self.body.current.replace(PROLOGUE);
        let cell = self.helper("new_match_cell", &[]);
        self.body.current = resume;
        cell
    }

    pub(super) fn passed_frame(&mut self) -> Option<Var> {
        let passes_frame = self.scopes.home(self.body.scope).passes_frame;
        passes_frame.then(|| self.variable(Variable::Frame))
    }

    pub(super) fn frame_for_method(&mut self, name: Name) -> Option<Var> {
        let name = self.program.names.bytes(name);
        let never_matches = OPERATORS_THAT_NEVER_MATCH.iter().any(|op| op.as_bytes() == name);
        if never_matches { None } else { self.passed_frame() }
    }

    /// A `Core::Frame`, if the name of the call asks for one.
    pub(super) fn full_frame_for(&mut self, node: &CallNode) -> Option<Var> {
        if self.is_core && self.body.hir.kind == BodyKind::Method {
            return None;
        }
        let place = (self.body.scope, node.location().start());
        match frame_need(node, self.scopes.home(self.body.scope).kind) {
            FrameNeed::Scope => Some(self.full_frame()),
            FrameNeed::Locals if self.scopes.calls_with_locals.contains(&place) => {
                let frame = self.frame_with_locals();
                self.attach_evaluation(frame, node);
                Some(frame)
            }
            _ => None,
        }
    }

    fn full_frame(&mut self) -> Var {
        let path = self.program.files[self.source.file].path.clone();
        let args = [
            self.self_value(),
            self.body.emit(Op::Scope),
            self.variable(Variable::Block),
            self.passed_frame().unwrap_or_else(|| self.body.literal(Literal::Nil)),
            self.frozen_string(path.as_bytes()),
        ];
        self.helper("frame", &args)
    }

    pub(super) fn frame_with_locals(&mut self) -> Var {
        let (mut names, mut cells) = (Vec::new(), Vec::new());
        for local in self.scopes.visible_locals(self.body.scope) {
            names.push(self.symbol(self.scopes.locals[local].name));
            cells.push(self.variable(Variable::Local(local)));
        }
        let args = [
            self.full_frame(),
            self.body.emit(Op::NewArray(names)),
            self.body.emit(Op::NewArray(cells)),
        ];
        let frame = self.helper("frame_with_locals", &args);
        self.attach_implicit_parameters(frame);
        frame
    }

    /// `it`, or `_1` and those after it.
    fn attach_implicit_parameters(&mut self, frame: Var) {
        for var in self.body.hir.params.required.clone() {
            let text = self.body.hir.vars[var].map(|name| self.program.names.bytes(name));
            let name = match text {
                Some(IT) => b"it".to_vec(),
                Some(name @ [b'_', b'1'..=b'9']) => name.to_vec(),
                _ => return,
            };
            let name = self.intern(name);
            let args = [frame, self.symbol(name), var];
            self.perform_helper("attach_implicit_parameter", &args);
        }
    }

    /// Calls one of the helpers that read or write `$~` or `$_`.
    pub(super) fn frame_helper(&mut self, name: &str, value: Option<Var>) -> Op {
        let args: Vec<Var> = [self.variable(Variable::Frame)].into_iter().chain(value).collect();
        self.helper_op(name, &args)
    }

    fn ask_last_match(&mut self, ask: impl FnOnce(&mut Self, Var) -> Op) -> Op {
        let last_match = self.frame_helper("last_match", None);
        let last_match = self.body.emit(last_match);
        self.unless_nil(last_match, true, |this| ask(this, last_match))
    }

    pub(super) fn numbered_reference(&mut self, number: u32) -> Op {
        // Prism gives 0 for a number that is too large.
        if number == 0 { Op::Literal(Literal::Nil) } else { self.group(number) }
    }

    fn group(&mut self, number: u32) -> Op {
        self.ask_last_match(|this, last_match| {
            let number = this.body.integer(number.into());
            this.sealed_call(last_match, "[]", &[number])
        })
    }

    pub(super) fn back_reference(&mut self, name: &[u8]) -> Op {
        match name {
            b"$`" => self.ask_last_match(|this, found| this.sealed_call(found, "pre_match", &[])),
            b"$'" => self.ask_last_match(|this, found| this.sealed_call(found, "post_match", &[])),
            b"$+" => self.ask_last_match(|this, found| this.helper_op("last_group", &[found])),
            _ => self.group(0),
        }
    }

    /// `/(?<name>...)/ =~ text`.
    pub(super) fn match_write(&mut self, node: &MatchWriteNode) -> Op {
        let position = self.value(&node.call().as_node());
        for target in node.targets().iter().filter_map(|node| node.as_local_variable_target_node())
        {
            let name = self.name(target.name());
            let capture = self.ask_last_match(|this, last_match| {
                let name = this.symbol(name);
                this.sealed_call(last_match, "[]", &[name])
            });
            let local = self.local(target.name().as_slice());
            self.write_local(local, capture);
        }
        Op::Copy(position)
    }

    /// A Regexp literal as a condition.
    pub(super) fn match_last_line(&mut self, regexp: Op) -> Op {
        let regexp = self.body.operand(regexp);
        let line = self.frame_helper("last_line", None);
        let line = self.body.emit(line);
        Op::Copy(self.send(regexp, "=~", &[line]))
    }
}
