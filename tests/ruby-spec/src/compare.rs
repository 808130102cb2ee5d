//! Compares a compiled run with CRuby's, and its failures with the known ones.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::run::FileRun;

/// An example that CRuby passes and the compiled program does not.
#[derive(PartialEq, Debug)]
pub struct Failure {
    pub description: String,
    /// `None` if the example never ran.
    pub problem: Option<String>,
}

/// `expected` describes the examples that CRuby passes. Descriptions may repeat.
pub fn failures(expected: &[String], run: &FileRun) -> Vec<Failure> {
    let mut outcomes: HashMap<&str, VecDeque<_>> = HashMap::new();
    for example in &run.examples {
        outcomes.entry(&example.description).or_default().push_back(&example.problem);
    }
    let mut failure_of = |description: &String| {
        let problem = match outcomes.get_mut(description.as_str()).and_then(VecDeque::pop_front) {
            Some(outcome) => Some(outcome.clone()?),
            None => None,
        };
        Some(Failure { description: description.clone(), problem })
    };
    expected.iter().filter_map(&mut failure_of).collect()
}

/// What has to change in the list of known failures, a line each.
pub fn differences(known: &BTreeSet<String>, actual: &BTreeSet<String>) -> Vec<String> {
    let new = actual.difference(known).map(|line| format!("newly fails: {line}"));
    let stale = known.difference(actual).map(|line| format!("now passes: {line}"));
    new.chain(stale).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Example;

    #[test]
    fn a_repeated_description_must_pass_each_time() {
        let example = |problem: Option<&str>| Example {
            description: "adds".into(),
            problem: problem.map(Into::into),
        };
        let run = FileRun { examples: vec![example(None), example(Some("wrong"))], crash: None };
        let problems: Vec<_> = failures(&["adds".into(), "adds".into(), "adds".into()], &run)
            .into_iter()
            .map(|failure| failure.problem)
            .collect();
        assert_eq!(problems, [Some("wrong".to_owned()), None]);
    }

    #[test]
    fn a_known_failure_that_passes_is_a_difference() {
        let set = |lines: [&str; 2]| lines.map(String::from).into();
        let found = differences(&set(["a", "b"]), &set(["b", "c"]));
        assert_eq!(found, ["newly fails: c", "now passes: a"]);
    }
}
