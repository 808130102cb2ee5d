//! Collects one unit's symbols and static data.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spinel_frontend::blame::Blame;
use spinel_frontend::hir::BodyId;
use spinel_frontend::names::Name;
use spinel_frontend::program::FileId;
use spinel_infer::analysis::InstanceId;
use spinel_infer::world::ClassId;

use super::function::lower_function;
use super::premises::PremiseRecord;
use super::symbols::{body_symbol, function_symbol, profile_name};
use crate::Context;
use crate::build::{Convention, GENERIC_PARAMS};
use crate::ir::{Function, FunctionKey, Premise, ROOT};
use crate::layout::{NAME_WORDS, PREMISE_WORDS, REF_WORDS, REGION_WORDS, SITE_WORDS, WORD};
use crate::lir::{Address, Data, Linkage, Position, Signature, Symbol, SymbolId, Type, Unit, Word};

/// Where the root regions of specialised functions are: in which unit, and at which index.
#[derive(Default)]
pub struct Directory {
    roots: FxHashMap<InstanceId, (String, u32)>,
}

impl Directory {
    pub fn add_unit(&mut self, name: &str, functions: &[Function]) {
        for (function, index) in
            functions.iter().filter(|function| has_root_region(function)).zip(0..)
        {
            if let FunctionKey::Specialised(instance) = function.key {
                self.roots.insert(instance, (name.to_owned(), index));
            }
        }
    }
}

fn has_root_region(function: &Function) -> bool {
    !function.regions[ROOT].premises.is_empty() || !function.regions[ROOT].classes.is_empty()
}

/// The arrays that a unit's data is gathered in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Table {
    Names,
    Refs,
    Premises,
    Regions,
    /// All zeros, so that only the pages in use take memory.
    Sites,
    /// The name and flags of each site.
    Keys,
    Literals,
    /// Never written, and so kept off the pages that are.
    Constants,
    /// Read only for a backtrace.
    Places,
}

impl Table {
    /// The runtime copies the pages of `sp_startup` in one step, instead of one fault at a time.
    /// Most runs touch none of those of `sp_places`.
    fn section(self) -> Option<&'static str> {
        match self {
            Table::Names | Table::Refs | Table::Premises | Table::Regions => Some("sp_startup"),
            Table::Sites | Table::Constants => None,
            Table::Keys => Some("sp_keys"),
            Table::Literals => Some("sp_literals"),
            Table::Places => Some("sp_places"),
        }
    }
}

pub struct UnitBuilder<'a> {
    pub(super) context: &'a Context<'a>,
    directory: &'a Directory,
    unit: Unit,
    symbols: FxHashMap<String, SymbolId>,
    tables: BTreeMap<Table, (SymbolId, Vec<Word>)>,
    names: FxHashMap<Box<[u8]>, Address>,
    constants: FxHashMap<Vec<Word>, Address>,
    literals: FxHashMap<[Word; 3], Address>,
    files: FxHashMap<FileId, u32>,
    pub(super) refs: FxHashMap<ClassId, Address>,
    pub(super) premises: FxHashMap<Premise, PremiseRecord>,
    pub(super) inner_regions: FxHashMap<Vec<Word>, Address>,
}

pub(super) const NULL: Word = Word::Bits(0);

pub(super) fn count(number: usize) -> Word {
    Word::Bits(number as u64)
}

/// Two fields of 32 bits.
pub(super) fn pair(first: usize, second: usize) -> Word {
    Word::Bits(first as u64 | (second as u64) << 32)
}

pub(super) fn optional(address: Option<Address>) -> Word {
    address.map_or(NULL, Word::Address)
}

impl<'a> UnitBuilder<'a> {
    pub fn new(context: &'a Context<'a>, directory: &'a Directory, name: &str) -> Self {
        UnitBuilder {
            context,
            directory,
            unit: Unit { name: name.to_owned(), ..Unit::default() },
            symbols: FxHashMap::default(),
            tables: BTreeMap::new(),
            names: FxHashMap::default(),
            constants: FxHashMap::default(),
            literals: FxHashMap::default(),
            files: FxHashMap::default(),
            refs: FxHashMap::default(),
            premises: FxHashMap::default(),
            inner_regions: FxHashMap::default(),
        }
    }

