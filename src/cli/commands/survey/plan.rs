//! What the command line asks of a survey, checked before anything is compiled.

use std::path::PathBuf;

use crate::cli::driver::{Args, Context, Failure, Flag, Result, number};
use crate::cli::flags::{self, BOOK, SEED, SHARD};
use crate::cli::variant_flags::{self, CHANGES, ONLY, VARY};
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::experiments::survey::{Goal, RowRole, Survey, SurveyPlan, rows};
use crate::lab::experiments::variants::PlayerVariant;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::{BasePlayer, BuildOptions};
use crate::lab::games::referee::Limits;
use crate::lab::games::stats::Sprt;
use crate::lab::output::note;

const MAX_LIMITS: usize = 8;
const MAX_GAMES: u64 = 1_000_000_000;
const DEFAULT_GAMES_PER_ROW: u64 = 100;
/// With fewer games, the fit would have nearly as many unknowns as pairs.
const LEAST_GAMES_PER_ROW: u64 = 4;

pub const PAIR: Flag<String> =
    Flag::text("pair", "ROW,ROW", "Also measure how these two rows interact").repeatable();
pub const NODES: Flag<Vec<u64>> =
    Flag::new("nodes", "N,...", "Nodes a move; several give each row's worth by depth", limits)
        .default("5000");
pub const ERROR: Flag<f64> = Flag::new(
    "error",
    "ELO",
    "Stop when each row is known this well, or to a third of its size",
    |text| number(text, 0.5..=1000.0),
);
pub const IGNORE_SPEED: Flag<()> =
    Flag::switch("ignore-speed", "Play at equal nodes, and compile no variant");
pub const CONFIRM: Flag<String> = Flag::text(
    "confirm",
    "N|ROW,...",
    "Play the N most surprising rows, or these, as direct matches",
);
pub const DIRECT: Flag<()> =
    Flag::switch("direct", "Play what the live twin cannot vary as direct matches");
pub const DIRECT_GAMES: Flag<u64> =
    Flag::new("direct-games", "N", "The games of each direct match", |text| {
        number(text, 2..=MAX_GAMES)
    })
    .default("1000")
    .needs(&["confirm", "direct"]);
pub const IMPROVE: Flag<()> =
    Flag::switch("improve", "Write improved.toml with the changes that gain, and test it by SPRT");
pub const PREPARE: Flag<()> =
    Flag::switch("prepare", "Only put the live twin and the speeds into the folder, for --from");
pub const FROM: Flag<PathBuf> =
    Flag::path("from", "DIR", "Take the twin and the speeds from a prepared folder; needs no Rust")
        .excludes(&["prepare", "cpu"]);

/// Which rows are to be played as direct matches too.
pub enum Confirm {
    MostSurprising(usize),
    Named(Vec<usize>),
}

/// A survey, with how it is built and what follows it.
pub struct SurveyCommand {
    pub survey: Survey,
    pub build: BuildOptions,
    pub confirm: Confirm,
    /// The clock of the direct matches, if the rows that the twin cannot vary are to be played.
    pub direct: Option<Limits>,
    /// The direct matches, at the survey's greatest limit and from other openings than its own.
    pub matches: AgainstBase,
    /// The test of the improved personality, if one is to be written.
    pub improves: Option<Sprt>,
    pub only_prepares: bool,
    pub prepared: Option<PathBuf>,
}

impl SurveyCommand {
    pub fn read(args: &Args, context: &mut Context) -> Result<Self> {
        let base = context.base(&args.operands[0])?;
        let seed = args.value(SEED)?;
        let book = context.input_of(args, BOOK)?;
        let openings = Openings::load(&base.openings(book.clone(), seed))?;
        openings.warning().iter().for_each(|warning| note!("warning: {warning}"));
        let (plan, variants) = plan(args, &base, &openings, seed)?;
        let clock = Limits { tc: args.read_with("tc", str::parse)?, ..Limits::default() };
        let goal = goal(args, &plan)?;
        Ok(Self {
            build: flags::build_options(args)?,
            confirm: confirm(args, &plan)?,
            direct: args.has(DIRECT).then_some(clock),
            matches: AgainstBase {
                games: args.value(DIRECT_GAMES)?.next_multiple_of(2),
                limits: Limits { nodes: plan.nodes.last().copied(), ..Limits::default() },
                book,
                seed: !seed,
                ..AgainstBase::default()
            },
            improves: flags::sprt(args)?.filter(|_| args.has(IMPROVE)),
            only_prepares: args.has(PREPARE),
            prepared: args.get(FROM)?,
            survey: Survey { base, plan, variants, openings, goal },
        })
    }
}

fn plan(
    args: &Args,
    player: &BasePlayer,
    openings: &Openings,
    seed: u64,
) -> Result<(SurveyPlan, Vec<Option<PlayerVariant>>)> {
    let base = &player.settings;
    let mut variants = Vec::new();
    if !args.has(VARY) || args.has(ONLY) || args.has(CHANGES) {
        variants = variant_flags::filtered(args, base, rows::each_change(base))?;
    }
    for axis in args.all(VARY)? {
        variants.extend(rows::along(base, &axis).map_err(Failure::usage)?);
    }
    let charges_speed = !args.has(IGNORE_SPEED);
    let (rows, variants) = rows::build(base, variants, charges_speed).map_err(Failure::usage)?;
    if !args.has(DIRECT)
        && rows.iter().all(|row| ![RowRole::Played, RowRole::Speed].contains(&row.role))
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
    let mut interactions = args.read_each("pair", interaction)?;
    interactions.sort_unstable();
    interactions.dedup();
    let plan = SurveyPlan {
        player: base.name().to_owned(),
        hash: base.hash().to_string(),
        source: player.source().to_string(),
        nodes: args.value(NODES)?,
        seed,
        book: openings.name().to_owned(),
        book_hash: openings.hash(),
        charges_speed,
        shard: args.get(SHARD)?,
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

fn goal(args: &Args, plan: &SurveyPlan) -> Result<Goal> {
    let rows = plan.played().len() as u64;
    let limits = plan.nodes.len() as u64;
    let error = args.get(ERROR)?;
    let usual = error.is_none().then_some(DEFAULT_GAMES_PER_ROW * rows.max(20) * limits);
    let games = args.read_with("games", |text| number(text, 1..=MAX_GAMES))?.or(usual);
    let least = LEAST_GAMES_PER_ROW * rows * limits;
    match games {
        Some(games) if games < least => Err(Failure::usage(format!(
            "{games} games are too few for {rows} rows, which need at least {least}; play more \
             --games, or choose fewer rows with --changes or --only"
        ))),
        _ => Ok(Goal { games, error }),
    }
}

fn confirm(args: &Args, plan: &SurveyPlan) -> Result<Confirm> {
    let read = |text: &str| match text.trim().parse() {
        Ok(count) => Ok(Confirm::MostSurprising(count)),
        Err(_) => {
            let rows =
                text.split(',').map(|name| rows::find(&plan.rows, name.trim()).map(usize::from));
            rows.collect::<std::result::Result<_, _>>().map(Confirm::Named)
        }
    };
    Ok(args.read_with("confirm", read)?.unwrap_or(Confirm::MostSurprising(0)))
}
