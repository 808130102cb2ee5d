//! Lowers the reads and writes of globals, and of the instance variables of classes and modules.

use spinel_frontend::names::Name;

use super::emitter::{below, equal, int, unequal, word};
use super::function::Lowering;
use crate::layout::{self, HeapKind, WORD, global, ivar_site};
use crate::lir::{BinaryOp, Label, Operand, Width};
use crate::proof::{Kinds, Proof};

impl Lowering<'_, '_> {
    pub fn global_get(&mut self, name: Name) -> Operand {
        let site = self.variable_site(name);
        let plain = |this: &mut Self, slow| {
            let record = this.unhooked_global(site, slow);
            let value = this.code.load(record, global::VALUE);
            this.code.require(unequal(value, word(layout::NONE)), slow);
            value
        };
        self.fast_if_hot(plain, |this| this.call_placed("sp_global_get", &[site]))
    }

    /// A global is a root, so it needs no barrier.
    pub fn global_set(&mut self, name: Name, value: Operand) -> Operand {
        let site = self.variable_site(name);
        let plain = |this: &mut Self, slow| {
            let record = this.unhooked_global(site, slow);
            this.code.store(value, record, global::VALUE);
            value
        };
        self.fast_if_hot(plain, |this| this.call_placed("sp_global_set", &[value, site]))
    }

    fn unhooked_global(&mut self, site: Operand, slow: Label) -> Operand {
        let name = self.code.load(site, WORD);
        self.code.require(unequal(name, int(0)), slow);
        let record = self.code.load(name, 0);
        let is_hooked = self.code.load(record, global::IS_HOOKED);
        self.code.require(equal(is_hooked, int(0)), slow);
        record
    }

    pub fn module_variable_get(&mut self, module: Operand, name: Name) -> Operand {
        let site = self.ivar_site(name);
        let cached = |this: &mut Self, miss| {
            let entry = this.module_entry(module, name, site, miss);
            this.code.load(entry, WORD)
        };
        self.fast_if_hot(cached, |this| this.call("sp_ivar_get", &[module, site]))
    }

    pub fn module_variable_set(&mut self, args: &[Operand], name: Name, proof: Proof) -> Operand {
        let (module, value, site) = (args[0], args[1], self.ivar_site(name));
        let cached = |this: &mut Self, miss| {
            let entry = this.module_entry(module, name, site, miss);
            this.require_unfrozen(module, miss);
            this.code.store(value, entry, WORD);
            this.write_barrier(module, value, proof);
            value
        };
        self.fast_if_hot(cached, |this| this.call_placed("sp_ivar_set", &[module, value, site]))
    }

    /// The name and value at the position in the module's table that the site has cached.
    fn module_entry(&mut self, module: Operand, name: Name, site: Operand, miss: Label) -> Operand {
        self.require_pointer(module, Kinds::ALL, miss);
        let is_module = self.has_heap_kind(module, HeapKind::Module);
        self.code.require(is_module, miss);
        let index = self.code.load(site, ivar_site::INDEX);
        let used = self.code.load_narrow(Width::Int, module, layout::module::VARIABLE_COUNT);
        self.code.require(below(index, used), miss);
        let entries = self.code.load(module, layout::module::VARIABLES);
        let offset = self.code.binary(BinaryOp::ShiftLeft, index, int(4));
        let entry = self.code.binary(BinaryOp::Add, entries, offset);
        let has_name = equal(self.code.load(entry, 0), self.symbol(name));
        self.code.require(has_name, miss);
        entry
    }
}
