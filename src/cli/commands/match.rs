//! `darkswitch match`.

use std::path::Path;
use std::time::Duration;

use darkswitch::chess::syzygy::Tablebases;

use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, Failure, Flag, JOBS, LOG, OUT, Output, Result,
    Role, Session, SourceUse, choice, number,
};
use crate::cli::flags::{
    self, BOOK, DEPTH, GAMES, MOVETIME, NODES, OPTION, SEED, SHARD, SPRT, SPRT_TERMS, TC,
};
use crate::cli::player_flags::{self, FOR};
use crate::lab::experiments::report::{self, Tally};
use crate::lab::experiments::tournament::{Event, MatchPlan, Run};
use crate::lab::games::openings::Order;
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::{DrawRule, Referee, ResignRule};
use crate::lab::output::{Form, Progress, note, out};
use crate::lab::store::{Identity, Kind, file_name};

const MAX_PLAYERS: usize = 64;
const MAX_GAMES: u64 = 1_000_000_000;
const A_DAY_IN_SECONDS: u64 = 24 * 3600;
const OTHER_FORMS: &[&str] = &["json", "markdown", "csv"];

pub const ADJUDICATE: Flag<()> =
    Flag::switch("adjudicate", "Use the draw and resign rules shown below");
const GAUNTLET: Flag<()> =
    Flag::switch("gauntlet", "The first player meets the others, who do not meet");
const ORDER: Flag<Order> =
    Flag::new("order", "ORDER", "The book's order: random or sequential", |text| {
        choice(text, &[("random", Order::Random), ("sequential", Order::Sequential)])
    })
    .default("random")
    .needs(&["book"]);
const PLIES: Flag<usize> =
    Flag::new("plies", "N", "The length of generated, PGN and Polyglot openings", |text| {
        number(text, 0..=200)
    });
const CHESS960: Flag<()> = Flag::switch("chess960", "Play Chess960");
const DRAW: Flag<DrawRule> =
    Flag::new("draw", "RULE", "Such as movenumber=40,movecount=8,score=10", str::parse);
const RESIGN: Flag<ResignRule> =
    Flag::new("resign", "RULE", "Such as movecount=3,score=400,twosided=true", str::parse);
const SYZYGY: Flag<&Tablebases> =
    Flag::new("syzygy", "DIRS", "End a game once these tablebases know its result", tablebases);
const MAX_MOVES: Flag<u32> =
    Flag::new("max-moves", "N", "A draw after N moves, not counting the opening", |text| {
        number(text, 1..=10_000)
    });
const TIME_MARGIN: Flag<Duration> = Flag::new(
    "time-margin",
    "MS",
    "Forgive this overrun (default: 0; 1000 with --movetime)",
    |text| number(text, 0..=1000 * A_DAY_IN_SECONDS).map(Duration::from_millis),
);
const TIMEOUT: Flag<Duration> =
    Flag::new("timeout", "SECONDS", "With no time limit, an engine this slow has hung", |text| {
        number(text, 0.1..=A_DAY_IN_SECONDS as f64).map(Duration::from_secs_f64)
    });
const VERBOSE: Flag<()> =
    Flag::switch("verbose", "Print a line for each game").role(Role::Display).excludes(OTHER_FORMS);
const INTERIM: Flag<u64> =
    Flag::new("interim", "N", "Print the results so far after every N games", |text| {
        number(text, 1..=MAX_GAMES)
    })
    .role(Role::Display)
    .excludes(OTHER_FORMS);

pub const COMMAND: Command = Command {
    name: "match",
    summary: "Play a match or tournament and measure Elo",
    operands: "PLAYER PLAYER...",
    operand_count: 2..=MAX_PLAYERS,
    details: "Each opening is played with both colours, and results are seen from the first player. With no\n\
              limit the clock is 10+0.1. The same command resumes a run, and a larger --games extends it.\n\
              In --for, WHO is a player's number or name, and KEY is tc, movetime, nodes, depth, name,\n\
              option.NAME or, for an executable, args (split at blanks), arg (one whole) or dir.",
    flags: &[
        &GAMES
            .help("Games for each pairing; an SPRT has no limit unless this is given")
            .default("100"),
        &TC.default("10+0.1"),
        &MOVETIME,
        &NODES,
        &DEPTH,
        &OPTION,
        &FOR,
        &SPRT.excludes(&["shard"]),
        &SPRT_TERMS,
        &GAUNTLET,
        &BOOK,
        &ORDER,
        &PLIES,
        &CHESS960,
        &SEED,
        &ADJUDICATE,
        &DRAW,
        &RESIGN,
        &SYZYGY,
        &MAX_MOVES,
        &TIME_MARGIN,
        &TIMEOUT,
        &JOBS,
        &SHARD,
        &OUT,
        &LOG,
        &VERBOSE,
        &INTERIM,
        &FORMS,
    ],
    examples: &[
        "darkswitch match darkthought darkthought+null_move.enabled=false --nodes 20000 --games 200",
        "darkswitch match mine.toml flagship --tc 8+0.08 --sprt 0,5 --book uho.epd --adjudicate",
        "darkswitch match flagship ./stockfish --nodes 50000 --for 2:nodes=5000 --option Hash=16",
        "darkswitch match turochamp shannon-a bernstein --depth 2 --games 40",
    ],
    source: SourceUse::Players,
    run,
};

/// A match whose engines are compiled and checked.
pub struct Match {
    pub run: Run,
    commentary: Commentary,
}

