#![allow(dead_code, reason = "each test file uses some of these")]

use std::fs;
use std::path::Path;

use spinel_frontend::hir::{print_body, verify};
use spinel_frontend::program::Program;
use spinel_frontend::{Entry, Request, load};

fn primitives_only() -> Request {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/primitives");
    let tables = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let primitive_tables = tables.map(|path| fs::read_to_string(path).unwrap()).collect();
    Request { primitive_tables, ..Request::default() }
}

pub fn request(path: &str, source: impl AsRef<[u8]>) -> Request {
    let entry = Entry { path: path.to_owned(), source: source.as_ref().to_vec() };
    Request { entry: Some(entry), ..primitives_only() }
}

pub fn core_request(source: &str) -> Request {
    Request { core_files: vec![("test.rb".to_owned(), source.into())], ..primitives_only() }
}

pub fn program(request: &Request) -> Program {
    let program = load(request).unwrap();
    verify(&program).unwrap();
    program
}

pub fn print(program: &Program) -> String {
    program.bodies.ids().map(|id| print_body(program, id)).collect::<Vec<_>>().join("\n")
}

pub fn hir(source: &str) -> String {
    print(&program(&request("test.rb", source)))
}

pub fn core_hir(source: &str) -> String {
    print(&program(&core_request(source)))
}

pub fn errors(request: &Request) -> String {
    let diagnostics = load(request).err().expect("loading should fail");
    diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect::<Vec<_>>().join("\n\n")
}
