//! Constants. A lookup takes every definition that it could meet, and none hides another.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind};
use spinel_frontend::names::Name;

use super::modules::ModuleId;
use super::places::Place;
use super::solver::Solver;
use super::values::{Atom, Value};

const OBJECT: ModuleId = ModuleId::of(Builtin::Object);

impl Solver<'_> {
    pub fn define_builtin_constants(&mut self) {
        for &builtin in Builtin::ALL.iter().filter(|&&builtin| builtin != Builtin::Core) {
            let module = self.values.one(Atom::Module(ModuleId::of(builtin)));
            if let Some(name) = self.program.names.find(builtin.name()) {
                self.join(Place::Constant(OBJECT, Some(name)), module);
            }
        }
    }

    /// The class bodies around the current body, innermost first.
    fn class_bodies(&self) -> Vec<BodyId> {
        let bodies = &self.program.bodies;
        let around = std::iter::successors(Some(self.current_body), |&id| bodies[id].parent);
        around.filter(|&id| bodies[id].kind == BodyKind::Class).collect()
    }

    /// Where `base::Name = ...` defines, or with no base a plain `Name = ...`.
    pub fn containers(&mut self, base: Option<Value>) -> Vec<ModuleId> {
        let innermost = self.class_bodies().first().map(|&body| self.read(Place::Home(body)));
        base.or(innermost).map_or(vec![OBJECT], |modules| self.modules_in(modules))
    }

    /// `base::name`, or with no base `name` in the current body.
    pub fn constant(&mut self, base: Option<Value>, name: Name) -> Value {
        if !self.is_ready(name) {
            return Value::NONE;
        }
        let scopes = base.unwrap_or_else(|| {
            let bodies = self.class_bodies();
            let homes: Vec<Value> = bodies.iter().map(|&id| self.read(Place::Home(id))).collect();
            self.values.union_all(homes)
        });
        let mut starts = self.modules_in(scopes);
        starts.extend(starts.clone().iter().filter_map(|&module| self.modules.attached(module)));
        starts.push(OBJECT);
        let mut found: Vec<Value> =
            starts.into_iter().map(|start| self.inherited_constant(start, name)).collect();
        let is_own = !self.program.is_core(self.current_body);
        if is_own && self.is_overridden(self.program.names.find("const_missing")) {
            found.push(Value::UNKNOWN);
        }
        self.values.union_all(found)
    }

    fn inherited_constant(&mut self, start: ModuleId, name: Name) -> Value {
        let ancestors = self.ancestors(start);
        let found: Vec<Value> =
            ancestors.iter().map(|&module| self.own_constant(module, name)).collect();
        self.values.union_all(found)
    }

    pub fn own_constant(&mut self, module: ModuleId, name: Name) -> Value {
        let named = self.read(Place::Constant(module, Some(name)));
        let computed = self.read(Place::Constant(module, None));
        self.values.union(named, computed)
    }

    /// None stands for any name.
    pub fn set_constant(&mut self, containers: &[ModuleId], name: Option<Name>, value: Value) {
        for &container in containers {
            self.join(Place::Constant(container, name), value);
        }
    }
}
