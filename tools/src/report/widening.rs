//! The parameters and results that inference could not type, and why.

use spinel_frontend::hir::{BodyId, BodyKind, Var};
use spinel_infer::analysis::InstanceId;

use super::{Note, Report};

impl Report<'_> {
    pub fn widenings(&self) -> Vec<Note> {
        let methods =
            self.instances.keys().filter(|&&body| self.body(body).kind == BodyKind::Method);
        methods.flat_map(|&body| self.widenings_of(body)).collect()
    }

    /// Why a variable is untyped, and what to change.
    pub fn causes(&self, instance: InstanceId, var: Var) -> Vec<String> {
        let causes = self.explainer().explain(instance, var);
        let steps = causes
            .iter()
            .map(|cause| format!("because {}: {}", self.place(cause.body, cause.span), cause.text));
        steps
            .chain(causes.iter().filter_map(|cause| cause.help).map(|help| format!("help: {help}")))
            .collect()
    }

    fn widenings_of(&self, id: BodyId) -> Vec<Note> {
        let (body, explainer, label) = (self.body(id), self.explainer(), self.label(id));
        let note = |message, (instance, var)| Note {
            place: self.place(id, body.span),
            message,
            details: self.causes(instance, var),
        };
        let mut notes = Vec::new();
        for (index, var) in body.params.slots().enumerate() {
            let untyped = self
                .instances_of(id)
                .find(|(_, instance)| explainer.analysis.types.has_any(instance.slots[index]));
            let name =
                body.vars[var].map_or_else(|| (index + 1).to_string(), |name| self.name(name));
            notes.extend(untyped.map(|(instance, _)| {
                note(format!("parameter {name} of {label} is untyped"), (instance, var))
            }));
        }
        let mut instances = self.instances_of(id).filter(|_| self.name(body.name) != "initialize");
        let returned = instances.find_map(|(instance, _)| explainer.returned(instance));
        notes.extend(
            returned.map(|holder| note(format!("the result of {label} is untyped"), holder)),
        );
        notes
    }
}
