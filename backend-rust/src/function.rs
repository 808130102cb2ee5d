//! Prints one function: a variable for each register, and a statement for each instruction.

use std::fmt::{self, Write};

use spinel_frontend::ids::IdVec;
use spinel_mir::lir::{
    BinaryOp, Call, Condition, Function, Inst, Label, Operand, Position, Reg, Relation, Type,
    UnaryOp, Unit, Width,
};

use crate::structure::Structure;
use crate::{Options, address, export, number, type_name};

/// Deeper blocks are indented no further, so that the text stays linear in size.
const MOST_INDENTS: usize = 24;

pub(crate) struct Printer<'a> {
    unit: &'a Unit,
    pub function: &'a Function,
    options: Options,
    out: &'a mut String,
    /// A register that is written once is a `let` where it is written. Blocks are nested in their
    /// dominators, so that is in scope wherever it is read.
    is_mutable: IdVec<Reg, bool>,
    position: Position,
    depth: usize,
    calls: usize,
}

pub(crate) fn print(
    unit: &Unit,
    function: &Function,
    options: Options,
    out: &mut String,
) -> fmt::Result {
    let symbol = &unit.symbols[function.symbol];
    let param_count = unit.param_count(function);
    let structure = Structure::of(function);
    let is_mutable = (write_counts(function, param_count).values())
        .map(|&count| count > usize::from(structure.is_some()))
        .collect();
    let position = function.position;
    let mut printer =
        Printer { unit, function, options, out, is_mutable, position, depth: 0, calls: 0 };

    printer.out.push('\n');
    printer.comment();
    writeln!(printer.out, "{}#[inline(never)]", export(symbol))?;
    printer.head(&symbol.name, param_count);
    match &structure {
        Some(structure) => printer.nested_blocks(structure, Label(0)),
        None => printer.dispatched_blocks(),
    }
    printer.close();
    Ok(())
}

fn write_counts(function: &Function, param_count: usize) -> IdVec<Reg, usize> {
    let mut counts: IdVec<Reg, usize> =
        (0..function.registers.len()).map(|index| usize::from(index < param_count)).collect();
    for inst in function.blocks.values().flat_map(|block| &block.insts) {
        if let Some(dest) = inst.dest() {
            counts[dest] += 1;
        }
        if let Inst::Checked { overflow, .. } = *inst {
            counts[overflow] += 1;
        }
    }
    counts
}

