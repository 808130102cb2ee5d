//! The generic core library, which is compiled once and linked into every program.
//!
//! Cranelift compiles it for both back ends, because the C compiler would keep a
//! first build waiting for minutes. A program's hot paths inline the core from its
//! source, and so go through the program's own back end.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use spinel_mir::plan;

use crate::cache::{Cache, Key};
use crate::objects::cranelift_object;
use crate::{Compilation, Options};

pub fn objects(user: &Compilation, cache: &Cache) -> Result<Vec<PathBuf>> {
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
        let units = plan::core_units(&Compilation::new(None, &options)?.context());
        units.par_iter().map(|unit| cranelift_object(unit, cache)).collect()
    })
}
