//! Where required files come from, after the load path, and what to say of those that are missing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use spinel_frontend::Diagnostic;
use spinel_frontend::program::{Absence, MissingFeature, Program};

use crate::installed::Installed;

/// The one bundled file that is written for each project.
const BUNDLER_REQUIRES: &str = "bundler/requires.rb";
/// A report names this many folders, and counts the rest.
const MOST_FOLDERS_SHOWN: usize = 6;

pub struct Libraries {
    bundled: BTreeMap<String, Vec<u8>>,
    ruby: Option<PathBuf>,
    project: PathBuf,
    installed: OnceLock<Result<Installed>>,
}

impl spinel_frontend::Libraries for Libraries {
    fn bundled_names(&self) -> Vec<String> {
        self.bundled.keys().cloned().collect()
    }

    fn bundled_file(&self, name: &str) -> Option<Vec<u8>> {
        match name {
            BUNDLER_REQUIRES => Some(self.installed()?.bundler_requires.clone().into_bytes()),
            _ => self.bundled.get(name).cloned(),
        }
    }

    fn installed_folders(&self) -> &[PathBuf] {
        self.installed().map_or(&[], |installed| &installed.folders)
    }
}

impl Libraries {
    pub fn new(
        bundled: BTreeMap<String, Vec<u8>>,
        ruby: Option<PathBuf>,
        project: PathBuf,
    ) -> Self {
        Self { bundled, ruby, project, installed: OnceLock::new() }
    }

    fn installed(&self) -> Option<&Installed> {
        let ask = || Installed::ask(self.ruby.as_deref(), &self.project);
        self.installed.get_or_init(ask).as_ref().ok()
    }

    /// The user's Ruby's answer, if there was need to ask.
    pub fn answer(&self) -> Result<Option<&Installed>> {
        self.installed.get().map(Result::as_ref).transpose().map_err(|why| anyhow!("{why:#}"))
    }

    /// An error if every run would fail there, and otherwise a warning.
    pub fn report(
        &self,
        program: &Program,
        missing: &MissingFeature,
        near: &[PathBuf],
    ) -> Diagnostic {
        let name = &missing.name;
        let folders: Vec<&PathBuf> =
            near.iter().chain(self.installed().into_iter().flat_map(|it| &it.folders)).collect();
        let extension = format!("{}.so", name.trim_end_matches(".so"));
        let extension =
            folders.iter().map(|folder| folder.join(&extension)).find(|so| so.is_file());
        let (message, notes) = match extension {
            _ if missing.absence == Absence::LeftOut => (
                format!("`{name}` is left out, as only an optional library may want it"),
                vec![format!("to take it in, build with -r {name}")],
            ),
            Some(path) => (
                format!("`{name}` is a C extension, and Spinel has no version of it"),
                vec![format!("it is {}", path.display())],
            ),
            None if Path::new(name).is_absolute() => (format!("cannot find {name}"), Vec::new()),
            None => (format!("cannot find `{name}`"), self.search_notes(&folders)),
        };
        let is_warning = !missing.is_certain || program.has_unknown_load_path;
        let place = Diagnostic::at(&program.files[missing.file], missing.span, message);
        Diagnostic { notes, is_warning, ..place }
    }

    fn search_notes(&self, folders: &[&PathBuf]) -> Vec<String> {
        let mut places = vec!["Spinel's own libraries".to_owned()];
        places
            .extend(folders.iter().take(MOST_FOLDERS_SHOWN).map(|path| path.display().to_string()));
        if let Some(more @ 1..) = folders.len().checked_sub(MOST_FOLDERS_SHOWN) {
            places.push(format!("{more} more folders"));
        }
        let advice = match self.installed().and_then(|installed| installed.ruby.as_ref()) {
            Some(ruby) => {
                format!("install its gem for {}, or name its folder with -I", ruby.display())
            }
            None => {
                "there is no `ruby` on PATH to take libraries from; name one with --ruby".into()
            }
        };
        vec![format!("looked in:\n{}", places.join("\n")), advice]
    }
}
