//! MIR as text, with values and blocks numbered in the order they appear.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use spinel_frontend::names::Name;

use super::{
    BlockId, Const, Exit, Function, FunctionKey, Inst, Op, Premise, PremiseId, Test, Value,
};
use crate::proof::Proof;
use crate::{Context, layout};

pub fn print(context: &Context, function: &Function) -> String {
    let order = function.graph().order;
    let defined = order.iter().flat_map(|&id| {
        let block = &function.blocks[id];
        block.params.iter().copied().chain(block.insts.iter().map(|inst| inst.dest))
    });
    let printer = Printer {
        context,
        function,
        values: defined.zip(0..).collect(),
        blocks: order.iter().copied().zip(0..).collect(),
    };
    let mut text = format!("fn {} {{\n", context.describe(function.key));
    for id in order {
        printer.block(id, &mut text).expect("writing to a String cannot fail");
    }
    text + "}\n"
}

impl Context<'_> {
    /// `Foo#bar`, with how the function is compiled unless it is specialised.
    pub fn describe(&self, key: FunctionKey) -> String {
        match key {
            FunctionKey::Generic(body) => {
                format!("{} [generic]", self.world.label(self.program, body))
            }
            FunctionKey::Plain(body) => format!("{} [plain]", self.world.label(self.program, body)),
            FunctionKey::Specialised(id) => {
                self.world.label(self.program, self.analysis.instances[id].body)
            }
        }
    }
}

struct Printer<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    values: FxHashMap<Value, usize>,
    blocks: FxHashMap<BlockId, usize>,
}

impl Printer<'_> {
    fn block(&self, id: BlockId, text: &mut String) -> std::fmt::Result {
        let block = &self.function.blocks[id];
        let params: Vec<String> =
            block.params.iter().map(|&param| self.definition(param)).collect();
        let params =
            if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
        writeln!(
            text,
            "b{}{params}:{}",
            self.blocks[&id],
            if block.is_cold { " cold" } else { "" }
        )?;
        for inst in &block.insts {
            writeln!(
                text,
                "  {} = {}({})",
                self.definition(inst.dest),
                self.op(inst),
                self.list(&inst.args)
            )?;
        }
        match &block.exit {
            Exit::Jump(target, args) => {
                writeln!(text, "  jump b{}({})", self.blocks[target], self.list(args))
            }
            Exit::Branch { test, args, then, otherwise } => {
                let (then, otherwise) = (self.blocks[then], self.blocks[otherwise]);
                writeln!(
                    text,
                    "  if {}({}) b{then} else b{otherwise}",
                    self.test(*test),
                    self.list(args)
                )
            }
            Exit::Return(value) => writeln!(text, "  return {}", self.value(*value)),
            Exit::Unreachable => writeln!(text, "  unreachable"),
        }
    }

    fn definition(&self, value: Value) -> String {
        let info = &self.function.values[value];
        match info.proof {
            _ if info.is_double => format!("{}: double", self.value(value)),
            Proof::ANY => self.value(value),
            proof => format!("{}: {}", self.value(value), proof.describe(self.context)),
        }
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn name(&self, name: Name) -> String {
        self.context.program.names.text(name).into_owned()
    }

    fn value(&self, value: Value) -> String {
        let Context { world, program, .. } = self.context;
        if let Some(number) = self.function.double_of(value) {
            return format!("{number:?}");
        }
        match self.function.const_of(value) {
            None => self.values.get(&value).map_or("?".to_owned(), |number| format!("v{number}")),
            Some(Const::Immediate(layout::NIL)) => "nil".to_owned(),
            Some(Const::Immediate(layout::TRUE)) => "true".to_owned(),
            Some(Const::Immediate(layout::FALSE)) => "false".to_owned(),
            Some(Const::Immediate(layout::UNDEFINED)) => "undefined".to_owned(),
            Some(Const::Immediate(word)) => (*word as i64 >> 1).to_string(),
            Some(Const::Raw(word) | Const::Double(word)) => format!("{word:#x}"),
            Some(Const::Symbol(name)) => format!(":{}", self.name(*name)),
            Some(Const::Module(module)) => world.describe(program, *module),
            Some(Const::Found(id) | Const::Premise(id)) => format!("<{}>", self.premise(*id)),
            Some(Const::ScopeOf(id)) => format!("<scope of {}>", self.premise(*id)),
            Some(Const::Body(body)) => format!("<{}>", world.label(program, *body)),
            Some(Const::Bytes(bytes)) => format!("\"{}\"", bytes.escape_ascii()),
            Some(Const::CallSite(None, _)) => "<super>".to_owned(),
            Some(Const::CallSite(Some(name), _) | Const::VariableSite(name)) => {
                format!("<{}>", self.name(*name))
            }
        }
    }

    fn premise(&self, id: PremiseId) -> String {
        let (Premise::Method { name, .. }
        | Premise::Universal { name, .. }
        | Premise::Constant { name, .. }) = self.function.premises[id];
        self.name(name)
    }

    fn op(&self, inst: &Inst) -> String {
        let Context { world, program, .. } = self.context;
        match &inst.op {
            Op::Runtime(name, _) => (*name).to_owned(),
            Op::Primitive(id) | Op::Intrinsic(_, id) => program.primitives[*id].name.clone(),
            Op::Test(test, true) => self.test(*test),
            Op::Test(test, false) => format!("not {}", self.test(*test)),
            Op::CallDirect(key) | Op::HandOver(key) => {
                format!("call {}", self.context.describe(*key))
            }
            Op::FrozenString(text) => format!("frozen \"{}\"", text.bytes.escape_ascii()),
            Op::NewKeywords(_) => "NewKeywords".to_owned(),
            Op::OnceGet(_, slot) => format!("OnceGet {slot}"),
            Op::OnceSet(_, slot) => format!("OnceSet {slot}"),
            Op::NewClosure { body, .. } => format!("new {}", world.label(program, *body)),
            Op::NewObject { class, .. } => format!("new {}", world.describe(program, *class)),
            Op::SlotSet(index, ..) => format!("SlotSet({index})"),
            Op::IvarGet(name) => format!("IvarGet {}", self.name(*name)),
            Op::IvarSet(name) => format!("IvarSet {}", self.name(*name)),
            Op::ModuleVariableGet(name) => format!("ModuleVariableGet {}", self.name(*name)),
            Op::ModuleVariableSet(name) => format!("ModuleVariableSet {}", self.name(*name)),
            Op::GlobalGet(name) => format!("GlobalGet {}", self.name(*name)),
            Op::GlobalSet(name) => format!("GlobalSet {}", self.name(*name)),
            Op::Send(name, _) => format!("send {}", self.name(*name)),
            Op::NewString(text) => format!("new \"{}\"", text.bytes.escape_ascii()),
            Op::Check(proof) => format!("Check {}", proof.describe(self.context)),
            other => format!("{other:?}"),
        }
    }

    fn test(&self, test: Test) -> String {
        let class_name = |class| self.context.world.describe(self.context.program, class);
        match test {
            Test::Is(kinds) => format!("Is {kinds}"),
            Test::Class(class) => format!("Class {}", class_name(class)),
            Test::Guard(region) => {
                format!(
                    "Guard {}",
                    self.function.regions[region].guarded.map(class_name).unwrap_or_default()
                )
            }
            Test::Ready(_) => "Ready".to_owned(),
            Test::Callable(_) => "Callable".to_owned(),
            other => format!("{other:?}"),
        }
    }
}
