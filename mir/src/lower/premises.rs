//! The records that the runtime keeps checked: `SpClassRef`, `SpPremise` and `SpRegion`.

use spinel_infer::world::{ClassId, ClassKind, Code};

use super::unit::{NULL, Table, UnitBuilder, optional};
use crate::ir::{ConstantLookup, Function, Premise, Region};
use crate::layout::{CLASS_ID_NEVER, REGION_WORDS};
use crate::lir::{Address, Word};

/// Where `region_count` is in an `SpPremise`.
const REGIONS_FIELD: usize = 11;

pub(super) struct PremiseRecord {
    address: Address,
    regions: Vec<Address>,
}

#[derive(Default)]
struct Fields {
    kind: u64,
    owner: Option<Address>,
    flags: u64,
    body: Option<Address>,
    after: Option<Address>,
    detail: Option<Address>,
    nesting: Vec<Address>,
    expected: Option<Address>,
    exactly: u64,
}

impl UnitBuilder<'_> {
    pub(super) fn class_ref(&mut self, class: ClassId) -> Address {
        if let Some(&address) = self.refs.get(&class) {
            return address;
        }
        let classes = &self.context.world.classes;
        let (named, kind) = match classes[class].kind {
            ClassKind::Class | ClassKind::Module => (class, 0),
            ClassKind::Singleton(module) => (module, 1),
            ClassKind::Main => (classes[class].superclass.expect("main is an Object"), 2),
        };
        let path =
            self.name(classes[named].path.expect("code is specialised for named classes only"));
        let slots: Vec<Address> =
            classes[class].slots.iter().map(|&slot| self.name(slot)).collect();
        let [slot_count, slots] = self.list(&slots);
        let words = [
            Word::Address(path),
            Word::Bits(kind),
            slot_count,
            slots,
            Word::Bits(CLASS_ID_NEVER),
            NULL,
        ];
        let address = self.append(Table::Refs, &words);
        self.refs.insert(class, address);
        address
    }

    pub(super) fn premise(&mut self, premise: &Premise) -> Address {
        if let Some(record) = self.premises.get(premise) {
            return record.address;
        }
        let (Premise::Method { name, .. }
        | Premise::Universal { name, .. }
        | Premise::Constant { name, .. }) = premise;
        let fields = self.fields(premise);
        let mut words = vec![
            Word::Bits(fields.kind),
            optional(fields.owner),
            Word::Address(self.name(*name)),
            Word::Bits(fields.flags),
            optional(fields.body),
            optional(fields.after),
            optional(fields.detail),
        ];
        words.extend(self.list(&fields.nesting));
        words.extend([
            optional(fields.expected),
            Word::Bits(fields.exactly),
            NULL,
            NULL,
            NULL,
            NULL,
        ]);
        let address = self.append(Table::Premises, &words);
        self.premises.insert(premise.clone(), PremiseRecord { address, regions: Vec::new() });
        address
    }

    /// The kinds are numbered as the `SP_PREMISE_` constants are.
    fn fields(&mut self, premise: &Premise) -> Fields {
        match *premise {
            Premise::Method { class, flags, code, after, .. } => {
                let common = Fields {
                    owner: Some(self.class_ref(class)),
                    flags,
                    after: after.map(|body| self.body(body)),
                    ..Fields::default()
                };
                match code {
                    Code::Body(body) => Fields { kind: 0, body: Some(self.body(body)), ..common },
                    Code::Reader(variable) => {
                        Fields { kind: 1, detail: Some(self.name(variable)), ..common }
                    }
                    Code::Writer(variable) => {
                        Fields { kind: 2, detail: Some(self.name(variable)), ..common }
                    }
                    Code::Unknown => unreachable!("no call is bound to unknown code"),
                }
            }
            Premise::Universal { flags, body, .. } => {
                Fields { kind: 3, flags, body: Some(self.body(body)), ..Fields::default() }
            }
            Premise::Constant { ref lookup, class, exactly, .. } => {
                let (owner, nesting) = match lookup {
                    ConstantLookup::Under(module) => (Some(*module), &[][..]),
                    ConstantLookup::Lexical(nesting) => (None, &nesting[..]),
                };
                Fields {
                    kind: 4,
                    owner: owner.map(|module| self.class_ref(module)),
                    nesting: nesting.iter().map(|&module| self.class_ref(module)).collect(),
                    expected: class.map(|class| self.class_ref(class)),
                    exactly: exactly.unwrap_or(0),
                    ..Fields::default()
                }
            }
        }
    }

    pub(super) fn reserve_region(&mut self) -> Address {
        self.append(Table::Regions, &[NULL; REGION_WORDS as usize])
    }

    pub(super) fn fill_region(
        &mut self,
        at: Address,
        function: &Function,
        region: &Region,
        parent: Option<Address>,
    ) {
        let mut premises = Vec::new();
        for &id in &region.premises {
            let premise = &function.premises[id];
            let address = self.premise(premise);
            let record = self.premises.get_mut(premise).expect("the premise was just recorded");
            if record.regions.last() != Some(&at) {
                record.regions.push(at);
                premises.push(address);
            }
        }
        let refs: Vec<Address> =
            region.classes.iter().map(|&class| self.class_ref(class)).collect();
        let mut words = vec![
            Word::Bits(CLASS_ID_NEVER),
            optional(region.guarded.map(|class| self.class_ref(class))),
            optional(region.entry.map(|id| self.premise(&function.premises[id]))),
        ];
        words.extend(self.list(&premises));
        words.extend(self.list(&refs));
        words.push(optional(parent));
        self.patch(Table::Regions, at, 0, &words);
    }

    pub(super) fn list_regions_of_premises(&mut self) {
        let mut records: Vec<PremiseRecord> =
            std::mem::take(&mut self.premises).into_values().collect();
        records.sort_by_key(|record| record.address.offset);
        for record in records {
            let list = self.list(&record.regions);
            self.patch(Table::Premises, record.address, REGIONS_FIELD, &list);
        }
    }
}
