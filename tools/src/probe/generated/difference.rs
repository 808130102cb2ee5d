//! Names the way in which a case's answer differs from CRuby's.
//!
//! A case prints lines of the form `role: value` or `role: raised Class: message`.

use crate::diff::judge::{Label, Trial};
use crate::diff::{Answer, describe};
use crate::probe::findings::Tier;
use crate::probe::workbench::tier_of;

#[derive(Clone)]
pub struct Difference {
    pub tier: Tier,
    /// Such as `crash`, or `source: no-raise(TypeError)`.
    pub kind: String,
    pub details: String,
}

impl Difference {
    pub fn between(expected: &Answer, actual: Answer) -> Option<Difference> {
        let label = Label::of(expected, &actual);
        let mut pairs = expected.stdout.lines().zip(actual.stdout.lines());
        let kind = match (label, pairs.find(|(right, given)| right != given)) {
            (Label::Same, _) => return None,
            (Label::OutputDiff, Some((right, given))) => kind_of(right, given),
            _ => label.name().to_owned(),
        };
        let trial = Trial { label, answer: Ok(actual) };
        // If CRuby cannot finish the case either, the case is at fault.
        let is_sound = expected.ending == crate::process::Ending::Exited(0);
        let (tier, kind) = if is_sound {
            (tier_of(&trial), kind)
        } else {
            (Tier::Noted, "CRuby fails".to_owned())
        };
        Some(Difference { tier, kind, details: describe(expected, &trial) })
    }

    pub fn of_failed_build(trial: Trial) -> Difference {
        let (tier, kind) = (tier_of(&trial), trial.label.name().to_owned());
        Difference { tier, kind, details: trial.answer.err().unwrap_or_default() }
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
