//! Writes the section `sp_calls`, which maps return addresses to places in Ruby.

use anyhow::Result;
use cranelift_codegen::Context;
use cranelift_module::FuncId;
use cranelift_object::ObjectProduct;
use cranelift_object::object::SectionKind;
use cranelift_object::object::write::Relocation;
use spinel_mir::lir::Address;

use crate::function::Mark;
use crate::{Declared, absolute_relocation};

pub(crate) struct CallRange {
    function: FuncId,
    return_offset: u32,
    place: Address,
}

pub(crate) fn of_function(context: &Context, function: FuncId, marks: &[Mark]) -> Vec<CallRange> {
    let buffer = &context.compiled_code().expect("the function has been compiled").buffer;
    let locations = buffer.get_srclocs_sorted();
    let ranges = buffer.call_sites().filter_map(|site| {
        let location =
            locations.get(locations.partition_point(|location| location.end < site.ret_addr))?;
        let mark =
            marks.get(location.loc.bits() as usize).filter(|_| location.start < site.ret_addr)?;
        Some(CallRange { function, return_offset: site.ret_addr, place: mark.place? })
    });
    ranges.collect()
}

pub(crate) fn write(
    product: &mut ObjectProduct,
    symbols: &[Declared],
    ranges: &[CallRange],
) -> Result<()> {
    let section =
        product.object.add_section(Vec::new(), b"sp_calls".to_vec(), SectionKind::ReadOnlyData);
    let flags = absolute_relocation(32);
    for range in ranges {
        let Declared::Data(places) = symbols[range.place.symbol.0 as usize] else {
            unreachable!("a place is data")
        };
        let record: Vec<u8> = [0u32, 1, 0].into_iter().flat_map(u32::to_le_bytes).collect();
        let offset = product.object.append_section_data(section, &record, 4);
        let start = (offset, product.function_symbol(range.function), range.return_offset - 1);
        let place = (offset + 8, product.data_symbol(places), range.place.offset);
        for (offset, symbol, addend) in [start, place] {
            product.object.add_relocation(
                section,
                Relocation { offset, symbol, addend: addend.into(), flags },
            )?;
        }
    }
    Ok(())
}
