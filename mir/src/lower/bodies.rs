//! The descriptors of bodies and of the program: `SpBody` and `SpProgram`.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use spinel_frontend::hir::{Body, BodyId, BodyKind, Op, ParamKind};
use spinel_frontend::names::Name;

use super::symbols::body_symbol;
use super::unit::{NULL, UnitBuilder, count, optional, pair};
use crate::ir::FunctionKey;
use crate::layout::{BODY_WORDS, UNDEFINED};
use crate::lir::Word;

impl UnitBuilder<'_> {
    pub(super) fn define_body(&mut self, id: BodyId) {
        let body = self.context.body(id);
        let params = &body.params;
        let flags = body.runtime_flags(self.context.is_core(id)) as usize;
        let mut words = vec![
            Word::Address(self.function(FunctionKey::Generic(id))),
            Word::Address(self.name(body.name)),
            Word::Address(self.name_of_text(self.context.program.files[body.file].path.as_bytes())),
            optional(body.parent.map(|parent| self.body(parent))),
            self.params(params.described()),
            pair(body.kind as usize | flags << 16, body.span.line as usize),
            pair(params.required.len(), params.optional.len()),
            pair(params.post.len(), params.keywords.len()),
            pair(params.reflected.len(), body.captures.len()),
        ];
        words.resize(BODY_WORDS as usize, NULL);
        words.resize(words.len() + once_slots(body), Word::Bits(UNDEFINED));
        self.define_data(&body_symbol(self.context, id), words);
    }

    fn params(&mut self, params: impl Iterator<Item = (ParamKind, Option<Name>)>) -> Word {
        let mut words = Vec::new();
        for (kind, name) in params {
            words.extend([Word::Bits(kind as u64), optional(name.map(|name| self.name(name)))]);
        }
        optional(self.constant(words))
    }

    /// Defines `sp_program`, which lists these units.
    pub fn define_program(&mut self, units: &[String], load_path: &[PathBuf]) {
        let files = &self.context.program.files;
        let units: Vec<_> =
            units.iter().map(|unit| self.symbol(&format!("sp_unit_{unit}"), None)).collect();
        let mut core = self.context.program.linked_core();
        core.retain(|&body| self.context.body(body).kind == BodyKind::File);
        let core: Vec<_> = core.into_iter().map(|body| self.body(body)).collect();
        let mut user = Vec::new();
        for file in files.values().filter(|file| !file.is_core) {
            user.extend([self.name_of_text(file.real_path.as_bytes()), self.body(file.main)]);
        }
        let load_path: Vec<_> =
            load_path.iter().map(|path| self.name_of_text(path.as_os_str().as_bytes())).collect();

        let mut words = [self.list(&units), self.list(&core)].concat();
        words.extend([count(user.len() / 2), self.list(&user)[1]]);
        words.extend(self.list(&load_path));
        words.push(Word::Address(self.name_of_text(env!("CARGO_PKG_VERSION").as_bytes())));
        self.define_data("sp_program", words);
    }
}

fn once_slots(body: &Body) -> usize {
    let instrs = body.blocks.values().flat_map(|block| &block.instrs);
    let slots = instrs.filter_map(|instr| match instr.op {
        Op::OnceGet(slot) => Some(slot as usize + 1),
        _ => None,
    });
    slots.max().unwrap_or(0)
}
