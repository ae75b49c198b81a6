//! The compiler, the target and the flags that a binary is built with.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::process_group::ProcessGroup;
use super::{Cache, Result, files};
use crate::personality::Fingerprint;

/// How cargo separates the flags in `CARGO_ENCODED_RUSTFLAGS`.
const SEPARATOR: &str = "\x1f";
/// The target of the module that a page holds.
pub(super) const WASM: &str = "wasm32-unknown-unknown";
/// The stack is that of a searching thread, and a page has no use for symbols.
const WASM_FLAGS: [&str; 3] =
    ["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=16777216", "-Cstrip=symbols"];
const NEEDED_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// A package whose build script tells the flags that cargo's configuration comes to. Stable cargo
/// has no command that prints them. It runs the script when they change, and else repeats its words.
const PROBE: [(&str, &str); 3] = [
    ("Cargo.toml", "[workspace]\n[package]\nname = 'probe'\nedition = '2021'\n"),
    ("src/lib.rs", ""),
    (
        "build.rs",
        r#"fn main() {
    for flag in std::env::var("CARGO_ENCODED_RUSTFLAGS").unwrap().split('\x1f') {
        println!("cargo:warning=rustflag:{flag}");
    }
}"#,
    ),
];

/// What the caller decides of a toolchain.
#[derive(Clone, Default)]
pub(super) struct ToolchainChoice {
    /// Where cargo runs, so that the checkout's configuration and vendored crates apply.
    pub checkout: Option<PathBuf>,
    /// The target triple; by default this machine's.
    pub target: Option<String>,
    /// The processor; by default the one that the user's flags name, or else this machine's.
    pub cpu: Option<String>,
}

pub(super) struct Toolchain {
    choice: ToolchainChoice,
    pub target: String,
    flags: Vec<String>,
    version: String,
    /// What the flags come to on this machine: `native` is not the same CPU everywhere.
    configuration: String,
}

impl ToolchainChoice {
    /// A hash of what can be known of the toolchain without running it. Machines may share a cache.
    pub fn fingerprint(&self) -> Fingerprint {
        let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let features = processors
            .lines()
            .find(|line| line.starts_with("flags") || line.starts_with("Features"));
        let machine = (env::consts::OS, env::consts::ARCH, features);
        let choice = (&self.target, &self.cpu, flags_in_environment());
        Fingerprint::EMPTY.with(format!("{machine:?} {choice:?}"))
    }

    /// Without a checkout, tools run in the home directory: the project that the user happens to be
    /// in must not choose the toolchain.
    fn directory(&self) -> Option<PathBuf> {
        self.checkout.clone().or_else(|| env::home_dir().filter(|home| home.is_dir()))
    }

    fn tool(&self, variable: &str, default: &str) -> Command {
        let mut program = PathBuf::from(env::var_os(variable).unwrap_or(default.into()));
        // A relative path would not survive the change of directory.
        if program.components().count() > 1 {
            program = std::path::absolute(&program).unwrap_or(program);
        }
        let mut command = Command::new(program);
        if let Some(directory) = self.directory() {
            command.current_dir(directory);
        }
        command.stdin(Stdio::null());
        command
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = self.tool("CARGO", "cargo");
        cargo.arg("--color=never").env_remove("RUSTC_WORKSPACE_WRAPPER");
        cargo
    }

    /// A cargo that builds the package in `folder`, and keeps its output there.
    fn cargo_build(&self, folder: &Path, target: &str) -> Command {
        let mut cargo = self.cargo();
        cargo.args(["build", "--target", target, "--manifest-path"]);
        cargo.arg(folder.join("Cargo.toml")).arg("--target-dir").arg(folder.join("target"));
        cargo.env("CARGO_BUILD_BUILD_DIR", "{workspace-root}/target");
        // It would override the profile.
        cargo.env_remove("CARGO_INCREMENTAL");
        cargo
    }

