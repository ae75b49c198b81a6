//! A run of `tune weights`: play games, then fit the classical evaluation to them.

use super::base::{BasePlayer, made_by};
use super::corpus::{Corpus, HOLD_OUT, Place};
use super::fit::{Calibration, Fit, Method, in_centipawns, total_size};
use super::journal::Journal;
use super::samples::{Sample, Sampler, to_halves};
use super::selfplay::SelfPlayGame;
use crate::lab::games::openings::Openings;
use crate::lab::games::pool::{Pool, Side, Worker};
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::learning::selfplay::GAMES_FILE;
use crate::lab::store::{self, Identity, Kind};
use darkswitch::chess::Rng;
use darkswitch::personality::weights::Weights;
use darkswitch::personality::{self, EvalKind, Fingerprint, Key, RulesKind, toml};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

const TUNES: &str = "weights";
const WEIGHTS_FILE: &str = "weights.txt";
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
    pub games: u64,
    pub nodes: u64,
    pub seed: u64,
    /// Earlier runs whose games are fitted too.
    pub data: Vec<PathBuf>,
    pub method: Method,
    pub jobs: usize,
    /// For the comment in the files.
    pub command: String,
}

impl WeightsPlan {
    /// Finds, before any game is played, whatever would stop the fit.
    fn check(&self) -> Result<(), String> {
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
        || Identity::read(folder, Kind::Tuning)
            .is_ok_and(|it| it.table().get("tunes").and_then(toml::Value::as_str) == Some(TUNES))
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
    pub weights: PathBuf,
    pub personality: PathBuf,
    /// About the games that were left out.
    pub notes: Vec<String>,
}

pub struct WeightsRun {
    plan: WeightsPlan,
    journal: Journal,
    stored_games: u64,
}

impl WeightsRun {
    pub fn open(plan: WeightsPlan, folder: &Path) -> Result<Self, String> {
        plan.check()?;
        let keys = format!("nodes = {}\nseed = \"{}\"\n", plan.nodes, plan.seed);
        let mut stored_games = 0;
        let journal = Journal::open(folder, TUNES, &plan.base, &keys, |line| {
            stored_games += 1;
            SelfPlayGame::parse(line.text).map(drop).ok_or(super::journal::DAMAGED.into())
        })?;
        Ok(Self { plan, journal, stored_games })
    }

    pub fn games_played(&self) -> u64 {
        self.plan.games.min(self.stored_games)
    }

    /// Plays the games that are missing. `progress` hears how many there are, and any warnings.
    pub fn play(
        &mut self,
        binary: PathBuf,
        mut progress: impl FnMut(u64, Vec<String>),
    ) -> Result<(), String> {
        let WeightsPlan { ref base, games, nodes, seed, jobs, .. } = self.plan;
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        // Clearing a large table would take longer than these short searches gain from it.
        let entrants = [base.entrant(binary, limits, (nodes / 4000).clamp(1, 64))?];
        let openings = Openings::load(&base.openings(None, seed))?;
        let play = |worker: &mut Worker, index| {
            let sides = [Side { entrant: 0, limits, options: &[] }; 2];
            let luck = Rng::stream(seed, index).next_u64();
            let (sheet, conclusion) =
                worker.play(&Referee::for_self_play(), sides, openings.get(index), luck)?;
            let forfeit = conclusion.forfeit_warning([&entrants[0].name; 2], index + 1);
            Ok((SelfPlayGame::new(&sheet, &conclusion), forfeit))
        };
        progress(self.stored_games, self.journal.claim()?);
        let missing = self.stored_games..games;
        Pool::new(&entrants, jobs, None).run(missing, play, |(game, forfeit), mut warnings| {
            self.journal.log.append(format!("{game}\n"))?;
            self.stored_games += 1;
            warnings.extend(forfeit);
            progress(self.stored_games, warnings);
            Ok(ControlFlow::Continue(()))
        })?;
        self.journal.log.sync()
    }

    /// Fits the weights and writes the files. `progress` hears how many epochs are done.
    pub fn fit(&self, mut progress: impl FnMut(u64)) -> Result<Fitted, String> {
        let (WeightsPlan { base, command, method, jobs, .. }, folder) =
            (&self.plan, &self.journal.folder);
        let own = (folder.path(), self.games_played());
        let folders: Vec<_> = std::iter::once(own).chain(self.plan.earlier()).collect();
        // A checkpoint made for other games or flags is ignored.
        let mut stamp = Fingerprint::EMPTY.with(format!("{method:?}"));
        let corpus = Corpus::read(&folders, &mut stamp)?;
        let mut samplers: Vec<_> = (0..*jobs).map(|_| Sampler::new(&base.settings)).collect();
        let mut each_block = |places: &[Place], on_block: &mut dyn FnMut(&[Sample])| {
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
            progress(fit.epochs_done().into());
        }

        let (weights, mut size, mut loss_after) = (fit.weights(), 0.0, 0.0);
        each_block(&corpus.fitted, &mut |samples| size += total_size(weights, samples))?;
        each_block(&corpus.held_out, &mut |it| loss_after += sigmoid.squared_error(weights, it))?;
        // Scores keep their mean size, so that the search's margins keep their meaning.
        let mut scale = (start_size.max(1.0) / size.max(1.0)) as f32;
        let mut changes = vec![("eval.weights", toml::quote(WEIGHTS_FILE))];
        let network = base.settings.values().network;
        if network.enabled {
            scale = possible_scale(scale, network.scale);
            let scaled = (network.scale as f32 * scale).round() as i32;
            changes.push((NETWORK_SCALE, scaled.to_string()));
        }
        let text = format!("{}{}", made_by(command), in_centipawns(weights, scale));
        Ok(Fitted {
            games: corpus.games(),
            positions: positions + held_out,
            loss_before: loss_before / held_out as f64,
            loss_after: loss_after / held_out as f64,
            weights: folder.save(WEIGHTS_FILE, text.as_bytes())?,
            personality: base.save_with(folder, command, &changes)?,
            notes: self.notes(&corpus),
        })
    }

    fn notes(&self, corpus: &Corpus) -> Vec<String> {
        let repeats = corpus.repeats.iter().map(|(folder, games)| {
            format!(
                "{games} games of {} are repeats, and count once; give each run its own --seed",
                folder.display()
            )
        });
        let own = self.journal.folder.path().canonicalize().ok();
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