impl Printer<'_> {
    pub fn line(&mut self, text: &str) {
        self.out.extend(std::iter::repeat_n("    ", self.depth.min(MOST_INDENTS)));
        self.out.push_str(text);
        self.out.push('\n');
    }

    pub fn open(&mut self, head: &str) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn comment(&mut self) {
        if self.options.line_map {
            let path = self.unit.files[self.position.file as usize].escape_debug();
            self.line(&format!("// {path}:{}", self.position.line));
        }
    }

    fn head(&mut self, name: &str, param_count: usize) {
        let registers = || self.function.registers.iter();
        let param = |(reg, &kind): (Reg, &Type)| {
            format!("{}{reg}: {}", if self.is_mutable[reg] { "mut " } else { "" }, type_name(kind))
        };
        let params: Vec<String> = registers().take(param_count).map(param).collect();
        self.open(&format!("unsafe extern \"C\" fn {name}({}) -> u64", params.join(", ")));
        let words = self.function.scratch_words.max(1);
        self.line(&format!("let mut scratch = MaybeUninit::<[u64; {words}]>::uninit();"));
        self.line("let scratch = &raw mut scratch as u64;");
        for (reg, &kind) in self.function.registers.iter().skip(param_count) {
            if self.is_mutable[reg] {
                self.line(&format!("let mut {reg} = 0_{};", type_name(kind)));
            }
        }
    }

    pub fn statements(&mut self, label: Label) {
        self.function.blocks[label].insts.iter().for_each(|inst| self.inst(inst));
    }

    fn assign(&mut self, dest: Reg, value: &str) {
        let keyword = if self.is_mutable[dest] { "" } else { "let " };
        self.line(&format!("{keyword}{dest} = {value};"));
    }

    fn inst(&mut self, inst: &Inst) {
        let (dest, value) = match *inst {
            Inst::At(position) => return self.move_to(position),
            Inst::Call(ref call) => return self.call(call),
            Inst::Store { value, width, base, offset } => {
                let (place, value) = (self.memory(width, base, offset), self.operand(value));
                return self.line(&format!("{place} = {value} as {};", width_name(width)));
            }
            Inst::Checked { dest, overflow, op, left, right } => {
                return self.checked(dest, overflow, op, left, right);
            }
            Inst::Move { dest, from } => (dest, self.operand(from)),
            Inst::Unary { dest, op, operand } => (dest, unary(op, &self.operand(operand))),
            Inst::Binary { dest, op, left, right } => (dest, self.binary(op, left, right)),
            Inst::Compare { dest, condition } => {
                (dest, format!("({}) as u64", self.condition(condition)))
            }
            Inst::Select { dest, condition, then, otherwise } => {
                let (then, otherwise) = (self.operand(then), self.operand(otherwise));
                let condition = self.condition(condition);
                (dest, format!("if {condition} {{ {then} }} else {{ {otherwise} }}"))
            }
            Inst::Load { dest, width, base, offset } => {
                (dest, format!("{} as u64", self.memory(width, base, offset)))
            }
            Inst::LoadVolatile { dest, address } => {
                (dest, format!("({} as *const u64).read_volatile()", self.operand(address)))
            }
            Inst::Scratch { dest, word } => (dest, format!("scratch.wrapping_add({})", word * 8)),
            Inst::FramePointer { dest } => (dest, "scratch".to_owned()),
        };
        self.assign(dest, &value);
    }

    fn move_to(&mut self, position: Position) {
        if std::mem::replace(&mut self.position, position) != position {
            self.comment();
        }
    }

    fn checked(&mut self, dest: Reg, overflow: Reg, op: BinaryOp, left: Operand, right: Operand) {
        let name = format!("{op:?}").to_lowercase();
        let (left, right) = (self.signed(left), self.signed(right));
        self.line(&format!("let checked = {left}.overflowing_{name}({right});"));
        self.assign(dest, "checked.0 as u64");
        self.assign(overflow, "checked.1 as u64");
    }

    fn call(&mut self, call: &Call) {
        let args: Vec<String> = call.args.iter().map(|&arg| self.operand(arg)).collect();
        let mut text = format!("{}({})", self.callee(call), args.join(", "));
        if let Some(place) = call.place {
            self.calls += 1;
            let table = &self.unit.symbols[place.symbol].name;
            text = format!("placed!({}, {table} + {}, {text})", self.calls, place.offset);
        }
        match call.dest {
            Some(dest) => self.assign(dest, &text),
            None => self.line(&format!("{text};")),
        }
    }

    fn callee(&self, call: &Call) -> String {
        if let Operand::Address(at) = call.callee {
            return self.unit.symbols[at.symbol].name.clone();
        }
        let signature = self.function.signature_of(call);
        let params: Vec<&str> = signature.params.into_iter().map(type_name).collect();
        let (params, result) = (params.join(", "), signature.result.map_or("()", type_name));
        let pointer = self.operand(call.callee);
        format!("transmute::<Word, extern \"C\" fn({params}) -> {result}>({pointer} as Word)")
    }

    /// An expression that needs no parentheses.
    pub fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => reg.to_string(),
            Operand::Int(bits) => number(bits as u64),
            Operand::Float(bits) => format!("f64::from_bits({})", number(bits)),
            Operand::Address(at) => format!("({} as u64)", address(self.unit, at)),
        }
    }

    fn signed(&self, operand: Operand) -> String {
        match (self.function.type_of(operand), operand) {
            (Type::F64, _) => self.operand(operand),
            (_, Operand::Int(number)) => format!("({number}_i64)"),
            _ => format!("({} as i64)", self.operand(operand)),
        }
    }

    fn memory(&self, width: Width, base: Operand, offset: i32) -> String {
        format!("memory!({}, {}, {offset})", width_name(width), self.operand(base))
    }

    fn binary(&self, op: BinaryOp, left: Operand, right: Operand) -> String {
        let is_float = self.function.type_of(left) == Type::F64;
        let (signed_left, signed_right) = (self.signed(left), self.signed(right));
        let (left, right) = (self.operand(left), self.operand(right));
        // Plain division would bring in the machinery of panics, which is not linked.
        let divide = |name| {
            format!("{signed_left}.checked_{name}({signed_right}).unwrap_unchecked() as u64")
        };
        match op {
            BinaryOp::Add if is_float => format!("{left} + {right}"),
            BinaryOp::Sub if is_float => format!("{left} - {right}"),
            BinaryOp::Mul if is_float => format!("{left} * {right}"),
            BinaryOp::Div if is_float => format!("{left} / {right}"),
            BinaryOp::Add => format!("{left}.wrapping_add({right})"),
            BinaryOp::Sub => format!("{left}.wrapping_sub({right})"),
            BinaryOp::Mul => format!("{left}.wrapping_mul({right})"),
            BinaryOp::Div => divide("div"),
            BinaryOp::Rem => divide("rem"),
            BinaryOp::And => format!("{left} & {right}"),
            BinaryOp::Or => format!("{left} | {right}"),
            BinaryOp::Xor => format!("{left} ^ {right}"),
            BinaryOp::ShiftLeft => format!("{left} << {right}"),
            BinaryOp::ShiftRightSigned => format!("({signed_left} >> {right}) as u64"),
            BinaryOp::ShiftRightUnsigned => format!("{left} >> {right}"),
            BinaryOp::RotateLeft => format!("{left}.rotate_left({right} as u32)"),
        }
    }

    pub fn condition(&self, Condition { relation, left, right }: Condition) -> String {
        match relation {
            Relation::Equal => format!("{} == {}", self.operand(left), self.operand(right)),
            Relation::NotEqual => format!("{} != {}", self.operand(left), self.operand(right)),
            Relation::Less => format!("{} < {}", self.signed(left), self.signed(right)),
            Relation::LessOrEqual => format!("{} <= {}", self.signed(left), self.signed(right)),
            Relation::Below => format!("{} < {}", self.operand(left), self.operand(right)),
        }
    }
}

fn width_name(width: Width) -> &'static str {
    match width {
        Width::Byte => "u8",
        Width::Int => "u32",
        Width::Word => "u64",
    }
}

fn unary(op: UnaryOp, operand: &str) -> String {
    match op {
        UnaryOp::FloatNegate => format!("-{operand}"),
        UnaryOp::FloatAbs => format!("{operand}.abs()"),
        UnaryOp::FloatSqrt => format!("sqrt({operand})"),
        UnaryOp::IntToFloat => format!("{operand} as i64 as f64"),
        UnaryOp::FloatToInt => format!("{operand}.to_int_unchecked::<i64>() as u64"),
        UnaryOp::FloatToBits => format!("{operand}.to_bits()"),
        UnaryOp::BitsToFloat => format!("f64::from_bits({operand})"),
    }
}
