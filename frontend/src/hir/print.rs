//! HIR as text, for dumps and tests.

use super::{
    Args, Body, BodyId, Call, CallStyle, Exit, HandlerKind, Instr, Keywords, Literal, Op,
    OpenTarget, Spread, Target, Text, Var,
};
use crate::names::Name;
use crate::program::Program;

pub fn print_body(program: &Program, id: BodyId) -> String {
    let body = &program.bodies[id];
    let printer = Printer { program, body };
    let mut lines = vec![format!("{id}: {}", printer.heading())];
    for (id, handler) in body.handlers.iter() {
        let kind = match handler.kind {
            HandlerKind::Rescue => "rescue".to_owned(),
            HandlerKind::Ensure => "ensure".to_owned(),
            HandlerKind::Catch(tag) => format!("catch {}", printer.var(tag)),
        };
        let parent = handler.parent.map(|parent| format!(" in {parent}")).unwrap_or_default();
        let dest = printer.var(handler.dest);
        lines.push(format!("{id}{parent}: {kind} -> {}({dest})", handler.target));
    }
    for (id, block) in body.blocks.iter() {
        let handler = block.handler.map(|handler| format!(" in {handler}")).unwrap_or_default();
        lines.push(format!("{id}{handler}:"));
        lines.extend(block.instrs.iter().map(|instr| format!("  {}", printer.instr(instr))));
        lines.push(format!("  {}", printer.exit(&block.exit)));
    }
    lines.join("\n") + "\n"
}

struct Printer<'a> {
    program: &'a Program,
    body: &'a Body,
}

