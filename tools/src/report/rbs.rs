//! The predicted signatures of the user's classes, in RBS.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind, Var};
use spinel_infer::world::{ClassId, ClassKind, Origin};

use super::Report;

/// The core's generic classes, which RBS wants written with their arguments.
static GENERIC: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(^|[^:(\w]|[^n]\()(Range|Set|Struct|Enumerator::Lazy|Enumerator::Chain|Enumerator|Core::[\w:]+)($|[^:\w])";
    Regex::new(names).expect("the pattern is fixed")
});

fn with_arguments(types: &str) -> String {
    let replace = |found: &regex_lite::Captures| match &found[2] {
        hidden if hidden.starts_with("Core::") => format!("{}untyped{}", &found[1], &found[3]),
        name => format!("{}{name}[untyped]{}", &found[1], &found[3]),
    };
    GENERIC.replace_all(types, replace).into_owned()
}

impl Report<'_> {
    pub fn rbs(&self) -> String {
        let (world, program) = (&self.compilation.world, &self.compilation.program);
        let own = world
            .classes
            .iter()
            .filter(|(_, class)| class.origin != Origin::Core && class.path.is_some());
        let mut members: BTreeMap<ClassId, BTreeMap<String, String>> =
            own.map(|(id, _)| (id, self.variables(id))).collect();
        for (id, body) in program
            .bodies
            .iter()
            .filter(|(_, body)| body.kind == BodyKind::Method && !program.files[body.file].is_core)
        {
            let Some(home) = world
                .home(program, id)
                .filter(|&home| world.is_nameable(home) && home != world.main)
            else {
                continue;
            };
            // A core class may not be given a method that it has already.
            if world.classes[home].is_core && world.is_core_method(home, body.name) {
                continue;
            }
            let name = format!(
                "def {}{}",
                if world.attached(home).is_some() { "self." } else { "" },
                self.name(body.name)
            );
            members
                .entry(world.attached(home).unwrap_or(home))
                .or_default()
                .insert(name, self.signature(id));
        }
        let classes = members.into_iter().map(|(class, members)| {
            let lines: String = members
                .iter()
                .map(|(name, types)| format!("  {name}: {}\n", with_arguments(types)))
                .collect();
            format!("{}\n{lines}end\n", self.heading(class))
        });
        classes.collect::<Vec<_>>().join("\n")
    }

    fn heading(&self, id: ClassId) -> String {
        let (world, program) = (&self.compilation.world, &self.compilation.program);
        let (class, name) = (&world.classes[id], world.describe(program, id));
        let named = world.superclasses(id).skip(1).find(|&above| world.is_nameable(above));
        match (
            class.kind,
            class.builtin,
            named.filter(|&above| !class.is_core && above != ClassId::of(Builtin::Object)),
        ) {
            (_, Some(Builtin::Array), _) => "class Array[unchecked out Elem]".to_owned(),
            (_, Some(Builtin::Hash), _) => {
                "class Hash[unchecked out K, unchecked out V]".to_owned()
            }
            (ClassKind::Module, ..) => format!("module {name}"),
            (_, _, Some(above)) => {
                let above = match world.classes[above].builtin {
                    Some(Builtin::Array) => "Array[untyped]".to_owned(),
                    Some(Builtin::Hash) => "Hash[untyped, untyped]".to_owned(),
                    _ => with_arguments(&world.describe(program, above)),
                };
                format!("class {name} < ::{above}")
            }
            _ => format!("class {name}"),
        }
    }

    /// The instance variables and record members that the class adds to its superclass's.
    fn variables(&self, id: ClassId) -> BTreeMap<String, String> {
        let (world, analysis) = (&self.compilation.world, &self.compilation.analysis);
        let class = &world.classes[id];
        let inherited = class
            .superclass
            .filter(|&above| world.is_nameable(above))
            .map_or(&[][..], |above| &world.classes[above].slots);
        let own = class.slots.iter().filter(|slot| !inherited.contains(slot)).filter_map(|&slot| {
            let name = self.name(slot);
            let name = if class.members.contains(&slot) {
                format!("attr_reader {name}")
            } else {
                name.starts_with('@').then_some(name)?
            };
            let types = world
                .family(id)
                .into_iter()
                .filter_map(|member| analysis.variables.get(&(member, slot)).copied());
            Some((name, self.describe(types)))
        });
        own.collect()
    }

    /// `(Integer, ?String) -> Float`, over every instance of the body.
    pub fn signature(&self, id: BodyId) -> String {
        let (body, params) = (self.body(id), &self.body(id).params);
        let type_of = |var: Var| {
            let index = params.slots().position(|slot| slot == var).unwrap_or_default();
            self.describe(self.instances_of(id).map(|(_, instance)| instance.slots[index]))
        };
        let mut parts: Vec<String> = params.required.iter().map(|&var| type_of(var)).collect();
        parts.extend(params.optional.iter().map(|&var| format!("?{}", type_of(var))));
        parts.extend((params.rest.is_some() || params.forwards).then(|| "*untyped".to_owned()));
        parts.extend(params.post.iter().map(|&var| type_of(var)));
        for keyword in &params.keywords {
            parts.push(format!(
                "{}{}: {}",
                if keyword.required { "" } else { "?" },
                self.name(keyword.name),
                type_of(keyword.var)
            ));
        }
        parts.extend(
            (params.keyword_rest.is_some() || params.forwards).then(|| "**untyped".to_owned()),
        );

        let uses_block = self.compilation.flows.of(&self.compilation.program, id).uses_block;
        let result = match self.describe(self.instances_of(id).map(|(_, instance)| instance.result))
        {
            _ if self.name(body.name) == "initialize" && body.kind == BodyKind::Method => {
                "void".to_owned()
            }
            union if union.contains(" | ") => format!("({union})"),
            single => single,
        };
        format!(
            "({}){} -> {result}",
            parts.join(", "),
            if uses_block { " ?{ (?) -> untyped }" } else { "" }
        )
    }
}
