//! An executable as a subject: all that is known of it is what it answers to `uci`.

use std::ops::RangeInclusive;

use darkswitch::personality::Fingerprint;
use darkswitch::uci::R_END;

use super::changes::LEAST_STEP_PERCENT;
use super::{ChangeKind, Knobs, Parameter, PlayerVariant, Reach, Steps, label};
use crate::lab::games::player::Player;
use crate::lab::games::pool::Options;
use crate::lab::games::process::{Advertised, OptionKind, UciOption};

/// An option with one of these words in its name is about the machine, books, tablebases or output.
const NOT_PLAY: [&str; 24] = [
    "analysis",
    "book",
    "chess960",
    "cores",
    "cpus",
    "debug",
    "egtb",
    "gaviota",
    "hugepages",
    "logfile",
    "logging",
    "multipv",
    "nalimov",
    "nodestime",
    "numa",
    "overhead",
    "ownbook",
    "ponder",
    "seed",
    "split",
    "syzygy",
    "tablebase",
    "tablebases",
    "threads",
];
/// So is one with only these words. Beside others they may be about play, as in `Hash Move Bonus`.
const NOT_PLAY_ALONE: [&str; 19] = [
    "cache", "clear", "eval", "file", "hash", "large", "level", "log", "mb", "minimal", "never",
    "pages", "pawn", "search", "show", "size", "table", "use", "write",
];
/// One of those is not about play only together with one of these.
const MACHINERY: [&str; 6] = ["cache", "hash", "log", "minimal", "pages", "show"];
/// A zero has no size to go by.
const STEP_FROM_ZERO: i64 = 10;
/// OpenBench advises a last nudge of this part of the range.
const NUDGES_IN_RANGE: f64 = 20.0;

pub(super) struct Executable {
    pub player: Player,
    /// Of its bytes, and of all that it is started with.
    pub hash: Fingerprint,
    /// With the values that it is started with.
    pub advertised: Advertised,
}

impl Executable {
    fn option(&self, name: &str) -> Result<&UciOption, String> {
        self.advertised.get(name).map_err(|complaint| self.blame(&complaint))
    }

    fn blame(&self, complaint: &str) -> String {
        format!("{} {complaint}", self.player.name())
    }

    /// The option's name and this value of it, as the engine spells them.
    fn spell(&self, name: &str, value: &str) -> Result<(String, String), String> {
        let option = self.option(name)?;
        Ok((option.name.clone(), option.spell(value).map_err(|complaint| self.blame(&complaint))?))
    }
}

impl Knobs for Executable {
    fn spelling(&self, name: &str) -> Result<String, String> {
        Ok(self.option(name)?.name.clone())
    }

    fn check(&self, name: &str, value: &str) -> Result<String, String> {
        Ok(self.spell(name, value)?.0)
    }

    fn label(&self, name: &str, value: &str) -> String {
        format!("{name}={value}")
    }

    fn variant(&self, change: ChangeKind, overrides: Options) -> Result<PlayerVariant, String> {
        let spelt = overrides.iter().map(|(name, value)| self.spell(name, value));
        let overrides = spelt.collect::<Result<Options, _>>()?;
        let mut options = overrides.clone();
        options.retain(|(name, value)| self.advertised.value(name) != Some(value));
        let mut sorted = options.clone();
        sorted.sort();
        let numbers = match &overrides[..] {
            [(name, value)] => self.option(name)?.value.parse().ok().zip(value.parse().ok()),
            _ => None,
        };
        let first_word = overrides.first().and_then(|(name, _)| words(name).into_iter().next());
        Ok(PlayerVariant {
            name: label(self, &overrides),
            change,
            player: self.player.clone().with_options(&options),
            hash: sorted.iter().fold(self.hash, |hash, (name, value)| hash.with(name).with(value)),
            reach: if options.is_empty() { Reach::Nothing } else { Reach::Search },
            options: Some(options),
            family: first_word.unwrap_or_default(),
            numbers: numbers.map(Into::into),
            dependents: Vec::new(),
            is_powerless: false,
            why_powerless: None,
            overrides,
        })
    }

    fn group(&self, name: &str, overrides: Options) -> Result<PlayerVariant, String> {
        Ok(PlayerVariant {
            name: name.into(),
            numbers: None,
            ..self.variant(ChangeKind::Group, overrides)?
        })
    }

    fn each_change(&self, _: Steps) -> Vec<PlayerVariant> {
        let variants =
            self.advertised.iter().filter(|option| is_about_play(option)).flat_map(|option| {
                let (change, values) = alternatives(option);
                let variant =
                    move |value| self.variant(change, vec![(option.name.clone(), value)]).ok();
                values.into_iter().filter_map(variant)
            });
        variants.filter(|variant| variant.reach != Reach::Nothing).collect()
    }

