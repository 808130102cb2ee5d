//! `spinel probe literal`: the text of a literal is data, and does not steer the compiler.
//!
//! Literals are planted all over a program: once with *needles*, text that looks like code, and
//! once with a *control* of the same length that spells nothing. The C must be the same outside
//! its data, and each literal must read back as it was written.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::operand::Calls;
use super::rewriter::{Edit, apply, head_of, range_of, text_of, walk};
use super::{Corpus, QUICK_BUILD, Subject};
use crate::probe::Settings;
use crate::probe::findings::{Finding, Summary, Tier};
use crate::search::minimal_subset;

const READ_BACK: &str = "literals.bin";

/// What the front end reacts to in Ruby, and what would do harm in C or in a shell.
const SEARCHED: &str = "require \"json\"\nrequire_relative \"absent\"\nautoload :X, \"x\"\neval(x)\n\
    binding TOPLEVEL_BINDING $LOAD_PATH $~ $1 $_ block_given? __method__ __dir__ __FILE__\n\
    # frozen_string_literal: true\n# encoding: binary\n__END__\n=begin\nusing X\nrefine X\n\
    define_method(:x) send(:x) method_missing Primitive.x Core.x break return next\n\
    */ /* // ??/ %s %n \\ \\0 \0 \u{e9} #{x} '\n#line 1 \"x\"\n#include <x>\n\"); } $(x) `x` ";

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b\d\w*").expect("the pattern is fixed"));

#[derive(clap::Args)]
pub struct Arguments {
    /// Where literals go
    #[arg(long, value_enum, default_value = "body")]
    plant: Plant,
    /// What they say
    #[arg(long, value_enum, default_value = "own")]
    needle: Needle,
    /// How they are written; several take the sites in turn
    #[arg(long, value_enum, value_delimiter = ',', default_value = "string")]
    form: Vec<Form>,
    /// The most that one of the program's own needles holds
    #[arg(long, value_name = "N", default_value_t = 4000)]
    bytes: usize,
    /// Compare the control with itself, which must find nothing
    #[arg(long)]
    control: bool,
    #[command(flatten)]
    corpus: Corpus,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Plant {
    /// At the head of every method, block and lambda
    Body,
    /// Ahead of every receiver and argument
    Operand,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Needle {
    /// Lines of the program's own C
    Own,
    /// Words that mean something to the compiler or to its tools
    Searched,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    String,
    Symbol,
    Interp,
}

struct Prober<'a> {
    subject: &'a Subject<'a>,
    forms: &'a [Form],
    sites: Vec<Range<usize>>,
}

pub(in crate::probe) fn run(arguments: &Arguments, settings: &Settings) -> Result<Summary> {
    arguments.corpus.run(settings, |subject, summary| {
        let prober =
            Prober { subject, forms: &arguments.form, sites: arguments.sites(&subject.source) };
        let Some(own_c) = prober.c_with("")? else {
            subject.leave_out("it does not compile", summary);
            return Ok(());
        };
        let needle = match arguments.needle {
            Needle::Own => one_line_of_each_shape(&own_c, arguments.bytes),
            Needle::Searched => SEARCHED.to_owned(),
        };
        let needle = if arguments.control { control_of(&needle) } else { needle };
        summary.count("literals", prober.sites.len());
        if let Some(class) = prober.class_of(&needle)? {
            let trigger =
                if settings.no_reduce { needle } else { prober.reduce(&needle, class)? };
            let family = format!("{class}: {:.60}", format!("{trigger:?}"));
            let finding = Finding::new(Tier::Wrong, &family, &subject.place(0), &trigger);
            let [control, needle] =
                [control_of(&trigger), trigger].map(|text| prober.planted(&text));
            summary.add(finding.with("a.rb", control).with("b.rb", needle));
        }
        Ok(())
    })
}

impl Arguments {
    fn sites(&self, source: &[u8]) -> Vec<Range<usize>> {
        let mut sites = Vec::new();
        match self.plant {
            Plant::Body => {
                walk(source, |node, _| sites.extend(head_of(node).as_ref().map(range_of)))
            }
            Plant::Operand => {
                sites.extend(Calls::of(source).operands.into_iter().map(|own| own.range))
            }
        }
        sites.retain(|site| Edit::ahead_of(site.clone(), "nil").fits(source));
        sites
    }
}

fn one_line_of_each_shape(code: &str, bytes: usize) -> String {
    let mut shapes = HashSet::new();
    let statements = code.split_inclusive([';', '\n']).rev();
    let distinct = statements.filter(|line| shapes.insert(line.replace(char::is_numeric, "")));
    let text: String = distinct.collect();
    text[..text.floor_char_boundary(bytes)].to_owned()
}

fn control_of(needle: &str) -> String {
    let blank = |character: char| match character {
        ' ' | '"' | '\'' | '\\' | '\u{80}'.. => character,
        _ => 'x',
    };
    needle.chars().map(blank).collect()
}

/// The inside of a literal, as long as that of the text's control, so that no column moves.
fn spelled(text: &str) -> String {
    let mut padding = 0;
    let escaped = text.chars().map(|character| {
        let own = match character {
            '"' | '\\' | '#' => format!("\\{character}"),
            '\0'..' ' => format!("\\x{:02x}", u32::from(character)),
            _ => character.to_string(),
        };
        padding += 4 - own.len();
        own
    });
    format!("{}\"{}", escaped.collect::<String>(), " ".repeat(padding))
}

/// The C, with the numbers of its data tables left out: a literal's bytes are such numbers.
fn outside_data(code: &str) -> Vec<String> {
    let is_data = |line: &str| line.starts_with(' ') && line.ends_with(',');
    let masked = |line: &str| NUMBER.replace_all(line, "N").into_owned();
    code.lines().map(|line| if is_data(line) { masked(line) } else { line.to_owned() }).collect()
}

impl Prober<'_> {
    /// Each literal starts with its number, so that no two are pooled.
    fn planted(&self, text: &str) -> Vec<u8> {
        let inside = spelled(text);
        let edits = self.sites.iter().zip(self.forms.iter().cycle()).zip(0..).map(
            |((site, form), number)| {
                let opening = match form {
                    Form::String => "\"",
                    Form::Symbol => ":\"",
                    Form::Interp => "\"#{nil}",
                };
                Edit::ahead_of(
                    site.clone(),
                    &format!("$planted[{number}] = {opening}{number}:{inside}"),
                )
            },
        );
        let path = self.subject.bench.path_of(READ_BACK);
        let report = format!("File.binwrite({path}, $planted.compact.join(\"\\x01\"))");
        let prelude =
            Edit::prelude(&self.subject.source, &format!("$planted = []; at_exit {{ {report} }}"));
        apply(&self.subject.source, &[prelude].into_iter().chain(edits).collect::<Vec<_>>())
    }

