//! Translates one LIR function to Cranelift IR.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::{
    self, FuncRef, GlobalValueData, InstBuilder, MemFlagsData, SourceLoc, StackSlot, StackSlotData,
    StackSlotKind, TrapCode, Value, types,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_module::{FuncId, Module};
use spinel_mir::lir::{
    Address, BinaryOp, Block, Call, Condition, Exit, Function, Inst, Label, Operand, Position, Reg,
    Relation, Type, UnaryOp, Width,
};

use crate::{Compiler, Declared, WORD_BYTES, division, switches, variables};

const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

/// A register with one definition is just a value. That spares Cranelift most of its SSA construction.
#[derive(Clone, Copy)]
enum Home {
    Single(Option<Value>),
    Variable(Variable),
}

/// What one of Cranelift's source locations stands for.
pub(crate) struct Mark {
    pub position: Position,
    /// Present if the location is that of a placed call, and of nothing else.
    pub place: Option<Address>,
}

struct Translator<'a> {
    compiler: &'a mut Compiler,
    function: &'a Function,
    builder: FunctionBuilder<'a>,
    homes: Vec<Home>,
    blocks: Vec<ir::Block>,
    /// The only return, since each would have the whole epilogue. It takes the result.
    epilogue: ir::Block,
    /// Leads there from the branches that unwind, whose edges are then laid out as cold.
    cold_exit: Option<ir::Block>,
    scratch: StackSlot,
    callees: HashMap<FuncId, FuncRef>,
    marks: Vec<Mark>,
    position: Position,
}

/// Returns the marks that the source locations index.
pub(crate) fn translate(
    compiler: &mut Compiler,
    function: &Function,
    into: &mut ir::Function,
    context: &mut FunctionBuilderContext,
) -> Vec<Mark> {
    let id = compiler.function_id(function.symbol);
    into.signature = compiler.module.declarations().get_function_decl(id).signature.clone();
    let param_count = into.signature.params.len();
    let mut builder = FunctionBuilder::new(into, context);
    let scratch = StackSlotData::new(
        StackSlotKind::ExplicitSlot,
        function.scratch_words * WORD_BYTES as u32,
        3,
    );
    let variables = variables::declare(function, param_count, &mut builder);
    let homes =
        variables.into_iter().map(|variable| variable.map_or(Home::Single(None), Home::Variable));
    let mut translator = Translator {
        homes: homes.collect(),
        blocks: function.blocks.values().map(|_| builder.create_block()).collect(),
        epilogue: builder.create_block(),
        cold_exit: None,
        scratch: builder.create_sized_stack_slot(scratch),
        callees: HashMap::new(),
        marks: Vec::new(),
        position: function.position,
        compiler,
        function,
        builder,
    };
    translator.translate_blocks();
    translator.fill_exits();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(translator.compiler.module.target_config());
    translator.marks
}