    fn left_out(&self) -> Vec<String> {
        let others = self.advertised.iter().filter(|option| !is_about_play(option));
        others.map(|option| option.name.clone()).collect()
    }

    fn why_idle(&self, _: &PlayerVariant, _: &str) -> Option<String> {
        None
    }

    fn undoes(&self, one: &PlayerVariant, other: &PlayerVariant) -> bool {
        one.overrides.iter().any(|(name, _)| other.overrides.iter().any(|(same, _)| same == name))
    }

    fn parameter(&self, name: &str, _: bool) -> Result<Parameter, String> {
        let UciOption { name, kind, value, .. } = self.option(name)?;
        let start = value.parse().ok().filter(|start: &f64| start.is_finite());
        let (start, [min, max], step) = match (kind, start) {
            (OptionKind::Spin(range), Some(start)) => {
                let ends = [*range.start(), *range.end()]
                    .map(|end| end.clamp(i32::MIN.into(), i32::MAX.into()) as f64);
                (start, ends, step(start as i64, range) as f64)
            }
            // UCI has no type for a fraction, so engines offer one as text.
            (OptionKind::Text, Some(start)) => (start, [-1e9, 1e9], start.abs().max(0.1) * 0.3),
            _ => {
                return Err(format!(
                    "cannot tune {name}: it is not a number; a survey compares its values"
                ));
            }
        };
        let is_whole = *kind != OptionKind::Text;
        let c_end =
            (step / 2.0).min((max - min) / NUDGES_IN_RANGE).max(if is_whole { 0.5 } else { 0.0 });
        let start = start.clamp(min, max.max(min));
        Ok(Parameter { name: name.clone(), is_whole, start, min, max, c_end, r_end: R_END })
    }

    fn parameters(&self, table: Option<&str>, has_clock: bool) -> Option<Vec<Parameter>> {
        let numbers = self.advertised.iter().filter(|option| is_about_play(option));
        let all = numbers.filter_map(|option| self.parameter(&option.name, has_clock).ok());
        table.is_none().then(|| all.filter(|parameter| parameter.min < parameter.max).collect())
    }
}

/// The words of a name in lower case, whether blanks, signs or capitals part them.
fn words(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let runs = letters.chunk_by(|one, next| {
        one.is_alphanumeric()
            && next.is_alphanumeric()
            && !(one.is_lowercase() && next.is_uppercase())
    });
    runs.filter(|run| run[0].is_alphanumeric())
        .map(|run| String::from_iter(run).to_lowercase())
        .collect()
}

/// Buttons and texts have no other values to try, and UCI reserves the prefix for the GUI's business.
fn is_about_play(UciOption { name, kind, .. }: &UciOption) -> bool {
    let words = words(name);
    let is_among = |list: &[&str], word: &String| list.contains(&word.as_str());
    let is_machinery = words.iter().all(|word| is_among(&NOT_PLAY_ALONE, word))
        && words.iter().any(|word| is_among(&MACHINERY, word));
    let is_other_business = is_machinery
        || words.iter().any(|word| is_among(&NOT_PLAY, word) || word.starts_with("syzygy"))
        || is_among(&NOT_PLAY, &words.concat())
        || name.to_lowercase().starts_with("uci_");
    !matches!(kind, OptionKind::Button | OptionKind::Text)
        && !name.contains(char::is_control)
        && !is_other_business
}

/// How far a number must move to show in games. A tenth of its range will do, but ranges are often
/// far wider than any sane value, so that is held to half the number.
fn step(now: i64, range: &RangeInclusive<i64>) -> i64 {
    let size = now.saturating_abs();
    let tenth = range.end().saturating_sub(*range.start()) / 10;
    let share = size.saturating_mul(LEAST_STEP_PERCENT.into()) / 100;
    share.max(tenth.min(if now == 0 { STEP_FROM_ZERO } else { size / 2 })).max(1)
}

/// A check is flipped, and a combo takes its other values. A spin goes a step each way, and back to
/// its default.
fn alternatives(UciOption { kind, value, default, .. }: &UciOption) -> (ChangeKind, Vec<String>) {
    match (kind, value.parse::<i64>()) {
        (OptionKind::Check, _) if value == "true" => (ChangeKind::Off, vec![false.to_string()]),
        (OptionKind::Check, _) => (ChangeKind::On, vec![true.to_string()]),
        (OptionKind::Combo(values), _) => (ChangeKind::Choice, values.clone()),
        (OptionKind::Spin(range), Ok(now)) => {
            let step = step(now, range);
            let down = now.saturating_sub(step).max(*range.start());
            let mut values = vec![down, now.saturating_add(step).min(*range.end())];
            values.extend(default.parse::<i64>());
            values.sort_unstable();
            values.dedup();
            (ChangeKind::Step, values.iter().map(i64::to_string).collect())
        }
        _ => (ChangeKind::Choice, Vec::new()),
    }
}
