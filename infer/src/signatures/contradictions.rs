//! Warns where inference sees a value that its signature rules out.
//!
//! Inference may see more classes than can occur, so a warning needs all of them to be wrong.
//! It also sees only nil in a container whose contents it has missed, so nil counts only where it
//! is written out.

use std::collections::{BTreeMap, BTreeSet};

use spinel_frontend::Diagnostic;
use spinel_frontend::hir::{Body, BodyId, Exit, Instr, Keywords, Literal, Op, Span, Var};
use spinel_frontend::program::{FileId, Program};

use super::{Choice, Declared, Place, Signatures};
use crate::analysis::{Analysis, Instance, InstanceId, Kind, Type};
use crate::world::{ClassId, ClassKind, World};

struct Checker<'a> {
    signatures: &'a Signatures,
    program: &'a Program,
    world: &'a World,
    analysis: &'a Analysis,
    /// In the order of the source, and once each however many instances show them.
    warnings: BTreeMap<(FileId, u32, String), Diagnostic>,
}

impl Signatures {
    /// What is wrong with the signatures, and where the program contradicts them.
    pub fn warnings(
        &self,
        program: &Program,
        world: &World,
        analysis: &Analysis,
    ) -> Vec<Diagnostic> {
        let mut warnings: Vec<Diagnostic> =
            self.flaws.iter().map(|(place, why)| self.warning(place, why.clone())).collect();
        let mut checker =
            Checker { signatures: self, program, world, analysis, warnings: BTreeMap::new() };
        if !self.methods.is_empty() {
            analysis.instances.values().for_each(|instance| checker.check_instance(instance));
        }
        warnings.extend(checker.variable_warnings());
        warnings.extend(checker.warnings.into_values());
        warnings
    }
}

impl Checker<'_> {
    fn check_instance(&mut self, instance: &Instance) {
        let body = &self.program.bodies[instance.body];
        if self.program.files[body.file].is_core {
            return;
        }
        for ((block, index), arms) in &instance.sites {
            let Some(instr) = body.blocks[*block].instrs.get(*index as usize) else { continue };
            for callee in arms.iter().filter_map(|arm| arm.instance) {
                self.check_call(instance.body, instr, callee);
            }
        }
        let Some(signature) = self.signatures.methods.get(&instance.body) else { return };
        if let Some(clash) = self.clash(&signature.result, instance.result, returns_nil(body)) {
            let message = format!("the result of `{}` {clash}", self.label(instance.body));
            self.warn(instance.body, body.span, message, &signature.place);
        }
    }

    /// Looks through one method of the core library, as `new` is to `initialize`.
    fn check_call(&mut self, caller: BodyId, call: &Instr, callee: InstanceId) {
        let instances = &self.analysis.instances;
        let callee = &instances[callee];
        let is_core = self.program.files[self.program.bodies[callee.body].file].is_core;
        let beyond = callee.callees().filter(|_| is_core).map(|id| &instances[id]);
        for target in beyond.chain([callee]) {
            let Some(signature) = self.signatures.methods.get(&target.body) else { continue };
            let body = &self.program.bodies[target.body];
            for ((var, declared), &given) in
                body.params.slots().zip(&signature.slots).zip(&target.slots)
            {
                let Some(clash) =
                    self.clash(declared, given, passes_nil(&self.program.bodies[caller], call))
                else {
                    continue;
                };
                let name =
                    body.vars[var].map(|name| self.program.names.text(name)).unwrap_or_default();
                let message =
                    format!("the argument `{name}` of `{}` {clash}", self.label(target.body));
                self.warn(caller, call.span, message, &signature.place);
            }
        }
    }

    fn variable_warnings(&self) -> Vec<Diagnostic> {
        let variables = self.signatures.variables.iter();
        let warnings = variables.filter_map(|(&(class, name), signature)| {
            let clash = self.clash(
                &signature.declared,
                *self.analysis.variables.get(&(class, name))?,
                false,
            )?;
            let message = format!("`{}` {clash}", self.program.names.text(name));
            Some(self.signatures.warning(&signature.place, message))
        });
        warnings.collect()
    }

    fn warn(&mut self, body: BodyId, span: Span, message: String, signature: &Place) {
        let file = self.program.bodies[body].file;
        let place = Diagnostic::at(&self.program.files[file], span, message.clone());
        let notes = vec![self.signatures.note(signature)];
        self.warnings
            .insert((file, span.start, message), Diagnostic { notes, is_warning: true, ..place });
    }

    /// "is X, but is declared Y", if no value of the type can be as declared.
    fn clash(&self, declared: &Declared, seen: Type, is_nil_written: bool) -> Option<String> {
        let choices = declared.as_ref()?;
        let kinds = self.analysis.types.kinds(seen);
        let fits = |kind: &Kind| choices.iter().any(|choice| self.may_be(kind.class(), choice));
        let is_unsure = kinds.is_empty() || (kinds == [Kind::Nil] && !is_nil_written);
        if is_unsure || self.analysis.types.has_any(seen) || kinds.iter().any(fits) {
            return None;
        }
        let seen = self.union(kinds.iter().map(|kind| kind.class()));
        Some(format!(
            "is {seen}, but is declared {}",
            self.union(choices.iter().map(|it| it.class))
        ))
    }

    /// A module may be mixed into a class of the user's where the class table does not show it.
    fn may_be(&self, class: ClassId, choice: &Choice) -> bool {
        let classes = &self.world.classes;
        self.world.ancestors(class).contains(&choice.class)
            || (classes[choice.class].kind == ClassKind::Module && !classes[class].is_core)
    }

    fn union(&self, classes: impl Iterator<Item = ClassId>) -> String {
        let spell = |class| match self.world.describe(self.program, class).as_str() {
            "NilClass" => "nil".to_owned(),
            "TrueClass" => "true".to_owned(),
            "FalseClass" => "false".to_owned(),
            name => name.to_owned(),
        };
        Vec::from_iter(classes.map(spell).collect::<BTreeSet<_>>()).join(" | ")
    }

    fn label(&self, body: BodyId) -> String {
        self.world.label(self.program, body)
    }
}

fn passes_nil(body: &Body, instr: &Instr) -> bool {
    let Op::Call(call) = &instr.op else { return false };
    let named = match &call.args.keywords {
        Keywords::Named(pairs) => &pairs[..],
        _ => &[],
    };
    let mut args = call.args.positional.iter().chain(named.iter().map(|(_, var)| var));
    args.any(|&var| is_nil_literal(body, var))
}

fn returns_nil(body: &Body) -> bool {
    body.blocks.values().all(|block| match block.exit {
        Exit::Return(var) => is_nil_literal(body, var),
        _ => true,
    })
}

fn is_nil_literal(body: &Body, var: Var) -> bool {
    let instrs = body.blocks.values().flat_map(|block| &block.instrs);
    let mut writes = instrs.filter(|instr| instr.dest == Some(var)).peekable();
    writes.peek().is_some() && writes.all(|instr| matches!(instr.op, Op::Literal(Literal::Nil)))
}
