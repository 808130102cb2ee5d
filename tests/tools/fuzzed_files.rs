//! Fuzzes the files that steer a build. `SPINEL_FUZZ_SECONDS` makes each run a long one.

use std::fs;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use spinel_pipeline::{Profile, read_decisions};

use crate::support::{Project, QUICKLY};

const DECISIONS: &[u8] = b"# a comment\nprove@app.rb:1:1\n\nbind-call@<core>/array.rb:20:7\r\n";
const DECISION_PIECES: &[&[u8]] =
    &[b"\n", b"\r", b"@", b"#", b"\0", b"\xef\xbb\xbf", b"\xff", b"specialise@"];
const PROFILE_PIECES: &[&[u8]] =
    &[b"[", b"]", b"{", b"}", b"\"", b",", b"-", b"1e999", b"\\ud800", b"null", b"\xff", b"\0"];

const PROGRAM: &str = r##"
class Circle; def area = 3; end
class Square; def area = 0.5; end
%w[first last].each { |name| Object.class_eval "def #{name}_of(list) = list.#{name}" }

def total(shapes) = (1..40).sum { |n| n.odd? ? first_of(shapes).area : last_of(shapes).area }

require File.expand_path("plugin.rb".dup)
p total([Circle.new, Square.new]), PLUGIN
"##;
const ANSWER: &str = "70.0\n:loaded\n";

/// Does a round this often, or for as long as `SPINEL_FUZZ_SECONDS` says.
fn repeat(least_rounds: usize, mut round: impl FnMut(&mut Rng)) {
    let seconds = std::env::var("SPINEL_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (end, mut rng) = (Instant::now() + Duration::from_secs(seconds), Rng::with_seed(1));
    let mut rounds = 0;
    while rounds < least_rounds || Instant::now() < end {
        round(&mut rng);
        rounds += 1;
    }
    println!("{rounds} files");
}

fn damaged(sample: &[u8], pieces: &[&[u8]], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.u8(1..6) {
        let start = rng.usize(..=bytes.len());
        let end = rng.usize(start..=bytes.len().min(start + 8));
        let replacement = match rng.u8(..4) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[..start].to_vec(),
            _ => rng.choice(pieces).unwrap().to_vec(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// Changes some numbers and texts for others, so that the profile is still well formed.
fn falsify(value: &mut Value, rng: &mut Rng) {
    const COUNTS: [u64; 5] = [0, 1, 16, 1 << 40, u64::MAX];
    const TEXTS: [&str; 12] = [
        "", "Integer", "Float", "NilClass", "Square", "Class", "Kernel", "Array", "def", "\0",
        "app.rb", ".",
    ];
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| falsify(field, rng)),
        Value::Array(items) => items.iter_mut().for_each(|item| falsify(item, rng)),
        _ if rng.bool() => {}
        Value::Number(_) => *value = json!(rng.choice(COUNTS)),
        _ => *value = json!(rng.choice(TEXTS)),
    }
}

fn recorded() -> Project {
    let project = Project::new(&[("app.rb", PROGRAM), ("plugin.rb", "PLUGIN = :loaded")]);
    assert_eq!(project.spinel(&["record", "app.rb"]).success(), ANSWER);
    project
}

#[test]
fn decisions_give_keys_or_an_error_that_names_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    repeat(500, |rng| {
        let bytes = damaged(DECISIONS, DECISION_PIECES, rng);
        fs::write(&file, &bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        match read_decisions(file.path()) {
            Ok(keys) => assert!(keys.iter().all(|key| key.contains('@') && text.contains(key))),
            Err(error) => assert!(error.to_string().contains(file.path().to_str().unwrap())),
        }
    });
}

#[test]
fn a_damaged_profile_is_read_or_gives_an_error_that_names_the_file() {
    let project = recorded();
    let sample = project.read("app.profile");
    repeat(500, |rng| {
        project.write("damaged.profile", damaged(sample.as_bytes(), PROFILE_PIECES, rng));
        if let Err(error) = Profile::read(&project.path("damaged.profile")) {
            assert!(error.to_string().contains("damaged.profile"), "{error}");
        }
    });
}

#[test]
fn a_false_profile_changes_no_answer() {
    let project = recorded();
    let sample: Value = serde_json::from_str(&project.read("app.profile")).unwrap();
    repeat(3, |rng| {
        let mut profile = sample.clone();
        falsify(&mut profile["bodies"], rng);
        falsify(&mut profile["loaded"], rng);
        for evaluated in profile["evaluated"].as_array_mut().unwrap() {
            falsify(&mut evaluated[2], rng);
        }
        project.write("false.profile", profile.to_string());
        let args = [QUICKLY, "--check-types", "--profile-use=false.profile", "-E", "app.rb"];
        let outcome = project.spinel(&args);
        assert_eq!(outcome.stdout, ANSWER, "{profile}\n{}", outcome.stderr);
    });
}
