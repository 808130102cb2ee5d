//! Finds the files that a program may load, and adds them to it unlowered.

use std::fs;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::remoteness::{Manner, Remoteness, Step};
use super::{Libraries, Request, unlowered};
use crate::program::{Absence, BUNDLED_FOLDER, File, FileId, Program};

/// The most files that one computed path brings in, nearest first.
const MAX_FILES_FOR_PREFIX: usize = 512;
/// The most folders that are searched for them.
const MAX_FOLDERS_FOR_PREFIX: usize = 1024;

/// A place that loads a file.
#[derive(Clone, Copy)]
pub struct Site {
    pub file: FileId,
    pub manner: Manner,
}

#[derive(Default)]
struct Node {
    remoteness: Remoteness,
    loads: Vec<(PathBuf, Step)>,
}

#[derive(Default)]
pub struct Finder<'a> {
    /// With none, nothing is ever found.
    request: Option<&'a Request>,
    /// The folders that the program puts on `$LOAD_PATH`, and then those of the request.
    load_path: Vec<PathBuf>,
    by_real_path: FxHashMap<PathBuf, FileId>,
    /// The files that every run loads.
    certain: FxHashSet<FileId>,
    nodes: FxHashMap<FileId, Node>,
}

impl<'a> Finder<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self { request: Some(request), load_path: request.load_path.clone(), ..Self::default() }
    }

    pub fn blind() -> Self {
        Self::default()
    }

    pub fn is_blind(&self) -> bool {
        self.request.is_none()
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

    pub fn is_certain(&self, file: FileId) -> bool {
        self.certain.contains(&file)
    }

    /// The file that `require feature` loads.
    pub fn find_feature(
        &mut self,
        program: &mut Program,
        feature: &str,
        site: Site,
    ) -> Result<FileId, Absence> {
        let (stem, extensions) = match (feature.strip_suffix(".rb"), feature.strip_suffix(".so")) {
            (Some(stem), _) => (stem, &[".rb"][..]),
            (_, Some(stem)) => (stem, &[".so.rb"][..]),
            _ => (feature, &[".rb", ".so.rb"][..]),
        };
        let mut names = extensions.iter().map(|extension| format!("{stem}{extension}"));
        let path = names.find_map(|name| self.search(program, &name));
        let path = path.or_else(|| self.real_path(&bundled(&format!("{stem}.rb"))));
        let file = self.follow(program, site, path.ok_or(Absence::Missing)?);
        let file = file.ok_or(Absence::LeftOut)?;
        if site.manner == Manner::Unconditional && self.is_certain(site.file) {
            self.certain.insert(file);
        }
        Ok(file)
    }

    /// The file that `load name` runs.
    pub fn find_script(&mut self, program: &mut Program, name: &str, site: Site) -> Option<FileId> {
        let path = self.search(program, name).or_else(|| self.real_path(Path::new(name)))?;
        self.follow(program, site, path)
    }

    fn search(&self, program: &mut Program, name: &str) -> Option<PathBuf> {
        if is_explicit(name) {
            return self.real_path(&normalize(Path::new(name)));
        }
        let near = self.load_path.iter().map(|folder| normalize(&folder.join(name)));
        near.chain([bundled(name)]).find_map(|path| self.real_path(&path)).or_else(|| {
            self.libraries()?.installed_folders().iter().find_map(|folder| {
                let path = self.real_path(&folder.join(name))?;
                use_folder(program, folder);
                Some(path)
            })
        })
    }

    /// Adds the Ruby files whose feature names start with `prefix`.
    pub fn find_by_prefix(&mut self, program: &mut Program, prefix: &str, file: FileId) {
        if self.request.is_none() || prefix.trim_start_matches('/').is_empty() {
            return;
        }
        for path in self.paths_with_prefix(program, prefix) {
            if let Some(path) = self.real_path(&path) {
                self.follow(program, Site { file, manner: Manner::Guessed }, path);
            }
        }
    }

    fn paths_with_prefix(&self, program: &mut Program, prefix: &str) -> Vec<PathBuf> {
        let (folder, start) = prefix.rsplit_once('/').unwrap_or(("", prefix));
        if is_explicit(prefix) {
            return ruby_files(normalize(Path::new(folder)), start);
        }
        let under = |root: &PathBuf| ruby_files(root.join(folder), start);
        let mut paths: Vec<PathBuf> = self.load_path.iter().flat_map(under).collect();
        let Some(libraries) = self.libraries() else { return paths };
        let names = libraries.bundled_names();
        paths
            .extend(names.iter().filter(|name| name.starts_with(prefix)).map(|name| bundled(name)));
        for root in libraries.installed_folders() {
            let found = under(root);
            if !found.is_empty() {
                use_folder(program, root);
            }
            paths.extend(found);
        }
        paths
    }

    /// The one name of the file, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.request?;
        match path.strip_prefix(BUNDLED_FOLDER) {
            Ok(_) => self.read(path).map(|_| path.to_owned()),
            Err(_) => fs::canonicalize(path).ok().filter(|path| path.is_file()),
        }
    }

    fn read(&self, real_path: &Path) -> Option<Vec<u8>> {
        match real_path.strip_prefix(BUNDLED_FOLDER) {
            Ok(name) => self.libraries()?.bundled_file(name.to_str()?),
            Err(_) => fs::read(real_path).ok(),
        }
    }

    /// Notes that `site` loads the file, and adds the file unless that makes it too remote.
    fn follow(&mut self, program: &mut Program, site: Site, path: PathBuf) -> Option<FileId> {
        let from = Path::new(&program.files[site.file].real_path);
        let step = Step::between(from, &path, site.manner, &program.library_folders);
        let node = self.nodes.entry(site.file).or_default();
        node.loads.push((path.clone(), step));

        let mut pending = vec![(path.clone(), step.after(node.remoteness))];
        while let Some((path, remoteness)) = pending.pop() {
            if let Some(node) = self.bring_nearer(program, path, remoteness) {
                pending.extend(
                    node.loads.iter().map(|(path, step)| (path.clone(), step.after(remoteness))),
                );
            }
        }
        self.by_real_path.get(&path).copied()
    }

    /// Gives the file's node if this is the nearest that it has been.
    fn bring_nearer(
        &mut self,
        program: &mut Program,
        path: PathBuf,
        remoteness: Remoteness,
    ) -> Option<&Node> {
        let id = match self.by_real_path.get(&path) {
            _ if remoteness.is_out_of_reach() => return None,
            Some(id) if self.nodes.entry(*id).or_default().remoteness <= remoteness => return None,
            Some(&id) => id,
            None => {
                program.files.push(unlowered(&path.to_string_lossy(), &path, self.read(&path)?))
            }
        };
        self.by_real_path.insert(path, id);
        let node = self.nodes.entry(id).or_default();
        node.remoteness = remoteness;
        Some(node)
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
