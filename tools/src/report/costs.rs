//! Counts the operations that cost time on the paths that are expected to run.

use std::collections::{BTreeMap, BTreeSet};

use spinel_frontend::hir::{BodyId, BodyKind};
use spinel_frontend::primitives::Crossing;
use spinel_mir::ir::{FunctionKey, Op};

use super::Report;

impl Report<'_> {
    /// The document of `--emit-costs`: by method and kind, how many there are in all and in loops.
    pub fn costs_json(&self) -> String {
        let mut counts: BTreeMap<String, BTreeMap<&str, [usize; 2]>> = BTreeMap::new();
        let functions = self.compilation.functions();
        let optimised = functions.iter().filter(|function| function.is_optimised);
        let places = optimised.flat_map(|function| function.places.values());
        // The plain form of these bodies is only a fallback.
        let covered: BTreeSet<BodyId> = places.map(|place| place.body).collect();
        for function in functions {
            let instances = self.instances.get(&function.body).map_or(&[][..], Vec::as_slice);
            let is_called_in_loop = match function.key {
                FunctionKey::Specialised(id) => {
                    instances.iter().any(|&(own, depth)| own == id && depth > 0)
                }
                _ if covered.contains(&function.body) => continue,
                _ if self.compilation.options.infer && instances.is_empty() => continue,
                _ => self.body(function.body).kind == BodyKind::Block,
            };
            let (depths, counts) = (
                function.graph().loop_depths(),
                counts.entry(self.label(function.body)).or_default(),
            );
            for (block, contents) in function.blocks.iter().filter(|(_, block)| !block.is_cold) {
                for kind in contents.insts.iter().filter_map(|inst| self.cost_of(&inst.op)) {
                    let [all, in_loops] = counts.entry(kind).or_default();
                    *all += 1;
                    *in_loops += usize::from(is_called_in_loop || depths[block] > 0);
                }
            }
        }
        format!("{:#}\n", serde_json::json!({ "version": 1, "methods": counts }))
    }

    fn cost_of(&self, op: &Op) -> Option<&'static str> {
        Some(match op {
            Op::Runtime(name, _) if name.starts_with("sp_send") => "lookups",
            Op::Send(..) => "lookups",
            Op::BoxFloat | Op::JoinFloat => "boxings",
            Op::NewArray
            | Op::NewCell
            | Op::NewString(_)
            | Op::NewClosure { .. }
            | Op::NewObject { .. }
            | Op::NewKeywords(_) => "allocations",
            Op::Runtime("sp_concat" | "sp_spread" | "sp_spread_forwarded", _) => "copies",
            Op::Primitive(id) => match self.compilation.program.primitives[*id].result {
                Crossing::String | Crossing::Array | Crossing::Hash => "copies",
                _ => return None,
            },
            _ => return None,
        })
    }
}
