//! Which version of the engine a command works with: a working tree's, or the embedded one.

use std::env;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Once;

use darkswitch::forge::program::CargoProfile;
use darkswitch::forge::snapshot::Provenance;
use darkswitch::forge::source::TABLE_PATHS;
use darkswitch::forge::{Snapshot, program, tree};

use super::{Command, Failure, Flag, Result, note};

/// Every command takes it, before or after its name.
pub const FLAG: Flag = Flag::value(
    "source",
    "DIR",
    "Use the working tree of this checkout, or with `embedded` the program's own copy\n\
     (default: the checkout that you are in, if any)",
);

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

/// Makes the chosen source the current one. If this program is too old to run `command` on it, the
/// command goes to a new program with its other `words`, and the function does not return.
pub fn choose(choice: Option<&str>, command: &Command, words: &[&str]) -> Result {
    let handed_over = env::var_os(HANDED_OVER).map(PathBuf::from);
    let Some(checkout) = handed_over.clone().or(checkout(choice)?) else { return Ok(()) };
    let Some(needed) = code_run_by(command) else { return Ok(()) };
    let snapshot = Snapshot::working_tree(&checkout)?;
    if !snapshot.matches_program(&needed) && handed_over.is_none() {
        let announce = || note!("Compiling darkswitch again, to match {snapshot}");
        let profile =
            if command.name == "train" { CargoProfile::Release } else { CargoProfile::Dev };
        let program = program::rebuilt(&checkout, &snapshot, &needed, profile, announce)
            .map_err(|error| format!("{error}\n`--source embedded` ignores the working tree."))?;
        let mut successor = process::Command::new(program);
        return hand_over(successor.arg(command.name).args(words).env(HANDED_OVER, checkout));
    }
    let embedded = Snapshot::embedded();
    if snapshot.source != embedded.source || snapshot.shipped != embedded.shipped {
        announce(&snapshot);
    }
    drop(crate::lab::games::player::CURRENT.set(snapshot));
    Ok(())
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

/// The beginnings of the paths of the engine's code that `command` runs within this program.
/// `None` if it has no use for any source.
fn code_run_by(command: &Command) -> Option<Vec<&'static str>> {
    match command.name {
        "report" | "resume" | "runs" => None,
        // These leave a personality to the resolver of its own version.
        "bench" | "build" | "match" | "queue" | "suite" => Some(Vec::new()),
        // Weights and networks are fitted to the program's own copy of the evaluation.
        "tune" | "train" => Some([&TABLE_PATHS[..], &["src/eval/"]].concat()),
        _ => Some(TABLE_PATHS.into()),
    }
}

fn hand_over(command: &mut process::Command) -> Result {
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
