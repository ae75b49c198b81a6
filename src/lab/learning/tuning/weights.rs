//! A run of `tune weights`: play games, then fit the classical evaluation to them.

use super::corpus::{Corpus, HOLD_OUT, Place};
use super::fit::{Calibration, Fit, Method, in_centipawns, total_size};
use super::journal;
use super::samples::{Sample, Sampler, to_halves};
use super::selfplay::SelfPlayGame;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::{BasePlayer, made_by};
use crate::lab::games::pool::{Entrant, Pool, Side, Worker};
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::learning::selfplay::GAMES_FILE;
use crate::lab::output::{Progress, note};
use crate::lab::store::{self, Folder, Identity, Kind, Log};
use darkswitch::chess::Rng;
use darkswitch::personality::weights::Weights;
use darkswitch::personality::{
    self, EvalKind, Fingerprint, Key, RulesKind, Settings, WEIGHTS_FILE,
};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

const TUNES: &str = "weights";
const CHECKPOINT_FILE: &str = "fit.checkpoint";
const NETWORK_SCALE: &str = "network.scale";
/// The fewest games that leave one to hold out.
pub const MIN_GAMES: u64 = HOLD_OUT;
/// One seed has no more openings.
pub const MAX_GAMES: u64 = 1_000_000;
/// Of the fit, which takes up to this much for each game's place and key, and for a block.
const BYTES_PER_GAME: u64 = 80;
const BYTES_PER_BLOCK: u64 = 16 << 20;

pub struct WeightsPlan {
    pub base: BasePlayer,
    pub source: Option<Fingerprint>,
    pub games: u64,
    pub nodes: u64,
    pub seed: u64,
    /// Earlier runs whose games are fitted too.
    pub data: Vec<PathBuf>,
    pub method: Method,
}

impl WeightsPlan {
    pub fn identity(&self) -> Result<Identity, String> {
        // The folder is its games. A fit's checkpoint carries its own stamp of the data and the method.
        let Self { base, source, nodes, seed, games: _, data: _, method: _ } = self;
        Identity::new(
            Kind::TUNING,
            journal::record(TUNES, base.settings.hash(), *source)
                .bare("nodes", nodes)
                .text("seed", seed),
        )
    }

    pub fn adopt(&mut self, stored: &Identity) {
        self.source = self.source.filter(|_| journal::has_source(stored));
    }

    /// Finds, before any game is played, whatever would stop the fit.
    pub fn check(&self) -> Result<(), String> {
        let (name, values) = (self.base.settings.name(), self.base.settings.values());
        if values.eval.kind != EvalKind::Classical || values.search.rules != RulesKind::Chess {
            return Err(format!(
                "{name} has no weights to tune: that takes eval.kind = \"classical\" and search.rules = \"chess\""
            ));
        }
        if let Some(folder) = self.data.iter().find(|folder| !holds_games(folder)) {
            return Err(format!(
                "{} holds no run of `tune weights` or `selfplay`",
                folder.display()
            ));
        }
        let earlier =
            Corpus::read(&self.earlier().collect::<Vec<_>>(), &mut { Fingerprint::EMPTY })?;
        let games = self.games + earlier.games();
        let bytes = BYTES_PER_BLOCK + games * BYTES_PER_GAME;
        Vec::<u8>::new().try_reserve_exact(bytes as usize).map_err(|_| {
            format!(
                "a fit of {games} games needs {} MiB of memory, which it cannot get",
                bytes >> 20
            )
        })
    }

    fn earlier(&self) -> impl Iterator<Item = (&Path, u64)> {
        self.data.iter().map(|folder| (folder.as_path(), u64::MAX))
    }
}

fn holds_games(folder: &Path) -> bool {
    folder.is_file()
        || folder.join(GAMES_FILE).is_file()
        || Identity::read(folder, Kind::TUNING)
            .is_ok_and(|stored| stored.fields().text("tunes").as_deref() == Some(TUNES))
}

