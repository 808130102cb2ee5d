//! One walk over a file, in evaluation order, that fills in `Scopes`.
//!
//! A captured local is copied into closures if no assignment can follow a
//! capture. Otherwise it lives in a cell.

mod visit;

use ruby_prism::{self as prism, ConstantId, ConstantList, Node, Visit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluation::{Evaluation, literal_text};
use super::{FrameNeed, Local, LocalId, Scope, ScopeId, Scopes, frame_need};
use crate::hir::BodyKind;
use crate::names::{Name, Names};
use crate::program::{MatchAliases, Program};
use crate::syntax::has_receiver_named;

/// Each run of the call makes a Proc for every one of them.
const MOST_TEXTS_PER_CALL: usize = 128;

/// With `shares_locals`, the top level's locals all get cells.
pub fn survey(
    root: &prism::ProgramNode,
    program: &mut Program,
    is_core: bool,
    shares_locals: bool,
    path: &str,
) -> Scopes {
    let texts = program.evaluated_texts.iter().filter(|text| text.path == path);
    let texts = texts.map(|text| (text.line, text.text.clone())).collect();
    let mut survey = Survey::new(program, is_core);
    survey.expected_texts = texts;
    survey.in_scope(BodyKind::File, None, Some(root.locals()), |survey| {
        survey.visit_statements_node(&root.statements());
    });
    if shares_locals {
        survey.found.expose_locals(Scopes::FILE);
    }
    survey.finish()
}

/// Takes the text for a block in a file that has these locals, in cells.
pub fn survey_evaluated(
    root: &prism::ProgramNode,
    program: &mut Program,
    locals: &[&[u8]],
) -> Scopes {
    let mut survey = Survey::new(program, false);
    survey.in_scope(BodyKind::File, None, None, |survey| {
        for name in locals {
            let local = survey.declare(name);
            survey.found.scopes[Scopes::FILE].named_locals.push(local);
        }
        survey.in_scope(BodyKind::Block, None, None, |survey| {
            survey.visit_statements_node(&root.statements());
        });
    });
    survey.found.expose_locals(Scopes::FILE);
    survey.finish()
}

struct Survey<'a> {
    found: Scopes,
    names: &'a mut Names,
    aliases: &'a MatchAliases,
    is_core: bool,
    open: Vec<OpenScope>,
    /// For each node being visited: whether its children run while other operands wait.
    in_operand: Vec<bool>,
    /// The scope, method name and offset of each call such as `binding`.
    calls_with_locals: Vec<(ScopeId, Name, u32)>,
    defined_methods: FxHashSet<Name>,
    /// The String literal last assigned to a local of this name, in case it is evaluated.
    assigned_texts: FxHashMap<Name, Vec<u8>>,
    /// What a recorded run evaluated in this file, each after the line of the call.
    expected_texts: Vec<(i32, String)>,
}

struct OpenScope {
    id: ScopeId,
    /// Where the outermost open loop starts.
    open_loop: Option<u32>,
    parameters: Vec<LocalId>,
}

impl<'a> Survey<'a> {
    fn new(program: &'a mut Program, is_core: bool) -> Self {
        Self {
            found: Scopes::default(),
            names: &mut program.names,
            aliases: &program.match_aliases,
            is_core,
            open: Vec::new(),
            in_operand: Vec::new(),
            calls_with_locals: Vec::new(),
            defined_methods: FxHashSet::default(),
            assigned_texts: FxHashMap::default(),
            expected_texts: Vec::new(),
        }
    }

    fn finish(mut self) -> Scopes {
        // A file that defines its own `eval` means that one.
        for (scope, name, offset) in self.calls_with_locals {
            if self.defined_methods.contains(&name) {
                continue;
            }
            self.found.calls_with_locals.insert((scope, offset));
            self.found.expose_locals(scope);
        }
        for local in self.found.locals.values_mut() {
            let repeats = self.found.scopes[local.scope].repeats;
            local.is_cell |= repeats && local.is_captured && local.is_assigned;
        }
        self.found
    }

