//! What the command line asks of a survey, checked before anything is compiled.

use std::path::PathBuf;

use crate::cli::driver::{Args, Context, Failure, Flag, Result, number};
use crate::cli::flags::{self, BOOK, SEED, SHARD};
use crate::cli::player_flags;
use crate::cli::variant_flags::{self, CHANGES, ONLY, VARY};
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::experiments::survey::{Goal, Limit, Row, RowRole, Survey, SurveyPlan, rows};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BuildOptions;
use crate::lab::games::referee::Limits;
use crate::lab::games::stats::Sprt;
use crate::lab::games::subject::{PlayerVariant, Steps, Subject, Tunable, read_list};
use crate::lab::output::note;

const MAX_GAMES: u64 = 1_000_000_000;
const DEFAULT_GAMES_PER_ROW: u64 = 100;
/// With fewer games, the fit would have nearly as many unknowns as pairs.
const LEAST_GAMES_PER_ROW: u64 = 4;

pub const PAIR: Flag<String> =
    Flag::text("pair", "ROW,ROW", "Also measure how these two rows interact").repeatable();
pub const GROUP: Flag<String> =
    Flag::text("group", "NAME=CHANGE,...", "One row that makes all these changes at once")
        .repeatable();
pub const KEYS: Flag<String> =
    Flag::text("keys", "FILE", "Rows for the numbers in this list, which is in OpenBench's format");
pub const NODES: Flag<Vec<Limit>> = Flag::new(
    "nodes",
    "N,...",
    "Nodes a move; with several limits, each row gets its change for a doubling",
    |text| Limit::parse_list("nodes", text),
)
.default("5000");
pub const DEPTH: Flag<Vec<Limit>> =
    Flag::new("depth", "PLIES,...", "Play to these depths instead", |text| {
        Limit::parse_list("depth", text)
    });
pub const MOVETIME: Flag<Vec<Limit>> =
    Flag::new("movetime", "MS,...", "Play with these times for a move instead", |text| {
        Limit::parse_list("movetime", text)
    });
pub const TC: Flag<Vec<Limit>> = Flag::new(
    "tc",
    "CLOCK,...",
    "Play on these clocks instead; with --direct, only its matches do (default for those: 2+0.02)",
    |text| Limit::parse_list("tc", text),
);
const DIRECT_CLOCK: &str = "2+0.02";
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
    Flag::switch("improve", "Keep the changes that gain, and test them together by SPRT");
pub const PGN: Flag<()> = Flag::switch("pgn", "Keep the games, in the folder's games.pgn");
pub const DRY_RUN: Flag<()> =
    Flag::switch("dry-run", "List the rows, and say how long their games would take");
pub const PREPARE: Flag<()> = Flag::switch(
    "prepare",
    "Only put the live twin, the probes and the speeds into the folder, for --from",
);
pub const FROM: Flag<PathBuf> =
    Flag::path("from", "DIR", "Take those from a prepared folder; needs no Rust")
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
        let stored = context
            .resumed
            .as_ref()
            .map(|resumed| SurveyPlan::read(&resumed.folder))
            .transpose()?;
        let limits = limits(args, stored.as_ref())?;
        let subject = player_flags::subject(args, context, &args.operands[0])?;
        let seed = args.value(SEED)?;
        let book = context.input_of(args, BOOK)?;
        let openings = Openings::load(&subject.openings(book.clone(), seed))?;
        openings.warning().iter().for_each(|warning| note!("warning: {warning}"));
        let charges_speed = limits[0].nodes().is_some() && !args.has(IGNORE_SPEED);
        // Another release may derive other rows from the same command, so a stored run keeps its own.
        let (rows, variants) = match stored {
            Some(SurveyPlan { rows, .. }) => {
                let variants = rows.iter().map(|row| rows::restore(&subject, row));
                let variants = variants.collect::<std::result::Result<_, _>>()?;
                (rows, variants)
            }
            None => {
                let variants = chosen(args, context, &subject, limits[0])?;
                rows::build(&subject, variants, limits[0], charges_speed).map_err(Failure::usage)?
            }
        };
        check_rows(args, &rows)?;
        let plan = SurveyPlan {
            player: subject.name().to_owned(),
            hash: subject.hash().to_string(),
            source: subject.source().map(|source| source.to_string()),
            engine_name: subject.engine_name.clone(),
            launch: subject.terms()?,
            left_out: left_out(&subject, &variants),
            seed,
            book: openings.name().to_owned(),
            book_hash: openings.hash(),
            charges_speed,
            shard: args.get(SHARD)?,
            interactions: interactions(args, &rows)?,
            limits,
            rows,
        };
        let greatest = plan.limits.last().expect("there is a limit").limits();
        Ok(Self {
            build: flags::build_options(args)?,
            confirm: confirm(args, &plan)?,
            direct: args.has(DIRECT).then(|| direct_clock(args)).transpose()?,
            matches: AgainstBase {
                games: args.value(DIRECT_GAMES)?.next_multiple_of(2),
                sprt: None,
                limits: greatest,
                book,
                seed: !seed,
            },
            improves: flags::sprt(args)?.filter(|_| args.has(IMPROVE)),
            only_prepares: args.has(PREPARE),
            prepared: args.get(FROM)?,
            survey: Survey {
                goal: goal(args, &plan)?,
                keeps_games: args.has(PGN),
                race: None,
                subject,
                plan,
                variants,
                openings,
            },
        })
    }
}

