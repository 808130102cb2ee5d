//! How each parameter and instance variable is held.

use std::collections::{BTreeMap, BTreeSet};

use spinel_infer::analysis::Kind;
use spinel_infer::world::Origin;
use spinel_mir::Convention;
use spinel_mir::ir::FunctionKey;

use super::Report;

impl Report<'_> {
    /// A sorted line for each: `param Foo#bar x: fixnum`.
    pub fn representations(&self) -> String {
        let (world, program) = (&self.compilation.world, &self.compilation.program);
        let mut slots: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (&id, instances) in &self.instances {
            let body = self.body(id);
            for &(instance, _) in instances {
                let convention =
                    Convention::of(&self.compilation.context(), FunctionKey::Specialised(instance));
                for (var, kind) in body.params.slots().zip(convention.slots) {
                    let Some(name) = body.vars[var] else { continue };
                    let form = match kind {
                        None => "boxed".to_owned(),
                        Some(Kind::Float) => "double".to_owned(),
                        Some(Kind::Fixnum) => "fixnum".to_owned(),
                        Some(kind) => format!("known {}", world.describe(program, kind.class())),
                    };
                    slots
                        .entry(format!("param {} {}", self.label(id), self.name(name)))
                        .or_default()
                        .insert(form);
                }
            }
        }
        for (&(class, name), &held) in &self.compilation.analysis.variables {
            let has_slot = world.classes[class].slots.contains(&name) && world.is_nameable(class);
            if world.classes[class].origin != Origin::Core || class == world.main {
                let form = format!(
                    "{} of {}",
                    if has_slot { "slot" } else { "table" },
                    self.describe([held])
                );
                slots
                    .entry(format!("ivar {} {}", world.describe(program, class), self.name(name)))
                    .or_default()
                    .insert(form);
            }
        }
        slots
            .into_iter()
            .map(|(slot, forms)| format!("{slot}: {}\n", Vec::from_iter(forms).join(", ")))
            .collect()
    }
}
