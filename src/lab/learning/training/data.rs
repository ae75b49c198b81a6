//! From self-play data to shards of samples. Each sample goes to a random shard, and a shard is
//! shuffled when it is read, so all files are shuffled together in bounded memory.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use darkswitch::chess::viriformat::{PLY_BYTES, POSITION_BYTES, ScoredGame};
use darkswitch::chess::{Color, Position, Rng, Score, Standard};
use darkswitch::eval::recognizers::recognize;
use darkswitch::eval::{Classical, Evaluator};
use darkswitch::personality::{Fingerprint, Live, Personality, Settings};

use super::sample::{SAMPLE_BYTES, Sample, expected_result};
use crate::lab::games::process::interrupt;
use crate::lab::games::workers;
use crate::lab::learning::selfplay::{DataFile, read_games, read_static_scores};
use crate::lab::store::cannot;

/// A shard holds about this many samples at most, which is 64 MiB.
const SHARD_SAMPLES: u64 = 2 << 20;
/// Samples wait in memory until there are this many bytes of them.
const PENDING_BYTES: usize = 16 << 20;
/// Games are turned into samples in blocks of about this many plies.
const BLOCK_PLIES: usize = 1 << 16;
/// One game in this many is held out, until they have given this many samples.
const HOLD_OUT: u64 = 32;
const MAX_HELD_OUT: u64 = 1 << 18;
/// A file of static scores does not mark its games, so this many in a row count as one.
const STATIC_RUN: u64 = 256;

type Packed = [u8; SAMPLE_BYTES];

/// What the network is taught to predict.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    /// The WDL proportion: the share of the return. The rest is the score of the position's own search.
    pub wdl_percent: u32,
    /// The return is that of TD(λ) with λ = 1 − 1 / `horizon`: a fading mean of the later scores and
    /// at last the result, which looks this many plies ahead on average.
    pub horizon: u32,
}

/// Turns positions into samples for one personality.
pub struct Labeller {
    p: Live,
    /// `None` for a network alone.
    classical: Option<Box<Classical>>,
    targets: Targets,
}

impl Labeller {
    pub fn new(settings: &Settings, is_alone: bool, targets: Targets) -> Self {
        let p = Live::new(settings.clone());
        Self { classical: (!is_alone).then(|| Box::new(Classical::new(&p))), p, targets }
    }

    pub fn game(&mut self, game: &ScoredGame) -> Vec<Packed> {
        let mut td_return = game.winner.map_or(0.5, |winner| f32::from(winner == Color::White));
        let wdl = self.targets.wdl_percent as f32 / 100.0;
        let mut targets = Vec::new();
        for &(_, score) in game.plies.iter().rev() {
            let expected = expected_result(score.0 as f32);
            targets.push(wdl * td_return + (1.0 - wdl) * expected);
            td_return += (expected - td_return) / self.targets.horizon as f32;
        }
        targets.reverse();
        let sample = |(ply, position, _): (usize, _, _)| self.position(&position, targets[ply]);
        game.quiet_positions().filter_map(sample).collect()
    }

    /// `None` for an ending that the engine knows, and never asks its network about.
    pub fn position(&mut self, position: &Position, for_white: f32) -> Option<Packed> {
        if self.p.recognizers().enabled && recognize(self.p.recognizers(), position).is_some() {
            return None;
        }
        let base = self.classical.as_mut().map_or(Score::DRAW, |classical| {
            classical.set_root(&self.p, position);
            classical
                .evaluate::<Standard>(&self.p, position, -Score::INFINITE, Score::INFINITE)
                .score
        });
        let is_white = position.side_to_move() == Color::White;
        Some(Sample::pack(position, if is_white { for_white } else { 1.0 - for_white }, base))
    }
}

/// Numbered files of samples in one folder. The last holds those that are held out.
pub struct Shards {
    folder: PathBuf,
    /// The samples in each file.
    pub sizes: Vec<u64>,
}

struct Writer {
    shards: Shards,
    pending: Vec<Vec<Packed>>,
    pending_bytes: usize,
    rng: Rng,
}

impl Shards {
    /// The shards that an earlier `write` left, if all are there.
    pub fn find(folder: PathBuf, sizes: Vec<u64>) -> Option<Self> {
        let shards = Self { folder, sizes };
        let is_whole = |(index, &size): (usize, &u64)| {
            shards
                .path(index)
                .metadata()
                .is_ok_and(|about| about.len() == size * SAMPLE_BYTES as u64)
        };
        shards.sizes.iter().enumerate().all(is_whole).then_some(shards)
    }