/// The factor nearest to `wanted` that leaves the network's scale within its key's range.
fn possible_scale(wanted: f32, network_scale: i32) -> f32 {
    let Some(personality::Kind::Int { min, max }) = Key::find(NETWORK_SCALE).map(|key| key.kind)
    else {
        unreachable!("{NETWORK_SCALE} is a number")
    };
    wanted.clamp(min as f32 / network_scale as f32, max as f32 / network_scale as f32)
}

pub struct Fitted {
    pub games: u64,
    pub positions: usize,
    /// The mean squared error of the predicted results of the held-out games.
    pub loss_before: f64,
    pub loss_after: f64,
    /// The base with the new weights.
    pub settings: Settings,
}

pub struct WeightsRun<'a> {
    plan: &'a WeightsPlan,
    folder: &'a Folder,
    journal: Log,
    stored_games: u64,
}

impl<'a> WeightsRun<'a> {
    pub fn open(plan: &'a WeightsPlan, folder: &'a Folder) -> Result<Self, String> {
        let mut stored_games = 0;
        let journal = folder.line_log(journal::FILE, |line| {
            stored_games += 1;
            SelfPlayGame::parse(line.text).map(drop).ok_or(journal::DAMAGED.into())
        })?;
        Ok(Self { plan, folder, journal, stored_games })
    }

    pub fn games_played(&self) -> u64 {
        self.plan.games.min(self.stored_games)
    }

    /// Plays the games that are missing.
    pub fn play(&mut self, binary: PathBuf, jobs: usize) -> Result<(), String> {
        let WeightsPlan { ref base, games, nodes, seed, .. } = *self.plan;
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let mut entrants = [Entrant::new(&base.player(), binary, limits)?];
        // Clearing a large table would take longer than these short searches gain from it.
        entrants[0].set_option("Hash", &(nodes / 4000).clamp(1, 64).to_string());
        let openings = Openings::load(&base.openings(None, seed))?;
        let play = |worker: &mut Worker, index| {
            let sides = [Side { entrant: 0, limits, options: &[] }; 2];
            let luck = Rng::stream(seed, index).next_u64();
            let (sheet, conclusion) =
                worker.play(&Referee::for_self_play(), sides, openings.get(index), luck)?;
            let forfeit = conclusion.forfeit_warning([&entrants[0].name; 2], index + 1);
            Ok((SelfPlayGame::new(&sheet, &conclusion), forfeit))
        };
        journal::claim(self.folder, base)?;
        let mut progress = Progress::new("games", games).resumed_at(self.stored_games);
        let missing = self.stored_games..games;
        Pool::new(&entrants, jobs, None).run(missing, play, |(game, forfeit), warnings| {
            self.journal.append(format!("{game}\n"))?;
            self.stored_games += 1;
            progress.warn(warnings.into_iter().chain(forfeit));
            progress.update(self.stored_games, "");
            Ok(ControlFlow::Continue(()))
        })?;
        self.journal.sync()?;
        interrupt::check()
    }

