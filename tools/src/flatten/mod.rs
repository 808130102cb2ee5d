//! `spinel flatten`: one file that behaves as a program of several does.
//!
//! A file that is required by a top-level statement takes that statement's
//! place. One that is required anywhere else, that returns early, or whose local
//! variables would meet another file's, becomes a lambda that runs at most once.

mod survey;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::compiler::write_result;
use survey::Survey;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(clap::Args)]
pub struct Arguments {
    program: PathBuf,
    /// Where to write the result [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub struct Flat {
    pub source: Vec<u8>,
    pub inputs: Vec<PathBuf>,
}

struct File {
    path: PathBuf,
    text: Vec<u8>,
    /// Where `__END__` is, or else the end.
    code_end: usize,
    survey: Survey,
    freezes_strings: bool,
    encoding: String,
    /// The file that each of the survey's requires loads.
    targets: Vec<usize>,
    is_lambda: bool,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let flat = flatten(&arguments.program)?;
    write_result(arguments.output.as_deref(), &flat.inputs, &flat.source)?;
    Ok(0)
}

pub fn flatten(program: &Path) -> Result<Flat> {
    let mut files = Vec::new();
    load(program, &mut files)?;
    let inputs = files.iter().map(|file| file.path.clone()).collect();
    if files.len() == 1 {
        return Ok(Flat { source: files.remove(0).text, inputs });
    }
    choose_lambdas(&mut files);
    let all_freeze = files.iter().all(|file| file.freezes_strings);
    let mut writer = Writer { files: &files, all_freeze, written: vec![false; files.len()] };
    let mut source =
        format!("# encoding: {}\n# frozen_string_literal: {all_freeze}\n", files[0].encoding)
            .into_bytes();
    for (index, _) in files.iter().enumerate().filter(|(_, file)| file.is_lambda) {
        source.extend(
            format!(
                "$flattened_file{index} = lambda do\n$flattened_file{index} = -> {{ false }}\n"
            )
            .bytes(),
        );
        source.extend(writer.write(index));
        source.extend(b"\ntrue\nend\n");
    }
    source.extend(writer.write(0));
    source.extend(&files[0].text[files[0].code_end..]);
    ensure!(
        ruby_prism::parse(&source).is_success(),
        "these files cannot be joined: their encodings or top-level code conflict"
    );
    Ok(Flat { source, inputs })
}

fn load(path: &Path, files: &mut Vec<File>) -> Result<usize> {
    let path = fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(index) = files.iter().position(|file| file.path == path) {
        return Ok(index);
    }
    let index = files.len();
    files.push(read(&path)?);
    for feature in
        files[index].survey.requires.iter().map(|require| require.path.clone()).collect::<Vec<_>>()
    {
        let name = format!("{}.rb", feature.trim_end_matches(".rb"));
        let target = load(&path.parent().unwrap_or(&path).join(name), files)?;
        files[index].targets.push(target);
    }
    Ok(index)
}

fn read(path: &Path) -> Result<File> {
    let bytes = fs::read(path)?;
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    let parsed = ruby_prism::parse(text);
    let is_coding = |key: &[u8]| key.to_ascii_lowercase().ends_with(b"coding");
    let encoding = parsed
        .magic_comments()
        .find(|comment| is_coding(comment.key()))
        .map(|comment| comment.value().to_ascii_uppercase());
    Ok(File {
        path: path.to_owned(),
        text: text.to_vec(),
        code_end: parsed.data_loc().map_or(text.len(), |data| data.start() as usize),
        survey: survey::survey(&parsed.node()),
        freezes_strings: parsed.frozen_string_literals(),
        encoding: String::from_utf8(encoding.unwrap_or(b"UTF-8".into()))?,
        targets: Vec::new(),
        is_lambda: false,
    })
}

fn choose_lambdas(files: &mut [File]) {
    let shares_names = |one: &Survey, other: &Survey| {
        !one.top_locals.is_disjoint(&other.bare_names)
            || !other.top_locals.is_disjoint(&one.bare_names)
    };
    let mut pending: Vec<usize> = (1..files.len())
        .filter(|&index| {
            let mut requires =
                files.iter().flat_map(|file| file.survey.requires.iter().zip(&file.targets));
            let mut others = files.iter().enumerate().filter(|(other, _)| *other != index);
            files[index].survey.returns_early
                || requires.any(|(require, &target)| target == index && !require.is_top_level)
                || others.any(|(_, other)| shares_names(&files[index].survey, &other.survey))
        })
        .collect();
    // A lambda may run at any time, and so may what it requires.
    while let Some(index) = pending.pop() {
        if index != 0 && !std::mem::replace(&mut files[index].is_lambda, true) {
            pending.extend(&files[index].targets);
        }
    }
}

struct Writer<'a> {
    files: &'a [File],
    all_freeze: bool,
    written: Vec<bool>,
}

fn literal(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii().to_string().replace('#', "\\#"))
}

impl Writer<'_> {
    fn write(&mut self, index: usize) -> Vec<u8> {
        self.written[index] = true;
        let file = &self.files[index];
        let mut edits = self.literal_edits(index);
        for (require, &target) in file.survey.requires.iter().zip(&file.targets) {
            let text = if self.files[target].is_lambda {
                format!("($flattened_file{target}.call != false)").into_bytes()
            } else if self.written[target] {
                b"false".to_vec()
            } else {
                self.write(target)
            };
            edits.push((require.range.clone(), text));
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));

        // A statement comes first, so that the file's magic comments are plain comments now.
        let (mut text, mut position) = (b"nil\n".to_vec(), 0);
        for (range, replacement) in edits {
            text.extend([&file.text[position..range.start], &replacement].concat());
            position = range.end;
        }
        text.extend(&file.text[position..file.code_end]);
        text
    }

    fn literal_edits(&self, index: usize) -> Vec<(Range<usize>, Vec<u8>)> {
        let (file, mut edits) = (&self.files[index], Vec::new());
        for (range, is_folder) in
            file.survey.locations.iter().filter(|(_, is_folder)| index != 0 || *is_folder)
        {
            let path =
                if *is_folder { file.path.parent().unwrap_or(&file.path) } else { &file.path };
            edits.push((range.clone(), literal(path.as_os_str().as_encoded_bytes())));
        }
        if file.encoding != self.files[0].encoding {
            let recode = |bytes: &[u8]| {
                format!(
                    "String.new({}, encoding: {})",
                    literal(bytes),
                    literal(file.encoding.as_bytes())
                )
            };
            edits.extend(
                file.survey.strings.iter().map(|(range, bytes)| (range.clone(), recode(bytes))),
            );
        }
        if file.freezes_strings && !self.all_freeze {
            edits.extend(
                file.survey.string_ends.iter().map(|&end| (end..end, ".freeze".to_owned())),
            );
            edits.extend(
                file.survey
                    .word_list_ends
                    .iter()
                    .map(|&end| (end..end, ".each(&:freeze)".to_owned())),
            );
        }
        edits.into_iter().map(|(range, text)| (range, text.into_bytes())).collect()
    }
}
