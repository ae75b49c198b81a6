//! `darkswitch match`.

mod conditions;
mod players;

use std::path::{Path, PathBuf};

pub(super) use conditions::{ALPHA, BETA, BOOK, SEED, SPRT_MODEL, seed, sprt};
pub(super) use players::{DEPTH, MOVETIME, NODES, OPTION, TC, limits, options};

use super::args::Format;
use super::{Args, Command, Flag, Progress, Result, build, note, origin, out};
use crate::lab::experiments::report::{self, Tally};
use crate::lab::experiments::tournament::{Event, Manifest, MatchPlan, Run};
use crate::lab::games::player::Player;
use crate::lab::games::process::interrupt;
use crate::lab::output::table::Markup;
use crate::lab::store::file_name;

const MAX_PLAYERS: usize = 64;

pub static COMMAND: Command = Command {
    name: "match",
    summary: "Play a match or tournament and measure Elo",
    operands: "PLAYER PLAYER...",
    operand_count: 2..=MAX_PLAYERS,
    details: "Each opening is played with both colours, and results are seen from the first player. With no\n\
              limit the clock is 10+0.1. The same command resumes a run, and a larger --games extends it.\n\
              In --for, WHO is a player's number or name, and KEY is tc, movetime, nodes, depth, name,\n\
              option.NAME or, for an executable, args (split at blanks), arg (one whole) or dir.",
    flags: &[
        Flag::value("games", "N", "Games for each pairing (default: 100; no limit with --sprt)"),
        TC,
        MOVETIME,
        NODES,
        DEPTH,
        OPTION,
        Flag::repeated(
            "for",
            "WHO:KEY=VALUE",
            "A limit, option, name, arguments or folder for one player",
        ),
        Flag::value("sprt", "ELO0,ELO1", "Stop as soon as one of the two is accepted"),
        SPRT_MODEL,
        ALPHA,
        BETA,
        Flag::switch("gauntlet", "The first player meets the others, who do not meet"),
        BOOK,
        Flag::value("order", "ORDER", "Of the book: random (default) or sequential"),
        Flag::value("plies", "N", "The length of generated, PGN and Polyglot openings"),
        Flag::switch("chess960", "Play Chess960"),
        SEED,
        Flag::switch("adjudicate", "Use the draw and resign rules shown below"),
        Flag::value("draw", "RULE", "Such as movenumber=40,movecount=8,score=10"),
        Flag::value("resign", "RULE", "Such as movecount=3,score=400,twosided=true"),
        Flag::value("syzygy", "DIRS", "End a game once these tablebases know its result"),
        Flag::value("max-moves", "N", "A draw after N moves, not counting the opening"),
        Flag::value("time-margin", "MS", "Forgive this overrun (default: 0; 1000 with --movetime)"),
        Flag::value("timeout", "SECONDS", "With no time limit, an engine this slow has hung"),
        Flag::value("jobs", "N", "Games played at once (default: as many as fit the processors)"),
        Flag::value("shard", "I/N", "Play only part I of N, for `report` to merge"),
        Flag::value("out", "DIR", "The run folder (default: one under runs/)"),
        Flag::switch("verbose", "Print a line for each game"),
        Flag::value("interim", "N", "Print the results so far after every N games"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch match darkthought darkthought+null_move.enabled=false --nodes 20000 --games 200",
        "darkswitch match mine.toml flagship --tc 8+0.08 --sprt 0,5 --book uho.epd --adjudicate",
        "darkswitch match flagship ./stockfish --nodes 50000 --for 2:nodes=5000 --option Hash=16",
        "darkswitch match turochamp shannon-a bernstein --depth 2 --games 40",
    ],
    run,
};

/// A match whose engines are compiled and checked.
pub(super) struct Match<'a> {
    args: &'a Args,
    players: Vec<Player>,
    binaries: Vec<PathBuf>,
    pub run: Run,
    jobs: usize,
    is_timed: bool,
}

/// Finds the mistakes that need no engine to be seen.
pub(super) fn check(args: &Args) -> Result {
    conditions::plan(args)?;
    players::terms(args, &build::players(args)?).map(drop)
}

impl<'a> Match<'a> {
    pub fn prepare(args: &'a Args) -> Result<Self> {
        // Compiling comes last, so that a mistyped flag is reported at once.
        let (jobs, plan) = (args.jobs()?, conditions::plan(args)?);
        let (players, binaries, entrants) = players::entrants(args)?;
        let is_timed = entrants.iter().any(|entrant| entrant.limits.is_timed());
        let run = Run::prepare(MatchPlan { entrants, ..plan })?;
        let jobs = if args.has("jobs") { jobs } else { (jobs / run.threads()).max(1) };
        Ok(Self { args, players, binaries, run, jobs, is_timed })
    }

