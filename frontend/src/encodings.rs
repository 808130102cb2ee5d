//! The runtime's encodings, and the one that a source file declares.

use crate::lower::Problem;

const TABLE: &str = include_str!("../../runtime/c/include/encodings.def");

pub const BINARY: u8 = 0;
pub const UTF_8: u8 = 1;
pub const US_ASCII: u8 = 2;

/// The other names that Prism accepts in a magic comment.
const ALIASES: [(&str, &str); 9] = [
    ("BINARY", "ASCII-8BIT"),
    ("ASCII", "US-ASCII"),
    ("UTF-8-UNIX", "UTF-8"),
    ("UTF-8-DOS", "UTF-8"),
    ("CP65001", "UTF-8"),
    ("eucJP", "EUC-JP"),
    ("SJIS", "Windows-31J"),
    ("CP932", "Windows-31J"),
    ("CP1252", "Windows-1252"),
];

/// The index of the encoding of this name.
pub fn find(name: &str) -> Option<u8> {
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
    let name = alias.map_or(name, |(_, name)| name);
    let mut entries = TABLE.lines().filter(|line| line.starts_with("ENCODING("));
    let has_name =
        |entry: &str| entry.split('"').nth(1).is_some_and(|known| known.eq_ignore_ascii_case(name));
    entries.position(has_name).map(|index| index as u8)
}

pub fn of_source(source: &[u8]) -> Result<u8, Problem> {
    let mut lines = source.split_inclusive(|&byte| byte == b'\n');
    let shebang = if source.starts_with(b"#!") { lines.next() } else { None };
    let line = lines.next().unwrap_or_default();
    let text = String::from_utf8_lossy(line).to_ascii_lowercase();
    let Some(name) = declared_name(&text) else { return Ok(UTF_8) };
    find(name).ok_or_else(|| {
        let start = shebang.map_or(0, <[u8]>::len) as u32;
        let range = start..start + line.trim_ascii_end().len() as u32;
        Problem { message: format!("the source encoding {name} is not supported"), range }
    })
}

fn declared_name(line: &str) -> Option<&str> {
    let comment = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?;
    let (_, rest) = comment.split_once("coding")?;
    let rest = rest.trim_start().strip_prefix([':', '='])?.trim_start();
    let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    words.next().filter(|name| !name.is_empty())
}