impl Translator<'_> {
    fn translate_blocks(&mut self) {
        self.builder.append_block_params_for_function_params(self.blocks[0]);
        for ((label, block), switch) in
            self.function.blocks.iter().zip(switches::find(self.function))
        {
            let current = self.blocks[label.0 as usize];
            self.builder.switch_to_block(current);
            if label.0 == 0 {
                for (param, index) in
                    self.builder.block_params(current).to_vec().into_iter().zip(0..)
                {
                    self.assign(Reg(index), param);
                }
            } else if block.is_cold {
                self.builder.set_cold_block(current);
            }
            for inst in &block.insts {
                if let (Some(value), Some(dest)) = (self.inst(inst), inst.dest()) {
                    self.assign(dest, value);
                }
            }
            match switch {
                Some(switch) => {
                    let subject = self.operand(Operand::Reg(switch.subject));
                    switch.emit(&mut self.builder, subject, &self.blocks);
                }
                None => self.exit(&block.exit),
            }
        }
    }

    fn fill_exits(&mut self) {
        if let Some(cold_exit) = self.cold_exit {
            let result = self.builder.append_block_param(cold_exit, types::I64);
            self.builder.switch_to_block(cold_exit);
            self.builder.set_cold_block(cold_exit);
            self.builder.ins().jump(self.epilogue, &[result.into()]);
        }
        let result = self.builder.append_block_param(self.epilogue, types::I64);
        self.builder.switch_to_block(self.epilogue);
        self.builder.ins().return_(&[result]);
    }

    fn mark(&mut self, place: Option<Address>) {
        self.builder.set_srcloc(SourceLoc::new(self.marks.len() as u32));
        self.marks.push(Mark { position: self.position, place });
    }

    fn assign(&mut self, reg: Reg, value: Value) {
        match &mut self.homes[reg.0 as usize] {
            Home::Single(home) => *home = Some(value),
            Home::Variable(variable) => self.builder.def_var(*variable, value),
        }
    }

    fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => match self.homes[reg.0 as usize] {
                Home::Single(value) => value.expect("blocks are in reverse postorder"),
                Home::Variable(variable) => self.builder.use_var(variable),
            },
            Operand::Int(number) => self.builder.ins().iconst(types::I64, number),
            Operand::Float(bits) => self.builder.ins().f64const(Ieee64::with_bits(bits)),
            Operand::Address(address) => self.address(address),
        }
    }

    /// Everything is in one executable, and so within reach of a relative address.
    fn address(&mut self, address: Address) -> Value {
        match self.compiler.symbols[address.symbol.0 as usize] {
            Declared::Function(id) | Declared::Alias(id) => {
                let callee = self.callee(id);
                self.builder.ins().func_addr(types::I64, callee)
            }
            Declared::Data(id) => {
                let global = self.compiler.module.declare_data_in_func(id, self.builder.func);
                if let GlobalValueData::Symbol { colocated, offset, .. } =
                    &mut self.builder.func.global_values[global]
                {
                    (*colocated, *offset) = (true, i64::from(address.offset).into());
                }
                self.builder.ins().symbol_value(types::I64, global)
            }
        }
    }

    fn callee(&mut self, id: FuncId) -> FuncRef {
        *self.callees.entry(id).or_insert_with(|| {
            let callee = self.compiler.module.declare_func_in_func(id, self.builder.func);
            self.builder.func.dfg.ext_funcs[callee].colocated = true;
            callee
        })
    }

    /// Returns the value for the instruction's destination.
    fn inst(&mut self, inst: &Inst) -> Option<Value> {
        Some(match *inst {
            Inst::At(position) => {
                self.position = position;
                self.mark(None);
                return None;
            }
            Inst::Call(ref call) => return self.call(call),
            Inst::Store { value, width, base, offset } => {
                self.store(value, width, base, offset);
                return None;
            }
            Inst::Move { from, .. } => self.operand(from),
            Inst::Unary { op, operand, .. } => self.unary(op, operand),
            Inst::Binary { op, left, right, .. } => self.binary(op, left, right),
            Inst::Compare { condition, .. } => {
                let truth = self.condition(condition);
                self.builder.ins().uextend(types::I64, truth)
            }
            Inst::Checked { overflow, op, left, right, .. } => {
                self.checked(overflow, op, left, right)
            }
            Inst::Select { condition, then, otherwise, .. } => {
                let (truth, then, otherwise) =
                    (self.condition(condition), self.operand(then), self.operand(otherwise));
                self.builder.ins().select(truth, then, otherwise)
            }
            Inst::Load { width, base, offset, .. } => self.load(width, base, offset),
            Inst::LoadVolatile { address, .. } => {
                let address = self.operand(address);
                self.builder.ins().atomic_load(types::I64, MemFlagsData::trusted(), address)
            }
            Inst::Scratch { word, .. } => self.builder.ins().stack_addr(
                types::I64,
                self.scratch,
                word as i32 * WORD_BYTES as i32,
            ),
            Inst::FramePointer { .. } => self.builder.ins().get_frame_pointer(types::I64),
        })
    }

    fn load(&mut self, width: Width, base: Operand, offset: i32) -> Value {
        let (base, flags) = (self.operand(base), MemFlagsData::trusted());
        match width {
            Width::Byte => self.builder.ins().uload8(types::I64, flags, base, offset),
            Width::Int => self.builder.ins().uload32(flags, base, offset),
            Width::Word => self.builder.ins().load(types::I64, flags, base, offset),
        }
    }

    fn store(&mut self, value: Operand, width: Width, base: Operand, offset: i32) {
        let (value, base, flags) =
            (self.operand(value), self.operand(base), MemFlagsData::trusted());
        match width {
            Width::Byte => self.builder.ins().istore8(flags, value, base, offset),
            Width::Int => self.builder.ins().istore32(flags, value, base, offset),
            Width::Word => self.builder.ins().store(flags, value, base, offset),
        };
    }

    fn unary(&mut self, op: UnaryOp, operand: Operand) -> Value {
        let value = self.operand(operand);
        let ins = self.builder.ins();
        match op {
            UnaryOp::FloatNegate => ins.fneg(value),
            UnaryOp::FloatAbs => ins.fabs(value),
            UnaryOp::FloatSqrt => ins.sqrt(value),
            UnaryOp::IntToFloat => ins.fcvt_from_sint(types::F64, value),
            UnaryOp::FloatToInt => ins.fcvt_to_sint_sat(types::I64, value),
            UnaryOp::FloatToBits => ins.bitcast(types::I64, MemFlagsData::new(), value),
            UnaryOp::BitsToFloat => ins.bitcast(types::F64, MemFlagsData::new(), value),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Value {
        if let (BinaryOp::Div, Operand::Int(divisor @ 2..)) = (op, right) {
            let dividend = self.operand(left);
            return division::by_constant(&mut self.builder, dividend, divisor);
        }
        let is_float = self.function.type_of(left) == Type::F64;
        let (left, right) = (self.operand(left), self.operand(right));
        let ins = self.builder.ins();
        match op {
            BinaryOp::Add if is_float => ins.fadd(left, right),
            BinaryOp::Sub if is_float => ins.fsub(left, right),
            BinaryOp::Mul if is_float => ins.fmul(left, right),
            BinaryOp::Div if is_float => ins.fdiv(left, right),
            BinaryOp::Add => ins.iadd(left, right),
            BinaryOp::Sub => ins.isub(left, right),
            BinaryOp::Mul => ins.imul(left, right),
            BinaryOp::Div => ins.sdiv(left, right),
            BinaryOp::Rem => ins.srem(left, right),
            BinaryOp::And => ins.band(left, right),
            BinaryOp::Or => ins.bor(left, right),
            BinaryOp::Xor => ins.bxor(left, right),
            BinaryOp::ShiftLeft => ins.ishl(left, right),
            BinaryOp::ShiftRightSigned => ins.sshr(left, right),
            BinaryOp::ShiftRightUnsigned => ins.ushr(left, right),
            BinaryOp::RotateLeft => ins.rotl(left, right),
        }
    }

    fn checked(&mut self, overflow: Reg, op: BinaryOp, left: Operand, right: Operand) -> Value {
        let (left, right) = (self.operand(left), self.operand(right));
        let (result, flag) = match op {
            BinaryOp::Add => self.builder.ins().sadd_overflow(left, right),
            BinaryOp::Sub => self.builder.ins().ssub_overflow(left, right),
            _ => self.builder.ins().smul_overflow(left, right),
        };
        let flag = self.builder.ins().uextend(types::I64, flag);
        self.assign(overflow, flag);
        result
    }

    fn condition(&mut self, Condition { relation, left, right }: Condition) -> Value {
        let (of_integers, of_floats) = match relation {
            Relation::Equal => (IntCC::Equal, FloatCC::Equal),
            Relation::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
            Relation::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Relation::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Relation::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        let kind = self.function.type_of(left);
        let (left, right) = (self.operand(left), self.operand(right));
        match kind {
            Type::I64 => self.builder.ins().icmp(of_integers, left, right),
            Type::F64 => self.builder.ins().fcmp(of_floats, left, right),
        }
    }

    fn call(&mut self, call: &Call) -> Option<Value> {
        let args: Vec<Value> = call.args.iter().map(|&arg| self.operand(arg)).collect();
        if call.place.is_some() {
            self.mark(call.place);
        }
        let inst = match call.callee {
            Operand::Address(at)
                if let Declared::Function(id) = self.compiler.symbols[at.symbol.0 as usize] =>
            {
                let callee = self.callee(id);
                self.builder.ins().call(callee, &args)
            }
            pointer => {
                let signature = self.function.signature_of(call);
                let signature = self.builder.import_signature(self.compiler.signature(&signature));
                let pointer = self.operand(pointer);
                self.builder.ins().call_indirect(signature, pointer, &args)
            }
        };
        if call.place.is_some() {
            self.mark(None);
        }
        self.builder.inst_results(inst).first().copied()
    }

    /// Whether `then` is cold, and only returns the value that was tested. A call leaves that in
    /// the right register.
    fn returns_left(&self, condition: Condition, then: Label) -> bool {
        let Block { insts, exit, is_cold } = &self.function.blocks[then];
        let returns_right = matches!(exit, Exit::Return(value) if *value == condition.right);
        condition.relation == Relation::Equal && *is_cold && insts.is_empty() && returns_right
    }

    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(target) => self.builder.ins().jump(self.blocks[target.0 as usize], &[]),
            Exit::Branch { condition, then, otherwise } if self.returns_left(condition, then) => {
                let (truth, result) = (self.condition(condition), self.operand(condition.left));
                let exit = *self.cold_exit.get_or_insert_with(|| self.builder.create_block());
                let next = self.blocks[otherwise.0 as usize];
                self.builder.ins().brif(truth, exit, &[result.into()], next, &[])
            }
            Exit::Branch { condition, then, otherwise } => {
                let truth = self.condition(condition);
                self.builder.ins().brif(
                    truth,
                    self.blocks[then.0 as usize],
                    &[],
                    self.blocks[otherwise.0 as usize],
                    &[],
                )
            }
            Exit::Return(value) => {
                let value = self.operand(value);
                self.builder.ins().jump(self.epilogue, &[value.into()])
            }
            Exit::Unreachable => self.builder.ins().trap(UNREACHABLE),
        };
    }
}
