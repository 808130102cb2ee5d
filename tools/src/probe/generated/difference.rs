//! Names the way in which a case's answer differs from CRuby's.
//!
//! A case prints lines of the form `role: value` or `role: raised Class: message`.

use regex_lite::Regex;

use crate::diff::judge::{Label, Trial};
use crate::diff::{Answer, describe};
use crate::probe::findings::Tier;
use crate::probe::workbench::tier_of;
use crate::process::Ending;

#[derive(Clone)]
pub struct Difference {
    pub tier: Tier,
    /// Such as `crash`, or `source: no-raise(TypeError)`.
    pub kind: String,
    pub details: String,
    /// Each line that differs, as `CRuby's -> Spinel's`. Empty if more than that is wrong.
    lines: Vec<String>,
}

impl Difference {
    pub fn between(expected: &Answer, actual: Answer) -> Option<Difference> {
        let label = Label::of(expected, &actual);
        let pairs = expected.stdout.lines().zip(actual.stdout.lines());
        let pairs: Vec<_> = pairs.filter(|(right, given)| right != given).collect();
        let kind = match (label, pairs.first()) {
            (Label::Same, _) => return None,
            (Label::OutputDiff, Some((right, given))) => kind_of(right, given),
            _ => label.name().to_owned(),
        };
        let is_aligned = label == Label::OutputDiff
            && expected.stdout.lines().count() == actual.stdout.lines().count();
        let lines = pairs
            .iter()
            .filter(|_| is_aligned)
            .map(|(right, given)| format!("{right} -> {given}"))
            .collect();
        let trial = Trial { label, answer: Ok(actual) };
        // If CRuby cannot finish the case either, the case is at fault.
        let is_sound = expected.ending == Ending::Exited(0);
        let (tier, kind) = if is_sound {
            (tier_of(&trial), kind)
        } else {
            (Tier::Noted, "CRuby fails".to_owned())
        };
        Some(Difference { tier, kind, details: describe(expected, &trial), lines })
    }

    pub fn of_failed_build(trial: Trial) -> Difference {
        let (tier, kind) = (tier_of(&trial), trial.label.name().to_owned());
        Difference {
            tier,
            kind,
            details: trial.answer.err().unwrap_or_default(),
            lines: Vec::new(),
        }
    }

    /// The row of docs/compatibility.md that gives this, if the rules account for every line.
    pub fn citation<'a>(&self, rules: &'a str) -> Option<&'a str> {
        let cite = |line: &String| {
            let mut rules = rules.lines().filter_map(|rule| rule.split_once(" => "));
            let matches =
                |pattern| Regex::new(pattern).expect("the rules are fixed").is_match(line);
            rules.find(|(pattern, _)| matches(pattern)).map(|(_, citation)| citation)
        };
        self.lines.iter().map(cite).collect::<Option<Vec<_>>>()?.first().copied()
    }
}

fn kind_of(right: &str, given: &str) -> String {
    fn raised(line: &str) -> Option<&str> {
        line.split_once(": ")?.1.strip_prefix("raised ")?.split(": ").next()
    }
    let kind = match (raised(right), raised(given)) {
        (None, None) => "value".to_owned(),
        (Some(class), None) => format!("no-raise({class})"),
        (None, Some(class)) => format!("raises({class})"),
        (Some(class), Some(other)) if class == other => format!("message({class})"),
        (Some(class), Some(other)) => format!("raise-class({class}->{other})"),
    };
    format!("{}: {kind}", right.split(": ").next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::kind_of;

    #[test]
    fn the_kind_names_the_role_and_what_was_raised() {
        assert_eq!(kind_of("source: nil", "source: 0"), "source: value");
        assert_eq!(kind_of("a: raised TypeError: no", "a: 0"), "a: no-raise(TypeError)");
        assert_eq!(kind_of("a: raised A: no", "a: raised B::C: no"), "a: raise-class(A->B::C)");
    }
}
