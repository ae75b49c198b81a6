//! `darkswitch annotate`.

use std::fs::File;
use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use darkswitch::chess::{Color, Game};

use super::play;
use crate::cli::driver::{
    Args, Command, Context, Flag, HTML, JOBS, Jobs, Output, Result, Role, SourceUse, number,
};
use crate::cli::flags::OPTION;
use crate::cli::player_flags;
use crate::lab::games::pgn::{PgnGame, Reader};
use crate::lab::games::pool::{Entrant, Pool, Worker};
use crate::lab::games::process::{Go, chess960_option};
use crate::lab::output::text::printable;
use crate::lab::output::{Progress, console};
use crate::lab::store::{FileKind, OutputFile, cannot};
use crate::lab::study::annotation::{
    Error, Opinion, Review, ReviewPage, annotated, bytes_of, opinions, stretches, unchanged,
};

/// So many games for each job are in memory at a time.
const GAMES_PER_JOB: usize = 8;

const NODES: Flag<u64> =
    Flag::new("nodes", "N", "Nodes for each position", |text| number(text, 1..=u64::MAX))
        .default("100000");
const WITH: Flag<String> =
    Flag::text("with", "PLAYER", "The engine that judges").default("flagship");
const OUT: Flag<PathBuf> = Flag::path("out", "FILE", "Write the games to this new file instead")
    .role(Role::File(FileKind::Games));

pub const COMMAND: Command = Command {
    name: "annotate",
    summary: "Add evaluations, errors and accuracy to the games of a PGN file",
    operands: "FILE.pgn",
    operand_count: 1..=1,
    details: "The games are printed with their tags, comments and variations. Each move gains its evaluation,\n\
              and an error gains ?!, ? or ?? and the better line. A game that breaks the rules is left as it is.",
    flags: &[
        &NODES,
        &WITH,
        &OPTION.help("Set a UCI option"),
        &OUT,
        &HTML.help("Also write a page with a board and a graph"),
        &JOBS,
    ],
    examples: &[
        "darkswitch annotate game-1.pgn --html game-1.html",
        "darkswitch annotate club.pgn --nodes 1000000 --out annotated.pgn",
    ],
    source: SourceUse::Table,
    run,
};

/// Where the results go, one game at a time.
struct Results {
    annotator: String,
    file: Option<(File, PathBuf)>,
    page: Option<ReviewPage>,
    progress: Progress,
    games: u64,
    skipped: u64,
}

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let input = Path::new(&args.operands[0]);
    let jobs = Jobs::read(args, context)?.count();
    let nodes = args.value(NODES)?;
    let mut reader = Reader::open(input)?.verbatim();
    let judge = [judge(args, context)?];
    let mut results = Results::new(args, format!("{}, {nodes} nodes", judge[0].name))?;

    let mut pool = Pool::new(&judge, jobs, None);
    let go = Go { nodes: Some(nodes), ..Go::default() };
    while console::is_open() {
        let games = std::iter::from_fn(|| reader.next_or_unterminated());
        let batch: Vec<_> = games.take(GAMES_PER_JOB * jobs).collect();
        if batch.is_empty() {
            break;
        }
        review_all(&batch, &mut pool, &judge[0], &go, &mut results)?;
    }

    if results.games == 0 {
        return Err(format!("{} holds no game", input.display()).into());
    }
    results.write(&bytes_of(reader.footer()))?;
    let Results { games, skipped, page, .. } = results;
    let failure =
        (skipped > 0).then(|| format!("{skipped} of {games} games could not be annotated"));
    Ok(Output::default().with_page(page.map(ReviewPage::finish)).failing(failure))
}

fn judge(args: &Args, context: &mut Context) -> Result<Entrant> {
    let player = context.player(&args.value(WITH)?)?;
    let program = play::program(args.has(WITH).then_some(&player), context)?;
    player_flags::entrant(args, context, &player, program)
}

/// Each stretch of each game is a task, so that even one game keeps all the jobs busy.
fn review_all(
    batch: &[std::result::Result<PgnGame, String>],
    pool: &mut Pool,
    judge: &Entrant,
    go: &Go,
    results: &mut Results,
) -> std::result::Result<(), String> {
    let games = Vec::from_iter(batch.iter().map(|record| record.as_ref()?.game()));
    let tasks = Vec::from_iter(games.iter().enumerate().flat_map(|(index, game)| {
        // A game that cannot be replayed has one task, which reports it in its turn.
        let stretches = game.as_ref().map_or(vec![Range::default()], |it| stretches(it).collect());
        stretches.into_iter().map(move |stretch| (index, stretch))
    }));
    let work = |worker: &mut Worker, task: u64| {
        let (index, stretch) = tasks[task as usize].clone();
        let record = batch[index].as_ref().map_err(String::clone)?;
        let found = match &games[index] {
            Ok(game) => judged(worker, judge, record, game, stretch, go)?.map(|it| (game, it)),
            Err(why) => Err(why.clone()),
        };
        let ends_game = tasks.get(task as usize + 1).is_none_or(|next| next.0 != index);
        Ok((record, found, ends_game))
    };
    let mut opinions = Vec::new();
    pool.run(0..tasks.len() as u64, work, |(record, mut found, ends_game), warnings| {
        results.progress.warn(warnings);
        found.iter_mut().for_each(|(_, more)| opinions.append(more));
        if ends_game {
            let opinions = std::mem::take(&mut opinions);
            results.add(record, found.map(|(game, _)| Review { game: game.clone(), opinions }))?;
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// The inner error concerns this game alone.
fn judged(
    worker: &mut Worker,
    judge: &Entrant,
    record: &PgnGame,
    game: &Game,
    stretch: Range<usize>,
    go: &Go,
) -> std::result::Result<std::result::Result<Vec<Opinion>, String>, String> {
    let chess960 = chess960_option(game.start());
    let engine = worker.ready(0, chess960.as_slice(), 0)?.map_err(|error| judge.blame(&error))?;
    let rules = game.start().variant();
    if engine.variant() != rules {
        let (line, name) = (record.line, &judge.name);
        return Ok(Err(format!("line {line}: {name} does not play {}", rules.name())));
    }
    opinions(engine, game, stretch, go).map(Ok).map_err(|error| judge.blame(&error))
}

impl Results {
    fn new(args: &Args, annotator: String) -> Result<Self> {
        let create = |path: PathBuf| {
            OutputFile::claim(&path, FileKind::Games, None)?.stream().map(|file| (file, path))
        };
        Ok(Self {
            file: args.get(OUT)?.map(create).transpose()?,
            page: args.has(HTML).then(|| ReviewPage::new(&args.operands[0], &annotator)),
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
        self.page.iter_mut().for_each(|page| page.add(record, &review));
        let (text, remark) = match &review {
            Ok(review) => {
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
            None => console::bytes(pgn),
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
