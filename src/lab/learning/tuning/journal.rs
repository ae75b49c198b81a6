//! What the folders of `tune spsa` and `tune weights` have in common: the first keys of the
//! identity, and a journal with one line for each finished step.

use darkswitch::personality::Fingerprint;

use crate::lab::games::player::BasePlayer;
use crate::lab::output::note;
use crate::lab::store::{ENGINE_SOURCE, Folder, Identity, Kind, Record};

pub const FILE: &str = "journal.txt";
pub const DAMAGED: &str = "the line is damaged";

/// `source` is `None` for an executable, or a stored run that does not say which source began it.
pub fn record(tunes: &str, player: Fingerprint, source: Option<Fingerprint>) -> Record {
    Record::default().text("tunes", tunes).text("player", player).text_if(ENGINE_SOURCE, source)
}

pub fn has_source(stored: &Identity) -> bool {
    stored.fields().text(ENGINE_SOURCE).is_some()
}

/// Ties a run to the engine that is about to play, if it is tied to none.
pub fn claim(folder: &Folder, base: &BasePlayer) -> Result<(), String> {
    let stored = Identity::read(folder.path(), Kind::TUNING)?;
    if !has_source(&stored) {
        let source = Record::default().text(ENGINE_SOURCE, base.source());
        folder.save(Kind::TUNING.file, [stored.text(), source.as_str()].concat().as_bytes())?;
        let name = folder.path().display();
        note!("warning: {name} does not say which engine source began it; this one goes on");
    }
    Ok(())
}