    fn c_with(&self, text: &str) -> Result<Option<String>> {
        self.subject.bench.load(&self.planted(text))?;
        let outcome = self.subject.bench.compile(&["-S"])?;
        Ok(outcome.succeeded().then(|| text_of(&outcome.stdout)))
    }

    /// Whether the literals that the loaded program reaches hold this text.
    fn reads_back(&self, text: &str) -> Result<bool> {
        let bench = &self.subject.bench;
        if bench.build(QUICK_BUILD)?.is_some() {
            return Ok(false);
        }
        bench.run_binary(&self.subject.args)?;
        let literals = bench.collect(READ_BACK);
        Ok(literals
            .split_terminator('\u{1}')
            .all(|own| own.split_once(':').is_some_and(|(_, rest)| rest == text)))
    }

    fn class_of(&self, needle: &str) -> Result<Option<&'static str>> {
        Ok(match (self.c_with(&control_of(needle))?, self.c_with(needle)?) {
            (None, _) => Some("control"),
            (_, None) => Some("outcome"),
            (Some(control), Some(code)) if outside_data(&control) != outside_data(&code) => {
                Some("code")
            }
            _ => (!self.reads_back(needle)?).then_some("literal"),
        })
    }

    /// The fewest words, and then characters, that make the same class of difference.
    fn reduce(&self, needle: &str, class: &str) -> Result<String> {
        let fails = |parts: &[&str]| Ok(self.class_of(&parts.concat())? == Some(class));
        let words: Vec<&str> = needle.split_inclusive([' ', '\n']).collect();
        let needle = minimal_subset(&words, fails)?.concat();
        let characters: Vec<&str> = needle.split_inclusive(|_| true).collect();
        Ok(minimal_subset(&characters, fails)?.concat())
    }
}
