//! Training data from games that a compiled engine plays against itself, in its own process.

mod files;

use files::length_before_zeros;
pub use files::{DataFile, GAMES_FILE, STATIC_FILE, next_game, read_games};

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use darkswitch::chess::viriformat::{POSITION_BYTES, ScoredGame};
use darkswitch::chess::{Position, Rng, Variant};
use darkswitch::personality::Fingerprint;

use crate::lab::games::Shard;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BasePlayer;
use crate::lab::games::pool::{Entrant, Pool, Worker};
use crate::lab::output::Progress;
use crate::lab::store::{ENGINE_SOURCE, Folder, Identity, Kind, Log, Record, read_lines};

/// One line for each game that was left out because the file held it already.
const REPEATS_FILE: &str = "repeats.txt";
/// With this many repeats in a row, the openings have run out.
const MAX_REPEATS_IN_A_ROW: u64 = 1000;
/// A game is 600 searches at most, and no engine is slower than this many nodes a second.
const SLOWEST_SPEED: u64 = 2000;
/// The hash table is sized to hold a game, since clearing a larger one is much of a short game's cost.
const NODES_PER_MEGABYTE: u64 = 100;

pub struct SelfPlayPlan {
    pub base: BasePlayer,
    /// The soft limit of each search.
    pub nodes: u64,
    pub random_plies: u32,
    /// How many positions of each game's searches are kept with their static scores.
    pub static_samples: u32,
    /// Without one, games begin from the start position.
    pub book: Option<Openings>,
    pub seed: u64,
    pub shard: Shard,
}

impl SelfPlayPlan {
    pub fn identity(&self) -> Result<Identity, String> {
        let Self { base, nodes, random_plies, static_samples, book, seed, shard } = self;
        let record = Record::default()
            .text("player", base.settings.name())
            .text("hash", base.settings.hash())
            .text(ENGINE_SOURCE, base.source())
            .bare("nodes", nodes)
            .bare("random_plies", random_plies)
            .text("seed", seed)
            .text("shard", shard)
            .text("openings", book.as_ref().map_or("start".to_owned(), Openings::hash))
            .bare_if("static", Some(static_samples).filter(|&&count| count > 0));
        Identity::new(Kind::SELF_PLAY, record)
    }

    /// The size of one game's static samples.
    fn sample_bytes(&self) -> u64 {
        u64::from(self.static_samples) * POSITION_BYTES as u64
    }

    /// A game depends on nothing but the plan and its number. Its static samples follow it.
    fn play(&self, worker: &mut Worker, index: u64) -> Result<Vec<u8>, String> {
        let number = self.shard.task(index);
        let start = self.book.as_ref().map(|book| *book.get(number).position());
        let start = start.unwrap_or_else(|| Position::start(Variant::Chess));
        let seed = Rng::stream(self.seed, number).next_u64();
        let (fen, Self { nodes, random_plies, static_samples, .. }) = (start.fen(), self);
        let commands = format!(
            "position fen {fen}\nplaygame {seed} {nodes} {random_plies} {static_samples}\n"
        );
        let patience = Duration::from_secs(60 + 600 * nodes / SLOWEST_SPEED);
        let hash = [("Hash".to_owned(), (nodes / NODES_PER_MEGABYTE).clamp(1, 16).to_string())];
        let engine =
            worker.ready(0, &hash, seed)?.map_err(|error| format!("the engine {error}"))?;
        let answer = engine.run(&commands, "game", patience);
        let hex = answer.map_err(|error| format!("the engine {error}"))?;
        let byte = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
        let bytes: Option<Vec<u8>> = (0..hex.len()).step_by(2).map(byte).collect();
        bytes
            .filter(|bytes| !bytes.is_empty())
            .ok_or_else(|| "the engine played no game".to_owned())
    }
}

/// What a file holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub games: u64,
    pub quiet_positions: u64,
    pub repeats: u64,
}

/// When a part has played enough.
#[derive(Clone, Copy)]
pub enum Goal {
    Games(u64),
    Positions(u64),
}

impl Goal {
    /// The unit, and how many of it `totals` have and should have.
    fn measure(self, totals: Totals) -> (&'static str, u64, u64) {
        match self {
            Self::Games(wanted) => ("games", totals.games, wanted),
            Self::Positions(wanted) => ("positions", totals.quiet_positions, wanted),
        }
    }
}