    /// As [`Self::cargo_build`], for a build script. It hands on its own flags, and sets `cfg`.
    pub fn cargo_with_cfg(&self, folder: &Path, target: &str, cfg: &str) -> Command {
        let mut flags = flags_in_environment().unwrap_or_default();
        flags.push(format!("--cfg={cfg}"));
        let mut cargo = self.cargo_build(folder, target);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join(SEPARATOR));
        cargo
    }

    fn rustc(&self, arguments: &[&str]) -> Result<String> {
        let output = run(self.tool("RUSTC", "rustc").args(arguments))?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn wasm_flags(&self) -> Result<Vec<String>> {
        let libraries = self.rustc(&["--print=target-libdir", "--target", WASM])?;
        if !Path::new(libraries.trim()).is_dir() {
            return Err(format!(
                "the page needs Rust's WebAssembly target; `rustup target add {WASM}` installs it"
            ));
        }
        Ok(WASM_FLAGS.map(str::to_owned).into())
    }

    /// The flags that cargo would give to rustc.
    fn user_flags(&self, target: &str, cache: &Cache) -> Result<Vec<String>> {
        if let Some(flags) = flags_in_environment() {
            return Ok(flags);
        }
        let folder = cache.tool(super::source::cache_key(Fingerprint::EMPTY, &PROBE))?;
        let _lock = files::lock(&folder)?;
        PROBE.iter().try_for_each(|(path, text)| files::write(&folder.join(path), text))?;
        let mut cargo = self.cargo_build(&folder, target);
        let log = run(cargo.arg("--offline").env("CARGO_TERM_QUIET", "false"))?.stderr;
        let log = String::from_utf8_lossy(&log);
        let flags = log.lines().filter_map(|line| Some(line.split_once(" rustflag:")?.1));
        Ok(flags.filter(|flag| !flag.is_empty()).map(str::to_owned).collect())
    }
}

impl Toolchain {
    pub fn detect(choice: &ToolchainChoice, cache: &Cache) -> Result<Self> {
        let version = choice.rustc(&["-vV"])?;
        let field = |name: &str| {
            let value =
                version.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
            value.ok_or_else(|| format!("`rustc -vV` names no {name}"))
        };
        check_release(field("release")?)?;
        let host = field("host")?;
        let target = choice.target.as_deref().unwrap_or(host).to_owned();
        // The user's flags are meant for this machine, and would not suit a browser.
        let mut flags = if target == WASM {
            choice.wasm_flags()?
        } else {
            choice.user_flags(&target, cache)?
        };
        let is_chosen = flags.iter().any(|flag| flag.contains("target-cpu"));
        let cpu = choice.cpu.as_deref().or((target == host && !is_chosen).then_some("native"));
        flags.extend(cpu.map(|cpu| format!("-Ctarget-cpu={cpu}")));
        // Pairing bitboards in vector registers only stalls on the stores before.
        flags.insert(0, "-Cno-vectorize-slp".to_owned());
        if target == "x86_64-unknown-linux-gnu" {
            // Tables at fixed addresses need no register. The user's flags come later.
            flags.insert(0, "-Crelocation-model=static".to_owned());
        }

        let mut query = vec!["--print=target-cpus", "--print=cfg", "--target", &target];
        query.extend(flags.iter().map(String::as_str));
        let configuration = choice.rustc(&query)?;
        let is_listed = |cpu| {
            let rows = configuration.lines().filter(|line| line.starts_with(' '));
            rows.filter_map(|row| row.split_whitespace().next()).any(|name| name == cpu)
        };
        if let Some(cpu) = cpu.filter(|cpu| !is_listed(*cpu)) {
            return Err(format!("unknown CPU `{cpu}`; `rustc --print target-cpus` lists them"));
        }
        Ok(Self { choice: choice.clone(), target, flags, version, configuration })
    }

    /// A hash of all that decides what it makes of a source.
    pub fn identity(&self) -> String {
        let flags = self.flags.join(SEPARATOR);
        let parts = [&self.version, &self.target, &flags, &self.configuration];
        parts.into_iter().fold(Fingerprint::EMPTY, Fingerprint::with).to_string()
    }

    /// A cargo that builds the package in `folder` with these flags, and keeps its output there.
    pub fn cargo_build(&self, folder: &Path) -> Command {
        let mut cargo = self.choice.cargo_build(folder, &self.target);
        cargo.arg("--quiet").env("CARGO_ENCODED_RUSTFLAGS", self.flags.join(SEPARATOR));
        cargo
    }
}

/// The ending of a binary for `target`.
pub(super) fn suffix(target: &str) -> &'static str {
    match target {
        WASM => ".wasm",
        _ if target.contains("windows") => ".exe",
        _ => "",
    }
}

fn check_release(release: &str) -> Result {
    let numbers = |text: &str| -> Vec<u32> {
        text.split(['.', '-']).map_while(|number| number.parse().ok()).collect()
    };
    if numbers(release) >= numbers(NEEDED_VERSION) {
        return Ok(());
    }
    Err(format!(
        "compiling a personality needs Rust {NEEDED_VERSION} or later, but rustc is {release}; \
         `rustup update` installs the latest"
    ))
}