    /// `command` heads the file of weights.
    pub fn fit(&self, jobs: usize, command: &str) -> Result<Fitted, String> {
        let Self { plan: WeightsPlan { base, method, .. }, folder, .. } = *self;
        let mut progress = Progress::new("epochs", u64::from(method.epochs));
        let own = (folder.path(), self.games_played());
        let folders: Vec<_> = std::iter::once(own).chain(self.plan.earlier()).collect();
        // A checkpoint made for other games or flags is ignored.
        let mut stamp = Fingerprint::EMPTY.with(format!("{method:?}"));
        let corpus = Corpus::read(&folders, &mut stamp)?;
        let mut samplers: Vec<_> = (0..jobs).map(|_| Sampler::new(&base.settings)).collect();
        let mut each_block = |places: &[Place], on_block: &mut dyn FnMut(&[Sample])| {
            interrupt::check()?;
            corpus.sample(places, &mut samplers, on_block)
        };

        let start = to_halves(&Weights::from_checked(base.settings.weights()));
        let (mut calibration, mut positions, mut start_size) = (Calibration::default(), 0, 0.0);
        each_block(&corpus.fitted, &mut |samples| {
            calibration.add(samples);
            positions += samples.len();
            start_size += total_size(&start, samples);
        })?;
        let sigmoid = calibration.sigmoid();
        let (mut held_out, mut loss_before) = (0, 0.0);
        each_block(&corpus.held_out, &mut |samples| {
            held_out += samples.len();
            loss_before += sigmoid.squared_error(&start, samples);
        })?;
        if positions == 0 || held_out == 0 {
            return Err("the games hold too few quiet positions to fit; play more".to_owned());
        }

        let (mut fit, stamp) =
            (Fit::new(positions, start, sigmoid, *method), stamp.0.to_le_bytes());
        let saved = std::fs::read(folder.path().join(CHECKPOINT_FILE)).unwrap_or_default();
        fit.restore(saved.strip_prefix(&stamp).unwrap_or_default());
        while fit.epochs_done() < method.epochs {
            let mut places = corpus.fitted.clone();
            Rng::new(fit.epochs_done().into()).shuffle(&mut places);
            let mut epoch = fit.epoch();
            each_block(&places, &mut |samples| epoch.learn(samples))?;
            epoch.finish();
            folder.save(CHECKPOINT_FILE, &[&stamp[..], &fit.checkpoint()].concat())?;
            progress.update(fit.epochs_done().into(), "");
        }

        let (weights, mut size, mut loss_after) = (fit.weights(), 0.0, 0.0);
        each_block(&corpus.fitted, &mut |samples| size += total_size(weights, samples))?;
        each_block(&corpus.held_out, &mut |it| loss_after += sigmoid.squared_error(weights, it))?;
        // Scores keep their mean size, so that the search's margins keep their meaning.
        let mut scale = (start_size.max(1.0) / size.max(1.0)) as f32;
        let network = base.settings.values().network;
        let mut settings = base.settings.clone();
        if network.enabled {
            scale = possible_scale(scale, network.scale);
            settings
                .set(NETWORK_SCALE, &((network.scale as f32 * scale).round() as i32).to_string())?;
        }
        drop(progress);
        self.notes(&corpus).iter().for_each(|text| note!("note: {text}"));
        Ok(Fitted {
            games: corpus.games(),
            positions: positions + held_out,
            loss_before: loss_before / held_out as f64,
            loss_after: loss_after / held_out as f64,
            settings: settings
                .with_weights(&self.headed(&in_centipawns(weights, scale).to_string(), command))?,
        })
    }

    /// The heading counts towards the personality's hash, so weights that have not changed keep theirs.
    fn headed(&self, weights: &str, command: &str) -> String {
        let present = std::fs::read_to_string(self.folder.path().join(WEIGHTS_FILE)).ok();
        let is_same =
            |text: &String| text.split_once('\n').is_some_and(|(_, rest)| rest == weights);
        present.filter(is_same).unwrap_or_else(|| made_by(command) + weights)
    }

    fn notes(&self, corpus: &Corpus) -> Vec<String> {
        let repeats = corpus.repeats.iter().map(|(folder, games)| {
            format!(
                "{games} games of {} are repeats, and count once; give each run its own --seed",
                folder.display()
            )
        });
        let own = self.folder.path().canonicalize().ok();
        let is_busy = |it: &&PathBuf| it.canonicalize().ok() != own && store::is_in_use(it);
        let busy = self.plan.data.iter().filter(is_busy).map(|folder| {
            format!("{} is still in use; only its games so far are fitted", folder.display())
        });
        repeats.chain(busy).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::possible_scale;

    #[test]
    fn a_rescaled_network_stays_within_its_range() {
        assert_eq!(possible_scale(1.25, 200), 1.25);
        assert_eq!(possible_scale(1.5, 3200), 1.25);
        assert_eq!(possible_scale(0.25, 1), 1.0);
    }
}
