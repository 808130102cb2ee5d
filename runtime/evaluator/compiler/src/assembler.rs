//! One body's HIR as the interpreter's instructions, which `operations.c` defines by name.

use std::collections::HashMap;

use spinel_frontend::hir::{
    BlockId, Body, BodyId, Call, CallStyle, Exit, HandlerId, HandlerKind, Keywords, Op, OpenTarget,
    Span, Spread, Target, Var,
};
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;

use crate::abi::{self, Fixed};
use crate::unit::{Unit, leak};

const NONE: u32 = Fixed::None as u32;
const SCOPE: u32 = Fixed::Scope as u32;

pub struct Assembler<'a, 'unit> {
    unit: &'a mut Unit<'unit>,
    id: BodyId,
    body: &'unit Body,
    numbers: HashMap<Var, u32>,
    var_count: u32,
    instrs: Vec<abi::Instr>,
    /// The cell of each run-once slot.
    once_cells: HashMap<u32, abi::Value>,
    places: HashMap<u32, u32>,
    place: u32,
    handler: u32,
}

impl<'a, 'unit> Assembler<'a, 'unit> {
    pub fn new(unit: &'a mut Unit<'unit>, id: BodyId) -> Self {
        Self {
            body: &unit.program.bodies[id],
            unit,
            id,
            numbers: HashMap::new(),
            var_count: Fixed::Count as u32,
            instrs: Vec::new(),
            once_cells: HashMap::new(),
            places: HashMap::new(),
            place: 0,
            handler: 0,
        }
    }

    pub fn assemble(mut self) -> abi::Code {
        let body = self.body;
        for input in body.params.slots().chain(body.captures.iter().copied()) {
            self.var(input);
        }
        let mut starts: IdVec<BlockId, u32> = IdVec::default();
        let mut ends = Vec::new();
        for (id, block) in body.blocks.iter() {
            starts.push(self.instrs.len() as u32);
            self.handler = handler_number(block.handler);
            for instr in &block.instrs {
                self.move_to(instr.span);
                self.op(&instr.op);
                let dest = instr.dest.map_or(Fixed::Unused as u32, |dest| self.var(dest));
                self.instrs.last_mut().expect("each op emits something").dest = dest;
            }
            if !matches!(block.exit, Exit::Jump(next) if next.0 == id.0 + 1) {
                self.move_to(block.exit_span);
                self.exit(&block.exit);
                ends.push((block, self.instrs.len() - 1));
            }
        }
        for (block, end) in ends {
            for (index, target) in block.exit.targets().enumerate() {
                self.instrs[end].data[index] = starts[target].into();
            }
        }
        abi::Code {
            handlers: leak(self.handlers(&starts)),
            var_count: self.var_count,
            slot_count: body.params.slots().count() as u32,
            most_operands: self.instrs.iter().map(|instr| instr.operand_count).max().unwrap_or(0),
            instrs: leak(self.instrs),
        }
    }

    fn handlers(&mut self, starts: &IdVec<BlockId, u32>) -> Vec<abi::Handler> {
        let handlers = self.body.handlers.values().map(|handler| {
            let (kind, tag) = match handler.kind {
                HandlerKind::Rescue => (0, NONE),
                HandlerKind::Ensure => (1, NONE),
                HandlerKind::Catch(tag) => (2, self.var(tag)),
            };
            let (dest, target) = (self.var(handler.dest), starts[handler.target]);
            abi::Handler { kind, tag, dest, target, parent: handler_number(handler.parent) }
        });
        handlers.collect()
    }

    fn move_to(&mut self, span: Span) {
        let body = self.unit.bodies[self.id];
        let new_place = || unsafe { abi::sp_new_interpreted_place(body, span.line.into()) };
        self.place = *self.places.entry(span.line).or_insert_with(new_place);
    }

    fn new_var(&mut self) -> u32 {
        self.var_count += 1;
        self.var_count - 1
    }

    fn var(&mut self, var: Var) -> u32 {
        if let Some(&number) = self.numbers.get(&var) {
            return number;
        }
        let number = self.new_var();
        self.numbers.insert(var, number);
        number
    }

    fn vars(&mut self, vars: &[Var]) -> Vec<u32> {
        vars.iter().map(|&var| self.var(var)).collect()
    }

    fn optional(&mut self, var: Option<Var>) -> u32 {
        var.map_or(NONE, |var| self.var(var))
    }

