//! The table of primitives, read from `runtime/primitives/*.def`.
//!
//! `runtime/c/include/primitives.h` describes the format.

use rustc_hash::FxHashMap;

use crate::id_type;
use crate::ids::IdVec;

id_type!(PrimitiveId, "p");

/// How a parameter or result crosses into C, and what it is known to be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Crossing {
    Any,
    /// A Fixnum, as an `int64_t`.
    Int,
    /// A Float, as a `double`.
    Float,
    /// Truthiness going in, true or false coming out.
    Bool,
    /// No result; Ruby sees nil.
    Void,
    /// A Fixnum or a Bignum, as a word.
    Integer,
    Symbol,
    String,
    Array,
    Hash,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effect {
    /// Changes nothing that exists, so an unused call may go. May allocate.
    Reads,
    Writes,
    /// May unwind, by returning `SP_UNWIND`, and may run Ruby code.
    Raises,
}

/// A place that values flow out of or into, for inference.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Place {
    pub root: PlaceRoot,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum PlaceRoot {
    Result,
    Param(usize),
    /// A new value of a named kind, such as `String`, `Int` or `Nil`.
    Kind(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    Element,
    Key,
    Value,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Flow {
    pub to: Place,
    pub from: Place,
}

#[derive(Clone, Debug)]
pub struct Primitive {
    /// The C function is `sp_` and this name.
    pub name: String,
    pub params: Vec<Crossing>,
    pub result: Crossing,
    pub effect: Effect,
    pub flows: Vec<Flow>,
    /// Present for a C function that the program declares. Its `Integer` parameters are raw words.
    pub foreign: Option<Callee>,
}

/// Where a foreign function is.
#[derive(Clone, Debug)]
pub enum Callee {
    Symbol(String),
    /// At the address that is the first argument.
    Address,
}

#[derive(Default)]
pub struct Primitives {
    table: IdVec<PrimitiveId, Primitive>,
    by_name: FxHashMap<String, PrimitiveId>,
}

impl Primitives {
    pub fn find(&self, name: &str) -> Option<PrimitiveId> {
        self.by_name.get(name).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PrimitiveId, &Primitive)> {
        self.table.iter()
    }

    pub(crate) fn add_foreign(
        &mut self,
        callee: Callee,
        params: Vec<Crossing>,
        result: Crossing,
    ) -> PrimitiveId {
        let name = format!("foreign{}", self.table.len());
        let (effect, flows) = (Effect::Writes, Vec::new());
        self.table.push(Primitive { name, params, result, effect, flows, foreign: Some(callee) })
    }

    /// Adds every `PRIMITIVE(...)` entry of one table.
    pub fn read_table(&mut self, text: &str) -> Result<(), String> {
        for entry in text.split("\nPRIMITIVE(").skip(1) {
            let primitive = read_entry(entry).ok_or_else(|| {
                format!("malformed primitive: {}", entry.lines().next().unwrap_or_default())
            })?;
            let name = primitive.name.clone();
            if self.by_name.insert(name.clone(), self.table.push(primitive)).is_some() {
                return Err(format!("primitive {name} is declared twice"));
            }
        }
        Ok(())
    }
}

impl std::ops::Index<PrimitiveId> for Primitives {
    type Output = Primitive;

    fn index(&self, id: PrimitiveId) -> &Primitive {
        &self.table[id]
    }
}

fn read_entry(entry: &str) -> Option<Primitive> {
    let (head, rest) = entry.split_once('(')?;
    let (params, rest) = rest.split_once(')')?;
    let (tail, _) = rest.split_once(')')?;
    let mut head = head.split(',').map(str::trim);
    let mut tail = tail.splitn(3, ',').skip(1).map(str::trim);
    let params: Vec<(&str, &str)> =
        params.split(',').filter_map(|param| param.trim().split_once(' ')).collect();

    let primitive = Primitive {
        name: head.next()?.to_owned(),
        result: read_crossing(head.next()?)?,
        params: params.iter().map(|(kind, _)| read_crossing(kind)).collect::<Option<_>>()?,
        effect: match tail.next()? {
            "READS" => Effect::Reads,
            "WRITES" => Effect::Writes,
            "RAISES" => Effect::Raises,
            _ => return None,
        },
        flows: read_flows(tail.next().unwrap_or_default().trim_matches('"'), &params)?,
        foreign: None,
    };
    let returns_word = !matches!(
        primitive.result,
        Crossing::Int | Crossing::Float | Crossing::Bool | Crossing::Void
    );
    (returns_word || primitive.effect != Effect::Raises).then_some(primitive)
}

fn read_crossing(text: &str) -> Option<Crossing> {
    Some(match text {
        "Any" => Crossing::Any,
        "Int" => Crossing::Int,
        "Float" => Crossing::Float,
        "Bool" => Crossing::Bool,
        "Void" => Crossing::Void,
        "Integer" => Crossing::Integer,
        "Symbol" => Crossing::Symbol,
        "String" => Crossing::String,
        "Array" => Crossing::Array,
        "Hash" => Crossing::Hash,
        _ => return None,
    })
}

fn read_flows(text: &str, params: &[(&str, &str)]) -> Option<Vec<Flow>> {
    let mut flows = Vec::new();
    for clause in text.split(';').filter(|clause| !clause.trim().is_empty()) {
        let (to, sources) = clause.split_once("<-")?;
        for from in sources.split('|') {
            flows.push(Flow { to: read_place(to, params)?, from: read_place(from, params)? });
        }
    }
    Some(flows)
}

fn read_place(text: &str, params: &[(&str, &str)]) -> Option<Place> {
    let mut words = text.trim().split('.');
    let root = match words.next()? {
        "result" => PlaceRoot::Result,
        kind if kind.starts_with(char::is_uppercase) => PlaceRoot::Kind(kind.to_owned()),
        param => PlaceRoot::Param(params.iter().position(|(_, name)| *name == param)?),
    };
    let parts = words.map(|part| match part {
        "element" => Some(Part::Element),
        "key" => Some(Part::Key),
        "value" => Some(Part::Value),
        _ => None,
    });
    Some(Place { root, parts: parts.collect::<Option<_>>()? })
}
