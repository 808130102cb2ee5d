//! Prints one function: a variable for each register and a label for each block.

use std::fmt::{self, Write};

use spinel_mir::lir::{
    BinaryOp, Call, Condition, Exit, Function, Inst, Label, Operand, Position, Relation, Type,
    UnaryOp, Unit, Width,
};

use crate::{Options, address, number, spell_signature, type_name};

const REGISTERS_PER_LINE: usize = 12;

struct Printer<'a> {
    unit: &'a Unit,
    function: &'a Function,
    options: Options,
    out: &'a mut String,
    /// The source line whose statements are being written. They share one line of C,
    /// because each new line of C would count as the next line of Ruby.
    position: Option<Position>,
    calls: usize,
}

pub(crate) fn print(
    unit: &Unit,
    function: &Function,
    options: Options,
    out: &mut String,
) -> fmt::Result {
    let mut printer = Printer { unit, function, options, out, position: None, calls: 0 };
    printer.head()?;
    for (label, block) in function.blocks.iter() {
        if label.0 > 0 {
            printer
                .statement(format_args!("{label}:{};", if block.is_cold { " COLD" } else { "" }))?;
        }
        block.insts.iter().try_for_each(|inst| printer.inst(inst))?;
        printer.exit(label, &block.exit)?;
    }
    printer.out.write_str("\n}\n")
}

