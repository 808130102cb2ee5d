//! What the bodies of one text share: their descriptors, names and literals.

use std::collections::HashMap;
use std::ptr;

use spinel_frontend::hir::{Body, BodyId, Literal, ParamKind};
use spinel_frontend::ids::IdVec;
use spinel_frontend::names::Name;
use spinel_frontend::program::Program;

use crate::abi::{self, Value};
use crate::assembler::Assembler;

pub struct Unit<'a> {
    pub program: &'a Program,
    pub bodies: IdVec<BodyId, *mut abi::Body>,
    functions: HashMap<&'a str, usize>,
    names: HashMap<Name, *const abi::Name>,
}

impl<'a> Unit<'a> {
    pub fn new(program: &'a Program, operations: &[(&'a str, &abi::Operation)]) -> Self {
        let functions = operations.iter().map(|(name, entry)| (*name, entry.function)).collect();
        Self { program, bodies: IdVec::default(), functions, names: HashMap::new() }
    }

    /// Makes every body ready to run, and returns `main`.
    pub fn assemble(&mut self, main: BodyId) -> *const abi::Body {
        let program = self.program;
        let path = new_name(program.files[program.bodies[main].file].path.as_bytes());
        // A body comes after its parent.
        for body in program.bodies.values() {
            let description = self.describe(body, path);
            self.bodies.push(unsafe { abi::sp_new_interpreted_body(&description) });
        }
        for id in program.bodies.ids() {
            let code = Assembler::new(self, id).assemble();
            unsafe { abi::sp_set_interpreted_code(self.bodies[id], &code) };
        }
        self.bodies[main]
    }

    fn describe(&mut self, body: &Body, path: *const abi::Name) -> abi::Body {
        let params = &body.params;
        abi::Body {
            code: 0,
            name: self.name(body.name),
            path,
            parent: body.parent.map_or(ptr::null(), |parent| self.bodies[parent]),
            params: self.params(params.described()),
            kind: body.kind as u16,
            flags: body.runtime_flags(false) as u16,
            line: body.span.line,
            required_count: params.required.len() as u32,
            optional_count: params.optional.len() as u32,
            post_count: params.post.len() as u32,
            keyword_count: params.keywords.len() as u32,
            reflected_count: params.reflected.len() as u32,
            capture_count: body.captures.len() as u32,
            owner: abi::NONE,
        }
    }

    fn params(
        &mut self,
        params: impl Iterator<Item = (ParamKind, Option<Name>)>,
    ) -> *const abi::Param {
        let params = params.map(|(kind, name)| abi::Param {
            kind: kind as u64,
            name: name.map_or(ptr::null(), |name| self.name(name)),
        });
        leak(params.collect())
    }

    pub fn function(&self, name: &str) -> usize {
        self.functions[name]
    }

    pub fn name(&mut self, name: Name) -> *const abi::Name {
        *self.names.entry(name).or_insert_with(|| new_name(self.program.names.bytes(name)))
    }

    pub fn symbol(&mut self, name: Name) -> Value {
        unsafe { (*self.name(name)).symbol }
    }

    pub fn literal(&mut self, literal: &Literal) -> Value {
        let value = match literal {
            Literal::Nil => abi::NIL,
            Literal::True => abi::TRUE,
            Literal::False => abi::FALSE,
            Literal::Undefined => abi::UNDEFINED,
            Literal::Fixnum(number) => (number << 1 | 1) as Value,
            Literal::Symbol(name) => self.symbol(*name),
            Literal::Builtin(builtin) => {
                return unsafe {
                    *(&raw const abi::sp_builtins).cast::<Value>().add(*builtin as usize)
                };
            }
            Literal::Float(number) => abi::sp_box_float(*number),
            Literal::Bignum(digits) => unsafe {
                abi::sp_bignum_literal(digits.as_ptr(), digits.len())
            },
            Literal::FrozenString(text) => unsafe {
                let bytes = leak(text.bytes.to_vec());
                abi::sp_frozen_literal(bytes, text.bytes.len(), text.encoding.into())
            },
        };
        unsafe { abi::sp_keep_for_good(value) }
    }
}

pub fn new_name(text: &[u8]) -> *const abi::Name {
    let text = abi::Text { bytes: leak(text.to_vec()), size: text.len() };
    let name = leak(vec![abi::Name { symbol: abi::NONE, text }]);
    unsafe { abi::sp_intern_names(name, 1) };
    name
}

pub fn leak<T>(items: Vec<T>) -> *mut T {
    Box::leak(items.into_boxed_slice()).as_mut_ptr()
}
