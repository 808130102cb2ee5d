//! A folder in which lines of shell run the compiler and its tools.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::support::{COMPILER, Outcome, Project, assert_contains};

/// A hundred lines in which each of the faults planted in a layer shows.
pub const LEDGER: &str = include_str!("programs/ledger.rb");

pub struct Folder {
    project: Project,
    environment: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    /// Standard output, and then standard error.
    pub text: String,
}

impl Folder {
    /// With the source as `app.rb`.
    pub fn new(source: &str) -> Folder {
        Folder { project: Project::new(&[("app.rb", source)]), environment: Vec::new() }
    }

    pub fn with(self, name: &str, text: &str) -> Folder {
        self.project.write(name, text);
        self
    }

    pub fn with_script(self, name: &str, commands: &str) -> Folder {
        // A shell writes it: a file that this process has open for writing, in a thread that
        // forks, cannot be run.
        let script = format!("#!/bin/sh\n{commands}\n");
        let write = r#"printf %s "$0" > "$1" && chmod +x "$1""#;
        self.project.run("sh", &["-c", write, &script, name]).success();
        self
    }

    pub fn with_variable(mut self, name: &'static str, value: &str) -> Folder {
        self.environment.push((name, value.to_owned()));
        self
    }

    pub fn planting(self, fault: &str) -> Folder {
        self.with_variable("SPINEL_PLANT", fault)
    }

    pub fn read(&self, name: &str) -> String {
        self.project.read(name)
    }

    /// Runs a line of shell, in which `spinel` and its thin commands are those under test.
    pub fn run(&self, line: &str) -> Run {
        let (own, folder) = (Path::new(COMPILER).with_file_name(""), self.project.folder());
        let path = format!("{}:{}:{}", own.display(), folder.display(), env::var("PATH").unwrap());
        let outcome = Outcome::of(
            Command::new("sh")
                .args(["-c", line])
                .current_dir(folder)
                .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
                .env("PATH", path)
                .env_remove("SPINEL")
                .env_remove("SPINEL_DIR")
                .envs(self.environment.clone()),
        );
        Run { status: outcome.status.unwrap_or(-1), text: outcome.text() }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Run {
        assert_contains(&self.text, part);
        self
    }

    #[track_caller]
    pub fn does_not_say(self, part: &str) -> Run {
        assert!(!self.text.contains(part), "did not expect {part:?} in:\n{}", self.text);
        self
    }
}
