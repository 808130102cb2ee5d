//! The runtime's encodings, and the one that a source file declares.

use crate::lower::Problem;

const TABLE: &str = include_str!("../../runtime/c/include/encodings.def");

pub const BINARY: u8 = 0;
pub const UTF_8: u8 = 1;
pub const US_ASCII: u8 = 2;

/// The index of the encoding that has this name or alias.
pub fn find(name: &str) -> Option<u8> {
    let mut entries = TABLE.split("\nENCODING(").skip(1);
    let has_name = |entry: &str| {
        let name_and_aliases = entry.split('"').skip(1).step_by(2).take(2);
        name_and_aliases
            .flat_map(str::split_whitespace)
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    entries.position(has_name).map(|index| index as u8)
}

pub fn name(index: u8) -> &'static str {
    let entry = TABLE.split("\nENCODING(").nth(usize::from(index) + 1);
    entry.and_then(|entry| entry.split('"').nth(1)).unwrap_or("UTF-8")
}

/// The encoding in the magic comment, if there is one.
pub fn of_source(source: &[u8]) -> Result<Option<u8>, Problem> {
    let mut lines = source.split_inclusive(|&byte| byte == b'\n');
    let shebang = if source.starts_with(b"#!") { lines.next() } else { None };
    let line = lines.next().unwrap_or_default();
    let text = String::from_utf8_lossy(line).to_ascii_lowercase();
    let Some(name) = declared_name(&text) else { return Ok(None) };
    // Emacs adds the kind of line ending.
    let name = ["-unix", "-dos"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    find(name).map(Some).ok_or_else(|| {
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