impl Printer<'_> {
    fn name(&self, name: Name) -> String {
        self.program.names.text(name).into_owned()
    }

    fn var(&self, var: Var) -> String {
        match self.body.vars[var] {
            Some(name) => format!("{}'{}", self.name(name), var.0),
            None => var.to_string(),
        }
    }

    fn vars(&self, vars: &[Var]) -> String {
        vars.iter().map(|&var| self.var(var)).collect::<Vec<_>>().join(", ")
    }

    fn heading(&self) -> String {
        let Body { kind, name, params, captures, .. } = self.body;
        let marked = |mark: &str, var: &Var| format!("{mark}{}", self.var(*var));
        let mut list: Vec<String> = params.required.iter().map(|var| marked("", var)).collect();
        list.extend(params.optional.iter().map(|var| marked("?", var)));
        list.extend(params.rest.iter().map(|var| marked("*", var)));
        list.extend(params.post.iter().map(|var| marked("", var)));
        list.extend(
            params
                .keywords
                .iter()
                .map(|keyword| marked(if keyword.required { ":" } else { "?:" }, &keyword.var)),
        );
        list.extend(params.keyword_rest.iter().map(|var| marked("**", var)));
        list.extend(params.refuses_keywords.then(|| "**nil".to_owned()));
        list.extend(params.forwards.then(|| "...".to_owned()));

        let mut words = vec![format!("{kind:?} {}({})", self.name(*name), list.join(", "))];
        words.extend(params.spreads.then(|| "spreads".to_owned()));
        words.extend(params.packs.then(|| "packs".to_owned()));
        words.extend((!captures.is_empty()).then(|| format!("captures {}", self.vars(captures))));
        words.extend(self.body.declares.map(|role| format!("declares {}", self.name(role))));
        words.join(" ")
    }

    fn instr(&self, instr: &Instr) -> String {
        match instr.dest {
            Some(dest) => format!("{} = {}", self.var(dest), self.op(&instr.op)),
            None => self.op(&instr.op),
        }
    }

    fn op(&self, op: &Op) -> String {
        let var = |var: &Var| self.var(*var);
        let name = |name: &Name| self.name(*name);
        match op {
            Op::Literal(literal) => self.literal(literal),
            Op::Copy(source) => var(source),
            Op::SelfValue => "self".to_owned(),
            Op::BlockValue => "block".to_owned(),
            Op::Scope => "scope".to_owned(),
            Op::IsLambda => "is_lambda".to_owned(),
            Op::CallerFrame => "caller_frame".to_owned(),
            Op::NewCell(value) => format!("new_cell {}", var(value)),
            Op::CellGet(cell) => format!("cell_get {}", var(cell)),
            Op::CellSet { cell, value } => format!("cell_set {}, {}", var(cell), var(value)),
            Op::Closure { body, captures, is_lambda } => {
                let kind = if *is_lambda { "lambda" } else { "proc" };
                format!("{kind} {body} [{}]", self.vars(captures))
            }
            Op::NewString(text) => format!("new_string {}", quote(text)),
            Op::NewArray(items) => format!("[{}]", self.vars(items)),
            Op::Concat(parts) => format!("concat {}", self.vars(parts)),
            Op::OnceGet(slot) => format!("once_get {slot}"),
            Op::OnceSet(slot, value) => format!("once_set {slot}, {}", var(value)),
            Op::IvarGet { object, name: ivar } => {
                format!("ivar_get {}, {}", var(object), name(ivar))
            }
            Op::IvarSet { object, name: ivar, value } => {
                format!("ivar_set {}, {}, {}", var(object), name(ivar), var(value))
            }
            Op::GlobalGet(global) => format!("global_get {}", name(global)),
            Op::GlobalSet(global, value) => format!("global_set {}, {}", name(global), var(value)),
            Op::ConstGet { base, name } => format!("const_get {}", self.path(*base, "::", *name)),
            Op::ConstSet { base, name, value } => {
                format!("const_set {}, {}", self.path(*base, "::", *name), var(value))
            }
            Op::Def { singleton, name, body } => {
                format!("def {} {body}", self.path(*singleton, ".", *name))
            }
            Op::Alias { new, old } => format!("alias {} {}", name(new), name(old)),
            Op::Undef(method) => format!("undef {}", name(method)),
            Op::Open { target, body } => format!("{} {body}", self.open_target(target)),
            Op::Call(call) => self.call(call),
            Op::Primitive(id, args) => {
                format!("%{}({})", self.program.primitives[*id].name, self.vars(args))
            }
        }
    }

    fn literal(&self, literal: &Literal) -> String {
        match literal {
            Literal::Nil => "nil".to_owned(),
            Literal::True => "true".to_owned(),
            Literal::False => "false".to_owned(),
            Literal::Undefined => "undefined".to_owned(),
            Literal::Fixnum(number) => number.to_string(),
            Literal::Bignum(digits) => format!("bignum {digits}"),
            Literal::Float(number) => format!("{number:?}"),
            Literal::Symbol(name) => format!(":{}", self.name(*name)),
            Literal::FrozenString(text) => quote(text),
            Literal::Builtin(builtin) => builtin.name().to_owned(),
        }
    }

    fn path(&self, base: Option<Var>, separator: &str, name: Name) -> String {
        base.map(|base| self.var(base) + separator).unwrap_or_default() + &self.name(name)
    }

    fn open_target(&self, target: &OpenTarget) -> String {
        match *target {
            OpenTarget::Class { base, name, superclass } => {
                let parent = superclass.map(|parent| format!(" < {}", self.var(parent)));
                format!("class {}{}", self.path(base, "::", name), parent.unwrap_or_default())
            }
            OpenTarget::Module { base, name } => format!("module {}", self.path(base, "::", name)),
            OpenTarget::Singleton(object) => format!("class << {}", self.var(object)),
        }
    }

    fn call(&self, call: &Call) -> String {
        let receiver = self.var(call.receiver);
        let head = match call.target {
            Target::Method { name, style, sealed } => {
                let verb = match style {
                    _ if sealed => "sealed",
                    CallStyle::Explicit => "call",
                    CallStyle::Implicit => "fcall",
                    CallStyle::Variable => "vcall",
                };
                format!("{verb} {receiver}.{}", self.name(name))
            }
            Target::Super => format!("super {receiver}"),
            Target::Proc => format!("yield {receiver}"),
            Target::Named { name, public } => {
                let verb = if public { "public_send" } else { "send" };
                format!("{verb} {receiver}.{}", self.var(name))
            }
            Target::Callee(callee) => format!("callee {receiver}.{}", self.var(callee)),
        };
        let mut args = self.args(&call.args);
        args.extend(call.block.map(|block| format!("&{}", self.var(block))));
        let mut words = vec![format!("{head}({})", args.join(", "))];
        words.extend(call.frame.map(|frame| format!("frame {}", self.var(frame))));
        words.extend(call.loads.map(|file| format!("loads {file}")));
        words.join(" ")
    }

    fn args(&self, args: &Args) -> Vec<String> {
        let mut list: Vec<String> = args.positional.iter().map(|&var| self.var(var)).collect();
        match args.spread {
            Spread::None => {}
            Spread::Array(array) => list.push(format!("*{}", self.var(array))),
            Spread::Forwarded => list.push("...".to_owned()),
        }
        match &args.keywords {
            Keywords::None => {}
            Keywords::Named(pairs) => list.extend(
                pairs.iter().map(|&(name, var)| format!("{}: {}", self.name(name), self.var(var))),
            ),
            Keywords::Hash(hash) => list.push(format!("**{}", self.var(*hash))),
        }
        list
    }

    fn exit(&self, exit: &Exit) -> String {
        match *exit {
            Exit::Jump(target) => format!("jump {target}"),
            Exit::Branch { condition, then, otherwise } => {
                format!("branch {}, {then}, {otherwise}", self.var(condition))
            }
            Exit::Return(value) => format!("return {}", self.var(value)),
            Exit::Unwind(token) => format!("unwind {}", self.var(token)),
            Exit::Throw { tag, value, is_break } => {
                let verb = if is_break { "throw_break" } else { "throw_return" };
                format!("{verb} {}, {}", self.var(tag), self.var(value))
            }
            Exit::Unreachable => "unreachable".to_owned(),
        }
    }
}

fn quote(text: &Text) -> String {
    format!("\"{}\"", text.bytes.escape_ascii())
}
