// How a build script runs cargo on a crate that compiled programs link.

/// A cargo command for the same target, free of the outer one's flags and wrappers. The messages
/// of panics would otherwise put this machine's paths into every compiled program.
fn nested_cargo(package: &str, profile: &str, target_folder: &Path) -> Result<Command> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let flags = [(&*home.join("registry/src"), "crates"), (target_folder, "generated")]
        .map(|(folder, name)| format!("--remap-path-prefix={}={name}", folder.display()));
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env_remove("RUSTC_WORKSPACE_WRAPPER");
    cargo.args(["rustc", "--locked", "--package", package, "--profile", profile]);
    cargo.args(["--crate-type=staticlib", "--target", &env::var("TARGET")?]);
    cargo.arg("--target-dir").arg(target_folder);
    Ok(cargo)
}

/// Clippy has build folders of its own and links nothing, so an empty archive spares it minutes.
fn is_for_clippy() -> bool {
    env::var_os("CLIPPY_ARGS").is_some()
}

/// Returns the command's output.
fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
