//! The little language in which cases are described; `cases/*.txt` are written in it.
//!
//! ```text
//! [carrier] factor          A section. Each case takes one level of each factor.
//! local: v = «source»       A level, and its text. Indented lines continue it.
//! local.part: text          Another text of that level, for «carrier.part».
//! *.part: text              The same, for every level that has none of its own.
//! local.needs: a=x|y b!=z   The levels of other factors that it can go with.
//! ```
//!
//! `«name»` stands for the text of a section's level, or for a text of the section `[texts]`.
//! `«name words»` passes words that the text, and whatever it expands, sees as `«it»`.
//! A name may itself hold a reference: `«inner_«it»»`.
//! `«trim words»` drops a trailing comma. `_N` is the number of the case.
//!
//! A section that is no factor gives a random level at each use, weighted by its name if that is
//! a number. One marked `nested` may come back to itself, and gives its first level more often as
//! its `«depth»` grows.

use std::collections::HashMap;

use fastrand::Rng;

/// At this depth, a nested section always gives its first level.
const MAX_DEPTH: usize = 6;

/// A level for each factor.
pub type Row = Vec<usize>;

#[derive(Clone, Default)]
pub struct Template {
    pub factors: Vec<Section>,
    others: HashMap<String, Section>,
    texts: HashMap<String, String>,
}

#[derive(Clone, Default)]
pub struct Section {
    pub name: String,
    /// The words after the name: `factor`, `nested`, and others that the runner reads.
    marks: Vec<String>,
    /// The simplest comes first.
    pub levels: Vec<Level>,
    defaults: HashMap<String, String>,
}

#[derive(Clone, Default)]
pub struct Level {
    pub name: String,
    /// The level's own text has the empty name.
    parts: HashMap<String, String>,
}

/// A term of `needs` or of `--only`: `factor=a|b`, or `factor!=a|b`.
pub struct Condition<'a> {
    pub factor: &'a str,
    pub levels: Vec<&'a str>,
    is_negated: bool,
}

impl<'a> Condition<'a> {
    pub fn parse(term: &'a str) -> Option<Self> {
        let (factor, levels) = term.split_once('=')?;
        let (is_negated, levels) = (factor.ends_with('!'), levels.split('|').collect());
        Some(Condition { factor: factor.trim_end_matches('!'), levels, is_negated })
    }

    pub fn admits(&self, level: &Level) -> bool {
        self.levels.contains(&level.name.as_str()) != self.is_negated
    }
}

impl Section {
    pub fn is_marked(&self, mark: &str) -> bool {
        self.marks.iter().any(|own| own == mark)
    }

    pub fn text(&self, level: usize, part: &str) -> &str {
        let text = self.levels[level].parts.get(part).or_else(|| self.defaults.get(part));
        text.map_or("", String::as_str)
    }

    pub fn needs(&self, level: usize) -> impl Iterator<Item = Condition<'_>> {
        let terms = self.text(level, "needs").split_whitespace();
        terms.map(|term| Condition::parse(term).expect("a need is `factor=levels`"))
    }

    fn add(&mut self, key: &str, text: String) {
        let (name, part) = key.split_once('.').unwrap_or((key, ""));
        if name == "*" {
            self.defaults.insert(part.to_owned(), text);
            return;
        }
        if part.is_empty() {
            self.levels.push(Level { name: name.to_owned(), parts: HashMap::new() });
        }
        let level = self.levels.iter_mut().rfind(|level| level.name == name);
        level.expect("a level comes before its parts").parts.insert(part.to_owned(), text);
    }

    fn random_level(&self, rng: &mut Rng) -> usize {
        let weights = || self.levels.iter().map(|level| level.name.parse().unwrap_or(1));
        let point = rng.usize(..weights().sum::<usize>());
        let ends = weights().scan(0, |end, weight| {
            *end += weight;
            Some(*end)
        });
        ends.take_while(|&end| end <= point).count()
    }
}

/// Each line that starts at the margin, with the lines that continue it.
fn paragraphs(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut paragraphs: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix("  "), paragraphs.last_mut()) {
            (Some(more), Some((_, lines))) => lines.push(more),
            _ => paragraphs.push((line, Vec::new())),
        }
    }
    paragraphs
}

