//! Declarations of C functions, which become methods that call them directly.
//!
//! Whether a declaration is one is settled when it runs, because a module may have a method of
//! its own by that name. The conversions are helpers in `runtime/lib/spinel/ffi.rb`.

use ruby_prism::{CallNode, Node};

use super::{Dest, Lowerer, positional};
use crate::foreign::{CType, is_harmless_flag};
use crate::hir::{BodyKind, CallStyle, Literal, Op, ParamKind, Params, Var};
use crate::loader::Manner;
use crate::primitives::{Callee, Crossing};
use crate::program::BUNDLED_FOLDER;
use crate::syntax::{argument_list, is_constant_named, match_node};

struct Function {
    name: String,
    symbol: String,
    params: Vec<CType>,
    result: CType,
}

enum Declaration {
    /// Arguments for the link.
    Link(Vec<String>),
    Function(Function),
    Constant(String),
    Buffer {
        name: String,
        size: i64,
    },
    Reader {
        name: String,
        kind: CType,
        offset: i64,
    },
}

impl Lowerer<'_, '_> {
    /// Gives None for any other call.
    pub(super) fn foreign_declaration(&mut self, node: &CallNode) -> Option<Op> {
        let is_candidate = self.body.hir.kind == BodyKind::Class
            && node.receiver().is_none()
            && node.block().is_none()
            && !self.is_core
            && !self.finder.is_blind();
        if !is_candidate {
            return None;
        }
        let arguments = argument_list(node.arguments());
        let name = String::from_utf8_lossy(node.name().as_slice());
        match &*name {
            "extend" => {
                self.body.extends_ffi_library |= arguments.iter().any(is_ffi_library);
                None
            }
            "attach_function" if self.body.extends_ffi_library => {
                let function = function(&arguments).ok()?;
                Some(self.attach_function(node, &function))
            }
            "ffi_lib" if self.body.extends_ffi_library => None,
            _ => {
                let declaration = declaration(name.strip_prefix("ffi_")?, &arguments)?;
                Some(self.declare(node, declaration))
            }
        }
    }

    /// The ffi gem's form. The library finds the function and defines methods that interpret its
    /// signature. If it reads the types as they are read here, direct methods take their place.
    fn attach_function(&mut self, node: &CallNode, function: &Function) -> Op {
        let module = self.self_value();
        let attach = self.call_on(module, node);
        let result = self.body.emit(attach);
        self.require_conversions();
        let site = i64::from(self.body.id.0) << 32 | i64::from(node.location().start());
        let args = [module, self.symbol_of(&function.name), self.body.integer(site)];
        let (is_claimed, done) = (self.helper("ffi_claim", &args), self.body.new_block());
        self.body.jump_unless(is_claimed, done);
        for singleton in [Some(module), None] {
            self.define(node, singleton, &function.name, function.params.len(), |this, args| {
                let address = this.once(|this| {
                    let site = this.body.integer(site);
                    this.helper_op("ffi_claimed_address", &[site])
                });
                let address = this.body.emit(address);
                this.call_function(function, Some(address), args)
            });
        }
        self.body.continue_in(done);
        Op::Copy(result)
    }

    fn declare(&mut self, node: &CallNode, declaration: Result<Declaration, String>) -> Op {
        let module = self.self_value();
        let own_call = self.call_on(module, node);
        let last_argument = match &own_call {
            Op::Call(call) => call.args.positional.last().copied(),
            _ => None,
        };
        self.require_conversions();
        let name = self.name(node.name());
        let args = [module, self.symbol(name)];
        let (is_own, own) = (self.helper("ffi_has_own?", &args), self.body.new_block());
        let result = self.body.literal(Literal::Nil);
        self.body.jump_if(is_own, own);
        match declaration {
            Ok(declaration) => self.carry_out(node, declaration, last_argument),
            Err(why) => {
                let why = self.frozen_string(why.as_bytes());
                self.perform_helper("ffi_refuse", &[why]);
            }
        }
        self.alternatively(own, |this| this.body.assign(result, own_call));
        Op::Copy(result)
    }

