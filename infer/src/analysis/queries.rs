//! Questions that tools ask of a finished analysis.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyKind, Var};
use spinel_frontend::ids::IdVec;
use spinel_frontend::program::Program;

use super::{Analysis, Atom, Instance, InstanceId, Kind, Site, Type};
use crate::flow::Flows;
use crate::world::{ClassKind, World};

/// A container's type is spelled out to this depth.
const MAX_NESTING: usize = 3;
/// A union of more kinds than this is described briefly, as spelling it out would tell nothing.
const MAX_SPELLED_KINDS: usize = 5;
/// Recursion would otherwise make every loop infinitely deep.
const MAX_LOOP_DEPTH: u32 = 6;

impl Analysis {
    /// The type in the notation of RBS.
    pub fn describe(&self, program: &Program, world: &World, of: Type) -> String {
        self.describe_nested(program, world, &[of], MAX_NESTING)
    }

    /// The union of several types.
    pub fn describe_all(&self, program: &Program, world: &World, of: &[Type]) -> String {
        self.describe_nested(program, world, of, MAX_NESTING)
    }

    fn describe_nested(
        &self,
        program: &Program,
        world: &World,
        of: &[Type],
        depth: usize,
    ) -> String {
        let mut atoms: Vec<Atom> =
            of.iter().flat_map(|&of| self.types.atoms(of)).copied().collect();
        // Containers hold one another, so repeats would multiply at each level.
        atoms.sort();
        atoms.dedup();
        let mut kinds: Vec<Kind> = atoms.iter().filter_map(|atom| atom.kind()).collect();
        kinds.sort();
        kinds.dedup();
        let is_crowded = kinds.len() > MAX_SPELLED_KINDS;
        if is_crowded && atoms.contains(&Atom::Any) {
            return "untyped".to_owned();
        }
        let depth = if is_crowded { 0 } else { depth };
        let mut names: Vec<String> = Vec::new();
        for kind in kinds {
            let name = match kind {
                Kind::Nil => "nil".to_owned(),
                Kind::True | Kind::False => "bool".to_owned(),
                _ => self.describe_class(program, world, kind, &atoms, depth),
            };
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
            .extend((names.is_empty() || atoms.contains(&Atom::Any)).then(|| "untyped".to_owned()));
        names.join(" | ")
    }

    fn describe_class(
        &self,
        program: &Program,
        world: &World,
        kind: Kind,
        atoms: &[Atom],
        depth: usize,
    ) -> String {
        let class = kind.class();
        let part = |pick: fn(&(Type, Type)) -> Type| {
            let parts =
                atoms.iter().filter(|atom| depth > 0 && atom.kind() == Some(kind)).map(|atom| {
                    match atom {
                        Atom::Container(_, birth) => {
                            self.contents.get(birth).map_or(Type::EMPTY, pick)
                        }
                        _ => Type::ANY,
                    }
                });
            self.describe_nested(
                program,
                world,
                &parts.collect::<Vec<_>>(),
                depth.saturating_sub(1),
            )
        };
        match (world.classes[class].builtin, world.classes[class].kind) {
            (Some(Builtin::Array), _) => format!("Array[{}]", part(|parts| parts.1)),
            (Some(Builtin::Hash), _) => {
                format!("Hash[{}, {}]", part(|parts| parts.0), part(|parts| parts.1))
            }
            _ if !world.is_nameable(class) => "untyped".to_owned(),
            (_, ClassKind::Singleton(module)) => {
                format!("singleton({})", world.describe(program, module))
            }
            (_, ClassKind::Main) => "Object".to_owned(),
            _ => world.describe(program, class),
        }
    }

    /// How deep in loops each instance runs, counting its callers' loops. None if nothing calls it.
    /// A block counts as one loop deeper than the code that makes it.
    pub fn loop_depths(&self, program: &Program, flows: &Flows) -> IdVec<InstanceId, Option<u32>> {
        let mut depths = IdVec::filled(None, self.instances.len());
        let mut pending: Vec<(InstanceId, u32)> =
            self.roots.iter().map(|&root| (root, 0)).collect();
        while let Some((id, depth)) = pending.pop() {
            let depth = depth.min(MAX_LOOP_DEPTH);
            if Some(depth) <= depths[id] {
                continue;
            }
            depths[id] = Some(depth);
            let instance = &self.instances[id];
            let loops = &flows.of(program, instance.body).loop_depth;
            for ((block, _), arms) in &instance.sites {
                pending.extend(
                    arms.iter().filter_map(|arm| Some((arm.instance?, depth + loops[*block]))),
                );
            }
            for &inner in instance.closures.values().chain(&instance.opened) {
                let is_block = program.bodies[self.instances[inner].body].kind == BodyKind::Block;
                pending.push((inner, depth + u32::from(is_block)));
            }
        }
        depths
    }
}

impl Instance {
    /// What an instruction of the user's code gives.
    pub fn value_at(&self, site: Site) -> Type {
        self.values.get(&site).copied().unwrap_or_default()
    }

    /// Each type that a variable of the user's code is given.
    pub fn types_of(&self, program: &Program, var: Var) -> Vec<Type> {
        let body = &program.bodies[self.body];
        let inputs = body
            .params
            .slots()
            .zip(&self.slots)
            .chain(body.captures.iter().copied().zip(&self.captures));
        let assigned = self.values.iter().filter(|((block, index), _)| {
            body.blocks[*block].instrs[*index as usize].dest == Some(var)
        });
        inputs
            .filter(|(input, _)| *input == var)
            .map(|(_, given)| *given)
            .chain(assigned.map(|(_, value)| *value))
            .collect()
    }
}
