//! `darkswitch annotate`.

use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use darkswitch::chess::Color;

use super::{Args, Command, Flag, Progress, Result, r#match, output, play};
use crate::lab::games::pgn::{PgnGame, Reader};
use crate::lab::games::player::Player;
use crate::lab::games::pool::{Entrant, Pool, Worker};
use crate::lab::games::process::{Go, chess960_option};
use crate::lab::games::referee::Limits;
use crate::lab::output::table::printable;
use crate::lab::store::cannot;
use crate::lab::study::annotation::{Error, Review, ReviewPage, annotated, bytes_of, unchanged};

const DEFAULT_NODES: u64 = 100_000;
/// So many games for each job are in memory at a time.
const GAMES_PER_JOB: usize = 8;

pub static COMMAND: Command = Command {
    name: "annotate",
    summary: "Add evaluations, errors and accuracy to the games of a PGN file",
    operands: "FILE.pgn",
    operand_count: 1..=1,
    details: "The games are printed with their tags, comments and variations. Each move gains its evaluation,\n\
              and an error gains ?!, ? or ?? and the better line. A game that breaks the rules is left as it is.",
    flags: &[
        Flag::value("nodes", "N", "Nodes for each position (default: 100000)"),
        Flag::value("with", "PLAYER", "The engine that judges (default: the flagship)"),
        Flag::repeated("option", "NAME=VALUE", "Set a UCI option"),
        Flag::value("out", "FILE", "Write the games to this new file instead"),
        Flag::value("html", "FILE", "Also write a page with a board and a graph"),
        Flag::value("jobs", "N", "Games at once (default: one for each processor)"),
    ],
    examples: &[
        "darkswitch annotate game-1.pgn --html game-1.html",
        "darkswitch annotate club.pgn --nodes 1000000 --out annotated.pgn",
    ],
    run,
};

/// Where the results go, one game at a time.
struct Results<'a> {
    annotator: String,
    file: Option<(File, &'a Path)>,
    page: Option<ReviewPage>,
    progress: Progress,
    games: u64,
    skipped: u64,
}

fn run(args: &Args) -> Result {
    let (input, jobs) = (Path::new(&args.operands()[0]), args.jobs()?);
    let nodes = args.number("nodes", 1..=u64::MAX)?.unwrap_or(DEFAULT_NODES);
    let mut reader = Reader::open(input)?.verbatim();
    let page_path = args.path("html");
    let is_pgn = |page: &&Path| {
        Some(*page) == args.path("out") || page.canonicalize().ok() == input.canonicalize().ok()
    };
    if let Some(page) = page_path.filter(is_pgn) {
        return Err(format!("--html would replace the games in {}", page.display()).into());
    }
    let judge = [judge(args)?];
    let mut results = Results::new(args, format!("{}, {nodes} nodes", judge[0].name))?;

    let (mut pool, go) =
        (Pool::new(&judge, jobs, None), Go { nodes: Some(nodes), ..Go::default() });
    while output::is_open() {
        let games = std::iter::from_fn(|| reader.next_or_unterminated());
        let batch: Vec<_> = games.take(GAMES_PER_JOB * jobs).collect();
        if batch.is_empty() {
            break;
        }
        let work = |worker: &mut Worker, task: u64| {
            let record = batch[task as usize].as_ref().map_err(String::clone)?;
            Ok((record, review(worker, &judge[0], record, &go)?))
        };
        pool.run(0..batch.len() as u64, work, |(record, review), warnings| {
            warnings.iter().for_each(|text| results.progress.note(&format!("warning: {text}")));
            results.add(record, review).map(ControlFlow::Continue)
        })?;
    }

    if results.games == 0 {
        return Err(format!("{} holds no game", input.display()).into());
    }
    results.write(&bytes_of(reader.footer()))?;
    if let Some((page, path)) = results.page.zip(page_path) {
        std::fs::write(path, page.finish()).map_err(cannot("write", path))?;
    }
    match results.skipped {
        0 => Ok(()),
        skipped => {
            Err(format!("{skipped} of {} games could not be annotated", results.games).into())
        }
    }
}

fn judge(args: &Args) -> Result<Entrant> {
    let chosen = args.text("with").map(Player::parse).transpose()?;
    let program = play::program(chosen.as_ref())?;
    let player = chosen.map_or_else(|| Player::parse("flagship"), Ok)?;
    let mut entrant = Entrant::new(&player, program, Limits::default())?;
    r#match::options(args)?.iter().for_each(|(name, value)| entrant.set_option(name, value));
    Ok(entrant)
}

/// The inner error concerns this game alone.
fn review(
    worker: &mut Worker,
    judge: &Entrant,
    record: &PgnGame,
    go: &Go,
) -> std::result::Result<std::result::Result<Review, String>, String> {
    let game = match record.game() {
        Ok(game) => game,
        Err(why) => return Ok(Err(why)),
    };
    let chess960 = chess960_option(game.start());
    let engine = worker.ready(0, chess960.as_slice(), 0)?.map_err(|error| judge.blame(&error))?;
    let rules = game.start().variant();
    if engine.variant() != rules {
        return Ok(Err(format!(
            "line {}: {} does not play {}",
            record.line,
            judge.name,
            rules.name()
        )));
    }
    Review::by(engine, game, go).map(Ok).map_err(|error| judge.blame(&error))
}

impl<'a> Results<'a> {
    fn new(args: &'a Args, annotator: String) -> Result<Self> {
        let create =
            |path| File::create_new(path).map(|file| (file, path)).map_err(cannot("create", path));
        Ok(Self {
            file: args.path("out").map(create).transpose()?,
            page: args.has("html").then(|| ReviewPage::new(&args.operands()[0], &annotator)),
            annotator,
            progress: Progress::new("games", None),
            games: 0,
            skipped: 0,
        })
    }

    fn add(
        &mut self,
        record: &PgnGame,
        review: std::result::Result<Review, String>,
    ) -> std::result::Result<(), String> {
        self.games += 1;
        self.skipped += u64::from(review.is_err());
        let (text, remark) = match &review {
            Ok(review) => {
                self.page.iter_mut().for_each(|page| page.add(record, review));
                let sides = Color::ALL.map(|color| summary(record, review, color)).join("; ");
                (
                    annotated(record, review, &self.annotator),
                    format!("Game {}: {sides}", self.games),
                )
            }
            Err(why) => (unchanged(record), format!("warning: {why}; the game is left as it is")),
        };
        self.write(&text)?;
        self.progress.note(&remark);
        self.progress.update(self.games, "");
        Ok(())
    }

    fn write(&mut self, pgn: &[u8]) -> std::result::Result<(), String> {
        self.progress.erase();
        match &mut self.file {
            Some((file, path)) => file.write_all(pgn).map_err(cannot("write", path))?,
            None => output::bytes(pgn),
        }
        Ok(())
    }
}

/// Such as `Morphy 97.2% (1 ?!, 0 ?, 0 ??)`.
fn summary(record: &PgnGame, review: &Review, color: Color) -> String {
    let name =
        printable(record.tag(color.name()).filter(|name| *name != "?").unwrap_or(color.name()));
    let counts = Error::ALL.map(|kind| format!("{} {}", review.count(color, kind), kind.glyph()));
    let figures =
        review.accuracy(color).map(|share| format!("{share:.1}% ({})", counts.join(", ")));
    format!("{name} {}", figures.unwrap_or("made no move".to_owned()))
}
