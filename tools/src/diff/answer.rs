//! What a run answered, with whatever no two processes share folded away.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::process::{Ending, Outcome};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Answer {
    pub stdout: String,
    /// The uncaught exception, as `Class: message`.
    pub exception: Option<String>,
    pub ending: Ending,
}

pub struct Folder {
    /// Folders whose names differ from run to run.
    pub paths: Vec<String>,
    /// The reference is older than Ruby 3.4.
    pub old_spellings: bool,
}

type Rules = Vec<(Regex, &'static str)>;

fn rules(pairs: &[(&str, &'static str)]) -> Rules {
    pairs
        .iter()
        .map(|&(pattern, folded)| (Regex::new(pattern).expect("the pattern is fixed"), folded))
        .collect()
}

fn date_in_days(days: libc::time_t) -> String {
    // SAFETY: all zeros is a valid tm, and gmtime_r writes only to it.
    let date = unsafe {
        let (seconds, mut date) = (libc::time(std::ptr::null_mut()), std::mem::zeroed());
        libc::gmtime_r(&(seconds + days * 86_400), &mut date);
        date
    };
    format!("{}-{:02}-{:02}", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday)
}

static PER_PROCESS: LazyLock<Rules> = LazyLock::new(|| {
    // It may be any of these days in the program's zone. A time on another day is data.
    let today = [-1, 0, 1].map(date_in_days).join("|");
    rules(&[
        (r"(#<[^\s>]*:)0x[0-9a-f]{8,16}", "${1}0xADDRESS"),
        (r">:0x[0-9a-f]{8,16}", ">:0xADDRESS"),
        (&format!(r"({today})[ T]\d\d:\d\d:\d\d(\.\d+)?( ?[+-]\d\d:?\d\d| UTC|Z)"), "TIME"),
    ])
});

/// Brings the spellings of before and after Ruby 3.4 to one form.
static OLD_SPELLINGS: LazyLock<Rules> = LazyLock::new(|| {
    rules(&[
        (r" => ", "=>"),
        (r#":([A-Za-z_]\w*[?!]?|"[^"]*")=>"#, "${1}: "),
        (r"`([^'`\n]*)'", "'${1}'"),
        (r" for (nil|true|false|main):\w+", " for ${1}"),
        (r" for (class|module) ([\w:]+)", " for ${2}"),
        (r" for ([A-Z][\w:]*):(Class|Module)\b", " for ${1}"),
        (r" for #<([A-Z][\w:]*):0xADDRESS[^\n]*>", " for an instance of ${1}"),
        (
            r"(undefined [a-z ]+ '[^']*') for [^\n]*[^:\n]:([A-Z][\w:]*)",
            "${1} for an instance of ${2}",
        ),
        (r"in '(block (\(\d+ levels\) )?in )?[A-Z][\w:]*[#.]", "in '${1}"),
    ])
});

static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^[^\t\n]*?:\d+(?::in [`'].*?')?: (?:(.*) \(([A-Z#][\w:<>#]*)\)|([A-Z][\w:]*|unhandled exception))$((?:\n[^\t\n].*)*)";
    Regex::new(pattern).expect("the pattern is fixed")
});

impl Folder {
    pub fn new(folders: &[&Path], old_spellings: bool) -> Folder {
        let paths = folders
            .iter()
            .map(|folder| folder.to_string_lossy().into_owned())
            .filter(|path| path.len() > 1);
        Folder { paths: paths.collect(), old_spellings }
    }

    pub fn answer(&self, outcome: &Outcome) -> Answer {
        // Bytes that are not UTF-8 are spelled out, so that they still differ.
        let chunks = outcome
            .stdout
            .utf8_chunks()
            .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
        let exception =
            EXCEPTION.captures(&outcome.stderr).filter(|_| !outcome.succeeded()).map(|found| {
                let part = |index| found.get(index).map_or("", |part| part.as_str());
                self.fold(&format!("{}{}: {}{}", part(2), part(3), part(1), part(4)))
            });
        Answer { stdout: self.fold(&chunks.collect::<String>()), exception, ending: outcome.ending }
    }

    fn fold(&self, text: &str) -> String {
        let text = self.paths.iter().fold(text.to_owned(), |text, path| text.replace(path, "DIR"));
        let rules = PER_PROCESS.iter().chain(OLD_SPELLINGS.iter().filter(|_| self.old_spellings));
        rules.fold(text, |text, (pattern, folded)| pattern.replace_all(&text, *folded).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exception_in(stderr: &str) -> Option<String> {
        let outcome =
            Outcome { ending: Ending::Exited(1), stdout: Vec::new(), stderr: stderr.to_owned() };
        Folder::new(&[], false).answer(&outcome).exception
    }

    #[test]
    fn finds_the_exception_without_its_backtrace() {
        let stderr =
            "noise\na.rb:2:in 'Object#f': two\\n (A::B)\nlines\n\tfrom a.rb:3:in '<main>'\n";
        assert_eq!(exception_in(stderr).unwrap(), "A::B: two\\n\nlines");
        assert_eq!(exception_in("a.rb:1: warning: unused\n"), None);
    }

    #[test]
    fn folds_addresses_times_and_folders_but_not_data() {
        let folder = Folder::new(&[Path::new("/tmp/x")], false);
        let data = "0x00007f0012345678 2001-01-02 03:04:05 UTC";
        let now = format!("{} 03:04:05 +0000", date_in_days(0));
        let text = format!("#<A:0x00007f0012345678> {now} /tmp/x/a.rb {data}");
        assert_eq!(folder.fold(&text), format!("#<A:0xADDRESS> TIME DIR/a.rb {data}"));
    }

    #[test]
    fn old_spellings_fold_only_for_an_old_ruby() {
        let pairs = [
            (r#"{"a"=>1, :b=>2}"#, r#"{"a" => 1, b: 2}"#),
            ("undefined method `x' for nil:NilClass", "undefined method 'x' for nil"),
            (
                "undefined method `x' for 5:Integer",
                "undefined method 'x' for an instance of Integer",
            ),
            ("a.rb:1:in `f'", "a.rb:1:in 'Object#f'"),
        ];
        for (old, new) in pairs {
            assert_eq!(Folder::new(&[], true).fold(old), Folder::new(&[], true).fold(new));
            assert_ne!(Folder::new(&[], false).fold(old), Folder::new(&[], false).fold(new));
        }
    }
}
