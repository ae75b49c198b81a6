//! How a player is written: `BASE[@REVISION][+table.key=value...]` or `PATH[+Name=value...]`.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf, is_separator};

use darkswitch::forge::is_executable;
use darkswitch::personality::{is_toml_path, one_line};

use crate::lab::games::pool::Options;
use crate::lab::output::text::shell_word;

/// Splits the path of an executable from the options after it. A file that exists is taken whole,
/// since `build --out` puts overrides into a binary's name.
pub fn split_options(text: &str) -> Option<(&str, Result<Options, String>)> {
    let is_program = |path: &str| {
        let is_file = |suffix| Path::new(&format!("{path}{suffix}")).is_file();
        let is_path = path.contains(is_separator) || path.ends_with(".exe");
        is_path && !is_toml_path(path) && (is_file("") || is_file(EXE_SUFFIX))
    };
    let mut splits = text.rmatch_indices('+').map(|(plus, _)| (&text[..plus], &text[plus + 1..]));
    let (path, rest) = splits.find(|(path, _)| is_program(path)).filter(|_| !is_program(text))?;
    let mut options = Options::new();
    for part in rest.split('+') {
        match (part.split_once('='), options.last_mut()) {
            (Some((name, value)), _) => options.push((name.trim().into(), value.trim().into())),
            // A plus that begins no option belongs to the value before it.
            (None, Some((_, value))) => *value += &format!("+{part}"),
            (None, None) => {
                let complaint = format!("{}: an option is written +Name=value", one_line(text));
                return Some((path, Err(complaint)));
            }
        }
    }
    Some((path, Ok(options)))
}

/// Splits a personality from the git revision after it. A file that exists is taken whole, whatever
/// its name. A revision may hold `@` itself, as `HEAD@{1}` does.
pub fn split_revision(text: &str) -> (&str, Option<&str>) {
    let mut splits = text.match_indices('@').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let is_name = |base: &str| !base.contains(is_separator) && !is_toml_path(text);
    let after_file =
        splits.clone().find(|(base, _)| is_toml_path(base) && Path::new(base).is_file());
    let split = after_file
        .or_else(|| splits.clone().find(|(base, _)| is_toml_path(base)))
        .or_else(|| splits.next().filter(|(base, _)| is_name(base)));
    match split {
        Some((base, revision)) if !Path::new(text).is_file() => (base, Some(revision)),
        _ => (text, None),
    }
}

/// Adds what was probably meant by a `text` that names no player.
pub fn explain(error: String, text: &str) -> String {
    if text.contains('+') {
        format!(
            "{error}\nAn override is +table.key=value, after a shipped name or a .toml file. An option is +Name=value, after the path of an executable."
        )
    } else if text.contains(is_separator) {
        error
    } else if let Some(program) = on_the_path(text) {
        let name = one_line(text);
        let path = shell_word(program);
        format!("`{name}` is no shipped personality. An executable is named by its path: {path}")
    } else {
        let path = shell_word(format!("./{}", one_line(text)));
        format!("{error}\nA file is named with .toml, and an executable by a path such as {path}.")
    }
}

/// The program of this name in the working directory, or else where a shell would find it.
fn on_the_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = [PathBuf::from(".")].into_iter().chain(std::env::split_paths(&path));
    let mut programs = folders.map(|folder| folder.join(format!("{name}{EXE_SUFFIX}")));
    programs.find(|program| program.metadata().is_ok_and(|file| is_executable(&file)))
}

/// Adds what was probably meant by overrides that were refused.
pub fn explain_overrides(error: impl ToString, overrides: &[(&str, &str)]) -> String {
    let has_revision = overrides.iter().any(|(_, value)| value.contains('@'));
    let hint = "\nA revision comes before the overrides, as in flagship@HEAD+tt.probes=2.";
    error.to_string() + if has_revision { hint } else { "" }
}