    fn current(&mut self) -> &mut OpenScope {
        self.open.last_mut().expect("the file's scope is open")
    }

    fn home(&mut self) -> &mut Scope {
        let scope = self.current().id;
        let home = self.found.scopes[scope].home;
        &mut self.found.scopes[home]
    }

    fn in_scope(
        &mut self,
        kind: BodyKind,
        offset: Option<u32>,
        locals: Option<ConstantList>,
        visit: impl FnOnce(&mut Self),
    ) {
        let id = self.found.scopes.next_id();
        let outer = (kind == BodyKind::Block).then(|| self.current().id);
        self.found.scopes.push(Scope {
            kind,
            outer,
            home: outer.map_or(id, |outer| self.found.scopes[outer].home),
            named_locals: Vec::new(),
            passes_frame: false,
            takes_frame: false,
            repeats: false,
        });
        if let Some(offset) = offset {
            let place = (self.current().id, offset);
            self.found.by_place.insert(place, id);
        }
        self.open.push(OpenScope { id, open_loop: None, parameters: Vec::new() });
        for name in locals.iter().flatten() {
            let local = self.declare(name.as_slice());
            if !matches!(name.as_slice(), [b'_', b'1'..=b'9']) {
                self.found.scopes[id].named_locals.push(local);
            }
        }
        self.in_operand.push(false);
        visit(self);
        self.in_operand.pop();
        self.open.pop();
    }

    fn in_loop(&mut self, offset: u32, visit: impl FnOnce(&mut Self)) {
        let outer = self.current().open_loop;
        self.current().open_loop = outer.or(Some(offset));
        visit(self);
        self.current().open_loop = outer;
    }

    fn visit_optional(&mut self, node: Option<Node>) {
        if let Some(node) = node {
            self.visit(&node);
        }
    }

    fn declare(&mut self, name: &[u8]) -> LocalId {
        let (scope, name) = (self.current().id, self.names.intern(name));
        let Scopes { by_name, locals, .. } = &mut self.found;
        let declare = || locals.push(Local { name, scope, ..Local::default() });
        *by_name.entry((scope, name)).or_insert_with(declare)
    }

    fn declare_parameter(&mut self, name: Option<ConstantId>, anonymous: &[u8]) -> LocalId {
        let local = self.declare(name.map_or(anonymous, |name| name.as_slice()));
        self.current().parameters.push(local);
        local
    }

    fn resolve(&mut self, text: &[u8]) -> LocalId {
        let (scope, name) = (self.current().id, self.names.intern(text));
        self.found.resolve(scope, name).unwrap_or_else(|| self.declare(text))
    }

    fn read(&mut self, name: &[u8]) {
        let local = self.resolve(name);
        self.found.locals[local].plain_reads += 1;
        self.reach(local);
    }

    /// Notes a capture if the local belongs to an outer scope.
    fn reach(&mut self, local: LocalId) {
        let scope = self.current().id;
        let local = &mut self.found.locals[local];
        if local.scope == scope {
            return;
        }
        let owner = self.open.iter().rfind(|open| open.id == local.scope);
        let open_loop = owner.and_then(|owner| owner.open_loop);
        local.is_cell |= open_loop.is_some() && open_loop == local.assigned_in_loop;
        local.is_captured = true;
    }

    fn assign(&mut self, name: ConstantId, in_operand: bool) {
        let local = self.resolve(name.as_slice());
        self.reach(local);
        let open_loop = self.current().open_loop;
        let local = &mut self.found.locals[local];
        local.is_cell |= local.is_captured;
        local.is_assigned = true;
        local.is_volatile |= in_operand;
        local.assigned_in_loop = open_loop;
    }

    /// Visits an assignment node's value, and then the assignment itself.
    fn write(&mut self, name: ConstantId, value: Node) {
        self.visit(&value);
        if let Some(text) = literal_text(&value).filter(|_| !self.is_core) {
            self.assigned_texts.insert(self.names.intern(name.as_slice()), text);
        }
        self.assign(name, self.in_operand[self.in_operand.len() - 2]);
    }