/// The flags that the environment sets. As with cargo, they leave no say to its configuration.
fn flags_in_environment() -> Option<Vec<String>> {
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS").map(|text| decode_flags(&text));
    encoded.or_else(|_| env::var("RUSTFLAGS").map(|text| split_flags(&text))).ok()
}

fn decode_flags(text: &str) -> Vec<String> {
    text.split_terminator(SEPARATOR).map(str::to_owned).collect()
}

/// Cargo's rule for `RUSTFLAGS`: only a space separates, and each flag is trimmed.
fn split_flags(text: &str) -> Vec<String> {
    text.split(' ').map(str::trim).filter(|flag| !flag.is_empty()).map(str::to_owned).collect()
}

/// Runs `cargo` with the flag that keeps it off the network, and without if a crate is missing.
pub(super) fn offline_first<T>(mut cargo: impl FnMut(&[&str]) -> Result<T>) -> Result<T> {
    match cargo(&["--offline"]) {
        Err(log) if log.contains("offline") => cargo(&[]),
        result => result,
    }
}

/// Runs a tool of the toolchain to its end, which must be a success.
pub(super) fn run(command: &mut Command) -> Result<Output> {
    let _group = ProcessGroup::new(command).map_err(|error| cannot_run(command, &error))?;
    let output = command.output().map_err(|error| cannot_run(command, &error))?;
    if output.status.success() {
        return Ok(output);
    }
    let log = String::from_utf8_lossy(&output.stderr);
    Err(format!("{} failed:\n{}", command.get_program().display(), log.trim()))
}

pub(super) fn cannot_run(command: &Command, error: &std::io::Error) -> String {
    format!(
        "cannot run {}: {error}; compiling a personality needs Rust {NEEDED_VERSION} or later \
         (https://rustup.rs)",
        command.get_program().display()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::Scratch;

    fn detect(scratch: &Scratch, cpu: Option<&str>) -> Result<Toolchain> {
        scratch.write("exists", "");
        let checkout = Some(scratch.0.clone());
        let cpu = cpu.map(str::to_owned);
        let cache = Cache::private(scratch.0.join("a/../cache"), 1);
        Toolchain::detect(&ToolchainChoice { checkout, target: None, cpu }, &cache)
    }

    #[test]
    fn the_cpu_is_checked_and_is_part_of_the_identity() {
        let scratch = Scratch::new("cpu");
        let identity = |cpu| detect(&scratch, Some(cpu)).map(|tools| tools.identity());
        assert_ne!(identity("generic").unwrap(), identity("native").unwrap());
        assert!(identity("z80").unwrap_err().contains("unknown CPU `z80`"));
    }

    #[test]
    fn the_flags_are_those_that_cargo_would_use() {
        let scratch = Scratch::new("rustflags");
        for name in ["first", "second", "second", "first"] {
            let flags = format!("['--cfg', '{name}', '-Ctarget-cpu=generic']");
            scratch.write(".cargo/config.toml", format!("target.'cfg(all())'.rustflags = {flags}"));
            let flags = detect(&scratch, None).unwrap().flags.join(" ");
            let configured = format!("--cfg {name} -Ctarget-cpu=generic");
            match flags_in_environment() {
                Some(overriding) => assert!(flags.contains(&overriding.join(" ")), "{flags}"),
                None => assert!(flags.ends_with(&configured), "{flags}"),
            }
        }
    }

    #[test]
    fn flags_are_split_as_cargo_splits_them() {
        for text in ["--cfg a", "--cfg a\n", "\t--cfg  a\r\n", "--cfg \n a \n"] {
            assert_eq!(split_flags(text), ["--cfg", "a"], "{text:?}");
        }
        assert!(split_flags("\n").is_empty() && decode_flags("").is_empty());
        assert_eq!(decode_flags("-L\x1fmy folder"), ["-L", "my folder"]);
    }

    #[test]
    fn an_old_compiler_is_told_the_version_needed() {
        for old in ["1.93.1", "1.9.0", "1.93.0-nightly"] {
            let error = check_release(old).unwrap_err();
            assert!(error.contains(NEEDED_VERSION) && error.contains(old), "{error}");
        }
        for new in [NEEDED_VERSION, "1.200.0-beta.1", "2.0.0"] {
            assert_eq!(check_release(new), Ok(()));
        }
    }
}
