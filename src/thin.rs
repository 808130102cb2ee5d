// The whole of each `spinel-NAME`: it runs `spinel NAME`, with the compiler that is beside it.

fn main() -> std::process::ExitCode {
    use std::os::unix::process::CommandExt;

    let compiler = std::env::current_exe().unwrap_or_default().with_file_name("spinel");
    let tool = env!("CARGO_BIN_NAME").trim_start_matches("spinel-");
    let error = std::process::Command::new(&compiler).arg(tool).args(std::env::args_os().skip(1)).exec();
    eprintln!("spinel-{tool}: cannot run {}: {error}", compiler.display());
    std::process::ExitCode::from(4)
}
