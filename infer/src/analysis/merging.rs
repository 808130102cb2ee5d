//! Merges the instances that would compile to the same code.

use rustc_hash::FxHashMap;

use spinel_frontend::ids::IdVec;

use super::{Analysis, Instance, InstanceId, Kind, Type};

/// Instances that differ only further down their calls than this are merged all the same.
const ROUNDS: usize = 8;

/// Starts from one group for each body and signature, and splits those whose members
/// call different groups. Every reference then goes to the first member of its group.
pub(super) fn merge_equal(analysis: &mut Analysis) {
    // Any other kind of argument matters only if it changes what is called.
    let number = |of: Type| {
        analysis.sole_kind_but_nil(of).filter(|kind| matches!(kind, Kind::Fixnum | Kind::Float))
    };
    let mut groups = first_alike(analysis, |_, instance| {
        let numbers: Vec<_> = instance.slots.iter().map(|&of| number(of)).collect();
        let types = (analysis.sole_kind(instance.this), numbers);
        let arms = instance
            .sites
            .iter()
            .flat_map(|(site, arms)| arms.iter().map(|arm| (*site, arm.kind, arm.name)));
        (instance.body, types, instance.reached.clone(), arms.collect::<Vec<_>>())
    });
    for _ in 0..ROUNDS {
        groups = first_alike(analysis, |id, instance| {
            (groups[id], instance.callees().map(|callee| groups[callee]).collect::<Vec<_>>())
        });
    }
    for id in analysis.instances.ids() {
        for (index, own) in analysis.instances[id].slots.clone().into_iter().enumerate() {
            let shared = &mut analysis.instances[groups[id]].slots[index];
            *shared = analysis.types.join(*shared, own);
        }
        for (index, own) in analysis.instances[id].captures.clone().into_iter().enumerate() {
            let shared = &mut analysis.instances[groups[id]].captures[index];
            *shared = analysis.types.join(*shared, own);
        }
        let instance = &mut analysis.instances[id];
        instance.merged_into = Some(groups[id]).filter(|&first| first != id);
        let arms = instance
            .sites
            .iter_mut()
            .flat_map(|(_, arms)| arms)
            .filter_map(|arm| arm.instance.as_mut());
        arms.chain(instance.closures.values_mut()).for_each(|callee| *callee = groups[*callee]);
    }
}

/// Maps each instance to the first that has the same key.
fn first_alike<K: std::hash::Hash + Eq>(
    analysis: &Analysis,
    key: impl Fn(InstanceId, &Instance) -> K,
) -> IdVec<InstanceId, InstanceId> {
    let mut firsts = FxHashMap::default();
    analysis
        .instances
        .iter()
        .map(|(id, instance)| *firsts.entry(key(id, instance)).or_insert(id))
        .collect()
}
