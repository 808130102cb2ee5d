//! Parameter lists: their description for the binder, and the code that follows binding.

use ruby_prism::{ConstantId, Node, ParametersNode};

use super::variables::Variable;
use super::{Dest, Lowerer};
use crate::hir::{BodyKind, Keyword, Literal, Op, ParamKind, Var};
use crate::names::Name;
use crate::scopes::{ANONYMOUS_BLOCK, ANONYMOUS_KEYWORDS, ANONYMOUS_REST, IT, LocalId};
use crate::syntax::{is_bare_call, match_node};

/// A parameter, as a bare `super` passes it on.
#[derive(Clone, Copy)]
pub enum Passed {
    Positional(Variable),
    Rest(Variable),
    Keyword(Name, Variable),
    KeywordRest(Variable),
    Forwarded,
}

/// What is left to do once every parameter has its variable.
#[derive(Default)]
struct Pending<'pr> {
    patterns: Vec<(Var, Node<'pr>)>,
    defaults: Vec<(Var, Variable, Node<'pr>)>,
}

impl Lowerer<'_, '_> {
    pub(super) fn block_parameters(&mut self, node: &Node) {
        match_node!(node, {
            as_block_parameters_node(node) => {
                if let Some(parameters) = node.parameters() {
                    self.parameters(&parameters);
                    self.choose_block_binding(&parameters);
                }
            },
            as_numbered_parameters_node(node) => {
                for number in 1..=node.maximum() {
                    let (var, _) = self.parameter(ParamKind::Required, format!("_{number}"));
                    self.body.hir.params.required.push(var);
                }
                self.body.hir.params.spreads = node.maximum() > 1;
            },
            _ => {
                let (var, _) = self.parameter(ParamKind::Required, IT);
                self.body.hir.params.required.push(var);
                self.body.hir.params.reflected[0].1 = None;
            },
        });
    }

    fn choose_block_binding(&mut self, node: &ParametersNode) {
        let packed = self.intern("packed");
        let params = &mut self.body.hir.params;
        let positional = params.required.len() + params.optional.len() + params.post.len();
        params.spreads = positional > 1 || (positional == 1 && node.rest().is_some());
        params.packs = self.is_core
            && !params.spreads
            && params.reflected == [(ParamKind::Required, Some(packed))];
    }

    pub(super) fn parameters(&mut self, node: &ParametersNode) {
        let mut pending = Pending::default();
        for required in &node.requireds() {
            let var = self.required_parameter(required, &mut pending);
            self.body.hir.params.required.push(var);
        }
        for optional in node.optionals().iter().filter_map(|node| node.as_optional_parameter_node())
        {
            let (var, variable) = self.parameter(ParamKind::Optional, optional.name().as_slice());
            self.body.hir.params.optional.push(var);
            self.body.passed.push(Passed::Positional(variable));
            pending.defaults.push((var, variable, optional.value()));
        }
        if let Some(rest) = node.rest().and_then(|rest| rest.as_rest_parameter_node()) {
            self.rest_parameter(name_or(rest.name(), ANONYMOUS_REST), node);
        }
        for post in &node.posts() {
            let var = self.required_parameter(post, &mut pending);
            self.body.hir.params.post.push(var);
        }
        self.keyword_parameters(node, &mut pending);
        if let Some(block) = node.block().and_then(|block| block.as_block_parameter_node()) {
            self.block_parameter(name_or(block.name(), ANONYMOUS_BLOCK));
        }

        for (var, pattern) in pending.patterns {
            self.assign_to(&pattern, var);
        }
        for (var, variable, default) in pending.defaults {
            self.default_value(var, variable, &default);
        }
    }

    fn reflect(&mut self, kind: ParamKind, name: &[u8]) {
        let name = self.intern(name);
        self.body.hir.params.reflected.push((kind, Some(name)));
    }

    /// The variable that binding sets, and the one that has the parameter's present value.
    fn parameter(&mut self, kind: ParamKind, name: impl AsRef<[u8]>) -> (Var, Variable) {
        self.reflect(kind, name.as_ref());
        let (var, local) = (self.body.new_var(), self.local(name.as_ref()));
        if self.body.variables.contains_key(&Variable::Local(local)) {
            // Of several parameters named `_`, the first is the local.
            return (var, Variable::Parameter(var));
        }
        self.bind_local(local, Some(var));
        (var, Variable::Local(local))
    }

    fn required_parameter<'pr>(&mut self, node: Node<'pr>, pending: &mut Pending<'pr>) -> Var {
        let (var, variable) = match node.as_required_parameter_node() {
            Some(named) => self.parameter(ParamKind::Required, named.name().as_slice()),
            None => {
                let var = self.body.new_var();
                self.body.hir.params.reflected.push((ParamKind::Required, None));
                pending.patterns.push((var, node));
                (var, Variable::Parameter(var))
            }
        };
        self.body.passed.push(Passed::Positional(variable));
        var
    }

    fn rest_parameter(&mut self, name: &[u8], list: &ParametersNode) {
        let local = self.local(name);
        if self.is_only_forwarded(local, list) && name != ANONYMOUS_REST {
            self.reflect(ParamKind::Rest, name);
            self.body.hir.params.forwards = true;
        } else {
            self.collecting_rest(name);
        }
    }

    fn is_only_forwarded(&self, rest: LocalId, list: &ParametersNode) -> bool {
        let rest = &self.scopes.locals[rest];
        let stands_alone = self.body.hir.params.reflected.is_empty()
            && list.posts().is_empty()
            && list.keywords().is_empty()
            && list.keyword_rest().is_none();
        let is_untouched = rest.plain_reads == 0 && !rest.is_captured && !rest.is_assigned;
        self.is_core && self.body.hir.kind == BodyKind::Block && stands_alone && is_untouched
    }

    fn collecting_rest(&mut self, name: &[u8]) {
        let (var, variable) = self.parameter(ParamKind::Rest, name);
        self.body.hir.params.rest = Some(var);
        self.body.passed.push(Passed::Rest(variable));
    }

    fn keyword_parameters<'pr>(&mut self, list: &ParametersNode<'pr>, pending: &mut Pending<'pr>) {
        let keywords = list.keywords();
        for node in keywords.iter().filter_map(|node| node.as_required_keyword_parameter_node()) {
            self.keyword_parameter(ParamKind::RequiredKeyword, node.name());
        }
        for node in keywords.iter().filter_map(|node| node.as_optional_keyword_parameter_node()) {
            let (var, variable) = self.keyword_parameter(ParamKind::OptionalKeyword, node.name());
            pending.defaults.push((var, variable, node.value()));
        }
        let Some(rest) = list.keyword_rest() else { return };
        match_node!(rest, {
            as_keyword_rest_parameter_node(rest) => {
                self.keyword_rest(name_or(rest.name(), ANONYMOUS_KEYWORDS));
            },
            as_forwarding_parameter_node(_) => self.forwarding_parameter(),
            _ => {
                self.body.hir.params.refuses_keywords = true;
                self.body.hir.params.reflected.push((ParamKind::NoKeywords, None));
            },
        });
    }

    fn keyword_parameter(&mut self, kind: ParamKind, name: ConstantId) -> (Var, Variable) {
        let (var, variable) = self.parameter(kind, name.as_slice());
        let (name, required) = (self.name(name), kind == ParamKind::RequiredKeyword);
        self.body.hir.params.keywords.push(Keyword { name, var, required });
        self.body.passed.push(Passed::Keyword(name, variable));
        (var, variable)
    }

    fn keyword_rest(&mut self, name: &[u8]) {
        let (var, variable) = self.parameter(ParamKind::KeywordRest, name);
        self.body.hir.params.keyword_rest = Some(var);
        self.body.passed.push(Passed::KeywordRest(variable));
    }

    /// `...`, which is `*, **, &` if a block uses it.
    fn forwarding_parameter(&mut self) {
        let rest = self.local(ANONYMOUS_REST);
        if self.scopes.locals[rest].is_captured || !self.body.hir.params.optional.is_empty() {
            self.collecting_rest(ANONYMOUS_REST);
            self.keyword_rest(ANONYMOUS_KEYWORDS);
        } else {
            self.reflect(ParamKind::Rest, ANONYMOUS_REST);
            self.reflect(ParamKind::KeywordRest, ANONYMOUS_KEYWORDS);
            self.body.hir.params.forwards = true;
            self.body.passed.push(Passed::Forwarded);
        }
        self.reflect(ParamKind::Block, ANONYMOUS_BLOCK);
    }

    fn block_parameter(&mut self, name: &[u8]) {
        self.reflect(ParamKind::Block, name);
        let (local, block) = (self.local(name), self.body.emit_in_prologue(Op::BlockValue));
        self.bind_local(local, Some(block));
    }

    fn default_value(&mut self, argument: Var, variable: Variable, default: &Node) {
        let is_marker =
            default.as_call_node().is_some_and(|call| is_bare_call(&call, b"undefined"));
        if self.is_core && is_marker {
            return;
        }
        let done = self.body.new_block();
        let is_missing = self.primitive("is_undefined", &[argument]);
        self.body.jump_unless(is_missing, done);
        if let Variable::Local(local) = variable {
            // The default may read its own parameter, and must not see the marker.
            if self.constant_literal(default).is_none() {
                self.write_local(local, Op::Literal(Literal::Nil));
            }
            self.assign_local(local, default);
        } else {
            self.deliver(default, Dest::Into(argument));
        }
        self.body.continue_in(done);
    }
}

fn name_or<'a>(name: Option<ConstantId<'a>>, anonymous: &'a [u8]) -> &'a [u8] {
    name.map_or(anonymous, |name| name.as_slice())
}
