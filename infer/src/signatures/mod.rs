//! What the program's RBS says of its methods and instance variables. See `docs/rbs.md`.
//!
//! A signature only stands in for what inference does not know. Like any prediction it is tested
//! before it is used, so a wrong one costs speed and nothing else.

mod contradictions;
mod files;
mod inline;
mod resolution;
mod syntax;
mod tokens;

use std::collections::BTreeMap;
use std::ops::Range;

use spinel_frontend::Diagnostic;
use spinel_frontend::hir::BodyId;
use spinel_frontend::names::Name;

use crate::world::ClassId;

/// A file that holds signatures.
pub struct Source {
    pub path: String,
    pub text: String,
}

/// The classes that a value may have, each with its type arguments. None if it may have any.
pub type Declared = Option<Vec<Choice>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Choice {
    pub class: ClassId,
    pub arguments: Vec<Declared>,
}

pub struct MethodSignature {
    /// In the order of `Params::slots`.
    pub slots: Vec<Declared>,
    pub result: Declared,
    place: Place,
}

pub struct VariableSignature {
    pub declared: Declared,
    place: Place,
}

/// A source's index, and a range of its text.
#[derive(Clone)]
struct Place(usize, Range<usize>);

#[derive(Default)]
pub struct Signatures {
    pub methods: BTreeMap<BodyId, MethodSignature>,
    pub variables: BTreeMap<(ClassId, Name), VariableSignature>,
    sources: Vec<Source>,
    /// What is wrong with the signatures themselves.
    flaws: Vec<(Place, String)>,
}

impl Signatures {
    fn warning(&self, Place(source, range): &Place, message: String) -> Diagnostic {
        let Source { path, text } = &self.sources[*source];
        Diagnostic::warning(path, text.as_bytes(), range.start as u32..range.end as u32, message)
    }

    fn note(&self, Place(source, range): &Place) -> String {
        let Source { path, text } = &self.sources[*source];
        format!("the signature is at {path}:{}", text[..range.start].matches('\n').count() + 1)
    }
}