    pub fn add_functions(&mut self, functions: &[Function]) {
        let roots: Vec<_> = functions
            .iter()
            .map(|function| has_root_region(function).then(|| self.reserve_region()))
            .collect();
        for (function, root) in functions.iter().zip(roots) {
            let _blame = Blame(self.context.program, function.body);
            let lowered = lower_function(self, function, root);
            self.unit.symbols[lowered.symbol].linkage = Linkage::Export;
            self.unit.functions.push(lowered);
            if let FunctionKey::Generic(body) = function.key {
                self.define_body(body);
            }
        }
        self.unit.is_cold = !functions.iter().any(|function| function.is_optimised);
        self.unit.is_minor = functions.iter().all(|function| function.is_minor);
    }

    pub fn finish(mut self) -> Unit {
        self.list_regions_of_premises();
        let sizes = [
            (Table::Names, NAME_WORDS),
            (Table::Refs, REF_WORDS),
            (Table::Premises, PREMISE_WORDS),
            (Table::Regions, REGION_WORDS as usize),
            (Table::Sites, SITE_WORDS),
        ];
        let mut words = Vec::new();
        for (table, size) in sizes {
            let length = self.tables.get(&table).map_or(0, |(_, words)| words.len());
            words.extend([count(length / size), self.start_of(table)]);
        }
        words.push(self.start_of(Table::Keys));
        self.define_data(&format!("sp_unit_{}", self.unit.name), words);
        let tables = self.tables.into_iter().map(|(table, (symbol, words))| Data {
            symbol,
            words,
            section: table.section(),
        });
        self.unit.data.extend(tables);
        self.unit
    }

    fn start_of(&self, table: Table) -> Word {
        optional(self.tables.get(&table).map(|&(symbol, _)| Address { symbol, offset: 0 }))
    }

    /// The address of a symbol, which is imported unless the unit goes on to define it.
    pub(super) fn symbol(&mut self, name: &str, signature: Option<Signature>) -> Address {
        let symbol = self.symbols.get(name).copied().unwrap_or_else(|| {
            let symbol = self.unit.symbols.push(Symbol {
                name: name.to_owned(),
                public_name: None,
                linkage: Linkage::Import,
                signature,
            });
            self.symbols.insert(name.to_owned(), symbol);
            symbol
        });
        Address { symbol, offset: 0 }
    }

    /// A C function under a name of ours, because the program may give it several signatures.
    pub(super) fn foreign_function(
        &mut self,
        name: &str,
        symbol: &str,
        signature: Signature,
    ) -> Address {
        let address = self.symbol(&format!("sp_{name}_{symbol}"), Some(signature));
        self.unit.symbols[address.symbol].public_name = Some(symbol.to_owned());
        address
    }

    pub(super) fn define_data(&mut self, name: &str, words: Vec<Word>) {
        let symbol = self.symbol(name, None).symbol;
        self.unit.symbols[symbol].linkage = Linkage::Export;
        self.unit.data.push(Data { symbol, words, section: None });
    }

    pub(super) fn append(&mut self, table: Table, words: &[Word]) -> Address {
        if !self.tables.contains_key(&table) {
            let symbol = self.symbol(&table_symbol(table, &self.unit.name), None).symbol;
            self.unit.symbols[symbol].linkage =
                if table == Table::Regions { Linkage::Export } else { Linkage::Local };
            self.tables.insert(table, (symbol, Vec::new()));
        }
        let (symbol, all) = self.tables.get_mut(&table).expect("the table was just made");
        let offset = all.len() as u32 * WORD as u32;
        all.extend_from_slice(words);
        Address { symbol: *symbol, offset }
    }

