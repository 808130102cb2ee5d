//! Why a program cannot be compiled.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::hir::Span;
use crate::lower::Problem;
use crate::program::File;

#[derive(Debug)]
pub struct Diagnostic {
    pub message: String,
    pub excerpt: Option<Excerpt>,
    pub notes: Vec<String>,
    pub is_warning: bool,
}

/// The line on which a problem starts.
#[derive(Debug)]
pub struct Excerpt {
    pub path: String,
    pub line: usize,
    pub text: String,
    /// The bytes of `text` to point at.
    pub marked: Range<usize>,
}

impl Diagnostic {
    pub(crate) fn unplaced(message: String) -> Self {
        Self { message, excerpt: None, notes: Vec::new(), is_warning: false }
    }

    pub fn at(file: &File, span: Span, message: String) -> Self {
        Self::new(&file.path, &file.source, Problem { message, range: span.start..span.end })
    }

    /// A warning about a text that need not be Ruby.
    pub fn warning(path: &str, source: &[u8], range: Range<u32>, message: String) -> Self {
        Self { is_warning: true, ..Self::new(path, source, Problem { message, range }) }
    }

    pub(crate) fn new(path: &str, source: &[u8], problem: Problem) -> Self {
        // A problem at the end of the input is shown at the end of the last line.
        let source = source.trim_ascii_end();
        let start = source.len().min(problem.range.start as usize);
        let (before, after) = source.split_at(start);
        let is_newline = |byte: &u8| *byte == b'\n';
        let head = before.rsplit(is_newline).next().unwrap_or_default();
        let rest = after.split(is_newline).next().unwrap_or_default().trim_ascii_end();
        let (marked, tail) = rest.split_at(problem.range.len().min(rest.len()));

        let [head, marked, tail] = [head, marked, tail].map(String::from_utf8_lossy);
        let head = head.trim_start_matches('\u{feff}');
        let excerpt = Excerpt {
            path: path.to_owned(),
            line: 1 + before.iter().filter(|byte| is_newline(byte)).count(),
            text: format!("{head}{marked}{tail}"),
            marked: head.len()..head.len() + marked.len(),
        };
        Self { excerpt: Some(excerpt), ..Self::unplaced(problem.message) }
    }

    pub fn render(&self, colour: bool) -> String {
        let snippet = self.excerpt.as_ref().map(|excerpt| {
            Snippet::source(&excerpt.text)
                .path(&excerpt.path)
                .line_start(excerpt.line)
                .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()))
        });
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let report =
            Group::with_title(level.primary_title(&self.message)).elements(snippet).elements(notes);
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[report])
    }
}

/// One line, as a SyntaxError's message has it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Excerpt { path, line, .. }) = &self.excerpt {
            write!(f, "{path}:{line}: ")?;
        }
        write!(f, "{}", self.message)
    }
}
