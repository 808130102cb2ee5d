//! Delta debugging on the syntax tree. Only candidates that parse are tested.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use super::inline;
use super::tree::{self, Piece, Shape};
use crate::compiler::progress;

struct Shrinker<F> {
    source: Vec<u8>,
    is_interesting: F,
    tried: HashSet<Vec<u8>>,
    spinner: indicatif::ProgressBar,
}

/// A smallest program, by these edits, that is still interesting. The given one must be.
pub fn shrink(
    source: Vec<u8>,
    is_interesting: impl FnMut(&[u8]) -> Result<bool>,
) -> Result<Vec<u8>> {
    let mut shrinker =
        Shrinker { source, is_interesting, tried: HashSet::new(), spinner: progress() };
    loop {
        let size = shrinker.source.len();
        shrinker.delete_statements()?;
        shrinker.inline_methods()?;
        shrinker.hoist_parts()?;
        shrinker.delete_comments()?;
        if shrinker.source.len() == size {
            return Ok(shrinker.source);
        }
    }
}

fn without(source: &[u8], cuts: &[Range<usize>]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut position = 0;
    for cut in cuts {
        kept.extend_from_slice(&source[position..cut.start.max(position)]);
        position = position.max(cut.end);
    }
    [&kept, &source[position..]].concat()
}

/// The range, with its whole lines if nothing else is on them.
fn with_lines(source: &[u8], range: &Range<usize>) -> Range<usize> {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'\r');
    let start = range.start - source[..range.start].iter().rev().take_while(is_blank).count();
    let end = range.end + source[range.end..].iter().take_while(is_blank).count();
    let is_alone = (start == 0 || source[start - 1] == b'\n') && source.get(end) == Some(&b'\n');
    if is_alone { start..end + 1 } else { range.clone() }
}

impl<F: FnMut(&[u8]) -> Result<bool>> Shrinker<F> {
    fn try_cuts(&mut self, cuts: &[Range<usize>]) -> Result<bool> {
        self.try_candidate(without(&self.source, cuts))
    }

    fn try_candidate(&mut self, candidate: Vec<u8>) -> Result<bool> {
        let is_new = candidate.len() < self.source.len() && self.tried.insert(candidate.clone());
        if !is_new || !tree::parses(&candidate) || !(self.is_interesting)(&candidate)? {
            return Ok(false);
        }
        self.spinner.set_message(format!(
            "{} bytes after {} candidates",
            candidate.len(),
            self.tried.len()
        ));
        self.source = candidate;
        Ok(true)
    }

    /// Cuts as many of the ranges as it can, in chunks that halve. Later ones go first: that keeps
    /// the earlier ranges valid, and takes uses away before their definitions.
    fn delete(&mut self, list: impl Fn(&[u8]) -> Vec<Range<usize>>) -> Result<()> {
        let mut chunk = list(&self.source).len();
        while chunk > 0 {
            for cuts in list(&self.source).rchunks(chunk) {
                self.try_cuts(cuts)?;
            }
            chunk /= 2;
        }
        Ok(())
    }

    fn delete_statements(&mut self) -> Result<()> {
        for depth in 0.. {
            if tree::pieces(&self.source).iter().all(|piece| piece.depth < depth) {
                break;
            }
            self.delete(|source| {
                let pieces = tree::pieces(source);
                let is_statement = |piece: &Piece| {
                    piece.parent.is_some_and(|parent| pieces[parent].shape == Shape::Statements)
                };
                let found = pieces
                    .iter()
                    .filter(|piece| piece.depth == depth && piece.shape != Shape::Statements);
                let found =
                    found.filter(|piece| is_statement(piece) || piece.shape == Shape::Clause);
                let mut ranges: Vec<_> =
                    found.map(|piece| with_lines(source, &piece.range)).collect();
                ranges.sort_by_key(|range| range.start);
                ranges
            })?;
        }
        Ok(())
    }

    fn inline_methods(&mut self) -> Result<()> {
        let mut candidates = inline::candidates(&self.source);
        while let Some(candidate) = candidates.pop() {
            if self.try_candidate(candidate)? {
                candidates = inline::candidates(&self.source);
            }
        }
        Ok(())
    }

    /// Replaces a node with one inside it, and takes items out of lists.
    fn hoist_parts(&mut self) -> Result<()> {
        let mut index = 0;
        'pieces: loop {
            let pieces = tree::pieces(&self.source);
            let Some(piece) = pieces.get(index) else { break };
            let ancestors = std::iter::successors(piece.parent, |&parent| pieces[parent].parent);
            for outer in ancestors
                .map(|parent| &pieces[parent])
                .take(3)
                .filter(|outer| outer.shape != Shape::Statements)
            {
                let (outer, inner) = (&outer.range, &piece.range);
                if outer.start <= inner.start
                    && inner.end <= outer.end
                    && self.try_cuts(&[outer.start..inner.start, inner.end..outer.end])?
                {
                    index = piece.parent.unwrap_or(0);
                    continue 'pieces;
                }
            }
            let next = pieces[index + 1..].iter().find(|other| other.parent == piece.parent);
            let is_item = piece.parent.is_some_and(|parent| pieces[parent].shape == Shape::List);
            let item = next
                .filter(|next| is_item && next.range.start > piece.range.start)
                .map(|next| piece.range.start..next.range.start);
            if !self.try_cuts(item.as_slice())? {
                index += 1;
            }
        }
        Ok(())
    }

    /// Blank lines too.
    fn delete_comments(&mut self) -> Result<()> {
        self.delete(|source| {
            let parsed = ruby_prism::parse(source);
            let comments = parsed.comments().map(|comment| {
                comment.location().start() as usize..comment.location().end() as usize
            });
            let line_ends = source
                .iter()
                .enumerate()
                .filter(|(_, byte)| **byte == b'\n')
                .map(|(end, _)| with_lines(source, &(end..end)));
            let mut ranges: Vec<_> = comments
                .map(|range| with_lines(source, &range))
                .chain(line_ends.filter(|line| !line.is_empty()))
                .collect();
            ranges.sort_by_key(|range| range.start);
            ranges
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_only_what_the_test_needs() {
        let source = "# note\nx = 1\n\nclass A\n  def f(a)\n    if a\n      p [1, needle(2, 3), 4]\n    end\n  end\nend\nputs x\n";
        let shrunk = super::shrink(source.into(), |text| {
            Ok(String::from_utf8_lossy(text).contains("needle("))
        });
        assert_eq!(String::from_utf8(shrunk.unwrap()).unwrap().trim(), "needle(2)");
    }
}
