//! What the end-to-end tests share.

// Each test program uses a part of this.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub const COMPILER: &str = env!("CARGO_BIN_EXE_spinel");

/// The flag for tests that are not about a back end.
pub const QUICKLY: &str = "--backend=cranelift";

/// The compiler. All tests share one cache, so the core library is compiled once.
pub fn spinel() -> Command {
    let mut command = Command::new(COMPILER);
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("RUBYLIB");
    command
}

/// A path in the checkout.
pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether a command is on PATH. If it is not, says that the test is skipped.
pub fn has(program: &str) -> bool {
    let is_present = Command::new(program).arg("--version").output().is_ok();
    if !is_present {
        eprintln!("skipped: there is no `{program}` on PATH");
    }
    is_present
}

/// What a command did.
#[derive(Debug)]
pub struct Outcome {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { status: status.code(), stdout: text(&stdout), stderr: text(&stderr) }
    }

    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.text());
        self.stdout
    }

    /// The standard error of a command that must have exited with 1.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.status, Some(1), "{}", self.text());
        self.stderr
    }

    /// Standard output, and then standard error.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// A temporary folder of source files, whose name has a space in it.
pub struct Project {
    root: TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let project = Project { root: TempDir::new().unwrap() };
        fs::create_dir(project.folder()).unwrap();
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    pub fn folder(&self) -> PathBuf {
        self.outside("my sources")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// A path that outlives the removal of the sources.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The compiler, to be run in the folder.
    pub fn compiler(&self, args: &[&str]) -> Command {
        let mut command = spinel();
        command.current_dir(self.folder()).args(args);
        command
    }

    /// Runs the compiler in the folder.
    pub fn spinel(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.compiler(args))
    }

    /// Runs any other command in the folder.
    pub fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Outcome {
        Outcome::of(Command::new(program).current_dir(self.folder()).args(args))
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
