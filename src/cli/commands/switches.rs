//! `darkswitch switches`, and the reference page that says the same.

use darkswitch::personality::{Group, Key, Kind, TABLE};

use crate::cli::driver::{Args, CSV, Command, Context, JSON, Output, Result, SourceUse};
use crate::lab::output::{Document, Json, Table};
use crate::lab::study::reference::{group_json, meaning};

pub const COMMAND: Command = Command {
    name: "switches",
    summary: "List every switch with its default, range and meaning",
    operands: "[WORD]",
    operand_count: 0..=1,
    details: "With a word, only the tables whose names, usual names or descriptions hold it.",
    flags: &[&CSV, &JSON],
    examples: &["darkswitch switches", "darkswitch switches null_move", "darkswitch switches LMR"],
    source: SourceUse::Describes,
    run,
};

fn run(args: &Args, _: &mut Context) -> Result<Output> {
    let word = args.operands.first().map(|word| word.to_lowercase()).unwrap_or_default();
    let groups: Vec<&Group> = TABLE.iter().filter(|group| mentions(group, &word)).collect();
    if groups.is_empty() {
        return Err(format!("no switch mentions {word:?}").into());
    }
    let texts = Vec::from_iter(groups.iter().map(|group| group_text(group)));
    let mut document = Document::of_text(texts.join("\n\n"));
    let row = |key: &Key| {
        [
            key.name.into(),
            key.default.to_string(),
            values(key.kind),
            meaning(key.doc, key.modifiers),
        ]
    };
    let table = Table::new(["Key", "Default", "Values", "Meaning"]).text_columns([0, 2, 3]);
    document.csv_table(table.with_rows(groups.iter().flat_map(|group| group.keys).map(row)));
    let tables = Json::array(groups.into_iter().map(group_json));
    Ok(Output::new(document, Json::document(1).with("tables", tables)))
}

fn mentions(group: &Group, word: &str) -> bool {
    let key_texts = group.keys.iter().filter(|key| !key.is_switch()).map(|key| key.doc);
    let mut texts = group.keys.iter().map(|key| key.name).chain(key_texts);
    let usual_name = group.paragraphs().last().unwrap_or_default();
    let holds = |text: &str| text.to_lowercase().contains(word);
    texts.any(holds) || holds(&group.summary()) || holds(&usual_name)
}

fn group_text(group: &Group) -> String {
    let mut lines =
        vec![format!("[{}]  {}", group.name, meaning(&group.summary(), group.modifiers))];
    for key in group.keys {
        let setting = format!("{} = {}", key.name, key.default.to_toml());
        lines.push(format!("  {setting:47} {}", values(key.kind)));
        if !key.is_switch() {
            lines.push(format!("      {}", meaning(key.doc, key.modifiers)));
        }
    }
    lines.join("\n")
}

fn values(kind: Kind) -> String {
    match kind {
        Kind::Int { min, max } => format!("{min} to {max}"),
        Kind::Choice(names) => names.join(", "),
        Kind::Bool | Kind::Path | Kind::KingBuckets => kind.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/switches.md");
    const INTRODUCTION: &str = "\
# Switches

This page says of each heuristic what it does, why it works, what engine authors usually call it, and which keys it has
in a [personality file](personalities.md). The [glossary](glossary.md) explains the terms, and [the search](internals.md#the-search)
shows when each heuristic acts. `darkswitch switches [WORD]` prints the keys in a terminal.

The page is generated from `src/personality/table/` by `UPDATE_DOCS=1 cargo test --bin darkswitch reference_page`.

- Every table but those that only choose is a heuristic. It is off until it is named, and has one more key, `enabled`.
- Scores and margins are centipawns. A depth is the plies that remain, and 0 is the horizon.
- A structural key chooses a type, so a [live twin](personalities.md#live-twins) cannot change it.
";

    fn section(group: &Group) -> String {
        let row = |key: &Key| {
            let (name, default) = (key.short_name(), key.default.to_toml());
            let (values, meaning) = (values(key.kind), meaning(key.doc, key.modifiers));
            format!("| `{name}` | `{default}` | {values} | {meaning} |\n")
        };
        let rows: String = group.keys.iter().filter(|key| !key.is_switch()).map(row).collect();
        let head = "\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
        let head = if rows.is_empty() { "" } else { head };
        let what = meaning(&group.summary(), group.modifiers);
        let why: String = group.paragraphs().skip(1).map(|text| format!("\n{text}\n")).collect();
        format!("\n### {}\n\n{what}\n{why}{head}{rows}", group.name)
    }

    fn chapter(groups: &[Group]) -> String {
        format!("\n## {}\n{}", groups[0].family, groups.iter().map(section).collect::<String>())
    }

    #[test]
    fn the_reference_page_is_current() {
        let families = TABLE.chunk_by(|left, right| left.family == right.family);
        let expected = INTRODUCTION.to_owned() + &families.map(chapter).collect::<String>();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(PAGE, &expected).unwrap();
        }
        let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
        assert!(page == expected, "docs/switches.md is stale; run this test with UPDATE_DOCS=1");
    }
}
