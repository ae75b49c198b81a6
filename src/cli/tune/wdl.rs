//! `darkswitch tune wdl`.

use std::fs;

use super::{folder, seed};
use crate::cli::args::Format;
use crate::cli::{Args, Failure, Result, out};
use crate::lab::learning::selfplay::DataFile;
use crate::lab::learning::tuning::BasePlayer;
use crate::lab::learning::tuning::win_rate::{Band, Games};
use crate::lab::output::json::Json;
use crate::lab::output::table::Table;
use crate::lab::store::{Kind, cannot};

pub fn run(args: &Args, base: BasePlayer, format: Format) -> Result {
    if !args.has("data") {
        return Err(Failure::usage("`tune wdl` needs --data, a folder of `selfplay`"));
    }
    let folder = folder(args, &base, seed(args)?);
    if let Some(kind) = Kind::of(&folder) {
        let (name, command) = (folder.display(), kind.command());
        return Err(format!("{name} holds a run of `{command}`; name another with --out").into());
    }
    let games = Games::read(&DataFile::find(&args.all("data"))?)?;
    let (old, new) = (base.settings.values().win_rate, games.fitted.fit());
    let keys = [
        ("win_rate.even_full", new.even_full),
        ("win_rate.even_bare", new.even_bare),
        ("win_rate.spread_full", new.spread_full),
        ("win_rate.spread_bare", new.spread_bare),
    ];
    let mut changes = keys.map(|(key, value)| (key, value.to_string())).to_vec();
    changes.push(("win_rate.enabled", true.to_string()));
    let path = folder.join("tuned.toml");
    fs::create_dir_all(&folder).map_err(cannot("create", &folder))?;
    fs::write(&path, base.extended(&args.command_line(), &changes))
        .map_err(cannot("write", &path))?;

    let ([before, after], bands) =
        ([old, new].map(|model| games.held_out.loss(model)), games.held_out.calibration(new));
    let Format::Tables(markup) = format else {
        let json = Json::document(1).with("games", games.count);
        let json = json.with("loss_before", before).with("loss_after", after);
        let json = json.with("calibration", Json::array(bands.iter().map(band_as_json)));
        out!("{:#}", json.with("personality", path.display().to_string()));
        return Ok(());
    };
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
    out!("{}\n\n{}", table.render(markup), markup.sentences(sentences));
    Ok(())
}

fn band_as_json(band: &Band) -> Json {
    let scores = Json::object().with("from", band.from).with("to", band.to);
    let counted = scores.with("positions", band.positions as u64);
    counted
        .with("predicted", Json::array(band.predicted))
        .with("observed", Json::array(band.observed))
}