impl Template {
    /// Adds the sections of a text. The texts are the tool's own, so a mistake in one is a bug.
    pub fn with(mut self, text: &str) -> Template {
        let mut sections: Vec<Section> = Vec::new();
        for (head, lines) in paragraphs(text) {
            if let Some((name, marks)) =
                head.strip_prefix('[').and_then(|rest| rest.split_once(']'))
            {
                let marks = marks.split_whitespace().map(str::to_owned).collect();
                sections.push(Section { name: name.to_owned(), marks, ..Section::default() });
                continue;
            }
            let (key, first) = head.split_once(':').expect("a level is `name: text`");
            let text = [vec![first], lines].concat().join("\n").trim().to_owned();
            match sections.last_mut().expect("a section comes first") {
                section if section.name == "texts" => drop(self.texts.insert(key.to_owned(), text)),
                section => section.add(key, text),
            }
        }
        for section in sections {
            if section.is_marked("factor") {
                self.factors.push(section);
            } else {
                self.others.insert(section.name.clone(), section);
            }
        }
        self
    }

    /// One of the `[texts]`, for a case.
    pub fn expand(&self, name: &str, row: &Row, number: usize, seed: u64) -> String {
        let mut expander = Expander { template: self, row, rng: Rng::with_seed(seed), depth: 0 };
        let text = expander.reference(name, "").replace("_N", &format!("_{number}"));
        let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        lines.map(|line| format!("{line}\n")).collect()
    }

    pub fn is_mode(&self, factor: usize) -> bool {
        self.factors[factor].is_marked("mode")
    }

    /// One of the `[texts]` that is a setting.
    pub fn number(&self, name: &str) -> usize {
        self.texts[name].parse().expect("a setting is a number")
    }

    /// `factor=level` for each factor that is not at its simplest.
    pub fn describe(&self, row: &Row) -> String {
        let chosen = self.factors.iter().zip(row).filter(|(_, level)| **level != 0);
        let terms =
            chosen.map(|(factor, &level)| format!("{}={}", factor.name, factor.levels[level].name));
        terms.collect::<Vec<_>>().join(",")
    }
}

struct Expander<'a> {
    template: &'a Template,
    row: &'a Row,
    rng: Rng,
    depth: usize,
}

/// What is inside a reference whose `«` has been passed, and what follows it.
fn split_reference(text: &str) -> (&str, &str) {
    let mut open = 1;
    let is_end = |character| {
        open += i32::from(character == '«') - i32::from(character == '»');
        open == 0
    };
    text.split_once(is_end).expect("every reference is closed")
}

impl Expander<'_> {
    fn expand(&mut self, mut text: &str, it: &str) -> String {
        let mut result = String::new();
        while let Some((before, rest)) = text.split_once('«') {
            result += before;
            let (inside, after) = split_reference(rest);
            let expansion = match inside.split_once(' ') {
                Some((name, words)) => {
                    let words = self.expand(words, it);
                    self.reference(name, &words)
                }
                None => {
                    let name = self.expand(inside, it);
                    self.reference(&name, it)
                }
            };
            let line = result.rsplit('\n').next().unwrap_or_default();
            let indent = " ".repeat(line.len() - line.trim_start().len());
            result += &expansion.replace('\n', &format!("\n{indent}"));
            text = after;
        }
        result + text
    }

    fn reference(&mut self, reference: &str, it: &str) -> String {
        let Template { factors, others, texts } = self.template;
        let (name, part) = reference.split_once('.').unwrap_or((reference, ""));
        match name {
            "it" => it.to_owned(),
            "depth" => self.depth.to_string(),
            "trim" => {
                it.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(',').to_owned()
            }
            _ if let Some(text) = texts.get(name) => self.expand(text, it),
            _ if let Some(section) = others.get(name) => self.choose(section, it),
            _ => {
                let index = factors.iter().position(|factor| factor.name == name);
                let index = index.unwrap_or_else(|| panic!("there is no section or text `{name}`"));
                self.expand(factors[index].text(self.row[index], part), it)
            }
        }
    }

    fn choose(&mut self, section: &Section, it: &str) -> String {
        let is_nested = section.is_marked("nested");
        let ends = is_nested && self.rng.usize(..MAX_DEPTH) < self.depth;
        let level = if ends { 0 } else { section.random_level(&mut self.rng) };
        self.depth += usize::from(is_nested);
        let text = self.expand(section.text(level, ""), it);
        self.depth -= usize::from(is_nested);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::Template;

    #[test]
    fn expands_levels_parts_and_arguments_with_their_indentation() {
        let text = "[texts]\ncase:\n  def f_N(«trim «kind.list», »)\n    «kind 1 + 2»\n  end\n\
                    [kind] factor\n*.list: a\nplain: «it»\nshown:\n  x = «it»\n  p x\nshown.list: a, b\n";
        let template = Template::default().with(text);
        assert_eq!(template.expand("case", &vec![0], 7, 0), "def f_7(a)\n  1 + 2\nend\n");
        assert_eq!(
            template.expand("case", &vec![1], 7, 0),
            "def f_7(a, b)\n  x = 1 + 2\n  p x\nend\n"
        );
        assert_eq!(template.describe(&vec![1]), "kind=shown");
    }
}
