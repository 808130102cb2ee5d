//! The generic core library, which is compiled once and linked into every program.
//!
//! Cranelift compiles it for both back ends, because the C compiler would keep a
//! first build waiting for minutes. A program's hot paths inline the core from its
//! source, and so go through the program's own back end.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use spinel_mir::plan;

use crate::build::cranelift_object;
use crate::cache::{Cache, Key};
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
    let _lock = cache.lock(key)?;
    let list = cache.entry(key, "list", |list| {
        let options = Options { infer, check_types, profile, ..Options::default() };
        let units = plan::core_units(&Compilation::new(None, &options)?.context());
        let objects: Vec<PathBuf> =
            units.par_iter().map(|unit| cranelift_object(unit, cache)).collect::<Result<_>>()?;
        let names: Vec<_> =
            objects.iter().filter_map(|object| object.file_name()?.to_str()).collect();
        Ok(fs::write(list, names.join("\n"))?)
    })?;
    Ok(fs::read_to_string(&list)?.lines().map(|name| list.with_file_name(name)).collect())
}
