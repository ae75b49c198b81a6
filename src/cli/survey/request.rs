//! What the command line asks of a survey, checked before anything is compiled.

use std::path::{Path, PathBuf};

use darkswitch::personality::{Fingerprint, Settings};

use crate::cli::args::number;
use crate::cli::{Args, Failure, Result, ablate, build, r#match, note};
use crate::lab::experiments::ablation::variants::Variant;
use crate::lab::experiments::survey::direct::Terms;
use crate::lab::experiments::survey::{Goal, Plan, Role, Survey, rows};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BuildOptions;
use crate::lab::games::referee::Limits;
use crate::lab::games::stats::{Model, Sprt};
use crate::lab::learning::tuning::BasePlayer;
use crate::lab::store::{engine_source, file_name};

const DEFAULT_NODES: u64 = 5000;
const MAX_LIMITS: usize = 8;
const MAX_GAMES: u64 = 1_000_000_000;
const DEFAULT_GAMES_PER_ROW: u64 = 100;
/// With fewer, the fit would have nearly as many unknowns as pairs.
const LEAST_GAMES_PER_ROW: u64 = 4;
const DEFAULT_DIRECT_GAMES: u64 = 1000;

/// Which rows are to be played as direct matches too.
pub enum Confirm {
    MostSurprising(usize),
    Named(Vec<usize>),
}

pub struct Request {
    pub base: BasePlayer,
    /// For each row of the plan.
    pub variants: Vec<Option<Variant>>,
    pub goal: Goal,
    pub jobs: usize,
    pub build: BuildOptions,
    pub confirm: Confirm,
    /// Whether to play the rows that the twin cannot vary, and on which clock.
    pub direct: Option<Limits>,
    pub terms: Terms,
    pub sprt: Sprt,
    pub command: String,
}

impl Request {
    /// Also opens the folder, once all else is known to be right.
    pub fn read(args: &Args) -> Result<(Self, Survey)> {
        check_flags(args)?;
        let base = BasePlayer::parse(&args.operands()[0])?;
        let (seed, book) = (r#match::seed(args)?, args.path("book").map(Path::to_owned));
        let openings = Openings::load(&base.openings(book.clone(), seed))?;
        openings.warning().iter().for_each(|warning| note!("warning: {warning}"));
        let (plan, variants) = plan(args, &base.settings, &openings, seed)?;
        let games = args.number("direct-games", 2..=MAX_GAMES)?.unwrap_or(DEFAULT_DIRECT_GAMES);
        let usual_sprt = || Sprt::new([0.0, 20.0], 0.05, 0.05, Model::Normalized);
        let clock = args.parsed("tc", str::parse)?.or("2+0.02".parse().ok());
        let request = Self {
            goal: goal(args, &plan)?,
            jobs: args.jobs()?,
            build: build::options(args),
            confirm: confirm(args, &plan)?,
            direct: args.has("direct").then_some(Limits { tc: clock, ..Limits::default() }),
            terms: Terms { games: games.next_multiple_of(2), sprt: None, book, seed },
            sprt: r#match::sprt(args)?.map_or_else(usual_sprt, Ok)?,
            command: args.command_line(),
            base,
            variants,
        };
        let base = &request.base.settings;
        let options = request.variants[..plan.played().len()].iter();
        let options =
            options.map(|it| it.as_ref().map_or(Vec::new(), |it| rows::options(base, it)));
        let folder = match args.path("out") {
            Some(folder) => folder.to_owned(),
            None => default_folder(base, &plan)?,
        };
        let survey = Survey::open(plan, &folder, openings, options.collect())?;
        Ok((request, survey))
    }
}

fn check_flags(args: &Args) -> Result {
    for whole_survey in ["error", "confirm", "direct", "improve"] {
        args.exclusive(&["shard", whole_survey])?;
    }
    args.exclusive(&["prepare", "from"])?;
    args.exclusive(&["prepare", "shard"])?;
    args.exclusive(&["cpu", "from"])?;
    let plays_direct = args.has("confirm") || args.has("direct");
    let needs = [
        ("tc", "--direct; a survey's own games go by nodes", args.has("direct")),
        ("sprt", "--improve", args.has("improve")),
        ("direct-games", "--confirm or --direct", plays_direct),
    ];
    match needs.into_iter().find(|&(flag, _, is_met)| args.has(flag) && !is_met) {
        Some((flag, needed, _)) => Err(Failure::usage(format!("--{flag} needs {needed}"))),
        None => Ok(()),
    }
}

fn plan(
    args: &Args,
    base: &Settings,
    openings: &Openings,
    seed: u64,
) -> Result<(Plan, Vec<Option<Variant>>)> {
    let mut variants = Vec::new();
    if !args.has("vary") || args.has("only") || args.has("changes") {
        variants = ablate::filtered(args, base, rows::each_change(base))?;
    }
    for axis in ablate::axes(args)? {
        variants.extend(rows::along(base, &axis).map_err(Failure::usage)?);
    }
    let charges_speed = !args.has("ignore-speed");
    let (rows, variants) = rows::build(base, variants, charges_speed).map_err(Failure::usage)?;
    if !args.has("direct")
        && rows.iter().all(|row| ![Role::Played, Role::Speed].contains(&row.role))
    {
        let reasons = rows.iter().filter_map(|row| Some((&row.name, row.role.why_unmeasured()?)));
        let reasons: String = reasons.map(|(name, why)| format!("\n  {name}: {why}")).collect();
        return Err(Failure::usage(format!("no row would ever vary in these games:{reasons}")));
    }
    let interaction = |text: &str| {
        let (one, other) = text.split_once(',').ok_or("expected two rows, such as killers,tt")?;
        let mut pair = [rows::find(&rows, one.trim())?, rows::find(&rows, other.trim())?];
        pair.sort_unstable();
        if pair[0] == pair[1] || rows[usize::from(pair[0])].conflicts.contains(&pair[1]) {
            return Err(
                "one player cannot have both, so their interaction cannot be told".to_owned()
            );
        }
        Ok(pair)
    };
    let refusal = |text| move |why: String| Failure::usage(format!("--pair {text}: {why}"));
    let pairs = args.all("pair").into_iter().map(|text| interaction(text).map_err(refusal(text)));
    let mut interactions = pairs.collect::<Result<Vec<_>>>()?;
    interactions.sort_unstable();
    interactions.dedup();
    let plan = Plan {
        player: base.name().to_owned(),
        hash: base.hash().to_string(),
        source: engine_source().to_string(),
        nodes: args.parsed("nodes", limits)?.unwrap_or(vec![DEFAULT_NODES]),
        seed,
        book: openings.name().to_owned(),
        book_hash: openings.hash(),
        charges_speed,
        shard: args.parsed("shard", str::parse)?,
        rows,
        interactions,
    };
    Ok((plan, variants))
}

fn limits(text: &str) -> std::result::Result<Vec<u64>, String> {
    // In `20,000` the second number is no limit, so digits grouped by commas are refused.
    let limit = |word: &str| match word.trim().starts_with('0') {
        true => Err("commas separate limits; write one as 20000".to_owned()),
        false => number(word, 10..=1_000_000_000),
    };
    let mut limits = text.split(',').map(limit).collect::<std::result::Result<Vec<u64>, _>>()?;
    limits.sort_unstable();
    limits.dedup();
    (limits.len() <= MAX_LIMITS).then_some(limits).ok_or(format!("at most {MAX_LIMITS} limits"))
}

fn goal(args: &Args, plan: &Plan) -> Result<Goal> {
    let (rows, limits) = (plan.played().len() as u64, plan.nodes.len() as u64);
    let error = args.number("error", 0.5..=1000.0)?;
    let usual = error.is_none().then_some(DEFAULT_GAMES_PER_ROW * rows.max(20) * limits);
    let games = args.number("games", 1..=MAX_GAMES)?.or(usual);
    let least = LEAST_GAMES_PER_ROW * rows * limits;
    match games {
        Some(games) if games < least => Err(Failure::usage(format!(
            "{games} games are too few for {rows} rows, which need at least {least}; play more \
             --games, or choose fewer rows with --changes or --only"
        ))),
        _ => Ok(Goal { games, error }),
    }
}

fn confirm(args: &Args, plan: &Plan) -> Result<Confirm> {
    let read = |text: &str| match text.trim().parse() {
        Ok(count) => Ok(Confirm::MostSurprising(count)),
        Err(_) => {
            let rows =
                text.split(',').map(|name| rows::find(&plan.rows, name.trim()).map(usize::from));
            rows.collect::<std::result::Result<_, _>>().map(Confirm::Named)
        }
    };
    Ok(args.parsed("confirm", read)?.unwrap_or(Confirm::MostSurprising(0)))
}

/// Named after what decides the games, so that the same command finds it and another does not.
fn default_folder(base: &Settings, plan: &Plan) -> Result<PathBuf> {
    let id = Fingerprint::EMPTY.with(plan.identity()?.text()).to_string();
    Ok(Path::new("runs").join(format!("survey-{}-{id:.8}", file_name(base.name()))))
}
