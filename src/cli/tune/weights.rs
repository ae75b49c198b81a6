//! `darkswitch tune weights`.

use std::path::PathBuf;

use super::{DEFAULT_GAMES, DEFAULT_NODES, folder, game_progress, seed};
use crate::cli::args::Format;
use crate::cli::{Args, Progress, Result, build, note, origin, out};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::learning::tuning::weights::{self, Fitted, WeightsPlan, WeightsRun};
use crate::lab::learning::tuning::{BasePlayer, Method};
use crate::lab::output::json::Json;
use crate::lab::output::table::Table;

pub fn run(args: &Args, base: BasePlayer, format: Format) -> Result {
    let player = Player::from_settings(base.settings.clone());
    let (seed, jobs) = (seed(args)?, args.jobs()?);
    let folder = folder(args, &base, seed);
    let fewest = if args.has("data") { 0 } else { weights::MIN_GAMES };
    let games = args.number("games", fewest..=weights::MAX_GAMES)?.unwrap_or(DEFAULT_GAMES);
    let method = Method {
        epochs: args.number("epochs", 1..=100_000)?.unwrap_or(12),
        horizon: args.number("horizon", 1..=1_000_000)?.unwrap_or(12),
        spread: args.number("spread", 1..=10_000)?.unwrap_or(20),
    };
    let nodes = args.number("nodes", 1..=1_000_000_000)?.unwrap_or(DEFAULT_NODES);
    let data = args.all("data").into_iter().map(PathBuf::from).collect();
    let settings = base.settings.clone();
    let plan =
        WeightsPlan { base, games, nodes, seed, data, method, jobs, command: args.command_line() };
    let mut run = WeightsRun::open(plan, &folder)?;
    origin::record_base(args, &folder, &settings)?;
    if run.games_played() < games {
        let binary = build::engines(&[player], &BuildOptions::default())?.remove(0);
        run.play(binary, game_progress(games, run.games_played()))?;
    }
    let mut progress = Progress::new("epochs", u64::from(method.epochs));
    let outcome = run.fit(move |done| progress.update(done, ""))?;
    outcome.notes.iter().for_each(|text| note!("note: {text}"));
    report(format, &outcome);
    origin::finish(&folder)
}

fn report(format: Format, outcome: &Fitted) {
    let Fitted { games, positions, loss_before, loss_after, .. } = *outcome;
    let [weights, personality] =
        [&outcome.weights, &outcome.personality].map(|path| path.display().to_string());
    let Format::Tables(markup) = format else {
        let counts = Json::document(1).with("games", games).with("positions", positions);
        let losses = counts.with("loss_before", loss_before).with("loss_after", loss_after);
        out!("{:#}", losses.with("weights", weights).with("personality", personality));
        return;
    };
    let table = Table::new(["Positions", &format!("{positions} from {games} games")]).with_rows([
        ["Held-out loss", &format!("{loss_before:.5} before, {loss_after:.5} after")],
        ["Weights", &weights],
        ["Personality", &personality],
    ]);
    out!("{}", table.text_columns([0, 1]).render(markup));
}
