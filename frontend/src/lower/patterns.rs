//! Pattern matching. The code for a pattern goes on if it matches.

use ruby_prism::{
    ArrayPatternNode, CaseMatchNode, FindPatternNode, HashPatternNode, MatchPredicateNode,
    MatchRequiredNode, Node, NodeList,
};

use super::{Dest, Lowerer};
use crate::hir::{BlockId, Literal, Op, Var};
use crate::names::Name;
use crate::syntax::{match_node, sole_statement};

#[derive(Clone, Copy)]
enum Failure {
    Jump(BlockId),
    /// Raises an error that says why this value does not match its only pattern.
    Raise(Var),
}

#[derive(Clone, Copy)]
struct Subject {
    value: Var,
    /// Shares the result of `deconstruct` between patterns. It starts as undefined.
    deconstructed: Option<Var>,
}

impl From<Var> for Subject {
    fn from(value: Var) -> Self {
        Self { value, deconstructed: None }
    }
}

impl Lowerer<'_, '_> {
    /// A pattern may assign the local that it is matching.
    fn subject(&mut self, node: Option<Node>) -> Var {
        let value = self.optional_value(node);
        self.body.snapshot(value)
    }

    pub(super) fn match_predicate(&mut self, node: &MatchPredicateNode, otherwise: BlockId) {
        let value = self.subject(Some(node.value()));
        self.pattern(&node.pattern(), value.into(), Failure::Jump(otherwise));
    }

    pub(super) fn match_required(&mut self, node: &MatchRequiredNode) -> Op {
        let value = self.subject(Some(node.value()));
        self.pattern(&node.pattern(), value.into(), Failure::Raise(value));
        Op::Literal(Literal::Nil)
    }

    pub(super) fn case_in(&mut self, node: &CaseMatchNode, dest: Dest) {
        let value = self.subject(node.predicate());
        let has_several = node.conditions().len() > 1;
        let deconstructed = has_several.then(|| self.body.literal(Literal::Undefined));
        let explains = !has_several && node.else_clause().is_none();
        let done = self.body.new_block();
        for clause in node.conditions().iter().filter_map(|clause| clause.as_in_node()) {
            let next = self.body.new_block();
            let failure = if explains { Failure::Raise(value) } else { Failure::Jump(next) };
            self.pattern(&clause.pattern(), Subject { value, deconstructed }, failure);
            self.statements(clause.statements(), dest);
            self.body.jump(done);
            self.body.start(next);
        }
        match node.else_clause() {
            Some(clause) => self.statements(clause.statements(), dest),
            None => self.raise_through("raise_no_matching_pattern", &[value]),
        }
        self.body.continue_in(done);
    }

    fn pattern(&mut self, node: &Node, subject: Subject, failure: Failure) {
        if let Some(inner) = sole_statement(node) {
            return self.pattern(&inner, subject, failure);
        }
        let value = subject.value;
        match_node!(node, {
            as_local_variable_target_node(_) => self.assign_to(node, value),
            as_implicit_node(node) => self.pattern(&node.value(), subject, failure),
            as_array_pattern_node(node) => self.array_pattern(&node, subject, failure),
            as_find_pattern_node(node) => self.find_pattern(&node, subject, failure),
            as_hash_pattern_node(node) => self.hash_pattern(&node, value, failure),
            as_capture_pattern_node(node) => {
                self.pattern(&node.value(), subject, failure);
                self.assign_to(&node.target().as_node(), value);
            },
            as_alternation_pattern_node(node) => {
                let second = self.body.new_block();
                self.pattern(&node.left(), subject, Failure::Jump(second));
                self.alternatively(second, |this| this.pattern(&node.right(), subject, failure));
            },
            as_if_node(node) => {
                self.guarded_pattern(node.statements(), subject, failure);
                let guard = node.predicate();
                self.check_with(failure, "guard", &[], |this, no| this.require(&guard, no));
            },
            as_unless_node(node) => {
                self.guarded_pattern(node.statements(), subject, failure);
                let guard = node.predicate();
                self.check_with(failure, "guard", &[], |this, no| this.require_not(&guard, no));
            },
            as_pinned_variable_node(node) => self.value_pattern(&node.variable(), value, failure),
            as_pinned_expression_node(node) => {
                self.value_pattern(&node.expression(), value, failure);
            },
            _ => self.value_pattern(node, value, failure),
        });
    }

