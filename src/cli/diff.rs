//! `darkswitch diff`.

use darkswitch::personality::{Difference, Settings, Value};

use super::{Args, Command, Flag, Result, out, show};
use crate::lab::json::Json;
use crate::lab::player::Player;

pub static COMMAND: Command = Command {
    name: "diff",
    summary: "List the keys on which two personalities differ",
    operands: "PLAYER PLAYER",
    operand_count: 2..=2,
    details: "A dash stands for a key that has no effect in that personality.",
    flags: &[Flag::JSON],
    examples: &["darkswitch diff darkthought darkthought-1999"],
    run,
};

fn run(args: &Args) -> Result {
    let left = Player::personality(&args.operands()[0])?;
    let right = Player::personality(&args.operands()[1])?;
    [&left, &right].into_iter().for_each(show::notes);
    let differences = left.diff(&right);
    if args.has("json") {
        let rows = differences.into_iter().map(|Difference { key, left, right }| {
            Json::object().with("key", key.name).with("left", left).with("right", right)
        });
        let document = Json::document(1)
            .with("left", show::identity(Json::object(), &left))
            .with("right", show::identity(Json::object(), &right));
        out!("{:#}", document.with("differences", Json::array(rows)));
    } else if differences.is_empty() {
        out!("No difference: both have the hash {}.", left.hash());
    } else {
        print_table(&left, &right, &differences);
    }
    Ok(())
}

fn print_table(left: &Settings, right: &Settings, differences: &[Difference]) {
    let cell = |value: &Option<Value>| value.as_ref().map_or("-".to_owned(), Value::to_toml);
    let mut rows = vec![["key", left.name(), right.name()].map(str::to_owned)];
    rows.extend(
        differences.iter().map(|row| [row.key.name.to_owned(), cell(&row.left), cell(&row.right)]),
    );
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let [key_width, left_width] = [0, 1].map(|column| width(column).unwrap_or_default());
    for [key, left, right] in &rows {
        out!("{key:key_width$}  {left:left_width$}  {right}");
    }
}
