//! What the survey does at each kind of node.

use ruby_prism::{self as prism, Node, Visit};

use super::Survey;
use crate::hir::BodyKind;
use crate::scopes::{ANONYMOUS_BLOCK, ANONYMOUS_KEYWORDS, ANONYMOUS_REST, IT};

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

    fn visit_array_node(&mut self, node: &prism::ArrayNode<'pr>) {
        node.elements().iter().for_each(|element| self.note_listed_text(&element));
        prism::visit_array_node(self, node);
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