    /// Overwrites words that `append` placed.
    pub(super) fn patch(&mut self, table: Table, at: Address, first: usize, words: &[Word]) {
        let (_, all) = self.tables.get_mut(&table).expect("the address is in this table");
        let start = at.offset as usize / WORD as usize + first;
        all[start..start + words.len()].copy_from_slice(words);
    }

    /// The address of words that nothing writes, unless there are none.
    pub(super) fn constant(&mut self, words: Vec<Word>) -> Option<Address> {
        if let Some(&address) = self.constants.get(&words) {
            return Some(address);
        }
        let address = (!words.is_empty()).then(|| self.append(Table::Constants, &words))?;
        self.constants.insert(words, address);
        Some(address)
    }

    /// A count and a pointer.
    pub(super) fn list(&mut self, items: &[Address]) -> [Word; 2] {
        let words = items.iter().copied().map(Word::Address).collect();
        [count(items.len()), optional(self.constant(words))]
    }

    pub(super) fn text(&mut self, bytes: &[u8]) -> Address {
        let pack = |chunk: &[u8]| {
            Word::Bits(chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
        };
        let mut words: Vec<Word> = bytes.chunks(WORD as usize).map(pack).collect();
        words.resize(words.len().max(1), NULL);
        self.constant(words).expect("there is a word")
    }

    /// An `SpLiteral`. A Bignum's has the encoding `u8::MAX`, which no String has.
    pub(super) fn literal(&mut self, bytes: &[u8], encoding: u8) -> Address {
        let words = [NULL, Word::Address(self.text(bytes)), pair(bytes.len(), encoding.into())];
        let known = self.literals.get(&words).copied();
        let address = known.unwrap_or_else(|| self.append(Table::Literals, &words));
        self.literals.insert(words, address);
        address
    }

    pub(super) fn name(&mut self, name: Name) -> Address {
        self.name_of_text(self.context.program.names.bytes(name))
    }

    pub(super) fn name_of_text(&mut self, bytes: &[u8]) -> Address {
        if let Some(&address) = self.names.get(bytes) {
            return address;
        }
        let text = self.text(bytes);
        let address = self.append(Table::Names, &[NULL, Word::Address(text), count(bytes.len())]);
        self.names.insert(bytes.into(), address);
        address
    }

    pub(super) fn body(&mut self, body: BodyId) -> Address {
        self.symbol(&body_symbol(self.context, body), None)
    }

    pub(super) fn function(&mut self, key: FunctionKey) -> Address {
        let params = match key {
            FunctionKey::Generic(_) => vec![Type::I64; GENERIC_PARAMS],
            _ => {
                let doubles = Convention::of(self.context, key).doubles();
                doubles
                    .into_iter()
                    .map(|is_double| if is_double { Type::F64 } else { Type::I64 })
                    .collect()
            }
        };
        let address = self.symbol(
            &function_symbol(self.context, key),
            Some(Signature { params, result: Some(Type::I64) }),
        );
        if self.context.settings.profile && !self.context.is_core(key.body(self.context)) {
            self.unit.symbols[address.symbol].public_name = Some(profile_name(self.context, key));
        }
        address
    }

    /// The root region of a specialised function, unless it has nothing to check.
    pub(super) fn root_region(&mut self, instance: InstanceId) -> Option<Address> {
        let (unit, index) = self.directory.roots.get(&instance)?;
        let regions = self.symbol(&table_symbol(Table::Regions, unit), None);
        Some(Address { offset: index * REGION_WORDS * WORD as u32, ..regions })
    }

    pub(super) fn position(&mut self, body: BodyId, line: u32) -> Position {
        let id = self.context.body(body).file;
        let file = *self.files.entry(id).or_insert_with(|| {
            let file = &self.context.program.files[id];
            let prefix = if file.is_core { "<core>/" } else { "" };
            self.unit.files.push(format!("{prefix}{}", file.path));
            self.unit.files.len() as u32 - 1
        });
        Position { file, line }
    }
}

fn table_symbol(table: Table, unit: &str) -> String {
    format!("sp_{}_{unit}", format!("{table:?}").to_lowercase())
}