    fn use_last_match(&mut self) {
        let is_core = self.is_core;
        let home = self.home();
        home.passes_frame = true;
        home.takes_frame = is_core;
    }

    fn use_global(&mut self, name: ConstantId) {
        if MatchAliases::is_in_frame(self.aliases.original(name.as_slice())) {
            self.use_last_match();
        }
    }

    fn repeat(&mut self) {
        let scope = self.current().id;
        self.found.scopes[scope].repeats = true;
    }

    fn note_evaluation(&mut self, call: &prism::CallNode) {
        // Taking the text out ends the descent into one that evaluates itself.
        let text_of = |node: &Node| match node.as_local_variable_read_node() {
            Some(read) => self.assigned_texts.remove(&self.names.find(read.name().as_slice())?),
            None => literal_text(node),
        };
        let mut evaluations: Vec<Evaluation> =
            Evaluation::of_call(call, text_of).into_iter().collect();
        let lines = call.location().start_line()..=call.location().end_line();
        for (_, text) in self.expected_texts.extract_if(.., |(line, _)| lines.contains(line)) {
            evaluations.extend(Evaluation::of_call(call, |_| Some(text.into_bytes())));
        }
        for evaluation in evaluations.into_iter().take(MOST_TEXTS_PER_CALL) {
            self.survey_evaluation(call, evaluation);
        }
    }

    fn survey_evaluation(&mut self, call: &prism::CallNode, mut evaluation: Evaluation) {
        let outer = self.current().id;
        let name_of = |local| self.names.bytes(self.found.locals[local].name).to_vec();
        evaluation.outer_locals =
            self.found.visible_locals(outer).into_iter().map(name_of).collect();
        evaluation.scope = self.found.scopes.next_id();
        evaluation.parse(|parsed| {
            let root = parsed.node().as_program_node().filter(|_| parsed.is_success());
            let locals = root.as_ref().map(prism::ProgramNode::locals);
            self.in_scope(BodyKind::Block, None, locals, |survey| {
                survey.visit_optional(root.map(|root| root.statements().as_node()));
            });
        });
        self.found
            .evaluations
            .entry((outer, call.location().start()))
            .or_default()
            .push(evaluation);
    }

    fn note_listed_text(&mut self, element: &Node) {
        let Some(text) = literal_text(element).filter(|_| !self.is_core) else { return };
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"/_-.".contains(byte);
        if text.first().is_some_and(u8::is_ascii_alphabetic) && text.iter().all(is_in_name) {
            self.found.listed_texts.extend(String::from_utf8(text));
        }
    }

    fn note_frame(&mut self, call: &prism::CallNode) {
        let name = call.name().as_slice();
        if !self.is_core {
            match frame_need(call, self.home().kind) {
                FrameNeed::LastMatch => self.use_last_match(),
                FrameNeed::Locals => {
                    let (scope, name) = (self.current().id, self.names.intern(name));
                    self.calls_with_locals.push((scope, name, call.location().start()));
                    self.note_evaluation(call);
                }
                FrameNeed::Nothing | FrameNeed::Scope => {}
            }
        } else if has_receiver_named(call, b"Primitive") {
            match name {
                b"pass_frame" => self.use_last_match(),
                b"caller_frame" | b"match_wanted?" => self.home().takes_frame = true,
                _ => {}
            }
        }
    }

    fn discount_final_splat(&mut self, arguments: Option<prism::ArgumentsNode>) {
        let splatted = arguments
            .filter(|arguments| !arguments.is_contains_multiple_splats())
            .and_then(|arguments| arguments.arguments().last()?.as_splat_node()?.expression());
        if let Some(read) = splatted.and_then(|node| node.as_local_variable_read_node()) {
            let local = self.resolve(read.name().as_slice());
            self.found.locals[local].plain_reads -= 1;
        }
    }
}
