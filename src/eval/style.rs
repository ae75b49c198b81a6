//! Shannon's change of style: a percentage for each family of evaluation terms.

use crate::chess::{Color, Position};
use crate::personality::Personality;

/// The percentages in force for one search. Scores cached under other percentages are stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Percentages {
    pub material: i32,
    pub placement: i32,
    pub pawns: i32,
    pub mobility: i32,
    pub attack: i32,
    /// For the safety of each colour's king: defence for the engine's own, attack for the other.
    king: [i32; 2],
}

/// The three style tables are distinct types with the same keys.
macro_rules! percentages {
    ($table:expr, $engine:expr) => {{
        let mut king = [$table.attack_percent; 2];
        king[$engine.index()] = $table.defence_percent;
        Percentages {
            material: $table.material_percent,
            placement: $table.placement_percent,
            pawns: $table.pawns_percent,
            mobility: $table.mobility_percent,
            attack: $table.attack_percent,
            king,
        }
    }};
}

impl Percentages {
    pub const NEUTRAL: Self = Self {
        material: 100,
        placement: 100,
        pawns: 100,
        mobility: 100,
        attack: 100,
        king: [100; 2],
    };

    /// The root decides the phase, so that all leaves of one search are scored alike.
    #[inline]
    pub fn at_root(p: &impl Personality, root: &Position) -> Self {
        let opening = p.style();
        let middlegame = p.middlegame_style();
        let endgame = p.endgame_style();
        let engine = root.side_to_move();
        let few_pieces = |color| root.non_pawn_pieces(color).count() <= endgame.max_pieces;
        if endgame.enabled && Color::ALL.into_iter().all(few_pieces) {
            percentages!(endgame, engine)
        } else if middlegame.enabled && i32::from(root.fullmove_number()) >= middlegame.from_move {
            percentages!(middlegame, engine)
        } else if opening.enabled {
            percentages!(opening, engine)
        } else {
            Self::NEUTRAL
        }
    }

    /// These percentages, or constants that fold away if the personality has no style table.
    #[inline(always)]
    pub fn in_force(self, p: &impl Personality) -> Self {
        if has_style(p) { self } else { Self::NEUTRAL }
    }

    /// The percentage for the shelter of, and the danger to, this colour's king.
    #[inline(always)]
    pub fn king(self, color: Color) -> i32 {
        self.king[color.index()]
    }
}

#[inline(always)]
pub fn has_style(p: &impl Personality) -> bool {
    p.style().enabled || p.middlegame_style().enabled || p.endgame_style().enabled
}

/// A percentage of a value. It costs nothing when the percentage is the constant 100.
#[inline(always)]
pub fn scaled(value: i32, percent: i32) -> i32 {
    if percent == 100 { value } else { (i64::from(value) * i64::from(percent) / 100) as i32 }
}