    fn guarded_pattern(
        &mut self,
        statements: Option<ruby_prism::StatementsNode>,
        subject: Subject,
        failure: Failure,
    ) {
        if let Some(pattern) = statements.and_then(|statements| statements.body().first()) {
            self.pattern(&pattern, subject, failure);
        }
    }

    /// Fails unless `condition` holds. `Core.raise_pattern_mismatch` words the reason.
    fn check(&mut self, condition: Var, failure: Failure, reason: &str, details: &[Var]) {
        self.check_with(failure, reason, details, |this, no| this.body.jump_unless(condition, no));
    }

    fn check_with(
        &mut self,
        failure: Failure,
        reason: &str,
        details: &[Var],
        test: impl FnOnce(&mut Self, BlockId),
    ) {
        match failure {
            Failure::Jump(target) => test(self, target),
            Failure::Raise(whole) => {
                let raise = self.body.new_block();
                test(self, raise);
                self.alternatively(raise, |this| {
                    let reason = this.intern(reason);
                    let args = [&[whole, this.symbol(reason)], details].concat();
                    this.raise_through("raise_pattern_mismatch", &args);
                });
            }
        }
    }

    fn value_pattern(&mut self, node: &Node, value: Var, failure: Failure) {
        let pattern = self.read_only_value(node);
        let matches = self.send(pattern, "===", &[value]);
        self.check(matches, failure, "case_equality", &[pattern, value]);
    }

    /// Tests the constant before the brackets, and gives the subject's Array and its size.
    fn deconstruct(
        &mut self,
        constant: Option<Node>,
        subject: Subject,
        failure: Failure,
    ) -> (Var, Var) {
        if let Some(constant) = constant {
            self.value_pattern(&constant, subject.value, failure);
        }
        let done = self.body.new_block();
        if let Some(shared) = subject.deconstructed {
            let is_first_use = self.primitive("is_undefined", &[shared]);
            self.body.jump_unless(is_first_use, done);
        }
        let array = subject.deconstructed.unwrap_or_else(|| self.body.new_var());
        let call = self.helper_op("array_for_pattern", &[subject.value]);
        self.body.assign(array, call);
        self.body.continue_in(done);
        let is_array = self.primitive("is_array", &[array]);
        self.check(is_array, failure, "deconstruct", &[subject.value]);
        (array, self.primitive("array_size", &[array]))
    }

    fn check_length(&mut self, array: Var, size: Var, least: usize, open: bool, failure: Failure) {
        let least = self.body.integer(least as i64);
        let (test, reason) =
            if open { ("fixnum_less_or_equal", "least_length") } else { ("is_same", "length") };
        let fits = self.primitive(test, &[least, size]);
        self.check(fits, failure, reason, &[array, least]);
    }

    fn array_pattern(&mut self, node: &ArrayPatternNode, subject: Subject, failure: Failure) {
        let (array, size) = self.deconstruct(node.constant(), subject, failure);
        let (before, after) = (node.requireds().len(), node.posts().len());
        self.check_length(array, size, before + after, node.rest().is_some(), failure);
        self.item_patterns(&node.requireds(), array, 0, failure);
        if let Some(target) = node.rest().and_then(|rest| rest.as_splat_node()?.expression()) {
            let [before, after] = [before, after].map(|count| self.body.integer(count as i64));
            self.assign_middle(&target, array, before, after);
        }
        self.item_patterns(&node.posts(), array, -(after as i64), failure);
    }

