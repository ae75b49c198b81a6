//! `darkswitch list`.

use super::show;
use crate::cli::driver::{Args, Command, Context, FORMS, Output, Result, SourceUse};
use crate::lab::output::{Document, Form, Json, Table};

pub const COMMAND: Command = Command {
    name: "list",
    summary: "List the shipped personalities",
    operands: "",
    operand_count: 0..=0,
    details: "",
    flags: &[&FORMS],
    examples: &["darkswitch list"],
    source: SourceUse::Describes,
    run,
};

fn run(_: &Args, context: &mut Context) -> Result<Output> {
    let files = context.snapshot.personalities();
    let shipped = files.names().into_iter().map(|name| files.load(name));
    let shipped = shipped.collect::<std::result::Result<Vec<_>, _>>()?;
    let rows = shipped.iter().map(|settings| [settings.name(), settings.description()]);
    let table = Table::new(["Name", "Description"]).text_columns(0..2).with_rows(rows);
    let mut document = Document::default();
    // Scripts take a name from every line of the text, so it has no header.
    let lines = Vec::from_iter(table.text().lines().skip(1).map(str::to_owned));
    document.only(&[Form::Text], |text| _ = text.verbatim(lines.join("\n")));
    document.only(&[Form::Markdown], |markdown| _ = markdown.main_table(table));
    let rows = shipped.iter().map(|settings| {
        show::identity(Json::object(), settings).with("description", settings.description())
    });
    Ok(Output::new(document, Json::document(1).with("personalities", Json::array(rows))))
}
