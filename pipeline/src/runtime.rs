//! The runtime: the embedded one, or for work on it the folder that `SPINEL_RUNTIME_DIR` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::cache::{Cache, Key};
use crate::toolchain::Toolchain;

pub struct Runtime {
    folder: Option<PathBuf>,
    /// In load order, each with its path under `core`.
    pub core_files: Vec<(String, Vec<u8>)>,
    pub primitive_tables: Vec<String>,
}

impl Runtime {
    pub fn load() -> Result<Runtime> {
        let folder = env::var_os("SPINEL_RUNTIME_DIR").map(PathBuf::from);
        let core_file = |path: &str| match &folder {
            Some(folder) => read(&folder.join("core").join(path)),
            None => spinel_runtime::core_file(path)
                .map(<[u8]>::to_vec)
                .with_context(|| format!("no core file {path}")),
        };
        let order = String::from_utf8(core_file("load_order.txt")?)?;
        let paths = order.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let core_files =
            paths.map(|path| Ok((path.to_owned(), core_file(path)?))).collect::<Result<_>>()?;
        #[cfg(feature = "planted-faults")]
        let core_files = crate::planted::in_runtime(core_files);
        let tables: Vec<Vec<u8>> = match &folder {
            Some(folder) => read_all(folder, "primitives/*.def")?,
            None => spinel_runtime::primitive_tables().map(<[u8]>::to_vec).collect(),
        };
        let primitive_tables =
            tables.into_iter().map(String::from_utf8).collect::<Result<_, _>>()?;
        Ok(Runtime { folder, core_files, primitive_tables })
    }

    /// The bundled libraries' files, by their paths under `lib`.
    pub fn bundled_files(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let name = |path: &Path| path.to_string_lossy().into_owned();
        let Some(folder) = &self.folder else {
            let files = spinel_runtime::bundled_files().into_iter();
            return Ok(files.map(|(path, text)| (name(path), text.to_vec())).collect());
        };
        let root = folder.join("lib");
        let paths = files(&root, "**/*.rb")?;
        paths.iter().map(|path| Ok((name(path.strip_prefix(&root)?), read(path)?))).collect()
    }

    /// The objects and archives of the C runtime, in link order.
    pub fn libraries(&self, cache: &Cache, toolchain: &Toolchain) -> Result<Vec<PathBuf>> {
        let unpack = |name: &str, bytes| {
            cache.entry(Key::of(&name), "a", |path| Ok(fs::write(path, bytes)?))
        };
        let mut libraries = match &self.folder {
            Some(folder) => compile_folder(folder, cache, toolchain)?,
            None => vec![unpack("runtime", spinel_runtime::ARCHIVE)?],
        };
        libraries.push(unpack("native", spinel_runtime::NATIVE_ARCHIVE)?);
        Ok(libraries)
    }
}

fn compile_folder(folder: &Path, cache: &Cache, toolchain: &Toolchain) -> Result<Vec<PathBuf>> {
    let native_headers = tempfile::tempdir()?;
    for (name, text) in spinel_runtime::NATIVE_HEADERS {
        fs::write(native_headers.path().join(name), text)?;
    }
    let headers = [read_all(folder, "c/**/*.h")?, read_all(folder, "c/**/*.def")?];
    let shared = Key::of(&(headers, read_all(folder, "primitives/*.def")?, toolchain));
    let objects = files(folder, "c/**/*.c")?.into_par_iter().map(|source| {
        cache.entry(Key::of(&(shared, read(&source)?)), "o", |object| {
            let mut command = toolchain.command();
            command.args(spinel_runtime::C_FLAGS).arg("-g").arg("-I").arg(folder.join("c/include"));
            command
                .arg("-I")
                .arg(native_headers.path())
                .arg("-c")
                .arg(&source)
                .arg("-o")
                .arg(object);
            toolchain.run(command)
        })
    });
    objects.collect()
}

pub fn files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    Ok(glob::glob(&pattern)?.collect::<Result<_, _>>()?)
}

fn read_all(folder: &Path, pattern: &str) -> Result<Vec<Vec<u8>>> {
    files(folder, pattern)?.iter().map(|path| read(path)).collect()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
