//! `darkswitch list`.

use darkswitch::personality::{Settings, ShippedFiles, one_line};

use super::{Args, Command, Flag, Result, out, show};
use crate::lab::json::Json;

pub static COMMAND: Command = Command {
    name: "list",
    summary: "List the shipped personalities",
    operands: "",
    operand_count: 0..=0,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch list"],
    run,
};

fn run(args: &Args) -> Result {
    let shipped = ShippedFiles::EMBEDDED.names().into_iter().map(Settings::shipped);
    let shipped = shipped.collect::<std::result::Result<Vec<_>, _>>()?;
    if args.has("json") {
        let rows = shipped.iter().map(|settings| {
            show::identity(Json::object(), settings).with("description", settings.description())
        });
        out!("{:#}", Json::document(1).with("personalities", Json::array(rows)));
        return Ok(());
    }
    let width = shipped.iter().map(|settings| settings.name().len()).max().unwrap_or_default();
    for settings in &shipped {
        out!("{:width$}  {}", settings.name(), one_line(settings.description()));
    }
    Ok(())
}