    fn carry_out(&mut self, node: &CallNode, declaration: Declaration, last_argument: Option<Var>) {
        let module = Some(self.self_value());
        match declaration {
            Declaration::Link(arguments) => self.program.foreign.arguments.extend(arguments),
            Declaration::Function(function) => {
                self.program.foreign.has_linked_functions = true;
                self.define(node, module, &function.name, function.params.len(), |this, args| {
                    this.call_function(&function, None, args)
                });
            }
            Declaration::Constant(name) => {
                let value = last_argument.expect("the declaration has two plain arguments");
                let name = self.intern(name);
                self.body.perform(Op::ConstSet { base: None, name, value });
            }
            Declaration::Buffer { name, size } => self.define(node, module, &name, 0, |this, _| {
                this.once(|this| {
                    let size = this.body.integer(size);
                    this.helper_op("ffi_buffer", &[size])
                })
            }),
            Declaration::Reader { name, kind, offset } => {
                self.define(node, module, &name, 1, |this, args| {
                    let args = [args[0], this.symbol_of(kind.0), this.body.integer(offset)];
                    this.helper_op("ffi_read", &args)
                });
            }
        }
    }

    fn require_conversions(&mut self) {
        let path = format!("{BUNDLED_FOLDER}/spinel/ffi.rb");
        let (receiver, require) = (self.self_value(), self.intern("require"));
        let args = positional(&[self.frozen_string(path.as_bytes())]);
        let mut call = self.method_call(receiver, require, CallStyle::Implicit, args);
        call.loads = self.find_whole_feature(&path, Manner::Unconditional);
        self.body.perform(Op::Call(Box::new(call)));
    }

    fn symbol_of(&mut self, text: &str) -> Var {
        let name = self.intern(text);
        self.symbol(name)
    }

    /// Defines a method with `arity` required parameters.
    fn define(
        &mut self,
        node: &CallNode,
        singleton: Option<Var>,
        name: &str,
        arity: usize,
        lower: impl FnOnce(&mut Self, &[Var]) -> Op,
    ) {
        let (name, scope) = (self.intern(name), self.body.scope);
        let built = self.body_in_scope(BodyKind::Method, scope, &node.location(), name, |this| {
            let params: Vec<Var> = (0..arity).map(|_| this.body.new_var()).collect();
            this.body.hir.params = Params {
                required: params.clone(),
                reflected: vec![(ParamKind::Required, None); arity],
                ..Params::default()
            };
            let result = lower(this, &params);
            this.finish(result, Dest::Return);
        });
        self.body.perform(Op::Def { singleton, name, body: built.id });
    }

    /// Calls the function at `address`, or with none by its symbol.
    fn call_function(&mut self, function: &Function, address: Option<Var>, given: &[Var]) -> Op {
        let typed = || function.params.iter().zip(given);
        let passed: Vec<Var> = typed()
            .map(|(kind, &value)| self.helper(&format!("ffi_pass_{}", kind.0), &[value]))
            .collect();

        let callee = address.map_or(Callee::Symbol(function.symbol.clone()), |_| Callee::Address);
        let params = function.params.iter().map(|kind| kind.crossing());
        let params = address.map(|_| Crossing::Integer).into_iter().chain(params).collect();
        let result = function.result.crossing();
        let id = self.program.primitives.add_foreign(callee, params, result);
        let operands = address.into_iter().chain(passed.iter().copied()).collect();
        let returned = self.body.emit(Op::Primitive(id, operands));
        if address.is_some() {
            self.perform_primitive("ffi_save_errno", &[]);
        }

        let result = self.helper(&format!("ffi_take_{}", function.result.0), &[returned]);
        for ((kind, &value), lent) in
            typed().zip(passed).filter(|((kind, _), _)| kind.lends_memory())
        {
            let args = [self.symbol_of(kind.0), value, lent];
            self.perform_helper("ffi_take_back", &args);
        }
        Op::Copy(result)
    }
}

fn is_ffi_library(node: &Node) -> bool {
    node.as_constant_path_node().is_some_and(|path| {
        path.name().is_some_and(|name| name.as_slice() == b"Library")
            && path.parent().is_some_and(|parent| is_constant_named(&parent, b"FFI"))
    })
}

