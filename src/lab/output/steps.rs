//! A game as the steps that a page's viewer shows. Its scripts know no rules, so each has its FEN.

use super::Json;
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Game, Move, Position};

/// One position of a game or of a variation.
pub struct Step {
    position: Position,
    /// The position before, and the move that led from it.
    played: Option<(Position, Move)>,
    /// What follows the move's name, such as `?!`.
    pub signs: String,
    pub note: String,
    /// White's expected score, from 0 to 100, for the graph.
    pub expected: Option<f64>,
    /// `Inaccuracy`, `Mistake` or `Blunder`.
    pub error: Option<&'static str>,
    /// Lines that could have been played instead of the move.
    pub variations: Vec<Variation>,
}

pub struct Variation {
    /// Such as `Better`; empty for the author's own.
    pub title: &'static str,
    pub steps: Vec<Step>,
}

impl Step {
    pub fn start(position: Position) -> Self {
        let (signs, note, variations) = Default::default();
        Self { position, played: None, signs, note, expected: None, error: None, variations }
    }

    pub fn after(before: &Position, mv: Move) -> Self {
        Self { played: Some((*before, mv)), ..Self::start(before.after(mv)) }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What `Step` in viewer.js describes.
    pub fn json(&self) -> Json {
        let position = &self.position;
        let variation = |Variation { title, steps }: &Variation| {
            Json::object().with("title", *title).with("steps", json(steps))
        };
        let played = |describe: &dyn Fn(&Position, Move) -> Json| {
            self.played.as_ref().map(|(before, mv)| describe(before, *mv))
        };
        let king = position.king(position.side_to_move());
        let fields = [
            ("name", played(&|before, mv| san(before, mv).into())),
            ("move", played(&|_, mv| arrow(mv).into())),
            ("number", played(&|before, _| before.fullmove_number().into())),
            ("byBlack", played(&|before, _| (before.side_to_move() == Color::Black).into())),
            ("check", position.in_check().then(|| king.to_string().into())),
            ("signs", (!self.signs.is_empty()).then(|| (&self.signs).into())),
            ("note", (!self.note.is_empty()).then(|| (&self.note).into())),
            ("expected", self.expected.map(|share| ((10.0 * share).round() / 10.0).into())),
            ("error", self.error.map(Json::from)),
            (
                "variations",
                self.variations.first().map(|_| Json::array(self.variations.iter().map(variation))),
            ),
        ];
        let present = fields.into_iter().filter_map(|(key, value)| Some((key, value?)));
        present.fold(Json::object().with("fen", position.fen()), |all, (key, it)| all.with(key, it))
    }
}

/// The start, and a step for each move.
pub fn of_game(game: &Game) -> Vec<Step> {
    [Step::start(*game.start())].into_iter().chain(of_line(game.start(), game.moves())).collect()
}

/// A step for each move.
pub fn of_line(start: &Position, moves: &[Move]) -> Vec<Step> {
    let step = |position: &mut Position, &mv: &Move| {
        Some(Step::after(&std::mem::replace(position, position.after(mv)), mv))
    };
    moves.iter().scan(*start, step).collect()
}

pub fn json(steps: &[Step]) -> Json {
    Json::array(steps.iter().map(Step::json))
}

/// The squares from and to which a move is drawn, such as `e1g1`. A castling king takes no rook.
pub fn arrow(mv: Move) -> String {
    format!("{}{}", mv.from(), if mv.is_castle() { mv.castling_targets().0 } else { mv.to() })
}
