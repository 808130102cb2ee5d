//! Fuzzes the reader of decision files. `SPINEL_FUZZ_SECONDS` makes the run a long one.

use std::fs;
use std::time::{Duration, Instant};

use fastrand::Rng;
use spinel_pipeline::read_decisions;

const SAMPLE: &[u8] = b"# a comment\nprove@app.rb:1:1\n\nbind-call@<core>/array.rb:20:7\r\n";
const PIECES: [&[u8]; 8] =
    [b"\n", b"\r", b"@", b"#", b"\0", b"\xef\xbb\xbf", b"\xff", b"specialise@"];
const QUICK_ROUNDS: usize = 500;

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let end = rng.usize(start..=bytes.len().min(start + 8));
    let replacement = match rng.u8(..4) {
        0 => Vec::new(),
        1 => vec![rng.u8(..)],
        2 => bytes[..start].to_vec(),
        _ => rng.choice(PIECES).unwrap().to_vec(),
    };
    bytes.splice(start..end, replacement);
}

#[test]
fn any_bytes_give_keys_or_an_error_that_names_the_file() {
    let seconds = std::env::var("SPINEL_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (end, mut rng) = (Instant::now() + Duration::from_secs(seconds), Rng::with_seed(1));
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut rounds = 0;
    while rounds < QUICK_ROUNDS || Instant::now() < end {
        let mut bytes = SAMPLE.to_vec();
        (0..rng.u8(1..6)).for_each(|_| mutate(&mut bytes, &mut rng));
        fs::write(&file, &bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        match read_decisions(file.path()) {
            Ok(keys) => assert!(keys.iter().all(|key| key.contains('@') && text.contains(key))),
            Err(error) => assert!(error.to_string().contains(file.path().to_str().unwrap())),
        }
        rounds += 1;
    }
    println!("{rounds} files");
}
