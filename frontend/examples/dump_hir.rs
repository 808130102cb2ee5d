//! Prints the HIR of a script, or with no script checks the core library.
//!
//! Usage: `dump_hir RUNTIME_DIR [SCRIPT]`

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use spinel_frontend::{Entry, Request, hir, load};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let runtime = PathBuf::from(arguments.next().ok_or("usage: dump_hir RUNTIME_DIR [SCRIPT]")?);
    let mut request = Request::default();
    for table in fs::read_dir(runtime.join("primitives"))? {
        request.primitive_tables.push(fs::read_to_string(table?.path())?);
    }
    if let Some(path) = arguments.next() {
        request.entry = Some(Entry { source: fs::read(&path)?, path });
    } else {
        let order = fs::read_to_string(runtime.join("core/load_order.txt"))?;
        for path in order.lines().filter(|line| line.ends_with(".rb")) {
            request.core_files.push((path.to_owned(), fs::read(runtime.join("core").join(path))?));
        }
    }
    match load(&request) {
        Ok(program) => {
            program.bodies.ids().for_each(|id| println!("{}", hir::print_body(&program, id)))
        }
        Err(diagnostics) => diagnostics.iter().for_each(|why| eprintln!("{}", why.render(false))),
    }
    Ok(())
}
