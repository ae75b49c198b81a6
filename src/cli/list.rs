//! `darkswitch list`.

use super::args::Format;
use super::{Args, Command, Flag, Result, out, show};
use crate::lab::output::json::Json;
use crate::lab::output::table::{Markup, Table};

pub static COMMAND: Command = Command {
    name: "list",
    summary: "List the shipped personalities",
    operands: "",
    operand_count: 0..=0,
    details: "",
    flags: &[Flag::MARKDOWN, Flag::JSON],
    examples: &["darkswitch list"],
    run,
};

fn run(args: &Args) -> Result {
    let files = crate::lab::games::player::current().personalities();
    let shipped = files.names().into_iter().map(|name| files.load(name));
    let shipped = shipped.collect::<std::result::Result<Vec<_>, _>>()?;
    let Format::Tables(markup) = args.format()? else {
        let rows = shipped.iter().map(|settings| {
            show::identity(Json::object(), settings).with("description", settings.description())
        });
        out!("{:#}", Json::document(1).with("personalities", Json::array(rows)));
        return Ok(());
    };
    let rows = shipped.iter().map(|settings| [settings.name(), settings.description()]);
    let table = Table::new(["Name", "Description"]).text_columns(0..2).with_rows(rows);
    // Scripts take a name from every line of the text, so it has no header.
    let header = usize::from(markup == Markup::Text);
    table.render(markup).lines().skip(header).for_each(|line| out!("{line}"));
    Ok(())
}
