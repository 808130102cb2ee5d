//! The linker's names for things. Those of the core library do not depend on the program.

use spinel_frontend::hir::BodyId;
use spinel_frontend::program::FileId;

use crate::Context;
use crate::ir::FunctionKey;

/// Keeps symbols short. The numbers after it keep them distinct.
const MAX_NAME_LENGTH: usize = 48;

fn identifier(text: &[u8]) -> String {
    text.iter().map(|&byte| if byte.is_ascii_alphanumeric() { byte as char } else { '_' }).collect()
}

fn file_tag(context: &Context, id: FileId) -> String {
    let file = &context.program.files[id];
    match context.program.entry {
        Some(entry) if !file.is_core => format!("file{}", id.0 - entry.0),
        _ => format!("core_{}", identifier(file.path.trim_end_matches(".rb").as_bytes())),
    }
}

fn body_tag(context: &Context, id: BodyId) -> String {
    let file = context.body(id).file;
    format!("{}_{}", file_tag(context, file), id.0 - context.program.files[file].bodies.start)
}

pub fn body_symbol(context: &Context, body: BodyId) -> String {
    format!("sp_body_{}", body_tag(context, body))
}

pub fn function_symbol(context: &Context, key: FunctionKey) -> String {
    let (body, suffix) = match key {
        FunctionKey::Generic(body) => (body, String::new()),
        FunctionKey::Plain(body) => (body, "_plain".to_owned()),
        FunctionKey::Specialised(id) => {
            let instance = &context.analysis.instances[id];
            (instance.body, format!("_for{}", instance.serial))
        }
    };
    let label = context.world.label(context.program, body);
    let name = if context.is_core(body) {
        context.program.names.bytes(context.body(body).name)
    } else {
        label.as_bytes()
    };
    let name = identifier(&name[..name.len().min(MAX_NAME_LENGTH)]);
    format!("rb_{name}_{}{suffix}", body_tag(context, body))
}

/// What profilers and debuggers call a function: its Ruby name, and what makes that unique.
pub fn profile_name(context: &Context, key: FunctionKey) -> String {
    let body = key.body(context);
    let is_safe = |character: char| {
        character == ' ' || (character.is_ascii_graphic() && !"\"\\@;".contains(character))
    };
    let label =
        context.world.label(context.program, body).replace(|character| !is_safe(character), "_");
    let variant = match key {
        FunctionKey::Generic(_) => "generic".to_owned(),
        FunctionKey::Plain(_) => "plain".to_owned(),
        FunctionKey::Specialised(id) => format!("copy {}", context.analysis.instances[id].serial),
    };
    format!("{label} [{} {variant}]", body_tag(context, body))
}
