//! Prints a function's blocks and the jumps between them.

use spinel_mir::lir::{Exit, Label};

use crate::function::Printer;
use crate::structure::{Edge, Structure};

impl Printer<'_> {
    /// Prints a block and all that it dominates. Whatever comes last is not nested, so a long
    /// function stays flat.
    pub fn nested_blocks(&mut self, structure: &Structure, first: Label) {
        let (mut next, mut loops) = (Some(first), 0);
        while let Some(label) = next {
            if structure.is_loop_header(label) {
                self.open(&format!("'again_{label}: loop"));
                loops += 1;
            }
            self.statements(label);
            let joins = structure.joins_under(label);
            for join in joins.iter().rev() {
                self.open(&format!("'{join}:"));
            }
            next = self.nested_exit(structure, label);
            for &join in joins {
                if let Some(inner) = next.replace(join) {
                    self.nested_blocks(structure, inner);
                }
                self.close();
            }
        }
        (0..loops).for_each(|_| self.close());
    }

    /// Returns the block that is to be printed next, if control runs on into one.
    fn nested_exit(&mut self, structure: &Structure, from: Label) -> Option<Label> {
        let target = match self.function.blocks[from].exit {
            Exit::Jump(target) => target,
            Exit::Branch { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let size = |target| structure.inlined_blocks(from, target);
                let (test, inner, outer) = if size(then) <= size(otherwise) {
                    (format!("if {condition}"), then, otherwise)
                } else {
                    (format!("if !({condition})"), otherwise, then)
                };
                self.open(&test);
                if let Some(inner) = self.jump(structure, from, inner) {
                    self.nested_blocks(structure, inner);
                }
                self.close();
                outer
            }
            ref exit => {
                self.leave(exit);
                return None;
            }
        };
        self.jump(structure, from, target)
    }

    fn jump(&mut self, structure: &Structure, from: Label, to: Label) -> Option<Label> {
        if self.function.blocks[to].is_cold && !self.function.blocks[from].is_cold {
            self.line("cold_path();");
        }
        match structure.edge(from, to) {
            Edge::Continue => self.line(&format!("continue 'again_{to};")),
            Edge::Break => self.line(&format!("break '{to};")),
            Edge::Inline => return Some(to),
        }
        None
    }

    /// Prints the blocks as the states of a machine, which can express any jump.
    pub fn dispatched_blocks(&mut self) {
        self.line("let mut block = 0;");
        self.open("loop");
        self.open("block = match block");
        for (label, block) in self.function.blocks.iter() {
            self.open(&format!("{} =>", label.0));
            self.statements(label);
            match block.exit {
                Exit::Jump(target) => self.line(&target.0.to_string()),
                Exit::Branch { condition, then: Label(then), otherwise: Label(otherwise) } => {
                    let condition = self.condition(condition);
                    self.line(&format!("if {condition} {{ {then} }} else {{ {otherwise} }}"));
                }
                ref exit => self.leave(exit),
            }
            self.close();
        }
        self.line("_ => abort(),");
        self.close();
        self.close();
    }

    fn leave(&mut self, exit: &Exit) {
        match *exit {
            Exit::Return(value) => self.line(&format!("return {};", self.operand(value))),
            _ => self.line("abort();"),
        }
    }
}