    fn emit(&mut self, operation: &str, operands: Vec<u32>, words: &[u64]) {
        let mut data = [0; 5];
        data[..words.len()].copy_from_slice(words);
        self.instrs.push(abi::Instr {
            function: self.unit.function(operation),
            operand_count: operands.len() as u32,
            operands: leak(operands),
            dest: Fixed::Unused as u32,
            place: self.place,
            handler: self.handler,
            data,
        });
    }

    fn emit_on(&mut self, operation: &str, vars: &[Var], words: &[u64]) {
        let operands = self.vars(vars);
        self.emit(operation, operands, words);
    }

    /// Keeps the result of the last instruction in a new variable.
    fn result(&mut self) -> u32 {
        let dest = self.new_var();
        self.instrs.last_mut().expect("something was emitted").dest = dest;
        dest
    }

    fn constant(&mut self, value: abi::Value) -> u32 {
        self.emit("literal", Vec::new(), &[value]);
        self.result()
    }

    fn symbol(&mut self, name: Name) -> u32 {
        let symbol = self.unit.symbol(name);
        self.constant(symbol)
    }

    fn once_cell(&mut self, slot: u32) -> u32 {
        let new_cell = || unsafe { abi::sp_keep_for_good(abi::sp_new_cell(abi::UNDEFINED)) };
        let cell = *self.once_cells.entry(slot).or_insert_with(new_cell);
        self.constant(cell)
    }

    /// Emits an instruction whose data is a site for `name`.
    fn emit_at_site(&mut self, operation: &str, operands: Vec<u32>, name: Name, flags: u64) {
        let name = self.unit.name(name) as u64;
        self.emit(operation, operands, &[name + flags]);
    }

    fn op(&mut self, op: &Op) {
        match op {
            Op::Literal(literal) => {
                let value = self.unit.literal(literal);
                self.emit("literal", Vec::new(), &[value]);
            }
            Op::Copy(var) => self.emit_on("copy", &[*var], &[]),
            Op::SelfValue => self.emit("copy", vec![Fixed::SelfValue as u32], &[]),
            Op::BlockValue => self.emit("copy", vec![Fixed::Block as u32], &[]),
            Op::Scope => self.emit("copy", vec![SCOPE], &[]),
            Op::IsLambda => self.emit("copy", vec![Fixed::IsLambda as u32], &[]),
            Op::CallerFrame => unreachable!("only core code takes its caller's frame"),
            Op::NewCell(value) => self.emit_on("new_cell", &[*value], &[]),
            Op::CellGet(cell) => self.emit_on("cell_get", &[*cell], &[]),
            Op::CellSet { cell, value } => self.emit_on("cell_set", &[*cell, *value], &[]),
            Op::Closure { body, captures, is_lambda } => {
                let operands = [vec![SCOPE, Fixed::SelfValue as u32], self.vars(captures)].concat();
                let flags = if *is_lambda { abi::FLAG_LAMBDA } else { 0 };
                self.emit("closure", operands, &[self.unit.bodies[*body] as u64, flags]);
            }
            Op::NewString(text) => {
                let (bytes, size) = (leak(text.bytes.to_vec()) as u64, text.bytes.len() as u64);
                self.emit("new_string", Vec::new(), &[bytes, size, text.encoding.into()]);
            }
            Op::NewArray(items) => self.emit_on("new_array", items, &[]),
            Op::Concat(parts) => self.emit_on("concat", parts, &[]),
            Op::OnceGet(slot) => {
                let operands = vec![self.once_cell(*slot)];
                self.emit("cell_get", operands, &[]);
            }
            Op::OnceSet(slot, value) => {
                let operands = vec![self.once_cell(*slot), self.var(*value)];
                self.emit("cell_set", operands, &[]);
            }
            Op::Call(call) => self.call(call),
            Op::Primitive(id, args) => {
                self.emit_on(&self.unit.program.primitives[*id].name, args, &[])
            }
            _ => self.named_op(op),
        }
    }

