//! Ending a game early, by the tablebases or by the scores that the engines report.

use std::fmt;
use std::str::FromStr;

use darkswitch::chess::syzygy::{Tablebases, Wdl};
use darkswitch::chess::{Color, Position, Score};

use crate::lab::games::pgn::Outcome;

const MAX_SETTING: u32 = 30_000;

/// A draw once `move_number` moves are complete, and both sides have stayed within `score` for
/// `move_count` moves with no capture or pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRule {
    move_number: u32,
    move_count: u32,
    score: u32,
}

/// A loss after `move_count` moves at `-score` or worse; if `two_sided`, the winner has to agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResignRule {
    move_count: u32,
    score: u32,
    two_sided: bool,
}

impl DrawRule {
    pub const USUAL: Self = Self { move_number: 40, move_count: 8, score: 10 };
}

impl ResignRule {
    pub const USUAL: Self = Self { move_count: 3, score: 400, two_sided: true };
    pub const HOPELESS: Self = Self { move_count: 2, score: 1000, two_sided: true };
}

/// Each `key=value` among commas or blanks.
fn fields(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let fields = text.split([',', ' ']).filter(|field| !field.is_empty());
    fields.map(|field| field.split_once('=').unwrap_or((field, "")))
}

fn number(key: &str, text: &str, min: u32) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| (min..=MAX_SETTING).contains(number));
    number.ok_or_else(|| format!("{key} takes a whole number from {min} to {MAX_SETTING}"))
}

impl FromStr for DrawRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rule = Self::USUAL;
        for (key, value) in fields(text) {
            match key {
                "movenumber" => rule.move_number = number(key, value, 0)?,
                "movecount" => rule.move_count = number(key, value, 1)?,
                "score" => rule.score = number(key, value, 0)?,
                _ => return Err(format!("expected a rule such as {}", Self::USUAL)),
            }
        }
        Ok(rule)
    }
}

impl FromStr for ResignRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rule = Self::USUAL;
        for (key, value) in fields(text) {
            match (key, value.parse()) {
                ("movecount", _) => rule.move_count = number(key, value, 1)?,
                ("score", _) => rule.score = number(key, value, 1)?,
                ("twosided", Ok(two_sided)) => rule.two_sided = two_sided,
                _ => return Err(format!("expected a rule such as {}", Self::USUAL)),
            }
        }
        Ok(rule)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { move_number, move_count, score } = self;
        write!(f, "movenumber={move_number},movecount={move_count},score={score}")
    }
}

impl fmt::Display for ResignRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { move_count, score, two_sided } = self;
        write!(f, "movecount={move_count},score={score},twosided={two_sided}")
    }
}

pub fn known_outcome(tables: &Tablebases, position: &Position) -> Option<Outcome> {
    let mover = position.side_to_move();
    match tables.result(position)? {
        Wdl::Win => Some(Outcome::Win(mover)),
        Wdl::Loss => Some(Outcome::Win(!mover)),
        Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => Some(Outcome::Draw),
    }
}

/// The runs of scores in one game.
#[derive(Default)]
pub struct Streaks {
    level_plies: u32,
    /// Each side's moves in a row with a losing score, and with a winning one.
    losing: [u32; 2],
    winning: [u32; 2],
}

fn extend(streak: &mut u32, continues: bool) -> u32 {
    *streak = if continues { *streak + 1 } else { 0 };
    *streak
}

impl Streaks {
    /// Takes the score given with the move that led to `position`.
    pub fn resignation(
        &mut self,
        rule: ResignRule,
        position: &Position,
        score: Option<Score>,
    ) -> Option<Outcome> {
        let mover = (!position.side_to_move()).index();
        let margin = rule.score.cast_signed();
        extend(&mut self.losing[mover], score.is_some_and(|score| score.0 <= -margin));
        extend(&mut self.winning[mover], score.is_some_and(|score| score.0 >= margin));
        let has_won = |side: &Color| {
            self.losing[(!*side).index()] >= rule.move_count
                && (!rule.two_sided || self.winning[side.index()] >= rule.move_count)
        };
        Color::ALL.into_iter().find(has_won).map(Outcome::Win)
    }

    /// Takes the score given with the move that led to `position`.
    pub fn draw(
        &mut self,
        rule: DrawRule,
        position: &Position,
        score: Option<Score>,
    ) -> Option<Outcome> {
        if position.halfmove_clock() == 0 {
            self.level_plies = 0;
        }
        let level = score.is_some_and(|score| score.0.unsigned_abs() <= rule.score);
        let is_late = u32::from(position.game_ply()) >= 2 * rule.move_number;
        (extend(&mut self.level_plies, level) >= 2 * rule.move_count && is_late)
            .then_some(Outcome::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The position after ply `ply` of a game, counted from 1.
    fn after(ply: usize, halfmove_clock: usize) -> Position {
        let side = ["w", "b"][ply % 2];
        let number = ply / 2 + 1;
        Position::from_fen(&format!("r3k3/8/8/8/8/8/8/R3K3 {side} - - {halfmove_clock} {number}"))
            .unwrap()
    }

    fn resigns(rule: &str, scores: &[i32]) -> Option<(usize, Outcome)> {
        let rule = rule.parse().unwrap();
        let mut streaks = Streaks::default();
        (1..).zip(scores).find_map(|(ply, &score)| {
            Some((ply, streaks.resignation(rule, &after(ply, 1), Some(Score(score)))?))
        })
    }

    #[test]
    fn resignation_needs_an_unbroken_run_and_by_default_both_sides() {
        let scores = [-400, 0, -399, 0, -400, 400, -31_990, 500];
        let black_wins = Outcome::Win(Color::Black);
        assert_eq!(resigns("movecount=2 twosided=false", &scores), Some((7, black_wins)));
        assert_eq!(resigns("movecount=2", &scores), Some((8, black_wins)));
        assert_eq!(resigns("movecount=1", &[-500, -500, -500, -500]), None);
    }

    #[test]
    fn a_draw_needs_level_scores_no_progress_and_a_late_move() {
        let drawn_at = |rule: &str, odd_ply: usize, score: Option<i32>, clock: usize| {
            let rule = rule.parse().unwrap();
            let mut streaks = Streaks::default();
            (1..30).find(|&ply| {
                let (score, clock) = if ply == odd_ply { (score, clock) } else { (Some(-10), 1) };
                streaks.draw(rule, &after(ply, clock), score.map(Score)).is_some()
            })
        };
        assert_eq!(drawn_at("movenumber=5,movecount=2", 0, None, 1), Some(10));
        assert_eq!(drawn_at("movenumber=0,movecount=2", 3, Some(11), 1), Some(7));
        assert_eq!(drawn_at("movenumber=0,movecount=2", 3, None, 1), Some(7));
        assert_eq!(drawn_at("movenumber=0,movecount=2", 3, Some(0), 0), Some(6));
    }

    #[test]
    fn a_bad_rule_is_explained() {
        assert!("40,8,10".parse::<DrawRule>().unwrap_err().contains("movenumber=40"));
        assert!("movecount=0".parse::<ResignRule>().unwrap_err().contains("from 1 to"));
    }
}
