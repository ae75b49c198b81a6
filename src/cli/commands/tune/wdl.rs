//! `darkswitch tune wdl`.

use std::path::Path;

use super::{DATA, folder_name};
use crate::cli::driver::{Args, Context, Failure, OUT, Output, RUNS, Result, command_line};
use crate::cli::flags::SEED;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::learning::tuning::win_rate::{Band, Games};
use crate::lab::output::{Document, Json, Table};
use crate::lab::store::{Folder, Kind};

/// The fit is quick, so its folder holds only the result, and no run.
pub fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let base = context.base(&args.operands[1])?;
    if !args.has(DATA) {
        return Err(Failure::usage("`tune wdl` needs --data, a folder of `selfplay`"));
    }
    let usual = Path::new(RUNS).join(folder_name("wdl", base.settings.hash(), args.value(SEED)?));
    let folder = args.get(OUT)?.unwrap_or(usual);
    if let Some(Kind { command, .. }) = Kind::of(&folder) {
        let name = folder.display();
        return Err(format!("{name} holds a run of `{command}`; name another with --out").into());
    }
    let games = Games::read(&DataFile::find(&args.all(DATA)?)?)?;
    let new = games.fitted.fit();
    let mut tuned = base.settings.clone();
    tuned.set("win_rate.enabled", "true")?;
    for (key, value) in [
        ("win_rate.even_full", new.even_full),
        ("win_rate.even_bare", new.even_bare),
        ("win_rate.spread_full", new.spread_full),
        ("win_rate.spread_bare", new.spread_bare),
    ] {
        tuned.set(key, &value.to_string())?;
    }
    let command = command_line(args);
    let path = base.publish(&Folder::lock_for(&folder, "tune")?, "tuned", &tuned, &command)?;

    let [before, after] =
        [base.settings.values().win_rate, new].map(|model| games.held_out.loss(model));
    let bands = games.held_out.calibration(new);
    let json = Json::document(1)
        .with("games", games.count)
        .with("loss_before", before)
        .with("loss_after", after)
        .with("calibration", Json::array(bands.iter().map(band_as_json)))
        .with("personality", path.display().to_string());
    let percents = |shares: [f64; 3]| shares.map(|it| format!("{:.0}", 100.0 * it)).join(" / ");
    let rows = bands.iter().map(|band| {
        let (scores, positions) =
            (format!("{} to {}", band.from, band.to), band.positions.to_string());
        [scores, positions, percents(band.predicted), percents(band.observed)]
    });
    let table =
        Table::new(["Score", "Positions", "Predicted W / D / L", "Observed"]).with_rows(rows);
    let sentences = [
        format!(
            "The table is of the fifth of {} games that was held out, in percent.",
            games.count
        ),
        format!("Their log loss is {before:.4} with the old keys, and {after:.4} with the new."),
        format!("The new keys are in {}.", path.display()),
    ];
    let mut document = Document::from(table);
    document.sentences(sentences);
    Ok(Output::new(document, json))
}

fn band_as_json(band: &Band) -> Json {
    let scores = Json::object().with("from", band.from).with("to", band.to);
    let counted = scores.with("positions", band.positions as u64);
    counted
        .with("predicted", Json::array(band.predicted))
        .with("observed", Json::array(band.observed))
}
