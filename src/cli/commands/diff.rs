//! `darkswitch diff`.

use darkswitch::personality::{Difference, Value};

use super::show;
use crate::cli::driver::{Args, Command, Context, FORMS, Output, Result, SourceUse};
use crate::lab::output::{Cell, Document, Json, Table};

pub const COMMAND: Command = Command {
    name: "diff",
    summary: "List the keys on which two personalities differ",
    operands: "PLAYER PLAYER",
    operand_count: 2..=2,
    details: "A dash stands for a key that has no effect in that personality.",
    flags: &[&FORMS],
    examples: &["darkswitch diff darkthought darkthought-1999"],
    source: SourceUse::Describes,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let left = context.base(&args.operands[0])?.settings;
    let right = context.base(&args.operands[1])?.settings;
    [&left, &right].into_iter().for_each(show::notes);
    let differences = left.diff(&right);
    let cell = |value: &Option<Value>| match value {
        Some(Value::Int(number)) => Cell::figure(number, number),
        Some(other) => other.to_toml().into(),
        None => Cell::figure("-", ""),
    };
    let row =
        |Difference { key, left, right }: &Difference| [key.name.into(), cell(left), cell(right)];
    let table = Table::new(["key", left.name(), right.name()]).text_columns(0..3);
    let mut document = Document::default();
    if differences.is_empty() {
        document
            .csv_table(table)
            .sentence(format!("No difference: both have the hash {}.", left.hash()));
    } else {
        document.main_table(table.with_rows(differences.iter().map(row)));
    }
    let rows = differences.into_iter().map(|Difference { key, left, right }| {
        Json::object().with("key", key.name).with("left", left).with("right", right)
    });
    let json = Json::document(1)
        .with("left", show::identity(Json::object(), &left))
        .with("right", show::identity(Json::object(), &right));
    Ok(Output::new(document, json.with("differences", Json::array(rows))))
}
