//! The options that an engine offers, and the checking of their values.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::book::OpeningBook;
use super::input::{number, split_word};
use crate::chess::notation::text::excerpt;
use crate::chess::syzygy::{MAX_PIECES, Tablebases};
use crate::chess::{Depth, MAX_MOVES, Variant};
use crate::personality::{Values, WinRate};
use crate::search::{ELO_RANGE, SearchLimits, TablebaseOptions};

const DEFAULT_HASH_MB: i64 = 16;
const MAX_HASH_MB: i64 = 1 << 20;
const MAX_THREADS: i64 = 1024;
const DEFAULT_OVERHEAD_MS: i64 = 10;
const DEFAULT_ELO: i32 = 1500;
const NO_TEXT: &str = "<empty>";

pub enum OptionType {
    Check(bool),
    Spin { default: i64, range: RangeInclusive<i64> },
    Combo { default: &'static str, choices: &'static [&'static str] },
    Button,
    Text,
}

#[derive(Clone, Copy)]
pub enum OptionEffect {
    Hash,
    Threads,
    ClearHash,
    MultiPv,
    Overhead,
    Chess960,
    Seed,
    OwnBook,
    BookFile,
    SyzygyPath,
    ProbeLimit,
    ProbeDepth,
    FiftyMoveRule,
    ShowWdl,
    LimitStrength,
    Elo,
    Key,
    /// The option only tells the GUI what the engine can do.
    None,
}

pub struct Declaration {
    pub name: &'static str,
    pub kind: OptionType,
    pub effect: OptionEffect,
}

/// What an option asks of the engine, as opposed to the session.
pub enum EngineChange {
    Hash(usize),
    Threads(usize),
    Clear,
    Key(&'static str, String),
    /// Lines to tell the user; the engine does not change.
    Notices(Vec<String>),
}

/// The options on offer, and the values of those that shape each `go`.
pub struct UciOptions {
    pub declarations: Vec<Declaration>,
    pub chess960: bool,
    pub seed: u64,
    multi_pv: usize,
    overhead: Duration,
    /// Takes the place of `seed` at a limited strength, until a seed is set: a person would not
    /// want the same game every time.
    seed_of_game: Option<u64>,
    limits_strength: bool,
    elo: i32,
    shows_wdl: bool,
    win_rate: WinRate,
    tablebases: TablebaseOptions,
    own_book: bool,
    book_plies: i32,
    /// The built-in book is loaded when first needed, unless `BookFile` names one.
    book: Option<OpeningBook>,
}

impl UciOptions {
    pub fn new(variant: Variant, values: &Values, keys: Vec<Declaration>) -> UciOptions {
        let Values { book, random_choice: random, syzygy, levels, win_rate, .. } = *values;
        let pieces = MAX_PIECES as i64;
        let elo_range = i64::from(*ELO_RANGE.start())..=i64::from(*ELO_RANGE.end());
        let chess = variant == Variant::Chess;
        let seeded = random.enabled || book.enabled || levels.enabled || !keys.is_empty();
        let variants = OptionType::Combo { default: "losalamos", choices: &["losalamos"] };
        let conventional = [
            (true, "Hash", OptionType::spin(DEFAULT_HASH_MB, 1..=MAX_HASH_MB), OptionEffect::Hash),
            (true, "Threads", OptionType::spin(1, 1..=MAX_THREADS), OptionEffect::Threads),
            (true, "Clear Hash", OptionType::Button, OptionEffect::ClearHash),
            (true, "MultiPV", OptionType::spin(1, 1..=MAX_MOVES as i64), OptionEffect::MultiPv),
            (
                true,
                "Move Overhead",
                OptionType::spin(DEFAULT_OVERHEAD_MS, 0..=5000),
                OptionEffect::Overhead,
            ),
            (true, "Ponder", OptionType::Check(false), OptionEffect::None),
            (chess, "UCI_Chess960", OptionType::Check(false), OptionEffect::Chess960),
            (!chess, "UCI_Variant", variants, OptionEffect::None),
            (chess, "OwnBook", OptionType::Check(book.enabled), OptionEffect::OwnBook),
            (chess, "BookFile", OptionType::Text, OptionEffect::BookFile),
            (
                seeded,
                "Seed",
                OptionType::spin(random.seed.into(), 0..=i32::MAX.into()),
                OptionEffect::Seed,
            ),
            (syzygy.enabled, "SyzygyPath", OptionType::Text, OptionEffect::SyzygyPath),
            (
                syzygy.enabled,
                "SyzygyProbeLimit",
                OptionType::spin(pieces, 0..=pieces),
                OptionEffect::ProbeLimit,
            ),
            (
                syzygy.enabled,
                "SyzygyProbeDepth",
                OptionType::spin(1, 1..=100),
                OptionEffect::ProbeDepth,
            ),
            (
                syzygy.enabled,
                "Syzygy50MoveRule",
                OptionType::Check(true),
                OptionEffect::FiftyMoveRule,
            ),
            (win_rate.enabled, "UCI_ShowWDL", OptionType::Check(false), OptionEffect::ShowWdl),
            (
                levels.enabled,
                "UCI_LimitStrength",
                OptionType::Check(false),
                OptionEffect::LimitStrength,
            ),
            (
                levels.enabled,
                "UCI_Elo",
                OptionType::spin(DEFAULT_ELO.into(), elo_range),
                OptionEffect::Elo,
            ),
        ];
        let offered = conventional.into_iter().filter(|&(offered, ..)| offered);
        UciOptions {
            declarations: offered
                .map(|(_, name, kind, effect)| Declaration { name, kind, effect })
                .chain(keys)
                .collect(),
            multi_pv: 1,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD_MS as u64),
            chess960: false,
            seed: random.seed as u64,
            seed_of_game: Some(fresh_seed()),
            limits_strength: false,
            elo: DEFAULT_ELO,
            shows_wdl: false,
            win_rate,
            tablebases: TablebaseOptions::default(),
            own_book: book.enabled,
            book_plies: book.max_ply,
            book: None,
        }
    }

    /// Obeys the arguments of `setoption`. A refused value leaves the old one in place.
    pub fn set(&mut self, arguments: &str) -> Result<Option<EngineChange>, String> {
        let (name, text) = name_and_value(arguments)?;
        let found = self.declarations.iter().find(|option| option.name.eq_ignore_ascii_case(&name));
        let option = found.ok_or_else(|| format!("there is no option `{}`", excerpt(&name)))?;
        let value = option.kind.read(option.name, text)?;
        match option.effect {
            OptionEffect::Hash => return Ok(Some(EngineChange::Hash(value as usize))),
            OptionEffect::Threads => return Ok(Some(EngineChange::Threads(value as usize))),
            OptionEffect::ClearHash => return Ok(Some(EngineChange::Clear)),
            OptionEffect::Key => {
                return Ok(Some(EngineChange::Key(option.name, text.to_ascii_lowercase())));
            }
            OptionEffect::MultiPv => self.multi_pv = value as usize,
            OptionEffect::Overhead => self.overhead = Duration::from_millis(value as u64),
            OptionEffect::Chess960 => self.chess960 = value != 0,
            OptionEffect::Seed => (self.seed, self.seed_of_game) = (value as u64, None),
            OptionEffect::OwnBook => self.own_book = value != 0,
            OptionEffect::BookFile => self.book = open_book(text)?,
            OptionEffect::SyzygyPath => return self.find_tablebases(text),
            OptionEffect::ProbeLimit => self.tablebases.probe_limit = value as usize,
            OptionEffect::ProbeDepth => self.tablebases.probe_depth = Depth(value as i32),
            OptionEffect::FiftyMoveRule => self.tablebases.fifty_move_rule = value != 0,
            OptionEffect::ShowWdl => self.shows_wdl = value != 0,
            OptionEffect::LimitStrength => self.limits_strength = value != 0,
            OptionEffect::Elo => self.elo = value as i32,
            OptionEffect::None => {}
        }
        Ok(None)
    }

    fn find_tablebases(&mut self, folders: &str) -> Result<Option<EngineChange>, String> {
        self.tablebases.tables = path_in(folders).map(Tablebases::find).transpose()?.map(Arc::new);
        let notices = |tables: &Arc<Tablebases>| {
            let warnings =
                tables.take_complaints().into_iter().map(|text| format!("warning: {text}"));
            EngineChange::Notices(warnings.chain([format!("found {tables}")]).collect())
        };
        Ok(self.tablebases.tables.as_ref().map(notices))
    }

    pub fn new_game(&mut self) {
        self.seed_of_game = self.seed_of_game.map(|_| fresh_seed());
    }

    /// Adds to what `go` has asked for. An `infinite` search is analysis, and always has full strength.
    pub fn complete(&self, limits: &mut SearchLimits, infinite: bool) {
        limits.multi_pv = self.multi_pv;
        limits.overhead = self.overhead;
        limits.elo = (self.limits_strength && !infinite).then_some(self.elo);
        limits.seed = limits.elo.and(self.seed_of_game).unwrap_or(self.seed);
        limits.tablebases = self.tablebases.clone();
    }

    /// The model, if its chances are to be shown.
    pub fn win_rate(&self) -> Option<WinRate> {
        self.shows_wdl.then_some(self.win_rate)
    }

    /// The book, if it is to be used at this ply of the game.
    pub fn book_at(&mut self, ply: u16) -> Option<&OpeningBook> {
        (self.own_book && i32::from(ply) < self.book_plies)
            .then(|| &*self.book.get_or_insert_with(OpeningBook::built_in))
    }
}

fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

fn path_in(text: &str) -> Option<&str> {
    Some(text.trim_matches('"')).filter(|path| !matches!(*path, "" | NO_TEXT))
}

fn open_book(text: &str) -> Result<Option<OpeningBook>, String> {
    path_in(text)
        .map(|path| OpeningBook::open(Path::new(path)).map_err(|error| error.to_string()))
        .transpose()
}

/// A name and a value may hold blanks. A value's are kept as they are, since it may be a path.
fn name_and_value(arguments: &str) -> Result<(String, &str), String> {
    let Some(("name", mut rest)) = split_word(arguments) else {
        return Err("expected `setoption name NAME [value VALUE]`".to_string());
    };
    let mut name = Vec::new();
    while let Some((word, after)) = split_word(rest) {
        rest = after;
        if word == "value" {
            break;
        }
        name.push(word);
    }
    Ok((name.join(" "), rest.trim()))
}

impl OptionType {
    pub fn spin(default: i64, range: RangeInclusive<i64>) -> OptionType {
        OptionType::Spin { default, range }
    }

    /// Checks a value, and gives the number that a spin or a check box stands for.
    fn read(&self, name: &str, text: &str) -> Result<i64, String> {
        let one_of = |choices: &[&str]| {
            let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
            let refusal =
                || format!("{name} must be {}, not `{}`", choices.join(" or "), excerpt(text));
            index.map(|index| index as i64).ok_or_else(refusal)
        };
        match self {
            OptionType::Check(_) => one_of(&["false", "true"]),
            OptionType::Spin { range, .. } => number(name, text, range.clone()),
            OptionType::Combo { choices, .. } => one_of(choices),
            OptionType::Button | OptionType::Text => Ok(0),
        }
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "option name {} type ", self.name)?;
        match &self.kind {
            OptionType::Check(default) => write!(f, "check default {default}"),
            OptionType::Spin { default, range } => {
                write!(f, "spin default {default} min {} max {}", range.start(), range.end())
            }
            OptionType::Combo { default, choices } => {
                write!(f, "combo default {default} var {}", choices.join(" var "))
            }
            OptionType::Button => f.write_str("button"),
            OptionType::Text => write!(f, "string default {NO_TEXT}"),
        }
    }
}
