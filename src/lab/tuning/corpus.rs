//! The games to fit. They stay in their journals, and become samples a block at a time, so that
//! the memory needed hardly depends on their number.

use super::journal;
use super::samples::{Sample, Sampler};
use super::selfplay::SelfPlayGame;
use crate::lab::run::{self, cannot};
use crate::lab::workers;
use darkswitch::personality::{Fingerprint, Settings};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// One game in this many is kept out of the fit, to judge it by.
pub const HOLD_OUT: u64 = 16;
/// The samples of so many games take about 10 MB.
const BLOCK_GAMES: usize = 512;

/// Where a game is stored.
#[derive(Clone, Copy)]
pub struct Place {
    journal: usize,
    offset: u64,
}

#[derive(Default)]
pub struct Corpus {
    journals: Vec<PathBuf>,
    pub fitted: Vec<Place>,
    pub held_out: Vec<Place>,
    /// For each folder that repeats games, how many were left out.
    pub repeats: Vec<(PathBuf, u64)>,
}

impl Corpus {
    /// Checks and lists the first so many games of each folder, each game once, and adds them to
    /// `stamp`.
    pub fn read(folders: &[(&Path, u64)], stamp: &mut Fingerprint) -> Result<Self, String> {
        let (mut corpus, mut seen) = (Self::default(), HashSet::new());
        for (journal, &(folder, games)) in folders.iter().enumerate() {
            let (path, mut indices, mut repeats) = (folder.join(journal::FILE), 0..games, 0);
            run::read_lines(&path, |line| {
                let Some(index) = indices.next() else { return Ok(()) };
                if !seen.insert(SelfPlayGame::parse(line.text).ok_or(journal::DAMAGED)?.key()) {
                    repeats += 1;
                    return Ok(());
                }
                *stamp = stamp.with(line.text);
                let is_held_out = index.is_multiple_of(HOLD_OUT);
                let places = if is_held_out { &mut corpus.held_out } else { &mut corpus.fitted };
                places.push(Place { journal, offset: line.offset });
                Ok(())
            })?;
            corpus.journals.push(path);
            corpus.repeats.extend((repeats > 0).then(|| (folder.to_owned(), repeats)));
        }
        Ok(corpus)
    }

    pub fn games(&self) -> u64 {
        (self.fitted.len() + self.held_out.len()) as u64
    }

    /// Shows the samples of the games at `places` to `on_block`, in order and in whole games.
    pub fn sample(
        &self,
        places: &[Place],
        settings: &Settings,
        jobs: usize,
        mut on_block: impl FnMut(&[Sample]),
    ) -> Result<(), String> {
        let mut samplers: Vec<_> = (0..jobs).map(|_| Sampler::new(settings)).collect();
        let mut samples = Vec::new();
        // Blocks of one size, lest the last be too small to learn from.
        let blocks = places.len().div_ceil(BLOCK_GAMES).max(1);
        for block in places.chunks(places.len().div_ceil(blocks).max(1)) {
            let shares: Vec<_> = block.chunks(block.len().div_ceil(jobs)).collect();
            let work = |sampler: &mut Sampler, share: u64| {
                let mut samples = Vec::new();
                for &place in shares[share as usize] {
                    sampler.sample(&self.game(place)?, &mut samples);
                }
                Ok(samples)
            };
            samples.clear();
            workers::in_order(&mut samplers, 0..shares.len() as u64, work, |share| {
                samples.extend(share);
                Ok(())
            })?;
            on_block(&samples);
        }
        Ok(())
    }

    fn game(&self, place: Place) -> Result<SelfPlayGame, String> {
        let (path, mut line) = (&self.journals[place.journal], String::new());
        let read = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(place.offset))?;
            BufReader::new(file).read_line(&mut line)
        });
        read.map_err(cannot("read", path))?;
        SelfPlayGame::parse(line.trim_start_matches('\u{feff}'))
            .ok_or_else(|| format!("{} changed during the fit", path.display()))
    }
}