/// The limits that are given, and those that a resumed run has already.
fn limits(args: &Args, stored: Option<&SurveyPlan>) -> Result<Vec<Limit>> {
    let mut limits = stored.map(|plan| plan.limits.clone()).unwrap_or_default();
    for flag in [NODES, DEPTH, MOVETIME].into_iter().chain((!args.has(DIRECT)).then_some(TC)) {
        limits.extend(args.all(flag)?.concat());
    }
    if limits.is_empty() {
        limits = args.value(NODES)?;
        if args.has(TC) {
            note!(
                "note: with --direct, --tc is the clock of its matches, and the survey goes by nodes"
            );
        }
    }
    if limits[0].is_timed() && args.has(IGNORE_SPEED) {
        return Err(Failure::usage("on a clock speed charges itself, so it cannot be ignored"));
    }
    Limit::sorted(limits).map_err(Failure::usage)
}

fn direct_clock(args: &Args) -> Result<Limits> {
    let given = args.read_with("tc", str::parse)?;
    Ok(Limits { tc: given.or(DIRECT_CLOCK.parse().ok()), ..Limits::default() })
}

/// Every single change, unless flags name others and none narrows those down.
fn chosen(
    args: &Args,
    context: &mut Context,
    subject: &Subject,
    limit: Limit,
) -> Result<Vec<PlayerVariant>> {
    let each_change = subject.knobs.each_change(Steps::Wide);
    let groups = args.read_each("group", |text| rows::group(subject, text, &each_change))?;
    let mut variants = Vec::new();
    if args.has(ONLY) || args.has(CHANGES) || !(args.has(VARY) || args.has(KEYS) || args.has(GROUP))
    {
        variants = variant_flags::filtered(args, subject, each_change)?;
    }
    for swept in variant_flags::sweep(args, subject)? {
        variants.extend(rows::along(subject, &swept).map_err(Failure::usage)?);
    }
    if let Some(path) = context.input_of(args, KEYS)? {
        let listed =
            Tunable { subject, has_clock: matches!(limit, Limit::Clock(_)) }.listed_in(&path)?;
        variants.extend(listed.iter().flat_map(|parameter| rows::around(subject, parameter)));
    }
    Ok([variants, groups].concat())
}

fn left_out(subject: &Subject, variants: &[Option<PlayerVariant>]) -> Vec<String> {
    let mut names = subject.knobs.left_out();
    names.retain(|name| !variants.iter().flatten().any(|variant| variant.touches(name)));
    names
}

fn check_rows(args: &Args, rows: &[Row]) -> Result {
    if args.has(DIRECT)
        || rows.iter().any(|row| [RowRole::Played, RowRole::Speed].contains(&row.role))
    {
        return Ok(());
    }
    let reasons = rows.iter().filter_map(|row| Some((&row.name, row.role.why_unmeasured()?)));
    let reasons: String = reasons.map(|(name, why)| format!("\n  {name}: {why}")).collect();
    Err(Failure::usage(format!("no row would ever vary in these games:{reasons}")))
}

fn interactions(args: &Args, rows: &[Row]) -> Result<Vec<[u16; 2]>> {
    let interaction = |text: &str| {
        let named = read_list(text, |name| rows::find(rows, &[RowRole::Played], name))?;
        let mut pair: [u16; 2] =
            named.try_into().map_err(|_| "expected two rows, such as killers,tt")?;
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
    Ok(interactions)
}

fn goal(args: &Args, plan: &SurveyPlan) -> Result<Goal> {
    let rows = plan.played().len() as u64;
    let limits = plan.limits.len() as u64;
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
            let roles = [RowRole::Played, RowRole::Structural];
            read_list(text, |name| rows::find(&plan.rows, &roles, name).map(usize::from))
                .map(Confirm::Named)
        }
    };
    Ok(args.read_with("confirm", read)?.unwrap_or(Confirm::MostSurprising(0)))
}
