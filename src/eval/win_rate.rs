//! The chances of a win, a draw and a loss, from a score and the material on the board.

use crate::chess::{PieceKind, Position, Score};
use crate::personality::WinRate;

/// The material of both sides at the start, in pawns.
pub const FULL_MATERIAL: i32 = 78;

pub fn material(position: &Position) -> i32 {
    let of_kind = |(kind, pawns): (PieceKind, i32)| pawns * position.by_kind(kind).count();
    PieceKind::ALL.into_iter().zip([1, 3, 3, 5, 9]).map(of_kind).sum::<i32>().min(FULL_MATERIAL)
}

/// The chances of the side whose score it is. A win's is a logistic curve, and a loss's its mirror.
pub fn chances(model: WinRate, score: Score, material: i32) -> [f64; 3] {
    let phase = f64::from(material) / f64::from(FULL_MATERIAL);
    let between = |bare: i32, full: i32| f64::from(bare) + f64::from(full - bare) * phase;
    let even = between(model.even_bare, model.even_full);
    let spread = between(model.spread_bare, model.spread_full);
    let [win, loss] =
        [score, -score].map(|score| 1.0 / (1.0 + ((even - f64::from(score.0)) / spread).exp()));
    [win, 1.0 - win - loss, loss]
}

/// The chances as UCI prints them: whole thousandths that add up.
pub fn per_mille(model: WinRate, score: Score, position: &Position) -> [i32; 3] {
    let [win, _, loss] = if position.has_insufficient_material() {
        [0; 3]
    } else {
        chances(model, score, material(position)).map(|chance| (1000.0 * chance).round() as i32)
    };
    [win, 1000 - win - loss, loss]
}
