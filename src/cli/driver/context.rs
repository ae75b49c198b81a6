//! Where a command's players and input files come from: the source in use, or a run's own copies.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use darkswitch::forge::Snapshot;
use darkswitch::personality::Key;

use super::{Args, Flag, Result, source};
use crate::lab::games::pgn;
use crate::lab::games::player::{self, BasePlayer, BuildOptions, Player, kept};
use crate::lab::games::process::{UciLog, interrupt};
use crate::lab::output::text::count;
use crate::lab::output::{Progress, note};
use crate::lab::store::Folder;
use crate::lab::store::origin::{Origin, kept_source};

/// It notes whatever it hands out, so a run's folder keeps a copy of all that the plan has read.
#[derive(Clone)]
pub struct Context {
    pub snapshot: &'static Snapshot,
    pub resumed: Option<Resumed>,
    /// For `--log`.
    pub log: Option<UciLog>,
    /// Each player by its spelling, with its binary if that is all that the run needs of it.
    players: Vec<(String, Player, Option<PathBuf>)>,
    inputs: Vec<(String, PathBuf)>,
}

/// The run that `resume` goes on with.
#[derive(Clone)]
pub struct Resumed {
    pub folder: PathBuf,
    /// Replaces `--jobs` for this once.
    pub jobs: Option<usize>,
    players: Vec<(String, Player)>,
    inputs: Vec<(String, String)>,
}

impl Context {
    pub fn new(snapshot: &'static Snapshot) -> Self {
        Self { snapshot, resumed: None, log: None, players: Vec::new(), inputs: Vec::new() }
    }

    /// In this context, the words of the run's command mean the copies in its folder.
    pub fn resuming(folder: &Path, origin: &Origin, jobs: Option<usize>) -> Result<Self> {
        let restore = |(number, player)| kept::restore(folder, number, player);
        let players =
            (1..).zip(&origin.players).map(restore).collect::<std::result::Result<Vec<_>, _>>()?;
        let players =
            origin.players.iter().map(|player| player.word.clone()).zip(players).collect();
        let resumed =
            Resumed { folder: folder.to_owned(), jobs, players, inputs: origin.inputs.clone() };
        Ok(Self { resumed: Some(resumed), ..Self::new(kept_source(folder, &origin.source)?) })
    }

    fn kept_player(&self, word: &str) -> Option<&Player> {
        let kept = &self.resumed.as_ref()?.players;
        kept.iter().find(|(spelling, _)| spelling == word).map(|(_, player)| player)
    }

    pub fn player(&mut self, word: &str) -> Result<Player> {
        let player = self.kept_player(word).cloned();
        let player = player.map_or_else(|| Player::parse(word, self.snapshot), Ok)?;
        self.players.push((word.to_owned(), player.clone(), None));
        Ok(player)
    }

    pub fn players(&mut self, words: &[String]) -> Result<Vec<Player>> {
        words.iter().map(|word| self.player(word)).collect()
    }

    /// A player whose keys or options are to be changed.
    pub fn player_to_vary(&mut self, word: &str) -> Result<Player> {
        if self.kept_player(word).is_none() {
            player::refuse_revision(word)?;
        }
        self.player(word)
    }

    /// A player that has to be a personality whose keys this program knows.
    pub fn base(&mut self, word: &str) -> Result<BasePlayer> {
        Ok(BasePlayer::of(&self.player_to_vary(word)?)?)
    }

    /// The file that `word` names, for the command to read.
    pub fn input(&mut self, word: &str) -> PathBuf {
        let copy = self.resumed.as_ref().and_then(|Resumed { folder, inputs, .. }| {
            inputs.iter().find(|(original, _)| original == word).map(|(_, copy)| folder.join(copy))
        });
        let path = copy.unwrap_or_else(|| word.into());
        self.inputs.push((word.to_owned(), path.clone()));
        path
    }

