//! One walk over a file, in evaluation order, that fills in `Scopes`.
//!
//! A captured local is copied into closures if no assignment can follow a
//! capture. Otherwise it lives in a cell.

use ruby_prism::{self as prism, ConstantId, ConstantList, Node, Visit};
use rustc_hash::FxHashSet;

use super::{
    ANONYMOUS_BLOCK, ANONYMOUS_KEYWORDS, ANONYMOUS_REST, FrameNeed, IT, Local, LocalId, Scope,
    ScopeId, Scopes, frame_need,
};
use crate::hir::BodyKind;
use crate::names::{Name, Names};
use crate::syntax::has_receiver_named;

pub fn survey(program: &prism::ProgramNode, names: &mut Names, is_core: bool) -> Scopes {
    let mut survey = Survey {
        found: Scopes::default(),
        names,
        is_core,
        open: Vec::new(),
        in_operand: Vec::new(),
        calls_with_locals: Vec::new(),
        defined_methods: FxHashSet::default(),
    };
    survey.in_scope(BodyKind::File, None, Some(program.locals()), |survey| {
        survey.visit_statements_node(&program.statements());
    });
    survey.finish()
}

struct Survey<'a> {
    found: Scopes,
    names: &'a mut Names,
    is_core: bool,
    open: Vec<OpenScope>,
    /// For each node being visited: whether its children run while other operands wait.
    in_operand: Vec<bool>,
    /// The scope, method name and offset of each call such as `binding`.
    calls_with_locals: Vec<(ScopeId, Name, u32)>,
    defined_methods: FxHashSet<Name>,
}

struct OpenScope {
    id: ScopeId,
    /// Where the outermost open loop starts.
    open_loop: Option<u32>,
    parameters: Vec<LocalId>,
}

