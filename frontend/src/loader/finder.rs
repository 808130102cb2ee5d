//! Finds the files that a program may load, and adds them to it unlowered.

use std::fs;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::hir::BodyId;
use crate::program::{File, FileId, Program};

/// The most files that one computed path brings in, nearest first.
const MAX_FILES_FOR_PREFIX: usize = 256;
/// The most folders that are searched for them.
const MAX_FOLDERS_FOR_PREFIX: usize = 1024;

/// Whether every run of the program loads a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Certain,
    Possible,
}

pub struct Finder {
    load_path: Vec<PathBuf>,
    by_real_path: FxHashMap<PathBuf, FileId>,
    certain: FxHashSet<FileId>,
    searched_prefixes: FxHashSet<PathBuf>,
}

impl Finder {
    pub fn new(load_path: Vec<PathBuf>) -> Self {
        Self {
            load_path,
            by_real_path: FxHashMap::default(),
            certain: FxHashSet::default(),
            searched_prefixes: FxHashSet::default(),
        }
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
        let name = format!("{}.rb", feature.strip_suffix(".rb").unwrap_or(feature));
        let file = self.candidates(&name).iter().find_map(|path| self.add(program, path))?;
        if certainty == Certainty::Certain {
            self.certain.insert(file);
        }
        Some(file)
    }

    /// The file that `load name` runs.
    pub fn find_script(&mut self, program: &mut Program, name: &str) -> Option<FileId> {
        let mut candidates = self.candidates(name);
        candidates.push(name.into());
        candidates.iter().find_map(|path| self.add(program, path))
    }

    /// Adds the Ruby files whose feature names start with `prefix`.
    pub fn find_by_prefix(&mut self, program: &mut Program, prefix: &str) {
        if prefix.trim_start_matches('/').is_empty() {
            return;
        }
        let (folder, start) = prefix.rsplit_once('/').unwrap_or(("", prefix));
        for folder in self.candidates(&format!("{folder}/")[usize::from(folder.is_empty())..]) {
            if self.searched_prefixes.insert(folder.join(start)) {
                for path in ruby_files(folder.clone(), start) {
                    self.add(program, &path);
                }
            }
        }
    }

    fn candidates(&self, name: &str) -> Vec<PathBuf> {
        if ["/", "./", "../"].iter().any(|start| name.starts_with(start)) {
            vec![normalize(Path::new(name))]
        } else {
            self.load_path.iter().map(|folder| normalize(&folder.join(name))).collect()
        }
    }

    fn add(&mut self, program: &mut Program, path: &Path) -> Option<FileId> {
        let real_path = fs::canonicalize(path).ok().filter(|path| path.is_file())?;
        if let Some(&known) = self.by_real_path.get(&real_path) {
            return Some(known);
        }
        let source = fs::read(&real_path).ok()?;
        let id = program.files.push(unlowered(&real_path.to_string_lossy(), &real_path, source));
        self.by_real_path.insert(real_path, id);
        Some(id)
    }
}

fn unlowered(path: &str, real_path: &Path, source: Vec<u8>) -> File {
    File {
        path: path.to_owned(),
        real_path: real_path.to_string_lossy().into_owned(),
        is_core: false,
        source,
        main: BodyId::default(),
        bodies: 0..0,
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