    fn item_patterns(&mut self, patterns: &NodeList, array: Var, first: i64, failure: Failure) {
        for (index, pattern) in (first..).zip(patterns) {
            let index = self.body.integer(index);
            let item = self.primitive("array_entry", &[array, index]);
            self.pattern(&pattern, item.into(), failure);
        }
    }

    fn assign_middle(&mut self, target: &Node, array: Var, before: Var, after: Var) {
        let middle = self.primitive("array_middle", &[array, before, after]);
        self.assign_to(target, middle);
    }

    fn find_pattern(&mut self, node: &FindPatternNode, subject: Subject, failure: Failure) {
        let (array, size) = self.deconstruct(node.constant(), subject, failure);
        let count = node.requireds().len();
        self.check_length(array, size, count, true, failure);
        let [start, zero, one, count] = [0, 0, 1, count as i64].map(|n| self.body.integer(n));

        let (attempt, advance) = (self.body.label(), self.body.new_block());
        let end = self.primitive("fixnum_add", &[start, count]);
        let fits = self.primitive("fixnum_less_or_equal", &[end, size]);
        self.check(fits, failure, "find", &[array]);
        for (offset, pattern) in (0..).zip(&node.requireds()) {
            let offset = self.body.integer(offset);
            let index = self.primitive("fixnum_add", &[start, offset]);
            let item = self.primitive("array_entry", &[array, index]);
            self.pattern(&pattern, item.into(), Failure::Jump(advance));
        }
        self.alternatively(advance, |this| {
            let next = this.primitive_op("fixnum_add", &[start, one]);
            this.body.assign(start, next);
            this.body.jump(attempt);
        });

        if let Some(target) = node.left().expression() {
            let after = self.primitive("fixnum_subtract", &[size, start]);
            self.assign_middle(&target, array, zero, after);
        }
        if let Some(target) = node.right().expression() {
            self.assign_middle(&target, array, end, zero);
        }
    }

    fn hash_pattern(&mut self, node: &HashPatternNode, value: Var, failure: Failure) {
        if let Some(constant) = node.constant() {
            self.value_pattern(&constant, value, failure);
        }
        let pairs = self.keyed_patterns(node);
        let rest = node.rest();
        let rest_target = rest.as_ref().and_then(|rest| rest.as_assoc_splat_node()?.value());
        let refuses_others = match &rest {
            Some(rest) => rest.as_no_keywords_parameter_node().is_some(),
            None => pairs.is_empty(),
        };
        let keys = self.once(|this| {
            let keys = pairs.iter().map(|&(name, _)| this.symbol(name)).collect();
            Op::NewArray(keys)
        });
        let keys = self.body.operand(keys);
        let wants_all = rest_target.is_some() || pairs.is_empty();
        let wanted = if wants_all { self.body.literal(Literal::Nil) } else { keys };
        let hash = self.helper("hash_for_pattern", &[value, wanted]);
        self.check(hash, failure, "deconstruct_keys", &[value]);

        for (name, pattern) in &pairs {
            let key = self.symbol(*name);
            let has_key = self.send(hash, "key?", &[key]);
            self.check(has_key, failure, "key", &[hash, key]);
            let item = self.send(hash, "[]", &[key]);
            self.pattern(pattern, item.into(), failure);
        }
        if rest_target.is_none() && !refuses_others {
            return;
        }
        let others = self.helper("other_pairs", &[hash, keys]);
        if let Some(target) = rest_target {
            self.assign_to(&target, others);
        } else {
            let is_empty = self.send(others, "empty?", &[]);
            let reason = if pairs.is_empty() { "empty" } else { "empty_rest" };
            self.check(is_empty, failure, reason, &[others]);
        }
    }

    fn keyed_patterns<'pr>(&mut self, node: &HashPatternNode<'pr>) -> Vec<(Name, Node<'pr>)> {
        let pairs = node.elements().iter().filter_map(|element| {
            let pair = element.as_assoc_node()?;
            Some((self.intern(pair.key().as_symbol_node()?.unescaped()), pair.value()))
        });
        pairs.collect()
    }
}