/// What is printed while the games go on.
#[derive(Clone, Copy, Default)]
struct Commentary {
    is_verbose: bool,
    interim: Option<u64>,
}

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let commentary = Commentary { is_verbose: args.has(VERBOSE), interim: args.get(INTERIM)? };
    driver::run_with(Match { commentary, ..driver::plan(args, context)? }, args, context)
}

/// Finds the mistakes that need no engine to be seen.
pub fn check(args: &Args, context: &mut Context) -> Result {
    conditions(args, context)?;
    let players = context.players(&args.operands)?;
    player_flags::settings(args, context, &players).map(drop)
}

/// All of the plan but its engines.
fn conditions(args: &Args, context: &mut Context) -> Result<MatchPlan> {
    let sprt = flags::sprt(args)?;
    if sprt.is_some() && args.operands.len() > 2 {
        return Err(Failure::usage("--sprt compares exactly two players"));
    }
    let games = args.read_with("games", |text| number(text, 1..=MAX_GAMES))?;
    let usual = if args.has(ADJUDICATE) { Referee::adjudicating() } else { Referee::default() };
    Ok(MatchPlan {
        entrants: Vec::new(),
        games: games
            .filter(|_| sprt.is_none() || args.has(GAMES))
            .map(|games| games.next_multiple_of(2)),
        sprt,
        gauntlet: args.has(GAUNTLET),
        shard: args.get(SHARD)?,
        referee: Referee {
            draw: args.get(DRAW)?.or(usual.draw),
            resign: args.get(RESIGN)?.or(usual.resign),
            tablebases: args.get(SYZYGY)?,
            max_moves: args.get(MAX_MOVES)?,
            time_margin: args.get(TIME_MARGIN)?,
            timeout: args.get(TIMEOUT)?,
        },
        book: context.input_of(args, BOOK)?,
        order: args.value(ORDER)?,
        plies: args.get(PLIES)?,
        chess960: args.has(CHESS960),
        seed: args.value(SEED)?,
    })
}

/// The tables are needed for as long as the program runs.
fn tablebases(folders: &str) -> std::result::Result<&'static Tablebases, String> {
    match Tablebases::find(folders)? {
        tables if tables.most_pieces() == 0 => Err("it holds no .rtbw file".to_owned()),
        tables => Ok(Box::leak(Box::new(tables))),
    }
}

impl Experiment for Match {
    const KIND: Kind = Kind::MATCH;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        // Compiling comes last, so that a mistyped flag is reported at once.
        let conditions = conditions(args, context)?;
        if let Some(games) = args.get(GAMES)?.filter(|games| games % 2 == 1) {
            note!("note: games are played in pairs, so {games} becomes {}", games + 1);
        }
        let run = Run::prepare(MatchPlan {
            entrants: player_flags::entrants(args, context)?,
            ..conditions
        })?;
        Ok(Self { run, commentary: Commentary::default() })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.run.manifest().identity.clone()))
    }

    fn folder_name(&self) -> Result<String> {
        let manifest = self.run.manifest();
        let name = file_name(&manifest.setup.players.join("-vs-"));
        let shard = manifest.shard.map(|shard| format!("-{}", shard.file_name()));
        Ok(format!("{name}-{:.8}{}", manifest.id, shard.unwrap_or_default()))
    }

    fn adopt(&mut self, stored: &Identity, folder: &Path) -> Result {
        Ok(self.run.adopt(stored, folder)?)
    }

    fn work(self, session: &Session) -> Result<Output> {
        let Self { run, commentary } = &self;
        let jobs = session.jobs.of(run.threads());
        announce(run, jobs);
        let mut progress = None;
        let show = &mut |tally: &Tally, event: Event| {
            let start = || Progress::new("games", run.games()).resumed_at(tally.games());
            commentary.show(progress.get_or_insert_with(start), tally, event);
        };
        let (tally, _) = run.play_until(&session.folder, jobs, Run::ALL_GAMES, show)?;
        let mut document = report::document(&tally);
        if !interrupt::requested() {
            document.only(&[Form::Text], |text| _ = text.sentence("Finished match"));
        }
        let folder = session.folder.path().display().to_string();
        Ok(Output::new(document, report::json(&tally).with("folder", folder))
            .after_games(tally.games()))
    }
}

fn announce(run: &Run, jobs: usize) {
    let setup = &run.manifest().setup;
    note!("{} ({})", setup.players.join(" vs "), setup.conditions);
    if let Some(sprt) = &setup.sprt {
        note!("{}", report::forecast(sprt));
    }
    run.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    let threads = jobs * run.threads();
    if let Ok(processors) = std::thread::available_parallelism()
        && run.is_timed()
        && threads > processors.get()
    {
        note!("warning: {threads} searches on {processors} processors make timed games unreliable");
    }
}

impl Commentary {
    fn show(self, progress: &mut Progress, tally: &Tally, event: Event) {
        let games = tally.games();
        match event {
            Event::Opened if games > 0 => progress.note(&format!("Resuming after {games} games")),
            Event::Opened => {}
            Event::Warning(warning) => progress.warn([warning]),
            Event::Game(summary) => {
                if self.is_verbose {
                    progress.erase();
                    out!("Finished game {summary}");
                }
                if self.interim.is_some_and(|interval| games.is_multiple_of(interval)) {
                    progress.erase();
                    out!("{}", report::block(tally).trim_end());
                    for warning in tally.evidence().warnings {
                        out!("Warning: {}", warning.sentence);
                    }
                }
            }
        }
        progress.update(games, &tally.status());
    }
}
