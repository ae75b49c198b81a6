//! `darkswitch diff`.

use darkswitch::personality::{Difference, Value};

use super::args::Format;
use super::{Args, Command, Flag, Result, out, show};
use crate::lab::games::player::Player;
use crate::lab::output::json::Json;
use crate::lab::output::table::Table;

pub static COMMAND: Command = Command {
    name: "diff",
    summary: "List the keys on which two personalities differ",
    operands: "PLAYER PLAYER",
    operand_count: 2..=2,
    details: "A dash stands for a key that has no effect in that personality.",
    flags: &[Flag::MARKDOWN, Flag::JSON],
    examples: &["darkswitch diff darkthought darkthought-1999"],
    run,
};

fn run(args: &Args) -> Result {
    let format = args.format()?;
    let left = Player::personality(&args.operands()[0])?;
    let right = Player::personality(&args.operands()[1])?;
    [&left, &right].into_iter().for_each(show::notes);
    let differences = left.diff(&right);
    let Format::Tables(markup) = format else {
        let rows = differences.into_iter().map(|Difference { key, left, right }| {
            Json::object().with("key", key.name).with("left", left).with("right", right)
        });
        let document = Json::document(1)
            .with("left", show::identity(Json::object(), &left))
            .with("right", show::identity(Json::object(), &right));
        out!("{:#}", document.with("differences", Json::array(rows)));
        return Ok(());
    };
    if differences.is_empty() {
        out!("No difference: both have the hash {}.", left.hash());
        return Ok(());
    }
    let cell = |value: &Option<Value>| value.as_ref().map_or("-".to_owned(), Value::to_toml);
    let rows = differences.iter().map(|it| [it.key.name.into(), cell(&it.left), cell(&it.right)]);
    let table = Table::new(["key", left.name(), right.name()]).text_columns(0..3).with_rows(rows);
    out!("{}", table.render(markup));
    Ok(())
}