    /// As [`Self::input`], for the value of a flag.
    pub fn input_of(&mut self, args: &Args, flag: Flag<String>) -> Result<Option<PathBuf>> {
        Ok(args.get(flag)?.map(|word| self.input(&word)))
    }

    /// The binary of each player, with the players' notes and the compiler's progress on stderr.
    pub fn build(&self, players: &[Player], options: &BuildOptions) -> Result<Vec<PathBuf>> {
        for player in players {
            let Some(description) = player.description() else { continue };
            source::announce(description.snapshot);
            description.notes.iter().for_each(|line| note!("note: {}: {line}", player.name()));
        }
        self.build_announcing(players, options, |total| {
            note!("Compiling {}", count(total, "engine"))
        })
    }

    /// `announce` hears how many engines must be compiled, if any must.
    pub fn build_announcing(
        &self,
        players: &[Player],
        options: &BuildOptions,
        mut announce: impl FnMut(u64),
    ) -> Result<Vec<PathBuf>> {
        let mut progress = None;
        let mut update = |done: usize, total: usize| {
            let start = || {
                announce(total as u64);
                Progress::new("engines", total as u64)
            };
            progress.get_or_insert_with(start).update(done as u64, "");
        };
        let checkout = self.snapshot.checkout();
        Ok(interrupt::uncaught(|| player::build_all(players, options, checkout, &mut update))?)
    }

    pub fn build_one(&self, player: &Player, options: &BuildOptions) -> Result<PathBuf> {
        Ok(self.build(std::slice::from_ref(player), options)?.remove(0))
    }

    /// The engine that takes a subject's options, in games that last so many `cpu_seconds`: the
    /// executable itself, or a live twin that heeds at least the `varied` keys.
    pub fn build_twin(
        &self,
        player: &Player,
        options: &BuildOptions,
        varied: Vec<&'static Key>,
        cpu_seconds: f64,
    ) -> Result<PathBuf> {
        /// Games that last longer repay the compiling of a narrow twin.
        const LONG_RUN: f64 = 120.0;
        let whole = BuildOptions { live: true, ..options.clone() };
        let narrow = BuildOptions { varied: Some(varied), ..whole.clone() };
        let narrow = (cpu_seconds > LONG_RUN).then(|| self.build_one(player, &narrow));
        // Without a compiler, a kit may still have the whole twin.
        narrow.and_then(Result::ok).map_or_else(|| self.build_one(player, &whole), Ok)
    }

    /// The binaries of the players that were handed out, for a run that needs no more of them.
    pub fn build_players(&mut self) -> Result<Vec<PathBuf>> {
        let players = Vec::from_iter(self.players.iter().map(|(_, player, _)| player.clone()));
        let binaries = self.build(&players, &BuildOptions::default())?;
        for ((.., kept), binary) in self.players.iter_mut().zip(&binaries) {
            *kept = Some(binary.clone());
        }
        Ok(binaries)
    }

    /// Saves the origin of the run in `folder`, whose command is now `words`. A run that is not
    /// resumed from its copies gets new ones.
    pub(super) fn record(&self, folder: &Folder, words: Vec<String>) -> Result<Origin> {
        let origin = match Origin::read(folder.path()).ok().flatten() {
            Some(earlier) if self.resumed.is_some() => earlier,
            Some(earlier) => self.keep_copies(folder, earlier.date)?,
            None => self.keep_copies(folder, pgn::timestamp(SystemTime::now()))?,
        };
        let origin = Origin { words, is_finished: false, ..origin };
        origin.save(folder)?;
        Ok(origin)
    }

    fn keep_copies(&self, folder: &Folder, date: String) -> Result<Origin> {
        let mut origin = Origin::begin(folder, date, self.snapshot, &self.inputs)?;
        for (word, player, binary) in &self.players {
            let number = origin.players.len() + 1;
            origin.players.extend(kept::keep(folder, number, word, player, binary.as_deref())?);
        }
        Ok(origin)
    }
}
