//! `darkswitch tune weights`.

use std::path::PathBuf;

use super::{DEFAULT_GAMES, DEFAULT_NODES, command_line, folder, seed};
use crate::cli::{Args, Progress, Result, build, out};
use crate::lab::json::Json;
use crate::lab::player::{BuildOptions, Player};
use crate::lab::tuning::{Method, Original, weights};

pub fn run(args: &Args, original: Original) -> Result {
    let player = Player::from_settings(original.settings.clone());
    let (seed, jobs) = (seed(args)?, args.jobs()?);
    let folder = folder(args, &original, seed);
    let games =
        args.number("games", weights::MIN_GAMES..=weights::MAX_GAMES)?.unwrap_or(DEFAULT_GAMES);
    let method = Method {
        epochs: args.number("epochs", 1..=100_000)?.unwrap_or(12),
        horizon: args.number("horizon", 1..=1_000_000)?.unwrap_or(12),
        spread: args.number("spread", 1..=10_000)?.unwrap_or(20),
    };
    let nodes = args.number("nodes", 1..=1_000_000_000)?.unwrap_or(DEFAULT_NODES);
    let data = args.all("data").into_iter().map(PathBuf::from).collect();
    let plan =
        weights::Plan { original, games, nodes, seed, data, method, command: command_line(args) };
    let mut run = weights::Run::open(plan, &folder)?;
    if run.games_played() < games {
        let program = &build::engines(&[player], &BuildOptions::default())?[0];
        let mut progress = Progress::new("games", games).resumed_at(run.games_played());
        run.play(program, jobs, |done| progress.update(done, ""))?;
    }
    let mut progress = Progress::new("epochs", u64::from(method.epochs));
    let outcome = run.fit(move |done| progress.update(done, ""))?;
    report(args, &outcome);
    Ok(())
}

fn report(args: &Args, outcome: &weights::Outcome) {
    let weights::Outcome { games, positions, loss_before, loss_after, .. } = *outcome;
    let [weights, personality] =
        [&outcome.weights, &outcome.personality].map(|path| path.display().to_string());
    if args.has("json") {
        let counts = Json::document(1).with("games", games).with("positions", positions);
        let losses = counts.with("loss_before", loss_before).with("loss_after", loss_after);
        out!("{:#}", losses.with("weights", weights).with("personality", personality));
    } else {
        out!("Positions      {positions} from {games} games");
        out!("Held-out loss  {loss_before:.5} before, {loss_after:.5} after");
        out!("Weights        {weights}");
        out!("Personality    {personality}");
    }
}
