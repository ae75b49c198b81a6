//! The compiler, the target and the flags that a binary is built with.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Result;

/// How cargo separates the flags in `CARGO_ENCODED_RUSTFLAGS`.
const SEPARATOR: &str = "\x1f";

pub struct Toolchain {
    /// Where cargo runs, so that the checkout's configuration and vendored crates apply.
    checkout: Option<PathBuf>,
    pub(super) target: String,
    flags: Vec<String>,
    version: String,
    /// What the flags come to on this machine: `native` is not the same CPU everywhere.
    configuration: String,
}

impl Toolchain {
    /// For the machine that the program runs on.
    pub(super) fn for_program(cpu: Option<&str>) -> Result<Self> {
        // An installed program must not trust whatever now lies where it was once compiled.
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
        let is_inside = env::current_exe().is_ok_and(|program| program.starts_with(checkout));
        Self::detect(is_inside.then_some(checkout), None, cpu)
    }

    /// The CPU is `cpu`, else the one that `RUSTFLAGS` names, else this machine's own.
    pub(super) fn detect(
        checkout: Option<&Path>,
        target: Option<&str>,
        cpu: Option<&str>,
    ) -> Result<Self> {
        let version = rustc(checkout, &["-vV"])?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.ok_or("`rustc -vV` names no host")?;
        let target = target.unwrap_or(host).to_owned();
        let mut flags = inherited_flags();
        let is_chosen = flags.iter().any(|flag| flag.contains("target-cpu"));
        let cpu = cpu.or((target == host && !is_chosen).then_some("native"));
        flags.extend(cpu.map(|cpu| format!("-Ctarget-cpu={cpu}")));
        if target == "x86_64-unknown-linux-gnu" {
            // Tables at fixed addresses need no register (docs/speed.md). The user's flags come later.
            flags.insert(0, "-Crelocation-model=static".to_owned());
        }

        let mut query = vec!["--print=target-cpus", "--print=cfg", "--target", &target];
        query.extend(flags.iter().map(String::as_str));
        let configuration = rustc(checkout, &query)?;
        let is_listed = |cpu| {
            let rows = configuration.lines().filter(|line| line.starts_with(' '));
            rows.filter_map(|row| row.split_whitespace().next()).any(|name| name == cpu)
        };
        if let Some(cpu) = cpu.filter(|cpu| !is_listed(*cpu)) {
            return Err(format!("unknown CPU `{cpu}`; `rustc --print target-cpus` lists them"));
        }
        Ok(Self { checkout: checkout.map(Path::to_owned), target, flags, version, configuration })
    }

    pub(super) fn identity(&self) -> String {
        let flags = self.flags.join(SEPARATOR);
        [&self.version, &self.target, &flags, &self.configuration].map(String::as_str).join("\n")
    }

    /// A cargo that builds the package in `workshop`, and keeps its output there.
    pub(super) fn cargo_build(&self, workshop: &Path) -> Command {
        let mut cargo = tool("CARGO", "cargo", self.checkout.as_deref());
        cargo.args(["build", "--target", &self.target, "--manifest-path"]);
        cargo.arg(workshop.join("Cargo.toml")).arg("--target-dir").arg(workshop.join("target"));
        cargo.env("CARGO_BUILD_BUILD_DIR", "{workspace-root}/target");
        cargo.env("CARGO_ENCODED_RUSTFLAGS", self.flags.join(SEPARATOR));
        cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
        cargo
    }
}

fn inherited_flags() -> Vec<String> {
    let flags: Vec<String> = match env::var("CARGO_ENCODED_RUSTFLAGS") {
        Ok(encoded) => encoded.split(SEPARATOR).map(str::to_owned).collect(),
        Err(_) => env::var("RUSTFLAGS").unwrap_or_default().split(' ').map(str::to_owned).collect(),
    };
    flags.into_iter().filter(|flag| !flag.is_empty()).collect()
}

/// Without a checkout, tools run in the home directory: the project that the user happens to be in
/// must not choose the toolchain.
fn tool(variable: &str, default: &str, checkout: Option<&Path>) -> Command {
    let mut command = Command::new(env::var_os(variable).unwrap_or(OsString::from(default)));
    let home = || env::home_dir().filter(|home| home.is_dir());
    if let Some(directory) = checkout.map(Path::to_owned).or_else(home) {
        command.current_dir(directory);
    }
    command.stdin(Stdio::null());
    command
}

pub(super) fn cannot_run(command: &Command, error: &std::io::Error) -> String {
    format!(
        "cannot run {}: {error}; compiling a personality needs Rust (https://rustup.rs)",
        command.get_program().display()
    )
}

fn rustc(checkout: Option<&Path>, arguments: &[&str]) -> Result<String> {
    let mut command = tool("RUSTC", "rustc", checkout);
    let output = command.args(arguments).output().map_err(|error| cannot_run(&command, &error))?;
    if !output.status.success() {
        return Err(format!("rustc failed: {}", String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cpu_is_checked_and_is_part_of_the_identity() {
        let identity = |cpu| Toolchain::for_program(Some(cpu)).map(|tools| tools.identity());
        assert_ne!(identity("generic").unwrap(), identity("native").unwrap());
        assert!(identity("z80").unwrap_err().contains("unknown CPU `z80`"));
    }
}
