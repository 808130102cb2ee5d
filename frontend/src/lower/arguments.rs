//! Argument lists.

use ruby_prism::{KeywordHashNode, Node, SplatNode};
use rustc_hash::FxHashSet;

use super::Lowerer;
use super::parameters::Passed;
use super::variables::Variable;
use crate::hir::{Args, BodyKind, Keywords, Op, Spread, Var};
use crate::names::Name;
use crate::scopes::{ANONYMOUS_KEYWORDS, ANONYMOUS_REST};

impl Lowerer<'_, '_> {
    pub(super) fn arguments(&mut self, nodes: &[Node]) -> Args {
        let Some((last, leading)) = nodes.split_last() else { return Args::default() };
        if let Some(keywords) = last.as_keyword_hash_node() {
            let mut args = self.positional_arguments(leading);
            args.keywords = self.keyword_arguments(&keywords);
            args
        } else if last.as_forwarding_arguments_node().is_some() {
            let mut args = self.positional_arguments(leading);
            self.forward_arguments(&mut args);
            args
        } else if self.splats_forwarded_rest(last) {
            Args { spread: Spread::Forwarded, ..self.positional_arguments(leading) }
        } else {
            self.positional_arguments(nodes)
        }
    }

    fn positional_arguments(&mut self, nodes: &[Node]) -> Args {
        let plain = nodes.iter().take_while(|node| node.as_splat_node().is_none());
        let positional: Vec<Var> = plain.map(|node| self.value(node)).collect();
        let spread = match &nodes[positional.len()..] {
            [] => Spread::None,
            [Node::SplatNode { .. }] => {
                let splat = nodes[positional.len()].as_splat_node().expect("just matched");
                Spread::Array(self.splat(&splat))
            }
            several => Spread::Array(self.new_array(several)),
        };
        Args { positional, spread, keywords: Keywords::None }
    }

    /// The Array of a splat's items, which may be the operand itself.
    pub(super) fn splat(&mut self, node: &SplatNode) -> Var {
        match node.expression() {
            Some(expression) => {
                let value = self.value(&expression);
                self.helper("splat", &[value])
            }
            None => {
                let local = self.local(ANONYMOUS_REST);
                self.local_value(local)
            }
        }
    }

    /// Whether this is `*args` in a core block whose `args` was never made.
    fn splats_forwarded_rest(&mut self, node: &Node) -> bool {
        let splatted = node.as_splat_node().and_then(|splat| splat.expression());
        let Some(read) = splatted.and_then(|node| node.as_local_variable_read_node()) else {
            return false;
        };
        let name = Some(self.name(read.name()));
        let params = &self.body.hir.params;
        self.body.hir.kind == BodyKind::Block && params.forwards && params.reflected[0].1 == name
    }

    fn keyword_arguments(&mut self, node: &KeywordHashNode) -> Keywords {
        let Some(pairs) = self.distinct_keywords(node) else {
            return Keywords::Hash(self.new_hash(&node.elements()));
        };
        Keywords::Named(pairs.into_iter().map(|(name, node)| (name, self.value(&node))).collect())
    }

    fn distinct_keywords<'pr>(
        &mut self,
        node: &KeywordHashNode<'pr>,
    ) -> Option<Vec<(Name, Node<'pr>)>> {
        let mut seen = FxHashSet::default();
        let pairs = node.elements().iter().map(|element| {
            let pair = element.as_assoc_node()?;
            let name = self.intern(pair.key().as_symbol_node()?.unescaped());
            seen.insert(name).then(|| (name, pair.value()))
        });
        pairs.collect()
    }

    pub(super) fn append_argument(&mut self, args: &mut Args, value: Var) {
        if let Spread::Array(spread) = args.spread {
            let all = self.copy_array(spread);
            self.perform_primitive("array_push", &[all, value]);
            args.spread = Spread::Array(all);
        } else {
            args.positional.push(value);
        }
    }

    pub(super) fn copy_array(&mut self, array: Var) -> Var {
        let copy = self.body.emit(Op::NewArray(Vec::new()));
        self.perform_primitive("array_concat", &[copy, array]);
        copy
    }

    /// Appends `...`.
    fn forward_arguments(&mut self, args: &mut Args) {
        if self.body.hir.kind == BodyKind::Method && self.body.hir.params.forwards {
            args.spread = Spread::Forwarded;
            return;
        }
        let (rest, keywords) = (self.local(ANONYMOUS_REST), self.local(ANONYMOUS_KEYWORDS));
        args.spread = Spread::Array(self.local_value(rest));
        let (keywords, hash) = (self.local_value(keywords), self.primitive("hash_new", &[]));
        self.perform_helper("merge_splat", &[hash, keywords]);
        args.keywords = Keywords::Hash(hash);
    }

    /// The present values of the home method's parameters.
    pub(super) fn implicit_arguments(&mut self) -> Args {
        let mut args = Args::default();
        let (mut named, mut keyword_rest) = (Vec::new(), None);
        for passed in self.home_body().passed.clone() {
            match passed {
                Passed::Positional(variable) => {
                    let value = self.parameter_value(variable);
                    self.append_argument(&mut args, value);
                }
                Passed::Rest(variable) => {
                    let value = self.parameter_value(variable);
                    args.spread = Spread::Array(self.helper("splat", &[value]));
                }
                Passed::Keyword(name, variable) => {
                    named.push((name, self.parameter_value(variable)));
                }
                Passed::KeywordRest(variable) => {
                    keyword_rest = Some(self.parameter_value(variable));
                }
                Passed::Forwarded => args.spread = Spread::Forwarded,
            }
        }
        if let Some(rest) = keyword_rest {
            let hash = self.primitive("hash_new", &[]);
            self.perform_helper("merge_splat", &[hash, rest]);
            for (name, value) in named {
                let key = self.symbol(name);
                self.perform_primitive("hash_store", &[hash, key, value]);
            }
            args.keywords = Keywords::Hash(hash);
        } else if !named.is_empty() {
            args.keywords = Keywords::Named(named);
        }
        args
    }

    fn parameter_value(&mut self, variable: Variable) -> Var {
        match variable {
            Variable::Local(local) => self.local_value(local),
            _ => self.variable(variable),
        }
    }
}
