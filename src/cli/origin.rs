//! Noting in a run's folder the command that made it, so that `resume` and `runs` need nothing else.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use darkswitch::personality::Settings;

use super::{Args, Result};
use crate::lab::games::player::Player;
use crate::lab::store::origin::{Origin, Participant};

/// Flags that only say where and how results are shown, and so are no part of a run.
const OUTPUT_FLAGS: [&str; 7] = ["out", "html", "svg", "json", "markdown", "verbose", "interim"];
/// Flags whose values are files that a run reads.
const INPUT_FLAGS: [&str; 3] = ["book", "keys", "suite"];

/// The words of a resumed command name kept copies, which must not replace the first record.
static IS_RESUMING: AtomicBool = AtomicBool::new(false);

pub fn set_resuming() {
    IS_RESUMING.store(true, Ordering::Relaxed);
}

/// Call it once the folder is open. Each player comes with its spelling, and `binaries` are theirs,
/// for a run that compiles nothing else. Any other operand may be a file.
pub fn record(
    args: &Args,
    folder: &Path,
    players: &[(&str, &Player)],
    binaries: &[PathBuf],
) -> Result {
    if IS_RESUMING.load(Ordering::Relaxed) {
        return Ok(Origin::set_finished(folder, false)?);
    }
    let participants = players.iter().enumerate().map(|(index, &(word, player))| Participant {
        word,
        player,
        binary: binaries.get(index).map(PathBuf::as_path),
    });
    let operands = args.operands().iter().map(String::as_str);
    let is_input = |word: &&str| players.iter().all(|(spelling, _)| spelling != word);
    // Training keeps its data in a form of its own.
    let files = operands.filter(is_input).filter(|_| args.command_name() != "train");
    let inputs = files.chain(INPUT_FLAGS.iter().flat_map(|flag| args.given(flag)));
    let (inputs, participants) = (Vec::from_iter(inputs), Vec::from_iter(participants));
    Ok(Origin::record(folder, args.words_without(&OUTPUT_FLAGS), &inputs, &participants)?)
}

/// For a run that compiles its own engines from one personality, which is its first operand but
/// for the kind of a tuning.
pub fn record_base(args: &Args, folder: &Path, base: &Settings) -> Result {
    let word = &args.operands()[usize::from(args.command_name() == "tune")];
    record(args, folder, &[(word, &Player::from_settings(base.clone()))], &[])
}

/// Call it when the run has done all that it was asked.
pub fn finish(folder: &Path) -> Result {
    Ok(Origin::set_finished(folder, true)?)
}
