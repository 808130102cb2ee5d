//! A scratch folder in which one program at a time is built and run.

use std::fs;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::Settings;
use super::findings::Tier;
use crate::compiler::{BUILD_TIMEOUT, Compiler, scratch};
use crate::diff::judge::{Label, Ruby, Trial};
use crate::diff::{Answer, Folder};
use crate::process::{self, Input, Outcome};

const BINARY: &str = "./program.out";

pub struct Workbench<'a> {
    settings: &'a Settings,
    compiler: Compiler,
    folder: TempDir,
    /// The program's file name, which its backtraces show.
    name: String,
}

impl<'a> Workbench<'a> {
    pub fn new(settings: &'a Settings, name: &str) -> Result<Self> {
        let (compiler, folder) = (Compiler::find()?, scratch(settings.keep)?);
        Ok(Workbench { settings, compiler, folder, name: name.to_owned() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn load(&self, source: &[u8]) -> Result<()> {
        Ok(fs::write(self.folder.path().join(&self.name), source)?)
    }

    /// What the last run wrote to a file, which is then removed.
    pub fn collect(&self, name: &str) -> String {
        let path = self.folder.path().join(name);
        let text = fs::read_to_string(&path).unwrap_or_default();
        fs::remove_file(path).ok();
        text
    }

    /// A Ruby literal for the path of a file to `collect`, as a program may change its folder.
    pub fn path_of(&self, name: &str) -> String {
        let path = self.folder.path().join(name);
        format!("'{}'", path.to_string_lossy().replace('\\', r"\\").replace('\'', r"\'"))
    }

    pub fn compile(&self, flags: &[&str]) -> Result<Outcome> {
        let mut command = Command::new(&self.compiler.path);
        command.current_dir(&self.folder).args(flags).args(&self.settings.flags);
        command.arg("--").arg(&self.name);
        process::run(command, &Input::empty(), BUILD_TIMEOUT)
    }

    /// Gives the failure, if there is no binary.
    pub fn build(&self, flags: &[&str]) -> Result<Option<Trial>> {
        let build = self.compile(&[flags, &["-o", BINARY]].concat())?;
        Ok((!build.succeeded()).then(|| Trial::of_failed_build(build)))
    }

    pub fn run_binary(&self, args: &[String]) -> Result<Answer> {
        self.answer(Command::new(BINARY), args)
    }

    pub fn run_ruby(&self, args: &[String]) -> Result<Answer> {
        self.answer(Ruby::command(&self.settings.ruby, self.name.as_ref())?, args)
    }

    /// Builds the program, runs it, and compares.
    pub fn try_program(&self, flags: &[&str], args: &[String], expected: &Answer) -> Result<Trial> {
        if let Some(failure) = self.build(flags)? {
            return Ok(failure);
        }
        let answer = self.run_binary(args)?;
        Ok(Trial { label: Label::of(expected, &answer), answer: Ok(answer) })
    }

    fn answer(&self, mut command: Command, args: &[String]) -> Result<Answer> {
        // What CRuby prints of text depends on the locale.
        command.current_dir(&self.folder).args(args).env("LC_ALL", "C.UTF-8");
        let outcome = process::run(command, &Input::empty(), self.settings.timeout)?;
        Ok(Folder::new(&[self.folder.path()], false).answer(&outcome))
    }
}

/// A refusal names what is missing. Any other failure is a wrong answer.
pub fn tier_of(trial: &Trial) -> Tier {
    let is_refusal = match &trial.answer {
        Err(message) => message.starts_with("error"),
        Ok(answer) => {
            answer.exception.as_ref().is_some_and(|text| text.starts_with("NotImplementedError"))
        }
    };
    if is_refusal { Tier::Refused } else { Tier::Wrong }
}
