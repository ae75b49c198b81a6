//! The data files as the trainer reads them. Only an index of their blocks stays in memory. Each
//! epoch deals the blocks out at random to windows, and a window is decoded when its turn comes.

use std::ops::Range;

use darkswitch::chess::Rng;
use darkswitch::chess::viriformat::{PLY_BYTES, POSITION_BYTES, ScoredGame};
use darkswitch::personality::Fingerprint;

use super::labeller::Labeller;
use super::sample::Sample;
use super::stretch::STRETCH;
use crate::lab::games::process::interrupt;
use crate::lab::games::workers;
use crate::lab::learning::selfplay::{DataFile, read_games};
use crate::lab::output::Progress;

/// A window has about so many plies or static scores. Checkpoints count windows, so it must stay.
const WINDOW_RECORDS: u64 = 2 << 20;
/// A block has this many samples, or more if the index would otherwise outgrow `MAX_BLOCKS`.
const BLOCK_SAMPLES: u64 = 1 << 12;
const MAX_BLOCKS: u64 = 1 << 19;
/// One game in this many is held out, until they have given this many samples.
const HOLD_OUT: u64 = 32;
const MAX_HELD_OUT: usize = 1 << 18;
/// A file of static scores does not mark its games, so this many in a row count as one.
const STATIC_RUN: u64 = 256;

/// Whole games or static scores that lie together in one file, with none that is held out.
struct Block {
    file: usize,
    bytes: Range<u64>,
    samples: u64,
}

pub struct Data<'a> {
    files: &'a [DataFile],
    blocks: Vec<Block>,
    block_samples: u64,
    /// The samples that are trained on.
    pub positions: u64,
    pub held_out: Vec<Sample>,
    /// How many make an epoch.
    pub windows: u64,
}

impl<'a> Data<'a> {
    /// Reads all the files once, so that any damage is found before training begins.
    pub fn index(files: &'a [DataFile], labeller: &mut Labeller) -> Result<Self, String> {
        let record = |file: &DataFile| if file.is_static() { POSITION_BYTES } else { PLY_BYTES };
        let records: u64 = files.iter().map(|file| file.bytes / record(file) as u64).sum();
        let mut data = Self {
            files,
            blocks: Vec::new(),
            block_samples: BLOCK_SAMPLES.max(records / MAX_BLOCKS),
            positions: 0,
            held_out: Vec::new(),
            windows: records.div_ceil(WINDOW_RECORDS).max(1),
        };
        let mut progress = Progress::new("bytes", files.iter().map(|file| file.bytes).sum::<u64>());
        // Games are the better test, so static scores are held out only if there are none.
        let (has_games, mut statics) = (!files.iter().all(DataFile::is_static), 0);
        for (number, file) in files.iter().enumerate() {
            let mut end = 0;
            let mut next = |length: usize| {
                end += length as u64;
                end - length as u64..end
            };
            if file.is_static() {
                file.read_static_scores(0..file.whole_static_bytes()?, |position, score| {
                    let bytes = next(POSITION_BYTES);
                    statics += 1;
                    if !has_games && data.holds_out(statics / STATIC_RUN % HOLD_OUT == 1) {
                        data.held_out.extend(labeller.static_score(position, score));
                    } else {
                        data.add(number, bytes, labeller.is_learnt(position).into());
                    }
                    if statics.is_multiple_of(STATIC_RUN) {
                        progress.advance(STATIC_RUN * POSITION_BYTES as u64, "");
                    }
                    interrupt::check()
                })?;
                continue;
            }
            read_games(&file.path, file.bytes, |encoded, game| {
                let bytes = next(encoded.len());
                // By its bytes, so that copies of a game are never on both sides of the divide.
                if data
                    .holds_out((Fingerprint::EMPTY.with(encoded).0 >> 32).is_multiple_of(HOLD_OUT))
                {
                    labeller.game(encoded, &mut data.held_out)?;
                } else {
                    let quiet = game.quiet_positions();
                    let learnt = quiet.filter(|(_, position, _)| labeller.is_learnt(position));
                    data.add(number, bytes, learnt.count() as u64);
                }
                progress.advance(encoded.len() as u64, "");
                interrupt::check()
            })?;
        }
        Ok(data)
    }

    fn holds_out(&self, is_chosen: bool) -> bool {
        is_chosen && self.held_out.len() < MAX_HELD_OUT
    }

    fn add(&mut self, file: usize, bytes: Range<u64>, samples: u64) {
        self.positions += samples;
        match self.blocks.last_mut() {
            Some(last)
                if (last.file, last.bytes.end) == (file, bytes.start)
                    && last.samples < self.block_samples =>
            {
                last.bytes.end = bytes.end;
                last.samples += samples;
            }
            _ => self.blocks.push(Block { file, bytes, samples }),
        }
    }

    /// The blocks of a window, and the samples that come before it. Windows are counted on through
    /// the epochs.
    fn deal(&self, window: u64, seed: u64) -> (Vec<&Block>, u64) {
        let (epoch, turn) = (window / self.windows, window % self.windows);
        let mut blocks = Vec::from_iter(&self.blocks);
        Rng::stream(!seed, epoch).shuffle(&mut blocks);
        let (share, mut dealt) = (self.positions.div_ceil(self.windows), 0);
        let mut earlier = epoch * self.positions;
        blocks.retain(|block| {
            let its_turn = dealt / share;
            dealt += block.samples;
            earlier += if its_turn < turn { block.samples } else { 0 };
            its_turn == turn
        });
        (blocks, earlier)
    }

    pub fn samples_before(&self, window: u64, seed: u64) -> u64 {
        self.deal(window, seed).1
    }

    /// A window's samples, in stretches whose order is shuffled. The labellers share the work.
    pub fn window(
        &self,
        window: u64,
        seed: u64,
        labellers: &mut [Labeller],
        samples: &mut Vec<Sample>,
    ) -> Result<(), String> {
        let (blocks, mut rng) = (self.deal(window, seed).0, Rng::stream(seed, window));
        samples.clear();
        samples.reserve_exact(blocks.iter().map(|block| block.samples as usize).sum());
        let decode = |labeller: &mut Labeller, index| self.decode(blocks[index as usize], labeller);
        let mut due = blocks.iter();
        workers::in_order(labellers, 0..blocks.len() as u64, decode, |mut decoded| {
            // Static scores do not follow from each other, so nothing is gained by their order.
            if due.next().is_some_and(|block| self.files[block.file].is_static()) {
                rng.shuffle(&mut decoded);
            }
            samples.append(&mut decoded);
            Ok(())
        })?;
        rng.shuffle(samples.as_chunks_mut::<STRETCH>().0);
        Ok(())
    }

    fn decode(&self, block: &Block, labeller: &mut Labeller) -> Result<Vec<Sample>, String> {
        let file = &self.files[block.file];
        let changed = || format!("{} has changed while it was read", file.path.display());
        let mut samples = Vec::with_capacity(block.samples as usize);
        if file.is_static() {
            file.read_static_scores(block.bytes.clone(), |position, score| {
                samples.extend(labeller.static_score(position, score));
                Ok(())
            })?;
        } else {
            let bytes = file.read(block.bytes.clone())?;
            let mut rest = &bytes[..];
            while let Some(length) = ScoredGame::length(rest) {
                labeller.game(&rest[..length], &mut samples).map_err(|_| changed())?;
                rest = &rest[length..];
            }
        }
        if samples.len() as u64 == block.samples { Ok(samples) } else { Err(changed()) }
    }
}
