//! The generic core library: the part that a program reaches, or the whole, which is compiled once.
//!
//! Cranelift compiles it for both back ends, because the C compiler would keep a
//! first build waiting for minutes. A program's hot paths inline the core from its
//! source, and so go through the program's own back end.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use spinel_frontend::hir::Span;
use spinel_frontend::program::Program;
use spinel_infer::reach::{self, Obstacle};
use spinel_mir::decisions::Decision;
use spinel_mir::plan;

use crate::cache::{Cache, Key};
use crate::objects::cranelift_object;
use crate::{Compilation, Options};

/// Leaves a closed program with only the core that it reaches. Says what prevented that, if anything.
pub fn trim(program: &mut Program, options: &Options, is_open: bool) -> Option<Obstacle> {
    let entry = program.entry.map(|entry| &program.files[entry]);
    let is_allowed = |entry| options.decisions.allow(Decision::TrimCore, entry, Span::default());
    let is_wanted = options.trims_core && !is_open && entry.is_some_and(is_allowed);
    let obstacle = is_wanted.then(|| reach::trim_core(program).err()).flatten();
    if program.trimmed_core.is_none() {
        reach::keep_core(program);
    }
    obstacle
}

pub fn objects(user: &Compilation, cache: &Cache) -> Result<Vec<PathBuf>> {
    if user.program.trimmed_core.is_some() {
        return compile(user, cache);
    }
    let Options { infer, check_types, profile, .. } = *user.options;
    let key = Key::of(&(
        &user.runtime.core_files,
        &user.runtime.primitive_tables,
        infer,
        check_types,
        profile,
    ));
    cache.entries(key, || {
        let options = Options { infer, check_types, profile, ..Options::default() };
        compile(&Compilation::new(None, &options)?, cache)
    })
}

fn compile(compilation: &Compilation, cache: &Cache) -> Result<Vec<PathBuf>> {
    let units = plan::core_units(&compilation.context());
    units.par_iter().map(|unit| cranelift_object(unit, cache)).collect()
}
