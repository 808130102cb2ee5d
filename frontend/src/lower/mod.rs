//! Prism's tree to HIR.
//!
//! An expression is lowered in one of three ways. `deliver` sends its value to a
//! `Dest`, `condition` branches on it, and `operation` runs all but its last step
//! and returns that step, for the caller to emit where the value is wanted.
//!
//! What calls back into Ruby is a call to a helper in `runtime/core/language`.

mod arguments;
mod assignment;
mod bodies;
mod builder;
mod calls;
mod collections;
mod conditions;
mod core_dialect;
mod defined;
mod definitions;
mod evaluation;
mod exceptions;
mod expressions;
mod files;
mod foreign;
mod frames;
mod jumps;
mod literals;
mod multiple_assignment;
mod parameters;
mod patterns;
mod requires;
mod start_up;
mod strings;
mod tables;
mod tidy;
mod variables;

use std::ops::Range;

use ruby_prism::{ConstantId, Location};
use rustc_hash::FxHashMap;

pub(crate) use self::files::{lower_broken_file, lower_evaluated, lower_file};
pub(crate) use self::tidy::reverse_postorder;
pub use self::tidy::tidy;

use self::builder::Builder;
use crate::builtins::Builtin;
use crate::hir::{Args, BodyKind, Exit, Literal, Op, Span, Var};
use crate::loader::Finder;
use crate::names::Name;
use crate::program::{FileId, Program};
use crate::scopes::Scopes;

/// What lowering knows about a text, beside its tree.
pub struct Source {
    pub file: FileId,
    pub is_entry: bool,
    pub encoding: u8,
    /// What `__FILE__` gives.
    pub path: String,
    /// The call in `file` that evaluates the text, unless the text is the file's own.
    pub evaluated_at: Option<Span>,
    /// Whether the text's lines are numbered as lines of `file`.
    pub has_file_lines: bool,
    /// Whether it runs inside a module that the text around it does not show, as by `class_eval`.
    pub has_unknown_nesting: bool,
    /// Of the entry: the features to require first, and whether TOPLEVEL_BINDING has its locals.
    pub preloads: Vec<String>,
    pub shares_locals: bool,
}

impl Source {
    pub fn new(file: FileId, path: &str) -> Self {
        Self {
            file,
            is_entry: false,
            encoding: crate::encodings::UTF_8,
            path: path.to_owned(),
            evaluated_at: None,
            has_file_lines: true,
            has_unknown_nesting: false,
            preloads: Vec::new(),
            shares_locals: false,
        }
    }
}

/// Something in the file that cannot be compiled.
#[derive(PartialEq)]
pub struct Problem {
    pub message: String,
    pub range: Range<u32>,
}

/// Where the value of an expression goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dest {
    Discard,
    /// Assigned last of all, so the expression may read the variable.
    Into(Var),
    /// The value of the body.
    Return,
}

struct Lowerer<'a, 'request> {
    program: &'a mut Program,
    finder: &'a mut Finder<'request>,
    source: Source,
    is_core: bool,
    scopes: Scopes,
    body: Builder,
    /// The bodies whose text holds the current one, outermost first.
    enclosing: Vec<Builder>,
    /// How many ensure clauses are being lowered, one inside another.
    open_ensure_clauses: u32,
    /// Where the file's current top-level statement starts.
    top_statement: u32,
    /// The text last assigned to a constant or local, in case it names a file.
    known_paths: FxHashMap<Name, String>,
    problems: Vec<Problem>,
}

impl Drop for Lowerer<'_, '_> {
    fn drop(&mut self) {
        crate::blame::note_if_panicking(&self.source.path, self.body.span.line);
    }
}

impl<'a, 'request> Lowerer<'a, 'request> {
    fn new(
        program: &'a mut Program,
        finder: &'a mut Finder<'request>,
        source: Source,
        scopes: Scopes,
        label: &[u8],
    ) -> Self {
        let (name, span) = (program.names.intern(label), Span { line: 1, ..Span::default() });
        let (id, hir) = bodies::reserve(program, BodyKind::File, name, source.file, span, None);
        Self {
            is_core: program.files[source.file].has_core_dialect(),
            program,
            finder,
            source,
            scopes,
            body: Builder::new(id, hir, Scopes::FILE),
            enclosing: Vec::new(),
            open_ensure_clauses: 0,
            top_statement: 0,
            known_paths: FxHashMap::default(),
            problems: Vec::new(),
        }
    }

    fn complain(&mut self, message: impl Into<String>) -> Op {
        let Span { start, end, .. } = self.body.span;
        self.problems.push(Problem { message: message.into(), range: start..end });
        Op::Literal(Literal::Nil)
    }

    fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        self.program.names.intern(text)
    }

    fn name(&mut self, id: ConstantId) -> Name {
        self.intern(id.as_slice())
    }

    fn symbol(&mut self, name: Name) -> Var {
        self.body.literal(Literal::Symbol(name))
    }

    /// Runs `lower` with new instructions placed at `location`.
    fn at<T>(&mut self, location: &Location, lower: impl FnOnce(&mut Self) -> T) -> T {
        let span = self.span_of(location);
        let outer = std::mem::replace(&mut self.body.span, span);
        let result = lower(self);
        self.body.span = outer;
        result
    }

    fn primitive_op(&mut self, name: &str, args: &[Var]) -> Op {
        let Some(id) = self.program.primitives.find(name) else {
            return self.complain(format!("there is no primitive named `{name}`"));
        };
        let expected = self.program.primitives[id].params.len();
        if expected != args.len() {
            let given = args.len();
            return self.complain(format!("`{name}` takes {expected} arguments, not {given}"));
        }
        Op::Primitive(id, args.to_vec())
    }

    fn primitive(&mut self, name: &str, args: &[Var]) -> Var {
        let op = self.primitive_op(name, args);
        self.body.emit(op)
    }

    fn perform_primitive(&mut self, name: &str, args: &[Var]) {
        let op = self.primitive_op(name, args);
        self.body.perform(op);
    }

    /// A call to a method of the Core module.
    fn helper_op(&mut self, name: &str, args: &[Var]) -> Op {
        let core = self.body.literal(Literal::Builtin(Builtin::Core));
        self.sealed_call(core, name, args)
    }

    fn helper(&mut self, name: &str, args: &[Var]) -> Var {
        let op = self.helper_op(name, args);
        self.body.emit(op)
    }

    fn perform_helper(&mut self, name: &str, args: &[Var]) {
        let op = self.helper_op(name, args);
        self.body.perform(op);
    }

    /// Calls a helper that always raises.
    fn raise_through(&mut self, name: &str, args: &[Var]) {
        self.perform_helper(name, args);
        self.body.exit(Exit::Unreachable);
    }

    fn raise_syntax_error(&mut self, why: &str) {
        let path = self.source.path.clone();
        let args = [why, &path].map(|text| self.frozen_string(text.as_bytes()));
        self.raise_through("raise_syntax_error", &args);
    }

    fn span_of(&self, location: &Location) -> Span {
        let line = location.start_line().max(0) as u32;
        match self.source.evaluated_at {
            None => Span { start: location.start(), end: location.end(), line },
            Some(call) if self.source.has_file_lines => Span { line, ..call },
            Some(call) => call,
        }
    }
}

fn positional(args: &[Var]) -> Args {
    Args { positional: args.to_vec(), ..Args::default() }
}