impl Printer<'_> {
    fn head(&mut self) -> fmt::Result {
        let symbol = &self.unit.symbols[self.function.symbol];
        let count = self.unit.param_count(self.function);
        let registers = || self.function.registers.iter();
        let params: Vec<String> = registers()
            .take(count)
            .map(|(reg, &kind)| format!("{} {reg}", type_name(kind)))
            .collect();
        self.out.push('\n');
        self.move_to(self.function.position)?;
        write!(self.out, "FUNCTION u64 {}({}) {{", symbol.name, params.join(", "))?;
        for kind in [Type::I64, Type::F64] {
            let locals = registers().skip(count).filter(|(_, other)| **other == kind);
            for line in locals
                .map(|(reg, _)| reg.to_string())
                .collect::<Vec<_>>()
                .chunks(REGISTERS_PER_LINE)
            {
                self.statement(format_args!("{} {};", type_name(kind), line.join(", ")))?;
            }
        }
        match self.function.scratch_words {
            0 => Ok(()),
            words => self.statement(format_args!("u64 scratch[{words}];")),
        }
    }

    fn move_to(&mut self, position: Position) -> fmt::Result {
        if !self.options.line_map || self.position == Some(position) {
            return Ok(());
        }
        write!(self.out, "\n#line {}", position.line.max(1))?;
        if self.position.replace(position).is_none_or(|before| before.file != position.file) {
            write!(self.out, " \"{}\"", escape(&self.unit.files[position.file as usize]))?;
        }
        self.out.write_char('\n')
    }

    fn statement(&mut self, text: fmt::Arguments) -> fmt::Result {
        write!(self.out, "{}{text}", if self.options.line_map { " " } else { "\n    " })
    }

    fn inst(&mut self, inst: &Inst) -> fmt::Result {
        let (dest, value) = match *inst {
            Inst::At(position) => return self.move_to(position),
            Inst::Call(ref call) => return self.call(call),
            Inst::Store { value, width, base, offset } => {
                let (place, value) = (self.memory(width, base, offset), self.operand(value));
                return self.statement(format_args!("{place} = {value};"));
            }
            Inst::Move { dest, from } => (dest, self.operand(from)),
            Inst::Unary { dest, op, operand } => (dest, unary(op, &self.operand(operand))),
            Inst::Binary { dest, op, left, right } => (dest, self.binary(op, left, right)),
            Inst::Compare { dest, condition } => (dest, self.condition(condition)),
            Inst::Checked { dest, overflow, op, left, right } => {
                let name = format!("{op:?}").to_lowercase();
                let (left, right) = (self.operand(left), self.operand(right));
                (
                    overflow,
                    format!("__builtin_{name}_overflow((i64){left}, (i64){right}, (i64 *)&{dest})"),
                )
            }
            Inst::Select { dest, condition, then, otherwise } => (
                dest,
                format!(
                    "{} ? {} : {}",
                    self.condition(condition),
                    self.operand(then),
                    self.operand(otherwise)
                ),
            ),
            Inst::Load { dest, width, base, offset } => (dest, self.memory(width, base, offset)),
            Inst::LoadVolatile { dest, address } => {
                (dest, format!("AT(volatile u64, {}, 0)", self.operand(address)))
            }
            Inst::Scratch { dest, word } => (dest, format!("(u64)(scratch + {word})")),
            Inst::FramePointer { dest } => (dest, "(u64)__builtin_frame_address(0)".to_owned()),
        };
        self.statement(format_args!("{dest} = {value};"))
    }

    fn call(&mut self, call: &Call) -> fmt::Result {
        let args: Vec<String> = call.args.iter().map(|&arg| self.operand(arg)).collect();
        let callee = match call.callee {
            Operand::Address(at) => self.unit.symbols[at.symbol].name.clone(),
            pointer => {
                let signature = self.function.signature_of(call);
                let (result, params) = spell_signature(&signature);
                format!("(({result} (*)({params})){})", self.operand(pointer))
            }
        };
        let assignment = call.dest.map_or(String::new(), |dest| format!("{dest} = "));
        let text = format!("{assignment}{callee}({})", args.join(", "));
        let Some(place) = call.place else { return self.statement(format_args!("{text};")) };
        self.calls += 1;
        let (serial, table, offset) =
            (self.calls, &self.unit.symbols[place.symbol].name, place.offset);
        self.statement(format_args!("PLACED({serial}, {table} + {offset}, {text});"))
    }

    fn exit(&mut self, from: Label, exit: &Exit) -> fmt::Result {
        match *exit {
            Exit::Jump(target) => self.go_to(from, target),
            Exit::Branch { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let is_cold = |label: Label| self.function.blocks[label].is_cold;
                let hinted = match (is_cold(then), is_cold(otherwise)) {
                    (true, false) => format!("UNLIKELY({condition})"),
                    (false, true) => format!("LIKELY({condition})"),
                    _ => condition,
                };
                if then.0 == from.0 + 1 {
                    return self.statement(format_args!("if (!({hinted})) goto {otherwise};"));
                }
                self.statement(format_args!("if ({hinted}) goto {then};"))?;
                self.go_to(from, otherwise)
            }
            Exit::Return(value) => self.statement(format_args!("return {};", self.operand(value))),
            Exit::Unreachable => self.statement(format_args!("__builtin_trap();")),
        }
    }

    fn go_to(&mut self, from: Label, target: Label) -> fmt::Result {
        if target.0 == from.0 + 1 { Ok(()) } else { self.statement(format_args!("goto {target};")) }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => reg.to_string(),
            Operand::Int(bits) => number(bits as u64),
            Operand::Float(bits) => format!("TO_DOUBLE({})", number(bits)),
            Operand::Address(at) => address(self.unit, at),
        }
    }

    fn memory(&self, width: Width, base: Operand, offset: i32) -> String {
        let kind = match width {
            Width::Byte => "u8",
            Width::Int => "u32",
            Width::Word => "u64",
        };
        format!("AT({kind}, (u64){}, {offset})", self.operand(base))
    }

    fn binary(&self, op: BinaryOp, left: Operand, right: Operand) -> String {
        let (sign, is_signed) = match op {
            BinaryOp::RotateLeft => {
                return format!("ROTATE({}, {})", self.operand(left), self.operand(right));
            }
            BinaryOp::Add => ("+", false),
            BinaryOp::Sub => ("-", false),
            BinaryOp::Mul => ("*", false),
            BinaryOp::Div => ("/", true),
            BinaryOp::Rem => ("%", true),
            BinaryOp::And => ("&", false),
            BinaryOp::Or => ("|", false),
            BinaryOp::Xor => ("^", false),
            BinaryOp::ShiftLeft => ("<<", false),
            BinaryOp::ShiftRightSigned => (">>", true),
            BinaryOp::ShiftRightUnsigned => (">>", false),
        };
        self.infix(left, sign, right, is_signed)
    }

    fn condition(&self, Condition { relation, left, right }: Condition) -> String {
        let (sign, is_signed) = match relation {
            Relation::Equal => ("==", false),
            Relation::NotEqual => ("!=", false),
            Relation::Less => ("<", true),
            Relation::LessOrEqual => ("<=", true),
            Relation::Below => ("<", false),
        };
        self.infix(left, sign, right, is_signed)
    }

    fn infix(&self, left: Operand, sign: &str, right: Operand, is_signed: bool) -> String {
        let (left_cast, right_cast) = match (self.function.type_of(left), left) {
            (Type::I64, _) if is_signed => ("(i64)", "(i64)"),
            // A small literal would make the operation one on `int`.
            (_, Operand::Int(_)) => ("(u64)", ""),
            _ => ("", ""),
        };
        format!("{left_cast}{} {sign} {right_cast}{}", self.operand(left), self.operand(right))
    }
}

fn unary(op: UnaryOp, operand: &str) -> String {
    match op {
        UnaryOp::FloatNegate => format!("-{operand}"),
        UnaryOp::FloatAbs => format!("__builtin_fabs({operand})"),
        UnaryOp::FloatSqrt => format!("__builtin_sqrt({operand})"),
        UnaryOp::IntToFloat => format!("(double)(i64){operand}"),
        UnaryOp::FloatToInt => format!("(u64)(i64){operand}"),
        UnaryOp::FloatToBits => format!("TO_BITS({operand})"),
        UnaryOp::BitsToFloat => format!("TO_DOUBLE({operand})"),
    }
}

/// Spells in octal whatever could end the string or the line, or start a trigraph.
fn escape(path: &str) -> String {
    let spell = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    path.bytes().map(spell).collect()
}
