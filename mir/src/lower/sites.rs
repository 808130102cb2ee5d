//! The inline caches of a function: `SpSite`.

use rustc_hash::FxHashMap;
use spinel_frontend::hir::BodyId;
use spinel_frontend::names::Name;

use super::function::Lowering;
use super::unit::{NULL, Table, UnitBuilder, optional};
use crate::Context;
use crate::decisions::Decision;
use crate::layout::SITE_WORDS;
use crate::lir::{Address, Operand};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Call(Name, u64),
    InstanceVariable(Name),
}

/// Most sites of an optimised function are on its cold paths, where one for each purpose is enough.
pub(super) struct Sites {
    may_share: bool,
    shared: FxHashMap<Purpose, Address>,
}

impl Sites {
    pub fn new(context: &Context, body: BodyId) -> Sites {
        let may_share = context.allows(Decision::ShareCaches, body, context.body(body).span);
        Sites { may_share, shared: FxHashMap::default() }
    }
}

impl Lowering<'_, '_> {
    /// A `super` has no name, and its cache has room for one method.
    pub fn call_site(&mut self, name: Option<Name>, flags: u64) -> Operand {
        match name {
            Some(name) => self.site(Purpose::Call(name, flags)),
            None => Operand::Address(self.unit.new_site(None, 0)),
        }
    }

    pub fn ivar_site(&mut self, name: Name) -> Operand {
        self.site(Purpose::InstanceVariable(name))
    }

    /// For a constant or a global.
    pub fn variable_site(&mut self, name: Name) -> Operand {
        Operand::Address(self.unit.new_site(Some(name), 0))
    }

    fn site(&mut self, purpose: Purpose) -> Operand {
        let mut add = || match purpose {
            Purpose::Call(name, flags) => self.unit.new_site(Some(name), flags),
            Purpose::InstanceVariable(name) => self.unit.new_site(Some(name), 0),
        };
        Operand::Address(if self.sites.may_share && self.code.is_cold() {
            *self.sites.shared.entry(purpose).or_insert_with(add)
        } else {
            add()
        })
    }
}

impl UnitBuilder<'_> {
    fn new_site(&mut self, name: Option<Name>, flags: u64) -> Address {
        let name = name.map(|name| self.name(name));
        let key = name.map(|name| Address { offset: name.offset + flags as u32, ..name });
        self.append(Table::Keys, &[optional(key)]);
        self.append(Table::Sites, &[NULL; SITE_WORDS])
    }
}
