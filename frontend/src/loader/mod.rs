//! Parses and lowers the core library, the entry script and every file that it may load.

pub mod evaluated;
mod finder;
mod remoteness;
mod syntax_errors;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ruby_prism::{Options, ParseOptions, ParseResult, Version};

pub(crate) use self::finder::{Finder, Site, normalize};
pub(crate) use self::remoteness::Manner;
use crate::diagnostic::Diagnostic;
use crate::hir::BodyId;
use crate::lower::{self, Problem, Source};
use crate::primitives::Primitives;
use crate::program::{EvaluatedText, File, FileId, Program};
use crate::{encodings, hir};

#[derive(Default)]
pub struct Request {
    /// Each file's path under `runtime/core` and its text, in load order.
    pub core_files: Vec<(String, Vec<u8>)>,
    pub primitive_tables: Vec<String>,
    pub entry: Option<Entry>,
    /// Features to require before the entry runs.
    pub preloads: Vec<String>,
    pub load_path: Vec<PathBuf>,
    /// What is searched after `load_path`.
    pub libraries: Option<Arc<dyn Libraries>>,
    /// Freezes the literals of user files that have no magic comment.
    pub frozen_string_literals: bool,
    /// What a recorded run evaluated, and the files that it loaded by computed paths.
    pub evaluated_texts: Vec<EvaluatedText>,
    pub loaded_files: Vec<PathBuf>,
}

pub struct Entry {
    /// As typed, or `-e`.
    pub path: String,
    pub source: Vec<u8>,
}

pub trait Libraries: Send + Sync {
    /// The files that come with the compiler, by their paths under `BUNDLED_FOLDER`.
    fn bundled_names(&self) -> Vec<String>;
    fn bundled_file(&self, name: &str) -> Option<Vec<u8>>;
    /// The folders of the user's gems and standard library. Asked only when all else has failed.
    fn installed_folders(&self) -> &[PathBuf];
}

pub fn load(request: &Request) -> Result<Program, Vec<Diagnostic>> {
    let mut program = load_files(request, None)?;
    // Either changes how a file is lowered, and may have come to light only in a later one.
    if program.mentions_toplevel_binding || !program.match_aliases.is_empty() {
        program = load_files(request, Some(program))?;
    }
    crate::refinements::apply_to_program(&mut program);
    debug_assert_eq!(hir::verify(&program), Ok(()));
    Ok(program)
}

fn load_files(request: &Request, draft: Option<Program>) -> Result<Program, Vec<Diagnostic>> {
    let mut primitives = Primitives::default();
    for table in &request.primitive_tables {
        primitives.read_table(table).map_err(|why| vec![Diagnostic::unplaced(why)])?;
    }
    let (mut program, mut finder) = (Program::new(primitives), Finder::new(request));
    let shares_locals = draft.as_ref().is_some_and(|draft| draft.mentions_toplevel_binding);
    program.match_aliases = draft.map(|draft| draft.match_aliases).unwrap_or_default();
    for (path, source) in &request.core_files {
        finder.add_core_file(&mut program, path, source);
    }
    if let Some(entry) = &request.entry {
        let file = finder.add_entry(&mut program, &entry.path, &entry.source);
        program.entry = Some(file);
        program.evaluated_texts.clone_from(&request.evaluated_texts);
        for path in &request.loaded_files {
            finder.find_script(
                &mut program,
                &path.to_string_lossy(),
                Site { file, manner: Manner::Lazy },
            );
        }
    }

    // Lowering a file adds the files that it loads.
    let mut diagnostics = Vec::new();
    let mut file = FileId(0);
    while let Some(File { path, .. }) = program.files.get(file) {
        let mut source = Source::new(file, path);
        if program.entry == Some(file) {
            source.is_entry = true;
            source.shares_locals = shares_locals;
            source.preloads.clone_from(&request.preloads);
        }
        diagnostics.extend(add_bodies(&mut program, &mut finder, source, request));
        file.0 += 1;
    }
    if diagnostics.is_empty() { Ok(program) } else { Err(diagnostics) }
}

fn add_bodies(
    program: &mut Program,
    finder: &mut Finder,
    mut source: Source,
    request: &Request,
) -> Vec<Diagnostic> {
    let (file, path) = (source.file, source.path.clone());
    let text = std::mem::take(&mut program.files[file].source);
    let first_body = program.bodies.next_id();
    let is_frozen = program.files[file].has_core_dialect() || request.frozen_string_literals;
    let options = (Options::default().version(Version::CRuby4_0))
        .frozen_string_literal(is_frozen.then_some(true))
        .build();
    let place = |problem| Diagnostic::new(&path, &text, problem);
    let diagnostics = match parse(&text, &options) {
        Ok((parsed, declared_encoding)) => {
            source.encoding = declared_encoding.unwrap_or(source.encoding);
            lower::lower_file(program, finder, source, &parsed).into_iter().map(place).collect()
        }
        Err(problems) if finder.is_certain(file) => problems.into_iter().map(place).collect(),
        Err(problems) => {
            let reasons: Vec<String> = problems.into_iter().map(|p| place(p).to_string()).collect();
            lower::lower_broken_file(program, finder, source, &reasons.join("\n"));
            Vec::new()
        }
    };

    let BodyId(end) = program.bodies.next_id();
    let file = &mut program.files[file];
    (file.source, file.main, file.bodies) = (text, first_body, first_body.0..end);
    diagnostics
}

/// The tree, and the encoding that a magic comment declares.
fn parse<'a>(
    text: &'a [u8],
    options: &'a ParseOptions,
) -> Result<(ParseResult<'a>, Option<u8>), Vec<Problem>> {
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        let message = "invalid multibyte char: the file is in UTF-16 or UTF-32; save it as UTF-8";
        return Err(vec![Problem { message: message.into(), range: 0..2 }]);
    }
    let parsed = syntax_errors::checked(ruby_prism::parse_with_options(text, options))?;
    Ok((parsed, encodings::of_source(text).map_err(|problem| vec![problem])?))
}

fn unlowered(path: &str, real_path: &Path, source: Vec<u8>) -> File {
    File {
        path: path.to_owned(),
        real_path: real_path.to_string_lossy().into_owned(),
        is_core: false,
        source,
        main: BodyId::default(),
        bodies: 0..0,
        names_itself: false,
        names_its_folder: false,
    }
}
