//! Parses and lowers the core library, the entry script and every file that it may load.

mod finder;

use std::path::PathBuf;

use ruby_prism::{Options, Version};

pub(crate) use self::finder::{Certainty, Finder, normalize};
use crate::diagnostic::Diagnostic;
use crate::hir::BodyId;
use crate::ids::IdVec;
use crate::lower::{self, Problem, Source};
use crate::names::Names;
use crate::primitives::Primitives;
use crate::program::{FileId, Program};
use crate::{encodings, hir};

#[derive(Default)]
pub struct Request {
    /// Each file's path under `runtime/core` and its text, in load order.
    pub core_files: Vec<(String, Vec<u8>)>,
    pub primitive_tables: Vec<String>,
    pub entry: Option<Entry>,
    pub load_path: Vec<PathBuf>,
    /// Freezes the literals of user files that have no magic comment.
    pub frozen_string_literals: bool,
}

pub struct Entry {
    /// As typed, or `-e`.
    pub path: String,
    pub source: Vec<u8>,
}

pub fn load(request: &Request) -> Result<Program, Vec<Diagnostic>> {
    let mut program = Program {
        names: Names::default(),
        primitives: Primitives::default(),
        files: IdVec::default(),
        bodies: IdVec::default(),
        entry: None,
    };
    for table in &request.primitive_tables {
        program.primitives.read_table(table).map_err(|why| vec![Diagnostic::unplaced(why)])?;
    }
    let mut finder = Finder::new(request.load_path.clone());
    for (path, source) in &request.core_files {
        finder.add_core_file(&mut program, path, source);
    }
    if let Some(entry) = &request.entry {
        program.entry = Some(finder.add_entry(&mut program, &entry.path, &entry.source));
    }

    // Lowering a file adds the files that it loads.
    let mut diagnostics = Vec::new();
    let mut file = FileId(0);
    while program.files.get(file).is_some() {
        diagnostics.extend(add_bodies(&mut program, &mut finder, file, request));
        file.0 += 1;
    }
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    crate::refinements::apply(&mut program);
    debug_assert_eq!(hir::verify(&program), Ok(()));
    Ok(program)
}

fn add_bodies(
    program: &mut Program,
    finder: &mut Finder,
    file: FileId,
    request: &Request,
) -> Vec<Diagnostic> {
    let text = std::mem::take(&mut program.files[file].source);
    let path = program.files[file].path.clone();
    let first_body = program.bodies.next_id();
    let is_frozen = program.files[file].is_core || request.frozen_string_literals;
    let options = (Options::default().version(Version::CRuby4_0))
        .frozen_string_literal(is_frozen.then_some(true))
        .build();
    let parsed = ruby_prism::parse_with_options(&text, &options);

    let mut problems: Vec<Problem> = (parsed.errors())
        .map(|error| Problem {
            message: String::from_utf8_lossy(error.message()).into_owned(),
            range: error.location().start()..error.location().end(),
        })
        .collect();
    problems.dedup();
    let mut source = Source {
        file,
        is_entry: program.entry == Some(file),
        encoding: encodings::UTF_8,
        path: path.clone(),
        evaluated_at: None,
        has_file_lines: true,
        has_unknown_nesting: false,
    };
    match encodings::of_source(&text) {
        Ok(encoding) => source.encoding = encoding.unwrap_or(source.encoding),
        Err(problem) if problems.is_empty() => problems.push(problem),
        Err(_) => {}
    }

    let place = |problem| Diagnostic::new(&path, &text, problem);
    let diagnostics = if problems.is_empty() {
        lower::lower_file(program, finder, source, &parsed).into_iter().map(place).collect()
    } else if finder.certainty(file) == Certainty::Certain {
        problems.into_iter().map(place).collect()
    } else {
        let reasons: Vec<String> = problems.into_iter().map(|p| place(p).to_string()).collect();
        lower::lower_broken_file(program, finder, source, &reasons.join("\n"));
        Vec::new()
    };
    drop(parsed);

    let BodyId(end) = program.bodies.next_id();
    let file = &mut program.files[file];
    (file.source, file.main, file.bodies) = (text, first_body, first_body.0..end);
    diagnostics
}
