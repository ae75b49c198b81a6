//! The games to fit. They stay in their files, and become samples a block at a time, so that
//! the memory needed hardly depends on their number.

use super::journal;
use super::samples::{Sample, Sampler};
use super::selfplay::SelfPlayGame;
use crate::lab::games::workers;
use crate::lab::learning::selfplay::{DataFile, next_game, read_games};
use crate::lab::store::{self, Kind, cannot};
use darkswitch::chess::viriformat::ScoredGame;
use darkswitch::personality::Fingerprint;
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

enum GamesFile {
    /// Of `tune weights`.
    Journal(PathBuf),
    /// Of `selfplay`.
    Viriformat(PathBuf),
}

#[derive(Default)]
pub struct Corpus {
    journals: Vec<GamesFile>,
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
            let (mut indices, mut repeats) = (0..games, 0);
            let mut add = |key: Fingerprint, record: &[u8], offset| match indices.next() {
                None => {}
                Some(_) if !seen.insert(key) => repeats += 1,
                Some(index) => {
                    *stamp = stamp.with(record);
                    let is_held_out = index.is_multiple_of(HOLD_OUT);
                    let places =
                        if is_held_out { &mut corpus.held_out } else { &mut corpus.fitted };
                    places.push(Place { journal, offset });
                }
            };
            let file = if Kind::of(folder) == Some(Kind::TUNING) {
                let path = folder.join(journal::FILE);
                store::read_lines(&path, |line| {
                    let game = SelfPlayGame::parse(line.text).ok_or(journal::DAMAGED)?;
                    add(game.key(), line.text.as_bytes(), line.offset);
                    Ok(())
                })?;
                GamesFile::Journal(path)
            } else {
                let (DataFile { path, bytes }, mut offset) =
                    (DataFile::find(&[folder])?.remove(0), 0);
                read_games(&path, bytes, |record, _| {
                    add(Fingerprint::EMPTY.with(record), record, offset);
                    offset += record.len() as u64;
                    Ok(())
                })?;
                GamesFile::Viriformat(path)
            };
            corpus.journals.push(file);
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
        samplers: &mut [Sampler],
        mut on_block: impl FnMut(&[Sample]),
    ) -> Result<(), String> {
        let mut samples = Vec::new();
        // Blocks of one size, lest the last be too small to learn from.
        let blocks = places.len().div_ceil(BLOCK_GAMES).max(1);
        for block in places.chunks(places.len().div_ceil(blocks).max(1)) {
            let shares: Vec<_> = block.chunks(block.len().div_ceil(samplers.len())).collect();
            let work = |sampler: &mut Sampler, share: u64| {
                let mut samples = Vec::new();
                for &place in shares[share as usize] {
                    sampler.sample(&self.game(place)?, &mut samples);
                }
                Ok(samples)
            };
            samples.clear();
            workers::in_order(samplers, 0..shares.len() as u64, work, |share| {
                samples.extend(share);
                Ok(())
            })?;
            on_block(&samples);
        }
        Ok(())
    }

    fn game(&self, place: Place) -> Result<ScoredGame, String> {
        let file = &self.journals[place.journal];
        let (GamesFile::Journal(path) | GamesFile::Viriformat(path)) = file;
        let read = || -> std::io::Result<_> {
            let mut reader = BufReader::new(File::open(path)?);
            reader.seek(SeekFrom::Start(place.offset))?;
            let (mut line, mut record) = (String::new(), Vec::new());
            Ok(if let GamesFile::Journal(_) = file {
                reader.read_line(&mut line)?;
                SelfPlayGame::parse(line.trim_start_matches('\u{feff}')).map(|game| game.scored())
            } else {
                next_game(&mut reader, &mut record)?;
                ScoredGame::from_bytes(&record).ok()
            })
        };
        let game = read().map_err(cannot("read", path))?;
        game.ok_or_else(|| format!("{} changed during the fit", path.display()))
    }
}