    /// `progress` hears how many bytes of the files are done.
    pub fn write(
        folder: PathBuf,
        files: &[DataFile],
        labellers: &mut [Labeller],
        seed: u64,
        mut progress: impl FnMut(u64),
    ) -> Result<Self, String> {
        drop(fs::remove_dir_all(&folder));
        fs::create_dir_all(&folder).map_err(cannot("create", &folder))?;
        let record = |file: &DataFile| if file.is_static() { POSITION_BYTES } else { PLY_BYTES };
        let most: u64 = files.iter().map(|file| file.bytes / record(file) as u64).sum();
        let count = most.div_ceil(SHARD_SAMPLES).max(1) as usize + 1;
        let (shards, pending) = (Self { folder, sizes: vec![0; count] }, vec![Vec::new(); count]);
        let mut writer = Writer { shards, pending, pending_bytes: 0, rng: Rng::new(seed) };
        let (mut block, mut plies, mut done) = (Vec::new(), 0, 0);
        let mut advance = |bytes: usize| {
            done += bytes as u64;
            progress(done);
            interrupt::check()
        };
        // Games are the better test, so static scores are held out only if there are none.
        let (has_games, mut statics) = (!files.iter().all(DataFile::is_static), 0);
        for file in files {
            if file.is_static() {
                let label = |labeller: &mut Labeller, position: &Position, score: Score| {
                    labeller.position(position, expected_result(score.0 as f32))
                };
                read_static_scores(file, labellers, label, |sample| {
                    statics += 1;
                    let is_held_out = !has_games && statics / STATIC_RUN % HOLD_OUT == 1;
                    writer.add(sample.as_slice(), is_held_out)?;
                    advance(POSITION_BYTES)
                })?;
                continue;
            }
            read_games(&file.path, file.bytes, |bytes, game| {
                plies += game.plies.len() + 1;
                // By its bytes, so that copies of a game are never on both sides of the divide.
                block.push((
                    game,
                    (Fingerprint::EMPTY.with(bytes).0 >> 32).is_multiple_of(HOLD_OUT),
                ));
                if plies >= BLOCK_PLIES {
                    writer.add_games(&std::mem::take(&mut block), labellers)?;
                    plies = 0;
                }
                advance(bytes.len())
            })?;
        }
        writer.add_games(&block, labellers)?;
        writer.flush()?;
        Ok(writer.shards)
    }

    /// The sizes of the shards that are trained on.
    pub fn trained(&self) -> &[u64] {
        &self.sizes[..self.sizes.len() - 1]
    }

    pub fn read(&self, index: usize) -> Result<Vec<u8>, String> {
        let path = self.path(index);
        fs::read(&path).map_err(cannot("read", &path))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{index}.bin"))
    }
}

impl Writer {
    fn add_games(
        &mut self,
        games: &[(ScoredGame, bool)],
        labellers: &mut [Labeller],
    ) -> Result<(), String> {
        let shares: Vec<_> = games.chunks(games.len().div_ceil(labellers.len()).max(1)).collect();
        let work = |labeller: &mut Labeller, share: u64| {
            let games = shares[share as usize].iter();
            Ok(Vec::from_iter(games.map(|(game, is_held_out)| (labeller.game(game), *is_held_out))))
        };
        workers::in_order(labellers, 0..shares.len() as u64, work, |games| {
            games.iter().try_for_each(|(samples, is_held_out)| self.add(samples, *is_held_out))
        })
    }

    fn add(&mut self, samples: &[Packed], is_held_out: bool) -> Result<(), String> {
        let last = self.pending.len() - 1;
        let is_held_out = is_held_out && self.shards.sizes[last] < MAX_HELD_OUT;
        for sample in samples {
            let shard = if is_held_out { last } else { self.rng.below(last) };
            self.pending[shard].push(*sample);
            self.shards.sizes[shard] += 1;
        }
        self.pending_bytes += size_of_val(samples);
        if self.pending_bytes >= PENDING_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), String> {
        self.pending_bytes = 0;
        for (index, samples) in self.pending.iter_mut().map(std::mem::take).enumerate() {
            let path = self.shards.path(index);
            let file = File::options().create(true).append(true).open(&path);
            let written = file.and_then(|mut file| file.write_all(samples.as_flattened()));
            written.map_err(cannot("write", &path))?;
        }
        Ok(())
    }
}
