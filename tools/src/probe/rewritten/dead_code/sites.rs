//! Finds where each kind of dead statement can go.

use std::collections::HashSet;

use ruby_prism::{DefNode, Node};

use crate::probe::rewritten::rewriter::{Edit, head_of, range_of, text_of, walk};

/// False in every run, and not known to be.
const GUARD: &str = "::ARGV.length == 9123";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, clap::ValueEnum)]
pub enum Kind {
    /// The control: the guard alone, at the top of a method
    Nop,
    /// The alien in a local, ahead of its first write
    Local,
    /// Likewise in an instance variable
    Ivar,
    /// Likewise in a global
    Gvar,
    /// The alien in an Array or a Hash
    Elem,
    /// A call of a method with the alien as an argument
    Arg,
    /// A method returns the alien
    Return,
    /// A block gives the alien
    Next,
    /// A lambda reads a local or a parameter
    Capture,
    /// A global holds a local or a parameter
    Escape,
    /// A method raises
    Raise,
}

#[derive(Clone)]
pub struct Site {
    pub number: usize,
    pub kind: Kind,
    pub edit: Edit,
}

struct Finder<'a> {
    alien: &'a str,
    sites: Vec<Site>,
    /// Each variable that has been written, with where its scope starts.
    written: HashSet<(usize, String)>,
}

pub fn find(source: &[u8], alien: &str) -> Vec<Site> {
    let mut finder = Finder { alien, sites: Vec::new(), written: HashSet::new() };
    walk(source, |node, around| {
        if let Some(list) = node.as_statements_node() {
            let statements: Vec<Node> = list.body().iter().collect();
            for (index, statement) in statements.iter().enumerate() {
                finder.at_write(statement, statements.get(index + 1), around);
            }
        } else if let Some(head) = head_of(node) {
            match node.as_def_node() {
                Some(method) => finder.in_method(&method, &head),
                None => finder.add(Kind::Next, &head, &format!("next {alien}")),
            }
        }
    });
    finder.sites
}

fn is_class(node: &Node) -> bool {
    matches!(
        node,
        Node::ClassNode { .. } | Node::ModuleNode { .. } | Node::SingletonClassNode { .. }
    )
}

impl Finder<'_> {
    fn add(&mut self, kind: Kind, ahead_of: &Node, statement: &str) {
        let edit = Edit::ahead_of(range_of(ahead_of), &format!("{statement} if {GUARD}"));
        self.sites.push(Site { number: self.sites.len(), kind, edit });
    }

    fn at_write(&mut self, statement: &Node, next: Option<&Node>, around: &[Node]) {
        let (kind, name, value) = if let Some(write) = statement.as_local_variable_write_node() {
            (Kind::Local, write.name(), write.value())
        } else if let Some(write) = statement.as_instance_variable_write_node() {
            (Kind::Ivar, write.name(), write.value())
        } else if let Some(write) = statement.as_global_variable_write_node() {
            (Kind::Gvar, write.name(), write.value())
        } else {
            return;
        };
        let scope = around.iter().rfind(|node| match kind {
            Kind::Local => is_class(node) || node.as_def_node().is_some(),
            Kind::Ivar => is_class(node),
            _ => false,
        });
        let (name, alien) = (text_of(name.as_slice()), self.alien);
        if !self
            .written
            .insert((scope.map_or(usize::MAX, |node| range_of(node).start), name.clone()))
        {
            return;
        }
        self.add(kind, statement, &format!("{name} = {alien}"));
        let Some(next) = next else { return };
        match value {
            Node::ArrayNode { .. } => self.add(Kind::Elem, next, &format!("{name} << {alien}")),
            Node::HashNode { .. } => {
                self.add(Kind::Elem, next, &format!("{name}[{alien}] = {alien}"))
            }
            _ => {}
        }
        if kind == Kind::Local {
            self.let_out(&name, next);
        }
    }

    fn let_out(&mut self, local: &str, ahead_of: &Node) {
        let global = format!("$dead{}", self.sites.len());
        self.add(Kind::Capture, ahead_of, &format!("{global} = -> {{ {local} }}"));
        self.add(Kind::Escape, ahead_of, &format!("{global} = {local}"));
    }

    fn in_method(&mut self, method: &DefNode, head: &Node) {
        self.add(Kind::Nop, head, "nil");
        self.add(Kind::Return, head, &format!("return {}", self.alien));
        self.add(Kind::Raise, head, "::Kernel.raise 'dead'");
        let Some(params) = method.parameters() else { return };
        let positional = params.requireds().iter().chain(params.optionals().iter());
        let names = positional.map_while(|param| match param.as_required_parameter_node() {
            Some(required) => Some(required.name()),
            None => Some(param.as_optional_parameter_node()?.name()),
        });
        let names: Vec<String> = names.map(|name| text_of(name.as_slice())).collect();
        let keywords = params.keywords().iter().filter_map(|param| {
            Some(format!(
                "{}:",
                text_of(param.as_required_keyword_parameter_node()?.name().as_slice())
            ))
        });
        let keywords: Vec<String> = keywords.collect();
        let callee = match text_of(method.name().as_slice()) {
            name if name == "initialize" => "class.new".to_owned(),
            name => name,
        };
        for (index, name) in names.iter().enumerate() {
            self.let_out(name, head);
            let mut arguments = [&names[..], &keywords].concat();
            self.alien.clone_into(&mut arguments[index]);
            self.add(Kind::Arg, head, &format!("self.{callee}({})", arguments.join(", ")));
        }
    }
}
