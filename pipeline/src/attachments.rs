//! The static data that goes with a program's code, and that the runtime refers to weakly.

use anyhow::Result;
use spinel_mir::lir::{Address, Data, Linkage, Signature, Symbol, SymbolId, Unit, Word};

use crate::Compilation;

impl Compilation<'_> {
    /// The embedded files, and a reference that makes the linker take the evaluator.
    pub(crate) fn attachments(&self) -> Result<Option<Unit>> {
        let mut unit = Unit { name: "attachments".to_owned(), is_cold: true, ..Unit::default() };
        if let Some(table) = self.embedding.table()? {
            define(&mut unit, "sp_embedded_table", table.chunks(8).map(word).collect());
        }
        if self.links_evaluator() {
            let signature = Some(Signature { params: Vec::new(), result: None });
            let symbol =
                declare(&mut unit, spinel_evaluator::ENTRY_POINT, Linkage::Import, signature);
            define(&mut unit, "sp_evaluator", vec![Word::Address(Address { symbol, offset: 0 })]);
        }
        Ok(Some(unit).filter(|unit| !unit.data.is_empty()))
    }
}

fn declare(
    unit: &mut Unit,
    name: &str,
    linkage: Linkage,
    signature: Option<Signature>,
) -> SymbolId {
    unit.symbols.push(Symbol { name: name.to_owned(), public_name: None, linkage, signature })
}

fn define(unit: &mut Unit, name: &str, words: Vec<Word>) {
    let symbol = declare(unit, name, Linkage::Export, None);
    unit.data.push(Data { symbol, words, section: None });
}

fn word(bytes: &[u8]) -> Word {
    let mut padded = [0; 8];
    padded[..bytes.len()].copy_from_slice(bytes);
    Word::Bits(u64::from_le_bytes(padded))
}
