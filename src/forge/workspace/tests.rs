//! The real cargo, on a library of one function, in both of its layouts of the target folder.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::forge::toolchain::ToolchainChoice;
use crate::forge::{Cache, Scratch, Source};

const SOURCE: Source = Source(&[
    ("Cargo.toml", b"[package]\nversion = '0.0.0'\nedition = '2024'"),
    ("src/lib.rs", b"pub mod uci;"),
    // This module is compiled incrementally.
    ("src/uci.rs", b"#[inline(never)] pub fn answer() -> u64 { 42 }"),
]);

/// Builds and runs the binary with this `number`.
fn build(scratch: &Scratch, toolchain: &Toolchain, number: u64) {
    let main = format!("fn main() {{ print!(\"{{}}\", darkswitch::uci::answer() + {number}) }}");
    let binary = scratch.0.join(format!("binary-{number}{}", std::env::consts::EXE_SUFFIX));
    let files = vec![("main.rs".to_owned(), main.into_bytes())];
    let job = Job { id: Fingerprint(number), files, binary: binary.clone() };
    let workspace = Workspace::enter(toolchain, scratch.0.join("workspace")).unwrap();
    workspace.build(&Package::new(SOURCE, &[]).unwrap(), &[job], &mut || ()).unwrap();
    assert_eq!(Command::new(binary).output().unwrap().stdout, (42 + number).to_string().as_bytes());
}

fn count_entries(folder: &Path) -> usize {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| 1 + count_entries(&entry.path())).sum()
}

/// Returns the folder that held the module's library, from the target folder.
fn heals_and_does_not_grow(test: &str) -> PathBuf {
    let scratch = Scratch::new(test);
    scratch.write("workspace/exists", "");
    let cache = Cache::private(scratch.0.join("cache"), 1);
    let toolchain = Toolchain::detect(&ToolchainChoice::default(), &cache).unwrap();
    let target = scratch.0.join("workspace/target");
    let libraries =
        || Workspace::enter(&toolchain, scratch.0.join("workspace")).unwrap().libraries();

    build(&scratch, &toolchain, 1);
    let size = |library: &&PathBuf| library.metadata().unwrap().len();
    let largest = libraries().iter().max_by_key(size).unwrap().clone();
    let compiled = files::modified(&largest).unwrap();
    let entries = count_entries(&target);
    build(&scratch, &toolchain, 2);
    assert_eq!(count_entries(&target), entries);
    assert_eq!(files::modified(&largest).unwrap(), compiled, "an intact library is kept");

    for library in libraries() {
        let bytes = fs::read(&library).unwrap();
        fs::write(&library, &bytes[..bytes.len() / 2]).unwrap();
    }
    build(&scratch, &toolchain, 3);
    largest.parent().unwrap().strip_prefix(target).unwrap().to_owned()
}

#[test]
fn a_workspace_heals_and_does_not_grow() {
    const NEW_LAYOUT: &str = "CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT";
    let folder = heals_and_does_not_grow("workspace");
    if std::env::var_os(NEW_LAYOUT).is_some() {
        return assert!(!folder.ends_with("deps"), "{}", folder.display());
    }
    // Cargo inherits its layout from the environment, which only another process may change.
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", "forge::workspace::tests::a_workspace_heals_and_does_not_grow"]);
    let output = again.envs([(NEW_LAYOUT, "true"), ("RUSTC_BOOTSTRAP", "1")]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}
