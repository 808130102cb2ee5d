//! Builds an executable: gathers the objects that a compilation needs, and links them.

use std::path::Path;

use anyhow::Result;

use crate::cache::Cache;
use crate::link::link;
use crate::toolchain::Toolchain;
use crate::{Compilation, core_library, objects, output};

/// Writes the executable. A build that fails leaves whatever was at `path` as it was.
pub fn build(compilation: &Compilation, path: &Path) -> Result<()> {
    compilation.refuse_to_overwrite(path)?;
    let draft = output::Draft::for_file(path)?;
    let Compilation { options, timings, .. } = compilation;
    let (cache, toolchain) = (Cache::open()?, Toolchain::new(&options.cc)?);
    let units = compilation.units();
    let (own, core) = rayon::join(
        || timings.time("back end", || objects::of_units(&units, options, &cache, &toolchain)),
        || timings.time("core", || core_library::objects(compilation, &cache)),
    );
    let mut inputs = [own?, core?].concat();
    if let Some(unit) = compilation.attachments()? {
        inputs.push(objects::cranelift_object(&unit, &cache)?);
    }
    inputs.extend(compilation.runtime.libraries(&cache, &toolchain)?);
    timings.time("link", || link(compilation, &inputs, &draft.path(), &cache, &toolchain))?;
    cache.close();
    draft.finish()
}
