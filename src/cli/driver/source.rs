//! Which version of the engine a command works with: a working tree's, or the embedded one.

use std::env;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Once;

use darkswitch::forge::program::CargoProfile;
use darkswitch::forge::snapshot::Provenance;
use darkswitch::forge::source::TABLE_PATHS;
use darkswitch::forge::{Snapshot, program, tree};

use super::{Command, Failure, Flag, Result};
use crate::lab::output::note;
use crate::lab::output::text::shell_word;

/// Every command takes it, before or after its name.
pub const FLAG: Flag<String> = Flag::text(
    "source",
    "DIR",
    "Use the working tree of this checkout, or with `embedded` the program's own copy\n\
     (default: the checkout that you are in, if any)",
);

/// How much of the engine's source a command works with, and so what an edited checkout costs it.
#[derive(Clone, Copy)]
pub enum SourceUse {
    None,
    /// It only describes personalities, so it runs no code of a checkout that it merely stands in.
    Describes,
    /// It compiles players, whose files the resolver of their own version reads.
    Players,
    /// It reads and changes keys, with this program's own switch table.
    Table,
    /// It also fits weights or a network to this program's own evaluation.
    Evaluation(CargoProfile),
}

/// Names the checkout for a program that another has handed its command to.
const HANDED_OVER: &str = "DARKSWITCH_HANDED_OVER";

/// The value of [`FLAG`], and the other words.
pub fn take_flag<'a>(words: &[&'a str]) -> Result<(Option<&'a str>, Vec<&'a str>)> {
    let (mut words, mut choice, mut others) = (words.iter().copied(), None, Vec::new());
    while let Some(word) = words.next() {
        let value = match word.strip_prefix("--source=") {
            None if word == "--source" => words.next().filter(|value| !value.starts_with("--")),
            None if word == "--" => {
                return Ok((choice, [others, vec![word], words.collect()].concat()));
            }
            None => {
                others.push(word);
                continue;
            }
            attached => attached,
        };
        let value = value.filter(|value| !value.is_empty());
        let value =
            value.ok_or(Failure::usage("--source needs a value: a folder, or `embedded`"))?;
        if choice.replace(value).is_some() {
            return Err(Failure::usage("--source is given more than once"));
        }
    }
    Ok((choice, others))
}

/// The source for `command`. If this program is too old to run the command on it, the command goes
/// to a new program with its other `words`, and the function does not return.
pub fn choose(
    choice: Option<&str>,
    command: &Command,
    words: &[&str],
) -> Result<&'static Snapshot> {
    let embedded = &*Box::leak(Box::new(Snapshot::embedded()));
    let handed_over = env::var_os(HANDED_OVER).map(PathBuf::from);
    let Some(checkout) = handed_over.clone().or(checkout(choice)?) else { return Ok(embedded) };
    let (needed, profile) = match command.source {
        SourceUse::None => return Ok(embedded),
        SourceUse::Players => (Vec::new(), CargoProfile::Dev),
        SourceUse::Describes | SourceUse::Table => (TABLE_PATHS.into(), CargoProfile::Dev),
        SourceUse::Evaluation(profile) => ([&TABLE_PATHS[..], &["src/eval/"]].concat(), profile),
    };
    let snapshot = &*Box::leak(Box::new(Snapshot::working_tree(&checkout)?));
    // Even git would run whatever the checkout's configuration names.
    let may_run = !matches!(command.source, SourceUse::Describes)
        || choice.is_some()
        || handed_over.is_some();
    if snapshot.matches_program(&needed) || handed_over.is_some() {
        if is_edited(snapshot) && may_run {
            announce(snapshot);
        } else if snapshot.shipped != embedded.shipped {
            note!("Using the working tree of {}", checkout.display());
        }
        Ok(snapshot)
    } else if may_run {
        let announce = || note!("Compiling darkswitch again, to match {snapshot}");
        let program = program::rebuilt(&checkout, snapshot, &needed, profile, announce)
            .map_err(|error| format!("{error}\n`--source embedded` ignores the working tree."))?;
        let mut successor = process::Command::new(program);
        hand_over(successor.arg(command.name).args(words).env(HANDED_OVER, checkout))
    } else {
        note!(
            "note: this checkout has another switch table, and the program's own is used. `--source {}` compiles and runs the checkout's.",
            shell_word(&checkout)
        );
        Ok(embedded)
    }
}

/// Whether its engine or its personalities differ from this program's.
pub fn is_edited(snapshot: &Snapshot) -> bool {
    let embedded = Snapshot::embedded();
    snapshot.source != embedded.source || snapshot.shipped != embedded.shipped
}

/// Says once that the working tree is in use.
pub fn announce(snapshot: &Snapshot) {
    static ANNOUNCEMENT: Once = Once::new();
    if let Provenance::WorkingTree(_) = snapshot.provenance {
        ANNOUNCEMENT.call_once(|| note!("Using {snapshot}"));
    }
}

fn checkout(choice: Option<&str>) -> Result<Option<PathBuf>> {
    let enclosing = |folder: PathBuf| tree::enclosing_checkout(&folder).map(Path::to_owned);
    match choice {
        Some("embedded") => Ok(None),
        Some(folder) => match Path::new(folder).canonicalize().ok().and_then(enclosing) {
            None => Err(Failure::usage(format!(
                "--source {folder}: expected a darkswitch checkout, or `embedded`"
            ))),
            checkout => Ok(checkout),
        },
        None => Ok(env::current_dir().ok().and_then(enclosing)),
    }
}

/// Lets another program take this one's place. Returns only if that fails.
pub fn hand_over<T>(command: &mut process::Command) -> Result<T> {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = {
        // Ctrl-C is for the other program to answer.
        crate::lab::games::process::interrupt::catch();
        match command.status() {
            Ok(status) => process::exit(status.code().unwrap_or(1)),
            Err(error) => error,
        }
    };
    Err(format!("cannot run {}: {error}", command.get_program().display()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_may_stand_anywhere_before_two_dashes() {
        let take = |line: &'static str| {
            let taken = take_flag(&line.split(' ').collect::<Vec<_>>());
            taken
                .map(|(choice, rest)| (choice, rest.join(" ")))
                .map_err(|it| it.message().to_owned())
        };
        assert_eq!(take("--source . list"), Ok((Some("."), "list".into())));
        assert_eq!(take("show a --source=embedded"), Ok((Some("embedded"), "show a".into())));
        assert_eq!(take("show -- --source x"), Ok((None, "show -- --source x".into())));
        assert!(take("list --source --json").unwrap_err().contains("needs a value"));
        assert!(take("list --source a --source b").unwrap_err().contains("more than once"));
    }

    #[test]
    fn only_a_checkout_can_be_chosen() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
        assert_eq!(checkout(Some("src/search")).unwrap(), Some(root));
        assert_eq!(checkout(Some("embedded")).unwrap(), None);
        assert!(checkout(Some("/")).unwrap_err().message().contains("darkswitch checkout"));
    }
}
