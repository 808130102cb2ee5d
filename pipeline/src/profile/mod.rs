//! Profiles: what a recorded run of a program did, for a later build to take as likely.

mod recording;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use spinel_frontend::hir::{Body, BodyId, Op, Target};
use spinel_frontend::program::{EvaluatedText, Program};
use spinel_infer::analysis::{Kind, Site};
use spinel_infer::recorded::{Recorded, RecordedBody};
use spinel_infer::world::World;

pub use recording::Recording;

const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Profile {
    spinel_profile: u32,
    /// By path, and by a hash of the body's text, so that an edit outdates only what it touches.
    bodies: BTreeMap<String, BodyProfile>,
    /// The Strings that were evaluated, each after the path and line of the call.
    evaluated: BTreeSet<(String, i32, String)>,
    /// The files that were loaded but not compiled.
    loaded: BTreeSet<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
struct BodyProfile {
    /// How often each block of HIR ran.
    counts: Vec<u64>,
    /// The classes of each call's receivers.
    receivers: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Deserialize)]
struct Heading {
    spinel_profile: u32,
}

impl Profile {
    pub fn read(path: &Path) -> Result<Profile> {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let text = text.trim_start_matches('\u{feff}');
        let not_a_profile = || format!("{} is not a profile from `spinel record`", path.display());
        let Heading { spinel_profile: version } =
            serde_json::from_str(text).with_context(not_a_profile)?;
        ensure!(
            version == FORMAT_VERSION,
            "{} has format version {version}, and this compiler reads version {FORMAT_VERSION}",
            path.display()
        );
        serde_json::from_str(text).with_context(not_a_profile)
    }

    /// Refuses a path that holds anything but an earlier profile.
    pub fn check_output(path: &Path) -> Result<()> {
        let earlier = fs::read(path).unwrap_or_default();
        let is_free = earlier.is_empty() || serde_json::from_slice::<Heading>(&earlier).is_ok();
        ensure!(is_free, "{} is not a profile; choose another output with -o", path.display());
        Ok(())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        Profile::check_output(path)?;
        fs::write(path, serde_json::to_string(self)? + "\n")
            .with_context(|| format!("cannot write {}", path.display()))
    }

    pub(crate) fn evaluated_texts(&self) -> Vec<EvaluatedText> {
        let texts = self.evaluated.iter().cloned();
        texts.map(|(path, line, text)| EvaluatedText { path, line, text }).collect()
    }

    pub(crate) fn loaded_files(&self) -> Vec<PathBuf> {
        self.loaded.iter().cloned().collect()
    }

    /// What it says of the bodies that are still as they were.
    pub(crate) fn apply(&self, program: &Program, world: &World) -> Recorded {
        if self.bodies.is_empty() {
            return Recorded::default();
        }
        let kinds = kinds_by_name(program, world);
        let recorded = body_keys(program).into_iter().filter_map(|(id, key)| {
            let (body, profile) = (&program.bodies[id], self.bodies.get(&key)?);
            let receivers = call_keys(program, body).filter_map(|(site, key)| {
                let names = profile.receivers.get(&key)?.iter();
                Some((site, names.map(|name| kinds.get(name).copied()).collect::<Option<_>>()?))
            });
            let (counts, receivers) = (profile.counts.clone().into(), receivers.collect());
            (profile.counts.len() == body.blocks.len())
                .then_some((id, RecordedBody { counts, receivers }))
        });
        recorded.collect()
    }
}

/// The names are those that `runtime/lib/spinel/record.rb` gives.
fn kinds_by_name(program: &Program, world: &World) -> HashMap<String, Kind> {
    let classes = world.classes.ids().filter(|&class| world.is_nameable(class));
    let mut kinds: HashMap<String, Kind> =
        classes.map(|class| (world.describe(program, class), Kind::Object(class))).collect();
    for kind in [Kind::Fixnum, Kind::Float, Kind::Symbol, Kind::True, Kind::False, Kind::Nil] {
        kinds.insert(world.describe(program, kind.class()), kind);
    }
    kinds
}

fn body_keys(program: &Program) -> Vec<(BodyId, String)> {
    let mut repeats: HashMap<String, u32> = HashMap::new();
    let own = program.bodies.iter().filter(|(id, _)| !program.is_core(*id));
    let keys = own.map(|(id, body)| {
        let file = &program.files[body.file];
        let text = file.source.get(body.span.start as usize..body.span.end as usize);
        let name = Path::new(&file.path).file_name().unwrap_or_default().display();
        let key = format!("{name} {}", &blake3::hash(text.unwrap_or_default()).to_hex()[..16]);
        let repeat = repeats.entry(key.clone()).or_default();
        *repeat += 1;
        (id, format!("{key} {repeat}"))
    });
    keys.collect()
}

/// Names each call of a method by where it ends in the body's text, and by the method.
fn call_keys(program: &Program, body: &Body) -> impl Iterator<Item = (Site, String)> {
    body.blocks.iter().flat_map(move |(id, block)| {
        block.instrs.iter().zip(0..).filter_map(move |(instr, index)| match &instr.op {
            Op::Call(call) if let Target::Method { name, .. } = call.target => {
                let offset = instr.span.end.wrapping_sub(body.span.start);
                Some(((id, index), format!("{offset} {}", program.names.text(name))))
            }
            _ => None,
        })
    })
}
