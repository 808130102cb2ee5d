//! `spinel diff --backends`: each back end, with and without inference.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::describe;
use super::judge::{Judge, Label, Ruby, Trial};
use crate::compiler::progress;

const BACKENDS: [&str; 3] = ["c", "cranelift", "rust"];

/// The trials of one back end: with inference, and without.
type Row = [Trial; 2];

pub fn run(judge: &Judge, ruby: Option<&Ruby>, program: &Path, flags: &[String]) -> Result<u8> {
    let spinner = progress();
    let trial = |backend: &str, infer: bool, expected| {
        let mut flags = [flags, &[format!("--backend={backend}")]].concat();
        flags.extend((!infer).then(|| "--no-infer".to_owned()));
        spinner.set_message(flags.join(" "));
        judge.try_program(program, &flags, expected)
    };
    let expected = match ruby {
        Some(ruby) => Some(judge.ask_ruby(ruby, program)?),
        None => trial(BACKENDS[0], false, None)?.answer.ok(),
    };
    let row = |backend| {
        Ok([trial(backend, true, expected.as_ref())?, trial(backend, false, expected.as_ref())?])
    };
    let has_rustc =
        Command::new("rustc").arg("--version").output().is_ok_and(|it| it.status.success());
    let backends = BACKENDS.into_iter().filter(|&backend| backend != "rust" || has_rustc);
    let rows: Vec<Row> = backends.map(row).collect::<Result<_>>()?;
    spinner.finish_and_clear();

    match ruby {
        Some(ruby) => println!("against CRuby {}", ruby.version),
        None => println!("no CRuby: against the C back end with --no-infer"),
    }
    println!("{:10} {:17} --no-infer", "back end", "inferred");
    for (backend, [inferred, plain]) in BACKENDS.iter().zip(&rows) {
        println!("{backend:10} {:17} {}", inferred.label.name(), plain.label.name());
    }
    println!("verdict: {}", verdict(&rows, ruby.is_some()));
    let worst = rows
        .iter()
        .flatten()
        .max_by_key(|trial| trial.label.status())
        .expect("there are back ends");
    match (&expected, &worst.answer) {
        (Some(expected), _) => print!("{}", describe(expected, worst)),
        (None, answer) => print!("{}", answer.as_ref().err().cloned().unwrap_or_default()),
    }
    Ok(worst.label.status())
}

fn verdict(rows: &[Row], has_ruby: bool) -> String {
    let is_wrong = |trial: &Trial| trial.label != Label::Same;
    let wrong: Vec<&str> = BACKENDS
        .into_iter()
        .zip(rows)
        .filter(|(_, row)| row.iter().any(is_wrong))
        .map(|(name, _)| name)
        .collect();
    if wrong.is_empty() {
        "all agree".to_owned()
    } else if rows.iter().flatten().any(|trial| trial.label == Label::Nondeterministic) {
        "the program does not do the same twice, so no layer can be named".to_owned()
    } else if rows.iter().all(|[inferred, plain]| is_wrong(inferred) && !is_wrong(plain)) {
        "the fault is in inference or the optimiser; `spinel bisect` names the decision".to_owned()
    } else if rows.iter().all(|[_, plain]| is_wrong(plain)) {
        "the fault is in the front end, the shared lowering or the runtime".to_owned()
    } else if wrong.len() == rows.len() {
        "there is more than one fault: in a back end, and in inference or the optimiser".to_owned()
    } else if has_ruby {
        format!("the fault is in the {} back end", wrong.join(" and "))
    } else {
        "the back ends disagree; CRuby would say which is wrong".to_owned()
    }
}
