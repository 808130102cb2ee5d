//! Works out, as far as the text shows, which files a call may load.

use std::path::{Path, PathBuf};

use ruby_prism::{CallNode, Node, NodeList};

use super::Lowerer;
use super::assignment::Place;
use super::builder::START;
use crate::hir::BodyKind;
use crate::loader::{Manner, Site, normalize};
use crate::program::{FileId, MissingFeature};
use crate::syntax::{
    argument_list, has_receiver_named, is_bare_call, is_function_call, match_node, sole_statement,
};

/// How a String is known to start.
#[derive(Default)]
struct Known {
    text: String,
    is_whole: bool,
}

impl Known {
    fn whole(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_whole: true }
    }

    fn then(mut self, next: impl FnOnce() -> Known) -> Self {
        if self.is_whole {
            let next = next();
            self.text.push_str(&next.text);
            self.is_whole = next.is_whole;
        }
        self
    }

    fn under(self, folder: &Path) -> Self {
        let mut text = normalize(&folder.join(&self.text)).to_string_lossy().into_owned();
        if !self.is_whole && (self.text.is_empty() || self.text.ends_with('/')) {
            text.push('/');
        }
        Self { text, ..self }
    }
}

impl Lowerer<'_, '_> {
    /// Adds what the call may load to the program. Returns the file, if its path is known.
    pub(super) fn find_loaded_files(&mut self, call: &CallNode) -> Option<FileId> {
        if self.program.files[self.source.file].is_core {
            return None;
        }
        let arguments = || argument_list(call.arguments());
        match call.name().as_slice() {
            b"require" if is_function_call(call) => {
                let feature = self.fold(arguments().first()?);
                if feature.text.is_empty() && self.is_local_in_block(arguments().first()?) {
                    self.find_listed_features();
                }
                let manner = self.manner(call);
                self.find_feature(&feature, manner)
            }
            b"require_relative" if is_function_call(call) => {
                let feature = self.fold(arguments().first()?).under(&self.folder());
                let manner = self.manner(call);
                self.find_feature(&feature, manner)
            }
            b"load" if is_function_call(call) => {
                let path = self.fold(arguments().first()?);
                let manner = self.manner(call);
                if path.is_whole {
                    self.finder.find_script(self.program, &path.text, self.site(manner))
                } else {
                    self.find_feature(&path, manner)
                }
            }
            name @ b"gem" if is_function_call(call) => {
                self.find_implied_feature(name);
                None
            }
            b"autoload" => {
                let feature = self.fold(arguments().get(1)?);
                self.find_feature(&feature, Manner::Lazy);
                None
            }
            b"[]" | b"glob" if has_receiver_named(call, b"Dir") => {
                self.find_globbed_files(arguments().first()?);
                None
            }
            // Zeitwerk's ways to name a folder whose files it is to autoload.
            b"push_dir" => {
                let folder = Some(self.fold(arguments().first()?)).filter(|path| path.is_whole)?;
                self.find_files_under(Path::new(&folder.text));
                None
            }
            b"for_gem" | b"for_gem_extension" => {
                self.find_files_under(&self.folder());
                None
            }
            b"<<" | b"unshift" | b"push" | b"prepend" | b"append" if is_on_load_path(call) => {
                for folder in arguments().iter().map(|node| self.fold(node)).collect::<Vec<_>>() {
                    if folder.is_whole {
                        self.finder.add_load_path(folder.text.into());
                    } else {
                        self.program.has_unknown_load_path = true;
                    }
                }
                None
            }
            _ if is_function_call(call)
                && let Some(feature) = deferred_feature(&arguments()) =>
            {
                let _ = self.finder.find_feature(self.program, &feature, self.site(Manner::Lazy));
                None
            }
            _ => None,
        }
    }

    /// Adds the library that CRuby would have loaded unasked, for this constant or function.
    pub(super) fn find_implied_feature(&mut self, name: &[u8]) {
        let feature = match name {
            _ if self.is_core => return,
            b"Gem" | b"gem" => "rubygems",
            b"RbConfig" => "rbconfig",
            b"TracePoint" => "spinel/trace_point",
            _ => return,
        };
        let _ = self.finder.find_feature(self.program, feature, self.site(Manner::Lazy));
    }

    fn site(&self, manner: Manner) -> Site {
        Site { file: self.source.file, manner }
    }

    fn manner(&mut self, call: &CallNode) -> Manner {
        let is_whole_statement = call.location().start() == self.top_statement
            && self.enclosing.is_empty()
            && self.body.current == Some(START);
        if is_whole_statement {
            Manner::Unconditional
        } else if self.home_body().hir.kind == BodyKind::Method {
            Manner::Lazy
        } else {
            Manner::Conditional
        }
    }

    fn find_feature(&mut self, feature: &Known, manner: Manner) -> Option<FileId> {
        if feature.is_whole {
            return self.find_whole_feature(&feature.text, manner);
        }
        self.finder.find_by_prefix(self.program, &feature.text, self.source.file);
        None
    }

    pub(super) fn find_whole_feature(&mut self, name: &str, manner: Manner) -> Option<FileId> {
        let site = self.site(manner);
        let found = self.finder.find_feature(self.program, name, site);
        if let Err(absence) = found {
            self.program.missing_features.push(MissingFeature {
                name: name.to_owned(),
                absence,
                file: site.file,
                span: self.body.span,
                is_certain: manner == Manner::Unconditional && self.finder.is_certain(site.file),
            });
        }
        found.ok()
    }