    /// Plays until there are `most` games, and says whether the match is over.
    pub fn play(
        &self,
        folder: &Path,
        most: u64,
        observe: &mut dyn FnMut(&Tally, Event),
    ) -> Result<(Tally, bool)> {
        let spelt: Vec<_> =
            self.args.operands().iter().map(String::as_str).zip(&self.players).collect();
        let (tally, is_over) =
            self.run.play_until(folder, self.jobs, most, &mut |tally, event| {
                let recorded = matches!(event, Event::Opened)
                    .then(|| origin::record(self.args, folder, &spelt, &self.binaries));
                // The games matter more than the means to resume them without their command.
                if let Some(Err(failure)) = recorded {
                    note!("warning: {}", failure.message());
                }
                observe(tally, event);
            })?;
        if is_over {
            origin::finish(folder)?;
        }
        Ok((tally, is_over))
    }
}

fn run(args: &Args) -> Result {
    args.exclusive(&["json", "markdown", "verbose"])?;
    args.exclusive(&["json", "markdown", "interim"])?;
    let (format, interim) = (args.format()?, args.number("interim", 1..=u32::MAX.into())?);
    let prepared = Match::prepare(args)?;
    let run = &prepared.run;
    let folder = args.path("out").map_or_else(|| default_folder(run.manifest()), Path::to_owned);
    announce(run, &folder, prepared.is_timed.then_some(prepared.jobs * run.threads()));
    interrupt::catch();
    let mut display = Display { progress: None, verbose: args.has("verbose"), interim };
    let show = &mut |tally: &Tally, event: Event| display.show(run, tally, event);
    let (tally, _) = prepared.play(&folder, u64::MAX / 2, show)?;
    drop(display);
    match format {
        Format::Json => {
            out!("{:#}", report::json(&tally).with("folder", folder.display().to_string()))
        }
        Format::Tables(markup) => out!("{}", report::render(&tally, markup).trim_end()),
    }
    if interrupt::requested() {
        let games = tally.games();
        return Err(format!("interrupted after {games} games; the same command resumes").into());
    } else if format == Format::Tables(Markup::Text) {
        out!("Finished match");
    }
    Ok(())
}

/// Named after what decides the games, so that the same command finds it and another does not.
fn default_folder(manifest: &Manifest) -> PathBuf {
    let name = file_name(&manifest.setup.players.join("-vs-"));
    let shard = manifest.shard.map(|shard| format!("-{}of{}", shard.index, shard.count));
    Path::new("runs").join(format!("{name}-{:.8}{}", manifest.id, shard.unwrap_or_default()))
}

fn announce(run: &Run, folder: &Path, timed_threads: Option<usize>) {
    let setup = &run.manifest().setup;
    note!("{} ({})", setup.players.join(" vs "), setup.conditions);
    note!("Games are kept in {}", folder.display());
    if let Some(sprt) = &setup.sprt {
        note!("{}", report::forecast(sprt));
    }
    run.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    if let (Some(threads), Ok(processors)) = (timed_threads, std::thread::available_parallelism())
        && threads > processors.get()
    {
        note!("warning: {threads} searches on {processors} processors make timed games unreliable");
    }
}

struct Display {
    progress: Option<Progress>,
    verbose: bool,
    interim: Option<u64>,
}

impl Display {
    fn show(&mut self, run: &Run, tally: &Tally, event: Event) {
        let games = tally.games();
        let start = || Progress::new("games", run.games()).resumed_at(games);
        let progress = self.progress.get_or_insert_with(start);
        match event {
            Event::Opened if games > 0 => progress.note(&format!("Resuming after {games} games")),
            Event::Opened => {}
            Event::Warning(warning) => progress.note(&format!("warning: {warning}")),
            Event::Game(summary) => {
                if self.verbose {
                    progress.erase();
                    out!("Finished game {summary}");
                }
                if self.interim.is_some_and(|interval| games.is_multiple_of(interval)) {
                    progress.erase();
                    out!("{}", report::block(tally).trim_end());
                    tally
                        .evidence()
                        .warnings
                        .iter()
                        .for_each(|it| out!("Warning: {}", it.sentence));
                }
            }
        }
        progress.update(games, &tally.status());
    }
}
