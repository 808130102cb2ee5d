//! The standard library and gems of the user's Ruby. It is asked once, and the answer is cached.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::cache::{Cache, Key};

const QUESTION: &str = include_str!("installed.rb");

#[derive(Default)]
pub struct Installed {
    /// With none, no Ruby was found.
    pub ruby: Option<PathBuf>,
    /// In the order of search.
    pub folders: Vec<PathBuf>,
    /// The root folder of each gem.
    pub gems: Vec<PathBuf>,
    /// Ruby that tells `Bundler.require` what to require.
    pub bundler_requires: String,
}

impl Installed {
    /// `project` is the folder from which to look upwards for a Gemfile.lock.
    pub fn ask(ruby: Option<&Path>, project: &Path) -> Result<Installed> {
        let Some(ruby) = ruby.map(Path::to_owned).or_else(|| which::which("ruby").ok()) else {
            return Ok(Installed::default());
        };
        let cannot_ask = || format!("cannot ask {} where its libraries are", ruby.display());
        let gemfile = project.ancestors().map(|folder| folder.join("Gemfile"));
        let gemfile = gemfile.into_iter().find(|gemfile| gemfile.with_extension("lock").is_file());
        let bundle = gemfile.iter().flat_map(|path| [path.clone(), path.with_extension("lock")]);
        let bundle: Vec<_> = bundle.map(|path| (fs::read(&path).ok(), path)).collect();
        let is_setting = |name: &str| name.starts_with("GEM_") || name.starts_with("BUNDLE_");
        let settings: Vec<_> =
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)).collect();

        let (cache, key) = (Cache::open()?, Key::of(&(&ruby, changed_at(&ruby), bundle, settings)));
        let known = cache.path(key, "libraries");
        if fs::read_to_string(&known).is_ok_and(|answer| is_stale(&answer)) {
            fs::remove_file(known)?;
        }
        let answer = cache.entry(key, "libraries", |answer| {
            let mut command = Command::new(&ruby);
            command.env_remove("RUBYLIB").env_remove("RUBYOPT").stdin(Stdio::null());
            let output = command.args(["-e", QUESTION]).args(&gemfile).output()?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "{}", complaint.lines().next().unwrap_or_default());
            Ok(fs::write(answer, output.stdout)?)
        });
        let answer = fs::read_to_string(answer.with_context(cannot_ask)?)?;
        Ok(Installed {
            ruby: Some(ruby),
            folders: tagged(&answer, "folder").map(PathBuf::from).collect(),
            gems: tagged(&answer, "gem").map(PathBuf::from).collect(),
            bundler_requires: tagged(&answer, "bundler").collect::<Vec<_>>().join("\n"),
        })
    }
}

fn changed_at(path: &Path) -> i64 {
    fs::metadata(path).map_or(0, |metadata| metadata.mtime())
}

fn tagged<'a>(answer: &'a str, tag: &'a str) -> impl Iterator<Item = &'a str> {
    answer.lines().filter_map(move |line| line.strip_prefix(tag)?.strip_prefix('\t'))
}

/// Whether a gem has been installed or removed since.
fn is_stale(answer: &str) -> bool {
    let mut watched = tagged(answer, "watch").filter_map(|line| line.split_once('\t'));
    watched.any(|(then, folder)| then.parse() != Ok(changed_at(Path::new(folder))))
}
