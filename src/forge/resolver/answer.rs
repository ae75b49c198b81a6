//! The resolver's own code, which is compiled with the switch table of whichever version is asked.
//!
//! It is also compiled with versions that lack this file, back to the first release, so it may use
//! only what those have. Every later version is asked through its own copy, so the arguments and
//! the records may be added to, but never changed.

use std::io::Write;
use std::process::ExitCode;

use crate::forge::codegen;
use crate::personality::{Settings, is_toml_path};

/// `arguments` are a shipped name or a file, and then the key and the value of each override.
/// The answer is a list of named records.
fn answer(arguments: &[String]) -> Result<Vec<(String, Vec<u8>)>, String> {
    let (base, overrides) = arguments.split_first().ok_or("no personality is named")?;
    let base = if is_toml_path(base) { Settings::load(base) } else { Settings::shipped(base) }?;
    let overrides: Vec<_> = overrides.chunks_exact(2).map(|pair| (&*pair[0], &*pair[1])).collect();
    describe(&base, &overrides)
}

pub fn describe(
    base: &Settings,
    overrides: &[(&str, &str)],
) -> Result<Vec<(String, Vec<u8>)>, String> {
    let settings = base.with_overrides(overrides)?;
    let texts = [
        ("base", base.name().to_owned()),
        ("name", settings.name().to_owned()),
        ("hash", settings.hash().to_string()),
        ("toml", settings.to_toml()),
        ("notes", settings.notes().join("\n")),
    ];
    let mut records = Vec::from(texts.map(|(name, text)| (name.to_owned(), text.into_bytes())));
    for (folder, live) in [("fixed", false), ("live", true)] {
        let files = codegen::files(&settings, live).into_iter();
        records.extend(files.map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
    }
    Ok(records)
}

/// Prints each record as a line with its length and name, and then its bytes.
pub fn main() -> ExitCode {
    let print = |(name, bytes): (String, Vec<u8>)| {
        let record = [format!("{} {name}\n", bytes.len()).into_bytes(), bytes].concat();
        std::io::stdout().write_all(&record).map_err(|error| error.to_string())
    };
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match answer(&arguments).and_then(|records| records.into_iter().try_for_each(print)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
