//! The `spinel` command.

mod arguments;
mod compile;

use std::process::ExitCode;

use spinel_pipeline::SourceErrors;

fn main() -> ExitCode {
    let arguments = arguments::Arguments::read();
    spinel_pipeline::with_threads(|| compile::run(&arguments)).unwrap_or_else(|error| {
        match error.downcast_ref::<SourceErrors>() {
            Some(errors) => eprintln!("{errors}"),
            None => eprintln!("spinel: {error:#}"),
        }
        ExitCode::FAILURE
    })
}
