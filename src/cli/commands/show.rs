//! `darkswitch show`.

use darkswitch::personality::{Group, Settings, TABLE};

use crate::cli::driver::{Args, Command, Context, JSON, Output, Result, SourceUse};
use crate::lab::output::{Document, Json, note};

pub const COMMAND: Command = Command {
    name: "show",
    summary: "Print a personality fully resolved, as TOML",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "The output is a personality file of its own, with the same hash.",
    flags: &[&JSON],
    examples: &[
        "darkswitch show darkthought",
        "darkswitch show darkthought+null_move.reduction=3 > mine.toml",
    ],
    source: SourceUse::Describes,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let settings = context.base(&args.operands[0])?.settings;
    notes(&settings);
    let table = |group: &Group| {
        let shown = group.keys.iter().filter_map(|key| Some((key, settings.shown(key)?)));
        shown.fold(Json::object(), |table, (key, value)| table.with(key.short_name(), value))
    };
    let tables = TABLE.iter().fold(Json::object(), |all, group| all.with(group.name, table(group)));
    let json = identity(Json::document(1), &settings)
        .with("description", settings.description())
        .with("notes", Json::array(settings.notes()))
        .with("tables", tables);
    Ok(Output::new(Document::of_text(settings.to_toml().trim_end()), json))
}

/// Tells the user of each heuristic that was asked for but is off.
pub(super) fn notes(settings: &Settings) {
    for line in settings.notes() {
        note!("note: {}: {line}", settings.name());
    }
}

/// `object` with the personality's name and hash.
pub(super) fn identity(object: Json, settings: &Settings) -> Json {
    object.with("name", settings.name()).with("hash", settings.hash().to_string())
}