pub struct SelfPlay<'a> {
    plan: &'a SelfPlayPlan,
    folder: &'a Folder,
    /// How many bytes of the games and of the repeats are kept. Nothing is cut off before `play`.
    games_length: u64,
    repeats_length: u64,
    /// Whether the file holds more than is kept, which must be played again.
    replays: bool,
    seen: HashSet<Fingerprint>,
    pub totals: Totals,
}

impl<'a> SelfPlay<'a> {
    pub fn open(plan: &'a SelfPlayPlan, folder: &'a Folder) -> Result<Self, String> {
        let path = folder.path();
        let [games_file, static_file] = [GAMES_FILE, STATIC_FILE].map(|name| path.join(name));
        let size = |file: &Path| file.metadata().map_or(0, |about| about.len());
        // A sound game ends in zeros too, so only playing the last one again shows that a power cut
        // has taken nothing from it or its samples.
        let sound_games = length_before_zeros(&games_file, u64::MAX)?;
        let sound_samples = length_before_zeros(&static_file, u64::MAX)?;
        let mut seen = HashSet::new();
        let mut totals = Totals::default();
        let mut games_length = 0;
        let mut needed_samples = 0;
        read_games(&games_file, sound_games, |bytes, game| {
            needed_samples += plan.sample_bytes();
            if needed_samples <= sound_samples {
                seen.insert(Fingerprint::EMPTY.with(bytes));
                totals.add(&game);
                games_length += bytes.len() as u64;
            }
            Ok(())
        })?;
        if size(&static_file) < needed_samples {
            let name = static_file.display();
            return Err(format!("{name} lacks the samples of some games; choose another --out"));
        }
        // A repeat that is noted beyond the last whole game would shift the numbers of later ones.
        let mut noted = None;
        let whole = read_lines(&path.join(REPEATS_FILE), |line| {
            match line.text.parse::<u64>().map_err(|_| "it is not a game's number")? {
                index if index > totals.games + totals.repeats => {
                    _ = noted.get_or_insert(line.offset)
                }
                _ => totals.repeats += 1,
            }
            Ok(())
        })?;
        let repeats_length = noted.unwrap_or(whole);
        let replays = games_length < size(&games_file);
        Ok(Self { plan, folder, games_length, repeats_length, replays, seen, totals })
    }

    /// Plays until the goal is met, or an interruption.
    pub fn play(&mut self, engine: Entrant, jobs: usize, goal: Goal) -> Result<(), String> {
        let Self { plan, folder, seen, totals, .. } = self;
        let mut repeats = folder.log(REPEATS_FILE, self.repeats_length)?;
        let mut games = folder.log(GAMES_FILE, self.games_length)?;
        let open_static = || folder.log(STATIC_FILE, totals.games * plan.sample_bytes());
        let mut static_scores = (plan.static_samples > 0).then(open_static).transpose()?;
        let entrants = [engine];
        let mut in_a_row = 0;
        let (unit, done, wanted) = goal.measure(*totals);
        let mut progress = Progress::new(unit, wanted).resumed_at(done);
        let is_done = done >= wanted && !self.replays;
        let tasks = totals.games + totals.repeats..if is_done { 0 } else { u64::MAX / 2 };
        let play = |worker: &mut Worker, index| plan.play(worker, index);
        Pool::new(&entrants, jobs, None).run(tasks, play, |bytes, warnings| {
            let game = ScoredGame::from_bytes(&bytes)?;
            let (bytes, samples) = bytes.split_at(ScoredGame::length(&bytes).expect("it was read"));
            if seen.insert(Fingerprint::EMPTY.with(bytes)) {
                static_scores.iter_mut().try_for_each(|log| log.append(samples))?;
                games.append(bytes)?;
                totals.add(&game);
                in_a_row = 0;
            } else {
                repeats.append(format!("{}\n", totals.games + totals.repeats))?;
                (totals.repeats, in_a_row) = (totals.repeats + 1, in_a_row + 1);
            }
            if in_a_row == MAX_REPEATS_IN_A_ROW {
                return Err("every new game repeats an old one; give more --random-plies".into());
            }
            let (_, done, _) = goal.measure(*totals);
            progress.warn(warnings);
            progress.update(done, "");
            Ok(if done >= wanted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        static_scores.iter_mut().chain([&mut repeats, &mut games]).try_for_each(Log::sync)
    }
}

impl Totals {
    fn add(&mut self, game: &ScoredGame) {
        self.games += 1;
        self.quiet_positions += game.quiet_positions().count() as u64;
    }
}
