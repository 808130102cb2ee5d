//! Runs a program under CRuby and as a binary, and labels what differs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::answer::{Answer, Folder};
use crate::compiler::Compiler;
use crate::process::{self, Ending, Input, Outcome};

const CRASH_SIGNALS: [i32; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT, libc::SIGFPE, libc::SIGTRAP];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Label {
    Same,
    OutputDiff,
    ExceptionDiff,
    Timeout,
    Nondeterministic,
    CompileError,
    LinkError,
    Crash,
}

impl Label {
    pub fn name(self) -> &'static str {
        match self {
            Label::Same => "same",
            Label::OutputDiff => "output-diff",
            Label::ExceptionDiff => "exception-diff",
            Label::Timeout => "timeout",
            Label::Nondeterministic => "nondeterministic",
            Label::CompileError => "compile-error",
            Label::LinkError => "link-error",
            Label::Crash => "crash",
        }
    }

    pub fn status(self) -> u8 {
        match self {
            Label::Same => 0,
            Label::OutputDiff | Label::ExceptionDiff | Label::Timeout | Label::Nondeterministic => {
                1
            }
            Label::CompileError | Label::LinkError => 2,
            Label::Crash => 3,
        }
    }

    pub fn of(expected: &Answer, actual: &Answer) -> Label {
        match actual.ending {
            _ if expected.ending == Ending::TimedOut => Label::Timeout,
            _ if expected == actual => Label::Same,
            Ending::TimedOut => Label::Timeout,
            Ending::Signalled(signal) if CRASH_SIGNALS.contains(&signal) => Label::Crash,
            _ if expected.exception != actual.exception => Label::ExceptionDiff,
            _ => Label::OutputDiff,
        }
    }
}

pub struct Ruby {
    path: PathBuf,
    pub version: String,
}

impl Ruby {
    pub fn find(path: &Path) -> Result<Ruby> {
        let advice = || {
            format!(
                "cannot run `{}`. Install CRuby 4.0, with your package manager or \
                 `micromamba create -n ruby -c conda-forge ruby=4.0`, and put it on PATH or name it with --ruby",
                path.display()
            )
        };
        let output = Command::new(path)
            .args(["--disable-gems", "-e", "print RUBY_VERSION"])
            .output()
            .with_context(advice)?;
        ensure!(output.status.success(), advice());
        Ok(Ruby {
            path: path.to_owned(),
            version: String::from_utf8_lossy(&output.stdout).into_owned(),
        })
    }

    /// It can be run in any folder.
    pub fn command(path: &Path, program: &Path) -> Result<Command> {
        let is_on_path = path.components().count() == 1;
        let mut command =
            Command::new(if is_on_path { path.to_owned() } else { std::path::absolute(path)? });
        // These add to an exception's message what is not part of it.
        command.args(["--disable=did_you_mean,error_highlight", "--"]).arg(program);
        Ok(command)
    }

    pub fn has_old_spellings(&self) -> bool {
        self.version.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>()
            < vec![3, 4]
    }
}

/// What came of building and running a program.
pub struct Trial {
    pub label: Label,
    /// The compiler's message, if there is no binary.
    pub answer: Result<Answer, String>,
}

impl Trial {
    pub fn of_failed_build(build: Outcome) -> Trial {
        let is_link = build.stderr.contains("spinel: cannot link");
        Trial {
            label: if is_link { Label::LinkError } else { Label::CompileError },
            answer: Err(build.stderr),
        }
    }
}

pub struct Judge {
    pub compiler: Compiler,
    pub folder: Folder,
    pub args: Vec<OsString>,
    pub input: Input,
    pub timeout: Duration,
    pub binary: PathBuf,
}

impl Judge {
    pub fn new(
        program: &Path,
        scratch: &Path,
        ruby: Option<&Ruby>,
        timeout: Duration,
    ) -> Result<Judge> {
        let home = std::fs::canonicalize(program)
            .with_context(|| format!("cannot read {}", program.display()))?;
        let folders = [scratch, home.parent().unwrap_or(scratch)];
        Ok(Judge {
            compiler: Compiler::find()?,
            folder: Folder::new(&folders, ruby.is_some_and(Ruby::has_old_spellings)),
            args: Vec::new(),
            input: Input::of_this_process(),
            timeout,
            binary: scratch.join("program"),
        })
    }

    pub fn ask_ruby(&self, ruby: &Ruby, program: &Path) -> Result<Answer> {
        self.answer_of(Ruby::command(&ruby.path, program)?)
    }

    pub fn run_binary(&self) -> Result<Answer> {
        self.answer_of(Command::new(&self.binary))
    }

    /// With no `expected` answer, any that the binary gives twice counts as the same.
    pub fn try_program(
        &self,
        program: &Path,
        flags: &[String],
        expected: Option<&Answer>,
    ) -> Result<Trial> {
        let build = self.compiler.build(flags, program, &self.binary)?;
        if !build.succeeded() {
            return Ok(Trial::of_failed_build(build));
        }
        let answer = self.run_binary()?;
        let mut label = Label::of(expected.unwrap_or(&answer), &answer);
        let needs_confirming =
            expected.is_none() || matches!(label, Label::OutputDiff | Label::ExceptionDiff);
        if needs_confirming && self.run_binary()? != answer {
            label = Label::Nondeterministic;
        }
        Ok(Trial { label, answer: Ok(answer) })
    }

    fn answer_of(&self, mut command: Command) -> Result<Answer> {
        command.args(&self.args);
        Ok(self.folder.answer(&process::run(command, &self.input, self.timeout)?))
    }
}