/// `form` is what follows `ffi_`. Gives None if no declaration has that name.
fn declaration(form: &str, arguments: &[Node]) -> Option<Result<Declaration, String>> {
    let declaration = match form {
        "lib" => libraries(arguments),
        "cflags" => flags(arguments),
        "func" => function(arguments).map(Declaration::Function),
        "const" => constant(arguments),
        "buffer" => {
            name_and_number(arguments).map(|(name, size)| Declaration::Buffer { name, size })
        }
        _ => {
            let kind = CType::named(form.strip_prefix("read_")?)?;
            let reader = |(name, offset)| Declaration::Reader { name, kind, offset };
            name_and_number(arguments).map(reader)
        }
    };
    Some(declaration.map_err(|why| format!("ffi_{form}: {why}")))
}

fn libraries(arguments: &[Node]) -> Result<Declaration, String> {
    let argument = |node| match text(node)? {
        path if path.contains('/') => harmless(&path),
        file if file.contains(".so") || file.ends_with(".a") => Ok(format!("-l:{file}")),
        name => harmless(&format!("-l{name}")),
    };
    arguments.iter().map(argument).collect::<Result<_, _>>().map(Declaration::Link)
}

fn flags(arguments: &[Node]) -> Result<Declaration, String> {
    let texts: Vec<String> = arguments.iter().map(text).collect::<Result<_, _>>()?;
    let words = texts.iter().flat_map(|text| text.split_whitespace());
    words.map(harmless).collect::<Result<_, _>>().map(Declaration::Link)
}

fn harmless(flag: &str) -> Result<String, String> {
    match is_harmless_flag(flag) {
        true => Ok(flag.to_owned()),
        false => Err(format!("a source file may not pass `{flag}`; build with --link instead")),
    }
}

fn function(arguments: &[Node]) -> Result<Function, String> {
    let (name, symbol, params, result) = match arguments {
        [name, params, result] => (name, name, params, result),
        [name, symbol, params, result] => (name, symbol, params, result),
        _ => return Err("expected a name, an Array of types and a type".to_owned()),
    };
    let params = params.as_array_node().ok_or("the parameters must be an Array literal")?;
    let params = params.elements().iter().map(|node| c_type(&node)).collect::<Result<_, _>>()?;
    let function =
        Function { name: text(name)?, symbol: text(symbol)?, params, result: c_type(result)? };
    let is_identifier = function.symbol.starts_with(|first: char| !first.is_ascii_digit())
        && function.symbol.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_identifier {
        Err(format!("`{}` is not the name of a C function", function.symbol))
    } else if function.params.iter().any(|kind| kind.crossing() == Crossing::Void) {
        Err("a parameter cannot be :void".to_owned())
    } else if !function.result.can_be_returned() {
        Err(format!("a result cannot be :{}", function.result.0))
    } else {
        Ok(function)
    }
}

fn constant(arguments: &[Node]) -> Result<Declaration, String> {
    let is_plain =
        |node: &Node| !matches!(node, Node::SplatNode { .. } | Node::KeywordHashNode { .. });
    match arguments {
        [name, value] if is_plain(value) => match text(name)? {
            name if name.starts_with(char::is_uppercase) => Ok(Declaration::Constant(name)),
            name => Err(format!("`{name}` is not the name of a constant")),
        },
        _ => Err("expected a name and a value".to_owned()),
    }
}

fn name_and_number(arguments: &[Node]) -> Result<(String, i64), String> {
    let [name, number] = arguments else { return Err("expected a name and a number".to_owned()) };
    let number = number.as_integer_node().and_then(|node| node.value().try_into().ok());
    let number = number.filter(|number: &i32| *number >= 0);
    Ok((text(name)?, number.ok_or("expected an Integer literal that is not negative")?.into()))
}

fn c_type(node: &Node) -> Result<CType, String> {
    let name = text(node)?;
    CType::named(&name).ok_or_else(|| format!("there is no type :{name}"))
}

fn text(node: &Node) -> Result<String, String> {
    let owned = |bytes: &[u8]| Ok(String::from_utf8_lossy(bytes).into_owned());
    match_node!(node, {
        as_symbol_node(symbol) => owned(symbol.unescaped()),
        as_string_node(string) => owned(string.unescaped()),
        _ => Err("expected a Symbol or String literal".to_owned()),
    })
}
