//! The flags that hold for a whole run.

use std::path::Path;
use std::time::Duration;

use darkswitch::chess::syzygy::Tablebases;

use crate::cli::{Args, Failure, Flag, Result, note};
use crate::lab::experiments::tournament::MatchPlan;
use crate::lab::games::openings::Order;
use crate::lab::games::referee::Referee;
use crate::lab::games::stats::{Model, Sprt};

const DEFAULT_GAMES: u64 = 100;
const MAX_GAMES: u64 = 1_000_000_000;
const DEFAULT_ERROR_RATE: f64 = 0.05;
const A_DAY_IN_SECONDS: u64 = 24 * 3600;

pub const SPRT_MODEL: Flag =
    Flag::value("sprt-model", "MODEL", "The bounds' unit: normalized (default) or logistic");
pub const ALPHA: Flag =
    Flag::value("alpha", "P", "The chance of accepting ELO1 wrongly (default: 0.05)");
pub const BETA: Flag =
    Flag::value("beta", "P", "The chance of accepting ELO0 wrongly (default: 0.05)");
pub const BOOK: Flag =
    Flag::value("book", "FILE", "Openings from EPD, PGN or Polyglot (default: generated)");
pub const SEED: Flag = Flag::value("seed", "N", "Decides openings and random choices (default: 1)");

pub fn seed(args: &Args) -> Result<u64> {
    Ok(args.number("seed", 0..=u64::MAX)?.unwrap_or(MatchPlan::DEFAULT_SEED))
}

/// All but the entrants.
pub fn plan(args: &Args) -> Result<MatchPlan> {
    args.exclusive(&["sprt", "shard"])?;
    requires(args, "book", &["order"])?;
    if args.has("sprt") && args.operands().len() > 2 {
        return Err(Failure::usage("--sprt compares exactly two players"));
    }
    let sprt = sprt(args)?;
    let games = games(args)?.or(sprt.is_none().then_some(DEFAULT_GAMES));
    let orders = [("random", Order::Random), ("sequential", Order::Sequential)];
    Ok(MatchPlan {
        sprt,
        gauntlet: args.has("gauntlet"),
        shard: args.parsed("shard", str::parse)?,
        referee: referee(args)?,
        book: args.path("book").map(Path::to_owned),
        order: args.choice("order", &orders)?.unwrap_or(Order::Random),
        plies: args.number("plies", 0..=200)?,
        chess960: args.has("chess960"),
        seed: seed(args)?,
        ..MatchPlan::new(Vec::new(), games)
    })
}

/// Refuses a flag that would do nothing without `needed`.
fn requires(args: &Args, needed: &str, flags: &[&str]) -> Result {
    match flags.iter().find(|flag| args.has(flag) && !args.has(needed)) {
        Some(flag) => Err(Failure::usage(format!("--{flag} needs --{needed}"))),
        None => Ok(()),
    }
}

fn games(args: &Args) -> Result<Option<u64>> {
    let Some(games) = args.number("games", 1..=MAX_GAMES)? else { return Ok(None) };
    if games % 2 == 1 {
        note!("note: games are played in pairs, so {games} becomes {}", games + 1);
    }
    Ok(Some(games.next_multiple_of(2)))
}

pub fn sprt(args: &Args) -> Result<Option<Sprt>> {
    requires(args, "sprt", &["sprt-model", "alpha", "beta"])?;
    let models = [Model::Normalized, Model::Logistic].map(|model| (model.name(), model));
    let model = args.choice("sprt-model", &models)?.unwrap_or_default();
    let alpha = args.number("alpha", 0.0..=1.0)?.unwrap_or(DEFAULT_ERROR_RATE);
    let beta = args.number("beta", 0.0..=1.0)?.unwrap_or(DEFAULT_ERROR_RATE);
    args.parsed("sprt", |text| {
        let bounds = text.trim_matches(['[', ']']).split_once(',');
        match bounds.map(|(elo0, elo1)| (elo0.trim().parse(), elo1.trim().parse())) {
            Some((Ok(elo0), Ok(elo1))) => Sprt::new([elo0, elo1], alpha, beta, model),
            _ => Err("expected two bounds, such as 0,5".into()),
        }
    })
}

fn referee(args: &Args) -> Result<Referee> {
    let usual = if args.has("adjudicate") { Referee::adjudicating() } else { Referee::default() };
    let time_margin = args.number("time-margin", 0..=1000 * A_DAY_IN_SECONDS)?;
    Ok(Referee {
        draw: args.parsed("draw", str::parse)?.or(usual.draw),
        resign: args.parsed("resign", str::parse)?.or(usual.resign),
        tablebases: args.parsed("syzygy", tablebases)?,
        max_moves: args.number("max-moves", 1..=10_000)?,
        time_margin: time_margin.map(Duration::from_millis),
        timeout: args
            .number("timeout", 0.1..=A_DAY_IN_SECONDS as f64)?
            .map(Duration::from_secs_f64),
    })
}

/// They are needed for as long as the program runs.
fn tablebases(folders: &str) -> std::result::Result<&'static Tablebases, String> {
    match Tablebases::find(folders)? {
        tables if tables.most_pieces() == 0 => Err("it holds no .rtbw file".to_owned()),
        tables => Ok(Box::leak(Box::new(tables))),
    }
}
