//! Splits RBS into tokens.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A name, with its `@`, `$` or backquotes.
    Word,
    Integer,
    String,
    Punctuation,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }
}

const LONG_PUNCTUATION: [&str; 5] = ["...", "::", "->", "=>", "**"];

/// The tokens in a range of the text, without comments and annotations. The last is `End`.
pub fn tokens(text: &str, range: Range<usize>) -> Vec<Token<'_>> {
    let (mut start, mut tokens) = (range.start, Vec::new());
    while start < range.end {
        let rest = &text[start..range.end];
        let (class, size) = first_token(rest);
        tokens.extend(class.map(|class| Token { class, text: &rest[..size], start }));
        start += size;
    }
    tokens.push(Token { class: Class::End, text: "", start: range.end });
    tokens
}

/// The class is None for what is skipped.
fn first_token(text: &str) -> (Option<Class>, usize) {
    let first = text.chars().next().expect("the text is not empty");
    let through = |skipped: usize, closer: char| {
        text[skipped..].find(closer).map_or(text.len(), |index| skipped + index + 1)
    };
    let is_in_word = |character: char| character.is_alphanumeric() || "_@$".contains(character);
    let word_size = || text.find(|character| !is_in_word(character)).unwrap_or(text.len());
    match first {
        // This continues an inline signature on another line.
        '#' if text.starts_with("#|") => (None, 2),
        '#' => (None, through(1, '\n')),
        '%' if let Some(closer) = annotation_closer(text) => (None, through(3, closer)),
        '"' | '\'' => (Some(Class::String), quoted_size(text, first)),
        '`' if !text.starts_with("`:") => (Some(Class::Word), through(1, '`')),
        '0'..='9' => (Some(Class::Integer), word_size()),
        _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
        _ if is_in_word(first) => (Some(Class::Word), word_size()),
        _ => {
            let long = LONG_PUNCTUATION.iter().find(|long| text.starts_with(**long));
            (Some(Class::Punctuation), long.map_or(first.len_utf8(), |long| long.len()))
        }
    }
}

fn annotation_closer(text: &str) -> Option<char> {
    let opener = text.strip_prefix("%a")?.chars().next()?;
    "{([<|".chars().zip("})]>|".chars()).find(|pair| pair.0 == opener).map(|pair| pair.1)
}

fn quoted_size(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == quote {
            return index + 1;
        }
        if character == '\\' {
            characters.next();
        }
    }
    text.len()
}
