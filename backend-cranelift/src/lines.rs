//! Writes DWARF that names each function and maps its code to Ruby's lines, for debuggers.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;
use cranelift_codegen::Context;
use cranelift_codegen::gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range,
    RangeList, RelocateWriter, Relocation, RelocationTarget, Sections,
};
use cranelift_codegen::gimli::{self, Encoding, Format, LineEncoding, LittleEndian};
use cranelift_module::FuncId;
use cranelift_object::ObjectProduct;
use cranelift_object::object::{self, SectionKind};
use spinel_mir::lir::{Function, Position, Unit};

use crate::function::Mark;
use crate::{WORD_BYTES, absolute_relocation};

const ENCODING: Encoding =
    Encoding { format: Format::Dwarf32, version: 4, address_size: WORD_BYTES as u8 };

pub(crate) struct FunctionLines {
    id: FuncId,
    size: u64,
    /// Each offset at which the code of another line starts.
    rows: Vec<(u32, Position)>,
}

pub(crate) fn of_function(
    context: &Context,
    id: FuncId,
    function: &Function,
    marks: &[Mark],
) -> FunctionLines {
    let buffer = &context.compiled_code().expect("the function has been compiled").buffer;
    let mut rows = vec![(0, function.position)];
    rows.extend(buffer.get_srclocs_sorted().iter().filter_map(|location| {
        Some((location.start, marks.get(location.loc.bits() as usize)?.position))
    }));
    rows.dedup_by_key(|&mut (_, position)| position);
    FunctionLines { id, size: buffer.total_size().into(), rows }
}

/// `functions` is in the order of the unit's. Relative paths start from `folder`.
pub(crate) fn write(
    product: &mut ObjectProduct,
    unit: &Unit,
    functions: &[FunctionLines],
    folder: &Path,
) -> Result<()> {
    let mut sections = Sections::new(Section::default());
    describe(unit, functions, folder).write(&mut sections)?;

    let mut written = Vec::new();
    sections.for_each(|id, section| -> Result<()> {
        if !section.bytes.slice().is_empty() {
            let object = &mut product.object;
            let place = object.add_section(Vec::new(), id.name().into(), SectionKind::Debug);
            object.append_section_data(place, section.bytes.slice(), 1);
            written.push((id, place, section.relocations.clone()));
        }
        Ok(())
    })?;
    for (_, place, relocations) in &written {
        for &Relocation { offset, size, target, addend, .. } in relocations {
            let symbol = match target {
                RelocationTarget::Symbol(index) => product.function_symbol(functions[index].id),
                RelocationTarget::Section(wanted) => {
                    let target = written.iter().find(|(id, ..)| *id == wanted);
                    product.object.section_symbol(target.expect("it is referred to").1)
                }
            };
            let flags = absolute_relocation(size * 8);
            let offset = offset as u64;
            let relocation = object::write::Relocation { offset, symbol, addend, flags };
            product.object.add_relocation(*place, relocation)?;
        }
    }
    Ok(())
}

fn describe(unit: &Unit, functions: &[FunctionLines], folder: &Path) -> DwarfUnit {
    let folder = folder.as_os_str().as_bytes();
    let text = |bytes: &[u8]| LineString::String(bytes.to_vec());
    let name = unit.name.as_bytes();
    let mut program =
        LineProgram::new(ENCODING, LineEncoding::default(), text(folder), None, text(name), None);
    let files: Vec<FileId> = (unit.files.iter())
        .map(|path| program.add_file(text(path.as_bytes()), program.default_directory(), None))
        .collect();

    let mut dwarf = DwarfUnit::new(ENCODING);
    let root = dwarf.unit.root();
    let mut ranges = Vec::new();
    for (index, (lines, function)) in functions.iter().zip(&unit.functions).enumerate() {
        let begin = Address::Symbol { symbol: index, addend: 0 };
        add_sequence(&mut program, begin, lines, &files);
        ranges.push(Range::StartLength { begin, length: lines.size });

        let entry = dwarf.unit.add(root, gimli::DW_TAG_subprogram);
        let entry = dwarf.unit.get_mut(entry);
        let name = crate::linker_name(&unit.symbols[function.symbol]);
        entry.set(gimli::DW_AT_name, AttributeValue::String(name.into()));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(begin));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(lines.size));
    }
    dwarf.unit.line_program = program;
    let ranges = dwarf.unit.ranges.add(RangeList(ranges));
    let root = dwarf.unit.get_mut(root);
    root.set(gimli::DW_AT_name, AttributeValue::String(name.into()));
    root.set(gimli::DW_AT_comp_dir, AttributeValue::String(folder.into()));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    dwarf
}

fn add_sequence(
    program: &mut LineProgram,
    begin: Address,
    lines: &FunctionLines,
    files: &[FileId],
) {
    program.begin_sequence(Some(begin));
    for &(offset, Position { file, line }) in &lines.rows {
        let row = program.row();
        (row.address_offset, row.file, row.line) =
            (offset.into(), files[file as usize], line.max(1).into());
        program.generate_row();
    }
    program.end_sequence(lines.size);
}

#[derive(Clone)]
struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl Default for Section {
    fn default() -> Self {
        Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}