    fn is_local_in_block(&self, node: &Node) -> bool {
        let is_local = matches!(
            node,
            Node::LocalVariableReadNode { .. } | Node::ItLocalVariableReadNode { .. }
        );
        is_local && self.body.hir.kind == BodyKind::Block
    }

    /// For `%w[json yaml].each { |name| require name }`.
    fn find_listed_features(&mut self) {
        for name in std::mem::take(&mut self.scopes.listed_texts).iter().take(MAX_LISTED_FEATURES) {
            let _ = self.finder.find_feature(self.program, name, self.site(Manner::Conditional));
        }
    }

    fn find_files_under(&mut self, folder: &Path) {
        let prefix = Known::default().under(folder);
        self.finder.find_by_prefix(self.program, &prefix.text, self.source.file);
    }

    /// `Dir["#{__dir__}/plugins/*.rb"]` usually feeds `require`.
    fn find_globbed_files(&mut self, pattern: &Node) {
        let pattern = self.fold(pattern);
        if pattern.is_whole && pattern.text.ends_with(".rb") && pattern.text.contains('/') {
            let fixed = pattern.text.split(['*', '?', '[', '{']).next().unwrap_or_default();
            let prefix = Known { text: fixed.to_owned(), is_whole: false }.under(Path::new("."));
            self.finder.find_by_prefix(self.program, &prefix.text, self.source.file);
        }
    }

    pub(super) fn note_possible_path(&mut self, place: &Place, value: &Node) {
        let name = match *place {
            Place::Local(local) if !self.is_core => self.scopes.locals[local].name,
            Place::Constant { name, .. } if !self.is_core => name,
            _ => return,
        };
        match self.fold(value) {
            Known { text, is_whole: true } if text.len() <= MAX_PATH_LENGTH => {
                self.known_paths.insert(name, text)
            }
            _ => self.known_paths.remove(&name),
        };
    }

    fn folder(&self) -> PathBuf {
        let path = Path::new(&self.program.files[self.source.file].real_path);
        path.parent().unwrap_or(path).to_owned()
    }

    fn fold(&self, node: &Node) -> Known {
        if let Some(inner) = sole_statement(node) {
            return self.fold(&inner);
        }
        match_node!(node, {
            as_string_node(string) => Known::whole(String::from_utf8_lossy(string.unescaped())),
            as_interpolated_string_node(string) => self.fold_parts(&string.parts()),
            as_source_file_node(_) => Known::whole(&self.program.files[self.source.file].real_path),
            as_local_variable_read_node(read) => self.fold_variable(read.name().as_slice()),
            as_constant_read_node(read) => self.fold_variable(read.name().as_slice()),
            as_call_node(call) => self.fold_call(&call).unwrap_or_default(),
            _ => Known::default(),
        })
    }

    fn fold_parts(&self, parts: &NodeList) -> Known {
        parts.iter().fold(Known::whole(""), |known, part| known.then(|| self.fold(&part)))
    }

    fn fold_variable(&self, name: &[u8]) -> Known {
        let text = self.program.names.find(name).and_then(|name| self.known_paths.get(&name));
        text.map_or_else(Known::default, Known::whole)
    }

    fn fold_call(&self, call: &CallNode) -> Option<Known> {
        if is_bare_call(call, b"__dir__") {
            return Some(Known::whole(self.folder().to_string_lossy()));
        }
        let arguments = argument_list(call.arguments());
        let whole = |node| Some(self.fold(node)).filter(|known| known.is_whole);
        match (call.name().as_slice(), arguments.as_slice()) {
            (b"+", [right]) => Some(self.fold(&call.receiver()?).then(|| self.fold(right))),
            (b"freeze" | b"to_s", []) => Some(self.fold(&call.receiver()?)),
            _ if !has_receiver_named(call, b"File") => None,
            (b"join", [first, rest @ ..]) => {
                Some(rest.iter().fold(self.fold(first), |known, next| {
                    known.then(|| Known::whole("/")).then(|| self.fold(next))
                }))
            }
            (b"dirname", [path]) => {
                Some(Known::whole(Path::new(&whole(path)?.text).parent()?.to_string_lossy()))
            }
            (b"expand_path" | b"absolute_path" | b"realpath", [path]) => Some(self.fold(path)),
            (b"expand_path" | b"absolute_path" | b"realpath", [path, folder]) => {
                Some(self.fold(path).under(Path::new(&whole(folder)?.text)))
            }
            _ => None,
        }
    }
}

const MAX_PATH_LENGTH: usize = 4096;
const MAX_LISTED_FEATURES: usize = 256;

/// The feature in arguments such as `:Parsers, "mail/parsers"`, which a wrapper of `autoload` takes.
fn deferred_feature(arguments: &[Node]) -> Option<String> {
    let [constant, feature] = arguments else { return None };
    let is_constant = constant.as_symbol_node()?.unescaped().first()?.is_ascii_uppercase();
    let feature = String::from_utf8(feature.as_string_node()?.unescaped().to_vec()).ok()?;
    (is_constant && feature.contains('/') && !feature.starts_with(['/', '.'])).then_some(feature)
}

fn is_on_load_path(call: &CallNode) -> bool {
    let global = call.receiver().and_then(|receiver| receiver.as_global_variable_read_node());
    global.is_some_and(|global| matches!(global.name().as_slice(), b"$:" | b"$LOAD_PATH"))
}
