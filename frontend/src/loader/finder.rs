//! Finds the files that a program may load, and adds them to it unlowered.

use std::fs;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Libraries, Request, unlowered};
use crate::program::{BUNDLED_FOLDER, File, FileId, Program};

/// The most files that one computed path brings in, nearest first.
const MAX_FILES_FOR_PREFIX: usize = 512;
/// The most folders that are searched for them.
const MAX_FOLDERS_FOR_PREFIX: usize = 1024;

/// Whether every run of the program loads a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Certain,
    Possible,
}

#[derive(Default)]
pub struct Finder<'a> {
    /// With none, nothing is ever found.
    request: Option<&'a Request>,
    /// The folders that the program puts on `$LOAD_PATH`, and then those of the request.
    load_path: Vec<PathBuf>,
    by_real_path: FxHashMap<PathBuf, FileId>,
    certain: FxHashSet<FileId>,
    searched_prefixes: FxHashSet<PathBuf>,
}

impl<'a> Finder<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self { request: Some(request), load_path: request.load_path.clone(), ..Self::default() }
    }

    pub fn blind() -> Self {
        Self::default()
    }

    fn libraries(&self) -> Option<&'a dyn Libraries> {
        self.request?.libraries.as_deref()
    }

    pub fn add_core_file(&mut self, program: &mut Program, path: &str, source: &[u8]) {
        let file = File { is_core: true, ..unlowered(path, Path::new(path), source.to_vec()) };
        self.certain.insert(program.files.push(file));
    }

    pub fn add_entry(&mut self, program: &mut Program, path: &str, source: &[u8]) -> FileId {
        let real_path = fs::canonicalize(path).unwrap_or_else(|_| normalize(Path::new(path)));
        let id = program.files.push(unlowered(path, &real_path, source.to_vec()));
        self.by_real_path.insert(real_path, id);
        self.certain.insert(id);
        id
    }

    pub fn add_load_path(&mut self, folder: PathBuf) {
        self.load_path.insert(0, folder);
    }

    pub fn certainty(&self, file: FileId) -> Certainty {
        if self.certain.contains(&file) { Certainty::Certain } else { Certainty::Possible }
    }

    /// The file that `require feature` loads.
    pub fn find_feature(
        &mut self,
        program: &mut Program,
        feature: &str,
        certainty: Certainty,
    ) -> Option<FileId> {
        let (stem, extensions) = match (feature.strip_suffix(".rb"), feature.strip_suffix(".so")) {
            (Some(stem), _) => (stem, &[".rb"][..]),
            (_, Some(stem)) => (stem, &[".so.rb"][..]),
            _ => (feature, &[".rb", ".so.rb"][..]),
        };
        let mut names = extensions.iter().map(|extension| format!("{stem}{extension}"));
        let found = names.find_map(|name| self.search(program, &name));
        let file = found.or_else(|| self.add(program, &bundled(&format!("{stem}.rb"))))?;
        if certainty == Certainty::Certain {
            self.certain.insert(file);
        }
        Some(file)
    }

    /// The file that `load name` runs.
    pub fn find_script(&mut self, program: &mut Program, name: &str) -> Option<FileId> {
        self.search(program, name).or_else(|| self.add(program, Path::new(name)))
    }

    fn search(&mut self, program: &mut Program, name: &str) -> Option<FileId> {
        if is_explicit(name) {
            return self.add(program, &normalize(Path::new(name)));
        }
        let near = self.load_path.iter().map(|folder| normalize(&folder.join(name)));
        let near: Vec<PathBuf> = near.chain([bundled(name)]).collect();
        near.iter().find_map(|path| self.add(program, path)).or_else(|| {
            self.libraries()?.installed_folders().iter().find_map(|folder| {
                let file = self.add(program, &folder.join(name))?;
                use_folder(program, folder);
                Some(file)
            })
        })
    }

    /// Adds the Ruby files whose feature names start with `prefix`.
    pub fn find_by_prefix(&mut self, program: &mut Program, prefix: &str) {
        if self.request.is_none() || prefix.trim_start_matches('/').is_empty() {
            return;
        }
        let (folder, start) = prefix.rsplit_once('/').unwrap_or(("", prefix));
        if is_explicit(prefix) {
            self.add_all(program, normalize(Path::new(folder)), start);
            return;
        }
        for root in self.load_path.clone() {
            self.add_all(program, root.join(folder), start);
        }
        let Some(libraries) = self.libraries() else { return };
        for name in libraries.bundled_names().iter().filter(|name| name.starts_with(prefix)) {
            self.add(program, &bundled(name));
        }
        for root in libraries.installed_folders() {
            if self.add_all(program, root.join(folder), start) {
                use_folder(program, root);
            }
        }
    }

    /// Returns whether it found any.
    fn add_all(&mut self, program: &mut Program, folder: PathBuf, start: &str) -> bool {
        if !self.searched_prefixes.insert(folder.join(start)) {
            return false;
        }
        let paths = ruby_files(folder, start);
        paths.iter().filter_map(|path| self.add(program, path)).count() > 0
    }

    fn add(&mut self, program: &mut Program, path: &Path) -> Option<FileId> {
        self.request?;
        let bundled_name = path.strip_prefix(BUNDLED_FOLDER).ok();
        let real_path = match bundled_name {
            Some(_) => path.to_owned(),
            None => fs::canonicalize(path).ok().filter(|path| path.is_file())?,
        };
        if let Some(&known) = self.by_real_path.get(&real_path) {
            return Some(known);
        }
        let source = match bundled_name {
            Some(name) => self.libraries()?.bundled_file(name.to_str()?)?,
            None => fs::read(&real_path).ok()?,
        };
        let id = program.files.push(unlowered(&real_path.to_string_lossy(), &real_path, source));
        self.by_real_path.insert(real_path, id);
        Some(id)
    }
}

fn bundled(name: &str) -> PathBuf {
    Path::new(BUNDLED_FOLDER).join(name)
}

/// Whether the name is a path of its own, which no folder of the load path completes.
fn is_explicit(name: &str) -> bool {
    ["/", "./", "../"].iter().any(|start| name.starts_with(start))
}

fn use_folder(program: &mut Program, folder: &Path) {
    if !program.library_folders.iter().any(|used| used == folder) {
        program.library_folders.push(folder.to_owned());
    }
}

/// The Ruby files under the entries of `root` whose names begin with `start`.
fn ruby_files(root: PathBuf, start: &str) -> Vec<PathBuf> {
    let (mut folders, mut files) = (vec![root], Vec::new());
    for index in 0..MAX_FOLDERS_FOR_PREFIX {
        let Some(folder) = folders.get(index) else { break };
        let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || (index == 0 && !name.starts_with(start)) {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if name.ends_with(".rb") {
                files.push(entry.path());
            }
        }
    }
    files.truncate(MAX_FILES_FOR_PREFIX);
    files
}

/// The absolute path, with `.` and `..` resolved by their text, as `File.expand_path` does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}
