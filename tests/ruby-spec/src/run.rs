//! Runs spec files, each in a process of its own, so that a crash or a hang loses one file.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

const DRIVER: &str = include_str!("driver.rb");

pub struct Example {
    pub description: String,
    /// `None` if it passed.
    pub problem: Option<String>,
}

pub struct FileRun {
    pub examples: Vec<Example>,
    /// Why the process ended early, if it did.
    pub crash: Option<String>,
}

/// A command that runs the driver on any spec file of a folder.
pub struct Driver {
    command: Vec<String>,
    /// What `ruby_exe` in a spec runs.
    ruby: PathBuf,
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Wraps a command in one executable, as mspec wants it.
fn script_for(command: &[String], path: &Path) -> Result<PathBuf> {
    fs::write(path, format!("#!/bin/sh\nexec {} \"$@\"\n", shell_words::join(command)))?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
    Ok(path.to_owned())
}

impl Driver {
    pub fn interpreted(ruby: &[String], mspec: &Path, work: &Path) -> Result<Self> {
        let source = work.join("driver.rb");
        fs::write(&source, DRIVER)?;
        let arguments = ["-I".to_owned(), text_of(&mspec.join("lib")), text_of(&source)];
        Ok(Self {
            command: [ruby, &arguments].concat(),
            ruby: script_for(ruby, &work.join("ruby"))?,
        })
    }

    /// Compiles the driver and `files` into one executable.
    pub fn compiled(
        compiler: &[String],
        mspec: &Path,
        work: &Path,
        files: &[PathBuf],
    ) -> Result<Self> {
        let loads: String = files.iter().map(|file| format!("  load {file:?}\n")).collect();
        let (source, executable) = (work.join("specs.rb"), work.join("specs"));
        fs::write(&source, format!("def show_the_compiler_the_specs\n{loads}end\n\n{DRIVER}"))?;

        let output = Command::new(&compiler[0])
            .args(&compiler[1..])
            .arg("-I")
            .args([&mspec.join("lib"), &source])
            .arg("-o")
            .arg(&executable)
            .output()
            .with_context(|| format!("cannot run {}", compiler[0]))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let ruby = script_for(&[compiler, &["-E".to_owned()]].concat(), &work.join("spinel"))?;
        Ok(Self { command: vec![text_of(&executable)], ruby })
    }

    pub fn run(&self, file: &Path, seconds: u32) -> Result<FileRun> {
        let scratch = tempfile::tempdir()?;
        let (results, errors) = (scratch.path().join("results"), scratch.path().join("errors"));
        let status = Command::new("timeout")
            .args(["--signal=KILL", &seconds.to_string()])
            .args(&self.command)
            .args([file, &results])
            .current_dir(scratch.path())
            .env("LC_ALL", "C.UTF-8")
            .env("MSPEC_RUNNER", "1")
            .env("RUBY_EXE", &self.ruby)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(&errors)?)
            .status()
            .context("cannot run timeout")?;

        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let last_words = read(&errors).lines().take(3).collect::<Vec<_>>().join(" ");
        Ok(FileRun {
            examples: read(&results).lines().filter_map(parse_example).collect(),
            crash: (!status.success()).then(|| format!("{status} {last_words}")),
        })
    }
}

fn parse_example(line: &str) -> Option<Example> {
    let (verdict, rest) = line.split_once('\t')?;
    let (description, problem) = rest.split_once('\t')?;
    let problem = (verdict != "pass").then(|| problem.to_owned());
    Some(Example { description: description.to_owned(), problem })
}
