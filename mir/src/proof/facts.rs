//! What branches have shown about values, as a tree of lists that share their tails.

use super::Proof;
use crate::ir::Value;

/// Forgetting older facts keeps each look-up constant in time, and costs only a repeated test.
const MAX_FACTS_SEARCHED: usize = 64;
/// Likewise for a join: all the calls of a long function meet where it unwinds.
const MAX_FACTS_DROPPED: usize = 256;

/// The facts that hold at some point. The default is none.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Known(Option<u32>);

struct Fact {
    value: Value,
    proof: Proof,
    rest: Known,
}

#[derive(Default)]
pub struct Facts {
    facts: Vec<Fact>,
}

impl Facts {
    pub fn add(&mut self, known: Known, value: Value, proof: Proof) -> Known {
        self.facts.push(Fact { value, proof, rest: known });
        Known(Some(self.facts.len() as u32 - 1))
    }

    pub fn find(&self, known: Known, value: Value) -> Option<Proof> {
        let list = std::iter::successors(self.head(known), |fact| self.head(fact.rest));
        list.take(MAX_FACTS_SEARCHED).find(|fact| fact.value == value).map(|fact| fact.proof)
    }

    /// The facts that hold on both of two paths, or none if the paths parted long ago.
    pub fn common(&self, mut left: Known, mut right: Known) -> Known {
        for _ in 0..MAX_FACTS_DROPPED {
            if left == right {
                return left;
            }
            let later = if left.0 > right.0 { &mut left } else { &mut right };
            *later = self.head(*later).map(|fact| fact.rest).unwrap_or_default();
        }
        Known::default()
    }

    fn head(&self, known: Known) -> Option<&Fact> {
        known.0.map(|index| &self.facts[index as usize])
    }
}