impl Survey<'_> {
    fn finish(mut self) -> Scopes {
        // A file that defines its own `eval` means that one.
        for (scope, name, offset) in self.calls_with_locals {
            if self.defined_methods.contains(&name) {
                continue;
            }
            self.found.calls_with_locals.insert(offset);
            let home = self.found.scopes[scope].home;
            self.found.scopes[home].passes_frame = true;
            for local in self.found.visible_locals(scope) {
                self.found.locals[local].is_cell = true;
            }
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
        self.found.by_offset.extend(offset.map(|offset| (offset, id)));
        self.open.push(OpenScope { id, open_loop: None, parameters: Vec::new() });
        for name in locals.iter().flatten() {
            let local = self.declare(name.as_slice());
            self.found.scopes[id].named_locals.push(local);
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
        self.assign(name, self.in_operand[self.in_operand.len() - 2]);
    }

    fn use_last_match(&mut self) {
        let is_core = self.is_core;
        let home = self.home();
        home.passes_frame = true;
        home.takes_frame = is_core;
    }

    fn use_global(&mut self, name: ConstantId) {
        if matches!(name.as_slice(), b"$~" | b"$_") {
            self.use_last_match();
        }
    }

    fn repeat(&mut self) {
        let scope = self.current().id;
        self.found.scopes[scope].repeats = true;
    }

    fn note_frame(&mut self, call: &prism::CallNode) {
        let name = call.name().as_slice();
        if !self.is_core {
            match frame_need(call) {
                FrameNeed::LastMatch => self.use_last_match(),
                FrameNeed::Locals => {
                    let (scope, name) = (self.current().id, self.names.intern(name));
                    self.calls_with_locals.push((scope, name, call.location().start()));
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
}

/// Whether the node holds no earlier value while one of its children runs.
fn holds_no_operands(node: &Node) -> bool {
    matches!(
        node,
        Node::StatementsNode { .. }
            | Node::ParenthesesNode { .. }
            | Node::IfNode { .. }
            | Node::UnlessNode { .. }
            | Node::ElseNode { .. }
            | Node::AndNode { .. }
            | Node::OrNode { .. }
            | Node::WhileNode { .. }
            | Node::UntilNode { .. }
            | Node::CaseNode { .. }
            | Node::WhenNode { .. }
            | Node::CaseMatchNode { .. }
            | Node::InNode { .. }
            | Node::BeginNode { .. }
            | Node::LocalVariableWriteNode { .. }
            | Node::MultiWriteNode { .. }
    )
}

impl<'pr> Visit<'pr> for Survey<'_> {
    fn visit_branch_node_enter(&mut self, node: Node<'pr>) {
        let inherited = self.in_operand.last() == Some(&true);
        self.in_operand.push(inherited || !holds_no_operands(&node));
    }

    fn visit_branch_node_leave(&mut self) {
        self.in_operand.pop();
    }

    fn visit_def_node(&mut self, node: &prism::DefNode<'pr>) {
        self.defined_methods.insert(self.names.intern(node.name().as_slice()));
        self.visit_optional(node.receiver());
        let offset = Some(node.location().start());
        self.in_scope(BodyKind::Method, offset, Some(node.locals()), |survey| {
            survey.visit_optional(node.parameters().map(|parameters| parameters.as_node()));
            survey.visit_optional(node.body());
        });
    }

    fn visit_class_node(&mut self, node: &prism::ClassNode<'pr>) {
        self.visit(&node.constant_path());
        self.visit_optional(node.superclass());
        let offset = Some(node.location().start());
        self.in_scope(BodyKind::Class, offset, Some(node.locals()), |survey| {
            survey.visit_optional(node.body());
        });
    }

    fn visit_module_node(&mut self, node: &prism::ModuleNode<'pr>) {
        self.visit(&node.constant_path());
        let offset = Some(node.location().start());
        self.in_scope(BodyKind::Class, offset, Some(node.locals()), |survey| {
            survey.visit_optional(node.body());
        });
    }

    fn visit_singleton_class_node(&mut self, node: &prism::SingletonClassNode<'pr>) {
        self.visit(&node.expression());
        let offset = Some(node.location().start());
        self.in_scope(BodyKind::Class, offset, Some(node.locals()), |survey| {
            survey.visit_optional(node.body());
        });
    }

    fn visit_block_node(&mut self, node: &prism::BlockNode<'pr>) {
        let offset = Some(node.location().start());
        self.in_scope(BodyKind::Block, offset, Some(node.locals()), |survey| {
            prism::visit_block_node(survey, node);
        });
    }

    fn visit_lambda_node(&mut self, node: &prism::LambdaNode<'pr>) {
        let offset = Some(node.location().start());
        self.in_scope(BodyKind::Block, offset, Some(node.locals()), |survey| {
            prism::visit_lambda_node(survey, node);
        });
    }

    fn visit_for_node(&mut self, node: &prism::ForNode<'pr>) {
        self.visit(&node.collection());
        self.in_scope(BodyKind::Block, Some(node.location().start()), None, |survey| {
            survey.visit(&node.index());
            survey.visit_optional(node.statements().map(|statements| statements.as_node()));
        });
    }

    fn visit_post_execution_node(&mut self, node: &prism::PostExecutionNode<'pr>) {
        self.in_scope(BodyKind::Block, Some(node.location().start()), None, |survey| {
            prism::visit_post_execution_node(survey, node);
        });
    }

    fn visit_while_node(&mut self, node: &prism::WhileNode<'pr>) {
        self.in_loop(node.location().start(), |survey| prism::visit_while_node(survey, node));
    }

    fn visit_until_node(&mut self, node: &prism::UntilNode<'pr>) {
        self.in_loop(node.location().start(), |survey| prism::visit_until_node(survey, node));
    }

    fn visit_retry_node(&mut self, _: &prism::RetryNode<'pr>) {
        self.repeat();
    }

    fn visit_redo_node(&mut self, _: &prism::RedoNode<'pr>) {
        self.repeat();
    }

    fn visit_when_node(&mut self, node: &prism::WhenNode<'pr>) {
        self.in_operand.push(true);
        node.conditions().iter().for_each(|condition| self.visit(&condition));
        self.in_operand.pop();
        self.visit_optional(node.statements().map(|statements| statements.as_node()));
    }

    fn visit_required_parameter_node(&mut self, node: &prism::RequiredParameterNode<'pr>) {
        self.declare_parameter(Some(node.name()), b"");
    }

    fn visit_optional_parameter_node(&mut self, node: &prism::OptionalParameterNode<'pr>) {
        self.declare_parameter(Some(node.name()), b"");
        self.visit(&node.value());
        self.assign(node.name(), false);
    }

    fn visit_required_keyword_parameter_node(
        &mut self,
        node: &prism::RequiredKeywordParameterNode<'pr>,
    ) {
        self.declare_parameter(Some(node.name()), b"");
    }

    fn visit_optional_keyword_parameter_node(
        &mut self,
        node: &prism::OptionalKeywordParameterNode<'pr>,
    ) {
        self.declare_parameter(Some(node.name()), b"");
        self.visit(&node.value());
        self.assign(node.name(), false);
    }

    fn visit_rest_parameter_node(&mut self, node: &prism::RestParameterNode<'pr>) {
        self.declare_parameter(node.name(), ANONYMOUS_REST);
    }

    fn visit_keyword_rest_parameter_node(&mut self, node: &prism::KeywordRestParameterNode<'pr>) {
        self.declare_parameter(node.name(), ANONYMOUS_KEYWORDS);
    }

    fn visit_block_parameter_node(&mut self, node: &prism::BlockParameterNode<'pr>) {
        let local = self.declare(node.name().map_or(ANONYMOUS_BLOCK, |name| name.as_slice()));
        self.found.locals[local].is_block_parameter = true;
    }

    fn visit_forwarding_parameter_node(&mut self, _: &prism::ForwardingParameterNode<'pr>) {
        self.declare_parameter(None, ANONYMOUS_REST);
        self.declare_parameter(None, ANONYMOUS_KEYWORDS);
    }

    fn visit_it_parameters_node(&mut self, _: &prism::ItParametersNode<'pr>) {
        self.declare(IT);
    }

    fn visit_numbered_parameters_node(&mut self, node: &prism::NumberedParametersNode<'pr>) {
        for number in 1..=node.maximum() {
            self.declare(format!("_{number}").as_bytes());
        }
    }

    fn visit_local_variable_read_node(&mut self, node: &prism::LocalVariableReadNode<'pr>) {
        self.read(node.name().as_slice());
    }

    fn visit_forwarding_arguments_node(&mut self, _: &prism::ForwardingArgumentsNode<'pr>) {
        self.read(ANONYMOUS_REST);
    }

    fn visit_forwarding_super_node(&mut self, node: &prism::ForwardingSuperNode<'pr>) {
        let scope = self.current().id;
        let home = self.found.scopes[scope].home;
        let home = self.open.iter().rfind(|open| open.id == home);
        for parameter in home.map_or_else(Vec::new, |home| home.parameters.clone()) {
            self.reach(parameter);
        }
        prism::visit_forwarding_super_node(self, node);
    }

    fn visit_local_variable_write_node(&mut self, node: &prism::LocalVariableWriteNode<'pr>) {
        self.write(node.name(), node.value());
    }

    fn visit_local_variable_and_write_node(
        &mut self,
        node: &prism::LocalVariableAndWriteNode<'pr>,
    ) {
        self.write(node.name(), node.value());
    }

    fn visit_local_variable_or_write_node(&mut self, node: &prism::LocalVariableOrWriteNode<'pr>) {
        self.write(node.name(), node.value());
    }

    fn visit_local_variable_operator_write_node(
        &mut self,
        node: &prism::LocalVariableOperatorWriteNode<'pr>,
    ) {
        self.write(node.name(), node.value());
    }

    fn visit_local_variable_target_node(&mut self, node: &prism::LocalVariableTargetNode<'pr>) {
        self.assign(node.name(), self.in_operand.last() == Some(&true));
    }

    fn visit_multi_write_node(&mut self, node: &prism::MultiWriteNode<'pr>) {
        self.visit(&node.value());
        for target in node.lefts().iter().chain(node.rest()).chain(node.rights().iter()) {
            self.visit(&target);
        }
    }

    fn visit_call_node(&mut self, node: &prism::CallNode<'pr>) {
        self.note_frame(node);
        prism::visit_call_node(self, node);
        self.discount_final_splat(node.arguments());
    }

    fn visit_yield_node(&mut self, node: &prism::YieldNode<'pr>) {
        prism::visit_yield_node(self, node);
        self.discount_final_splat(node.arguments());
    }

    fn visit_global_variable_read_node(&mut self, node: &prism::GlobalVariableReadNode<'pr>) {
        self.use_global(node.name());
    }

    fn visit_global_variable_write_node(&mut self, node: &prism::GlobalVariableWriteNode<'pr>) {
        self.use_global(node.name());
        self.visit(&node.value());
    }

    fn visit_back_reference_read_node(&mut self, _: &prism::BackReferenceReadNode<'pr>) {
        self.use_last_match();
    }

    fn visit_numbered_reference_read_node(&mut self, _: &prism::NumberedReferenceReadNode<'pr>) {
        self.use_last_match();
    }

    fn visit_match_last_line_node(&mut self, _: &prism::MatchLastLineNode<'pr>) {
        self.use_last_match();
    }

    fn visit_interpolated_match_last_line_node(
        &mut self,
        node: &prism::InterpolatedMatchLastLineNode<'pr>,
    ) {
        self.use_last_match();
        prism::visit_interpolated_match_last_line_node(self, node);
    }

    fn visit_match_write_node(&mut self, node: &prism::MatchWriteNode<'pr>) {
        self.use_last_match();
        prism::visit_match_write_node(self, node);
    }
}

impl Survey<'_> {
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
