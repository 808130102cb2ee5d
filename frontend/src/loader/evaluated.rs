//! Lowers one text for a program that is already running.

use ruby_prism::{Options, ParseResult, Scope, Version};

use super::{Finder, syntax_errors, unlowered};
use crate::hir::BodyId;
use crate::lower::{self, Problem, Source};
use crate::primitives::Primitives;
use crate::program::{MatchAliases, Program};
use crate::{Diagnostic, encodings};

pub struct Text<'a> {
    pub source: &'a [u8],
    /// Holds unless a magic comment says otherwise.
    pub encoding: u8,
    pub path: &'a str,
    pub first_line: i32,
    /// For `eval`. Without it, the text is a file.
    pub context: Option<Context<'a>>,
}

pub struct Context<'a> {
    pub locals: Vec<&'a [u8]>,
    /// What backtraces call the code.
    pub label: &'a [u8],
    /// Whether refinements are active where it runs.
    pub is_refined: bool,
}

pub struct Lowered {
    pub program: Program,
    /// For `eval`, this gives the text as a Proc. It takes an Array of the cells of the context's
    /// locals and then of `new_locals`, a `$~` cell, and a block.
    pub main: BodyId,
    pub new_locals: Vec<Vec<u8>>,
}

/// The error is the message of a SyntaxError.
pub fn lower_text(text: &Text, primitives: Primitives) -> Result<Lowered, String> {
    let describe = |problem| {
        let Diagnostic { message, excerpt, .. } = Diagnostic::new(text.path, text.source, problem);
        let line =
            excerpt.map_or(1, |excerpt| excerpt.line as i64) - 1 + i64::from(text.first_line);
        format!("{}:{line}: {message}", text.path)
    };
    let options = options_for(text).build();
    syntax_errors::checked(ruby_prism::parse_with_options(text.source, &options))
        .and_then(|parsed| lower_parsed(text, &parsed, Program::new(primitives)))
        .map_err(|problems| problems.into_iter().map(describe).collect::<Vec<_>>().join("\n"))
}

fn options_for(text: &Text) -> Options {
    let options = (Options::default().version(Version::CRuby4_0))
        .line(text.first_line)
        .encoding(encodings::name(text.encoding));
    let Some(context) = &text.context else { return options };
    let locals = context.locals.iter().map(|name| name.to_vec()).collect();
    options.scopes(vec![Scope::default().locals(locals), Scope::default()])
}

fn lower_parsed(
    text: &Text,
    parsed: &ParseResult,
    mut program: Program,
) -> Result<Lowered, Vec<Problem>> {
    // The running program's aliases are out of sight here.
    program.match_aliases = MatchAliases::english();
    let file = program.files.push(unlowered(text.path, text.path.as_ref(), Vec::new()));
    let encoding = encodings::of_source(text.source).ok().flatten().unwrap_or(text.encoding);
    let source = Source { encoding, ..Source::new(file, text.path) };
    let (mut finder, mut new_locals) = (Finder::blind(), Vec::new());
    let problems = match &text.context {
        Some(context) => {
            let root = parsed.node().as_program_node().expect("Prism's root is a program");
            new_locals.extend(root.locals().iter().map(|name| name.as_slice().to_vec()));
            let added = new_locals.iter().map(Vec::as_slice);
            let locals: Vec<&[u8]> = context.locals.iter().copied().chain(added).collect();
            lower::lower_evaluated(&mut program, &mut finder, source, &root, &locals, context.label)
        }
        None => lower::lower_file(&mut program, &mut finder, source, parsed),
    };
    if !problems.is_empty() {
        return Err(problems);
    }
    program.files[file].bodies = 0..program.bodies.next_id().0;
    let is_refined = text.context.as_ref().is_some_and(|context| context.is_refined);
    crate::refinements::apply_to_text(&mut program, is_refined);
    Ok(Lowered { program, main: BodyId(0), new_locals })
}