    /// The operations on variables, constants, methods and classes.
    fn named_op(&mut self, op: &Op) {
        let (operation, operands, name) = match *op {
            Op::IvarGet { object, name } => ("ivar_get", self.vars(&[object]), name),
            Op::IvarSet { object, name, value } => ("ivar_set", self.vars(&[object, value]), name),
            Op::GlobalGet(name) => ("global_get", Vec::new(), name),
            Op::GlobalSet(name, value) => ("global_set", self.vars(&[value]), name),
            Op::ConstGet { base: None, name } => ("const_get", vec![SCOPE], name),
            Op::ConstGet { base: Some(base), name } => {
                ("const_get_under", self.vars(&[base]), name)
            }
            _ => return self.definition(op),
        };
        self.emit_at_site(operation, operands, name, 0);
    }

    fn definition(&mut self, op: &Op) {
        let (operation, operands, body) = match *op {
            Op::ConstSet { base, name, value } => {
                ("const_set", vec![self.optional(base), self.symbol(name), self.var(value)], None)
            }
            Op::Def { singleton, name, body } => {
                ("def", vec![self.optional(singleton), self.symbol(name)], Some(body))
            }
            Op::Alias { new, old } => ("alias", vec![self.symbol(new), self.symbol(old)], None),
            Op::Undef(name) => ("undef", vec![self.symbol(name)], None),
            Op::Open { target: OpenTarget::Class { base, name, superclass }, body } => {
                let operands =
                    vec![self.optional(base), self.symbol(name), self.optional(superclass)];
                ("open_class", operands, Some(body))
            }
            Op::Open { target: OpenTarget::Module { base, name }, body } => {
                ("open_module", vec![self.optional(base), self.symbol(name)], Some(body))
            }
            Op::Open { target: OpenTarget::Singleton(object), body } => {
                ("open_singleton", self.vars(&[object]), Some(body))
            }
            _ => unreachable!("the callers deal with the other operations"),
        };
        let body = body.map_or(0, |body| self.unit.bodies[body] as u64);
        self.emit(operation, [vec![SCOPE], operands].concat(), &[body]);
    }

    fn call(&mut self, call: &Call) {
        let block = call.block.map_or(Fixed::Nil as u32, |block| self.var(block));
        let spread = match call.args.spread {
            Spread::None => NONE,
            Spread::Array(array) => self.var(array),
            Spread::Forwarded => Fixed::Nil as u32,
        };
        let keywords = self.keywords(&call.args.keywords);
        let fixed =
            vec![self.var(call.receiver), block, self.optional(call.frame), spread, keywords];
        let operands = [fixed, self.vars(&call.args.positional)].concat();
        match call.target {
            Target::Method { name, style, sealed } => {
                let style = match style {
                    CallStyle::Explicit => 0,
                    CallStyle::Implicit => abi::CALL_IMPLICIT,
                    CallStyle::Variable => abi::CALL_IMPLICIT | abi::CALL_VARIABLE,
                };
                let flags = if sealed { style | abi::CALL_SEALED } else { style };
                self.emit_at_site("send", operands, name, flags);
            }
            Target::Super => self.emit("send_super", operands, &[]),
            Target::Proc => self.emit("yield", operands, &[]),
            Target::Callee(callee) => {
                let callee = self.var(callee);
                self.emit("call_callee", operands, &[callee.into()]);
            }
            Target::Named { .. } => unreachable!("only core code calls by a Symbol"),
        }
    }

    fn keywords(&mut self, keywords: &Keywords) -> u32 {
        match keywords {
            Keywords::None => NONE,
            Keywords::Hash(hash) => self.var(*hash),
            Keywords::Named(pairs) => {
                let pairs =
                    pairs.iter().flat_map(|&(name, var)| [self.symbol(name), self.var(var)]);
                let operands = pairs.collect();
                self.emit("keyword_hash", operands, &[]);
                self.result()
            }
        }
    }

    /// The targets are filled in once every block has its place.
    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(_) => self.emit_on("jump", &[], &[]),
            Exit::Branch { condition, .. } => self.emit_on("branch", &[condition], &[]),
            Exit::Return(value) => self.emit_on("return", &[value], &[]),
            Exit::Unwind(token) => self.emit_on("unwind", &[token], &[]),
            Exit::Throw { tag, value, is_break } => {
                self.emit_on("throw", &[tag, value], &[is_break.into()]);
            }
            Exit::Unreachable => self.emit_on("unreachable", &[], &[]),
        }
    }
}

fn handler_number(handler: Option<HandlerId>) -> u32 {
    handler.map_or(0, |handler| handler.0 + 1)
}
