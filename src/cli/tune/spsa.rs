//! `darkswitch tune spsa`.

use std::path::Path;

use super::{DEFAULT_GAMES, DEFAULT_NODES, command_line, folder, seed};
use crate::cli::{Args, Failure, Progress, Result, build, out};
use crate::lab::json::Json;
use crate::lab::openings::{Openings, Order, Spec};
use crate::lab::player::{BuildOptions, Player};
use crate::lab::tournament::Limits;
use crate::lab::tuning::spsa::{Plan, Run};
use crate::lab::tuning::{Chooser, Original, Parameter};
use darkswitch::chess::Variant;
use darkswitch::personality::RulesKind;

pub fn run(args: &Args, original: Original) -> Result {
    let (player, jobs) = (Player::from_settings(original.settings.clone()), args.jobs()?);
    let plan = plan(args, original)?;
    let (games, folder) =
        (2 * plan.pairs * plan.iterations, folder(args, &plan.original, plan.seed));
    let mut run = Run::open(plan, &folder)?;
    if run.games_played() < games {
        let twin =
            &build::engines(&[player], &BuildOptions { live: true, ..BuildOptions::default() })?[0];
        let mut progress = Progress::new("games", games).resumed_at(run.games_played());
        run.play(twin, jobs, |done| progress.update(done, ""))?;
    }
    report(args, &run, &run.save()?);
    Ok(())
}

fn plan(args: &Args, original: Original) -> Result<Plan> {
    let mut limits = crate::cli::r#match::limits(args)?;
    if limits == Limits::default() {
        limits.nodes = Some(DEFAULT_NODES);
    }
    let pairs = args.number("pairs", 1..=10_000)?.unwrap_or(8);
    let games = args.number("games", 1..=1_000_000_000)?.unwrap_or(DEFAULT_GAMES);
    let (iterations, seed) = (games.div_ceil(2 * pairs), seed(args)?);
    let chooser = Chooser { settings: &original.settings, has_clock: limits.tc.is_some() };
    let parameters = parameters(args, &chooser)?;
    let is_chess = original.settings.values().search.rules == RulesKind::Chess;
    let openings = Openings::load(&Spec {
        book: args.path("book").map(Path::to_owned),
        variant: if is_chess { Variant::Chess } else { Variant::LosAlamos },
        chess960: false,
        order: Order::Random,
        plies: None,
        seed,
    })?;
    let command = command_line(args);
    Ok(Plan { original, parameters, iterations, pairs, limits, openings, seed, command })
}

fn parameters(args: &Args, chooser: &Chooser) -> Result<Vec<Parameter>> {
    args.exclusive(&["key", "keys"])?;
    Ok(match args.path("keys") {
        Some(path) => chooser.listed_in(path)?,
        None if args.has("key") => chooser.named(&args.all("key")).map_err(Failure::usage)?,
        None => chooser.all()?,
    })
}

fn report(args: &Args, run: &Run, personality: &Path) {
    let (games, personality) = (run.games_played(), personality.display().to_string());
    if args.has("json") {
        let keys = run.values().map(|(parameter, value)| {
            let key = Json::object().with("key", parameter.name).with("start", parameter.start);
            key.with("tuned", value.round() as i32).with("exact", value)
        });
        let document = Json::document(1).with("games", games).with("keys", Json::array(keys));
        out!("{:#}", document.with("personality", personality));
        return;
    }
    let width = run.values().map(|(parameter, _)| parameter.name.len()).max().unwrap_or(0);
    out!("{:width$}  {:>6}  {:>6}  {:>9}", "Key", "Start", "Tuned", "Exact");
    for (Parameter { name, start, .. }, value) in run.values() {
        out!("{name:width$}  {start:>6}  {:>6}  {value:>9.2}", value.round() as i32);
    }
    out!("\n{games} games. Personality: {personality}");
}
