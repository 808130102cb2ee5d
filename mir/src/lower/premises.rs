//! The records that the runtime keeps checked: `SpClassRef`, `SpPremise` and `SpRegion`.

use spinel_infer::world::{ClassId, ClassKind, Code};

use super::unit::{NULL, Table, UnitBuilder, optional, pair};
use crate::ir::{ConstantLookup, Function, Premise, ROOT, Region};
use crate::layout::{CLASS_ID_NEVER, PREMISE_WORDS, REGION_WORDS};
use crate::lir::{Address, Word};

/// Where `region_count` is in an `SpPremise`.
const REGIONS_FIELD: usize = 6;

pub(super) struct PremiseRecord {
    address: Address,
    regions: Vec<Address>,
}

/// The fields of an `SpPremise` that depend on its kind.
#[derive(Default)]
struct Fields {
    kind: usize,
    flags: u64,
    nesting_count: usize,
    owner: Option<Address>,
    /// Those of a method, or those of a constant.
    particulars: Vec<Word>,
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
            pair(fields.kind | (fields.flags as usize) << 16, fields.nesting_count),
            optional(fields.owner),
            Word::Address(self.name(*name)),
        ];
        words.extend(fields.particulars);
        words.resize(PREMISE_WORDS, NULL);
        let address = self.append(Table::Premises, &words);
        self.premises.insert(premise.clone(), PremiseRecord { address, regions: Vec::new() });
        address
    }

    /// The kinds are numbered as the `SP_PREMISE_` constants are.
    fn fields(&mut self, premise: &Premise) -> Fields {
        match *premise {
            Premise::Method { class, flags, code, after, .. } => {
                let (kind, body, variable) = match code {
                    Code::Body(body) => (0, Some(self.body(body)), None),
                    Code::Reader(variable) => (1, None, Some(self.name(variable))),
                    Code::Writer(variable) => (2, None, Some(self.name(variable))),
                    Code::Unknown => unreachable!("no call is bound to unknown code"),
                };
                let after = after.map(|body| self.body(body));
                let particulars = [body, after, variable].map(optional).to_vec();
                let owner = Some(self.class_ref(class));
                Fields { kind, flags, owner, particulars, ..Fields::default() }
            }
            Premise::Universal { flags, body, .. } => {
                let particulars = vec![Word::Address(self.body(body))];
                Fields { kind: 3, flags, particulars, ..Fields::default() }
            }
            Premise::Constant { ref lookup, class, exactly, .. } => {
                let (owner, nesting) = match lookup {
                    ConstantLookup::Under(module) => (Some(*module), &[][..]),
                    ConstantLookup::Lexical(nesting) => (None, &nesting[..]),
                };
                let nesting: Vec<_> =
                    nesting.iter().map(|&module| self.class_ref(module)).collect();
                let expected = optional(class.map(|class| self.class_ref(class)));
                let [_, modules] = self.list(&nesting);
                Fields {
                    kind: 4,
                    flags: 0,
                    nesting_count: nesting.len(),
                    owner: owner.map(|module| self.class_ref(module)),
                    particulars: vec![modules, expected, Word::Bits(exactly.unwrap_or(0))],
                }
            }
        }
    }

    pub(super) fn reserve_region(&mut self) -> Address {
        self.append(Table::Regions, &[NULL; REGION_WORDS as usize])
    }

    pub(super) fn fill_root_region(&mut self, at: Address, function: &Function) {
        let words = self.region_words(function, &function.regions[ROOT], None);
        self.fill_region(at, function, &function.regions[ROOT], &words);
    }

    /// Regions that are alike share a record.
    pub(super) fn inner_region(
        &mut self,
        function: &Function,
        region: &Region,
        parent: Option<Address>,
    ) -> Address {
        let words = self.region_words(function, region, parent);
        if let Some(&address) = self.inner_regions.get(&words) {
            return address;
        }
        let address = self.reserve_region();
        self.fill_region(address, function, region, &words);
        self.inner_regions.insert(words, address);
        address
    }

    fn region_words(
        &mut self,
        function: &Function,
        region: &Region,
        parent: Option<Address>,
    ) -> Vec<Word> {
        let mut premises: Vec<Address> =
            region.premises.iter().map(|&id| self.premise(&function.premises[id])).collect();
        premises.sort_by_key(|premise| premise.offset);
        premises.dedup();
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
        words
    }

    fn fill_region(&mut self, at: Address, function: &Function, region: &Region, words: &[Word]) {
        for &id in &region.premises {
            let record = self.premises.get_mut(&function.premises[id]);
            let regions = &mut record.expect("the region's words name it").regions;
            if regions.last() != Some(&at) {
                regions.push(at);
            }
        }
        self.patch(Table::Regions, at, 0, words);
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
