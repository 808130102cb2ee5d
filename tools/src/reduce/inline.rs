//! Puts the body of a method in the place of its only call. Cutting alone leaves every method on
//! the way to a fault.

use std::ops::Range;

use ruby_prism::{CallNode, DefNode, LocalVariableReadNode, Node, Visit};

/// A name, where it stands, and its arguments or parameters.
struct Mention {
    name: Vec<u8>,
    range: Range<usize>,
    list: Vec<Range<usize>>,
}

#[derive(Default)]
struct Survey {
    /// Each with the range of its body.
    methods: Vec<(Mention, Range<usize>)>,
    calls: Vec<Mention>,
    local_reads: Vec<Range<usize>>,
}

fn range_of(node: &Node) -> Range<usize> {
    node.location().start() as usize..node.location().end() as usize
}

impl<'pr> Visit<'pr> for Survey {
    fn visit_def_node(&mut self, node: &DefNode<'pr>) {
        let params = node.parameters().into_iter().flat_map(|params| params.requireds().iter());
        let list = params.map(|param| range_of(&param)).collect();
        let method = Mention {
            name: node.name().as_slice().to_vec(),
            range: range_of(&node.as_node()),
            list,
        };
        self.methods.extend(node.body().map(|body| (method, range_of(&body))));
        ruby_prism::visit_def_node(self, node);
    }

    fn visit_call_node(&mut self, node: &CallNode<'pr>) {
        let arguments = node.arguments().into_iter().flat_map(|list| list.arguments().iter());
        let list = arguments.map(|argument| range_of(&argument)).collect();
        self.calls.push(Mention {
            name: node.name().as_slice().to_vec(),
            range: range_of(&node.as_node()),
            list,
        });
        ruby_prism::visit_call_node(self, node);
    }

    fn visit_local_variable_read_node(&mut self, node: &LocalVariableReadNode<'pr>) {
        self.local_reads.push(range_of(&node.as_node()));
    }
}

/// A program for each method that is called once. They need not mean what the source does.
pub fn candidates(source: &[u8]) -> Vec<Vec<u8>> {
    let mut survey = Survey::default();
    survey.visit(&ruby_prism::parse(source).node());
    let inlined = |(method, body): &(Mention, Range<usize>)| {
        let mut calls = survey.calls.iter().filter(|call| call.name == method.name);
        let call = calls.next().filter(|_| calls.next().is_none())?;
        let argument_for = |read: &Range<usize>| {
            let index = method
                .list
                .iter()
                .position(|param| source[param.clone()] == source[read.clone()])?;
            Some((read.clone(), source[call.list.get(index)?.clone()].to_vec()))
        };
        let reads = survey.local_reads.iter().filter(|read| body.contains(&read.start));
        let text = replaced(source, body.clone(), reads.filter_map(argument_for).collect())?;
        let edits = vec![
            (method.range.clone(), Vec::new()),
            (call.range.clone(), [b"(", &text[..], b")"].concat()),
        ];
        replaced(source, 0..source.len(), edits)
    };
    survey.methods.iter().filter_map(inlined).collect()
}

/// A part of the source, with ranges in it replaced. None if they overlap.
fn replaced(
    source: &[u8],
    part: Range<usize>,
    mut edits: Vec<(Range<usize>, Vec<u8>)>,
) -> Option<Vec<u8>> {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut text, mut position) = (Vec::new(), part.start);
    for (range, replacement) in edits {
        text.extend([source.get(position..range.start)?, &replacement].concat());
        position = range.end;
    }
    Some([&text, source.get(position..part.end)?].concat())
}
