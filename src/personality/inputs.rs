//! What heuristics share. Each is computed or recorded only if some row declares `uses(...)`.

use super::{Modifier, TABLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The static score of an interior node.
    StaticEval,
    /// Whether that score is above the one of two plies ago.
    Improving,
    /// The moves that led to the node.
    PrevMove,
    /// The moves that a node searched before its cutoff.
    TriedMoves,
    /// The squares that the opponent attacks.
    AttackedSquares,
    /// In the evaluation, the attacks of every piece.
    AttackMaps,
    /// In the evaluation, the terms that depend on pawns and kings alone.
    PawnTerms,
}

impl Input {
    /// The tables that use it whenever they are on.
    pub fn users(self) -> Vec<&'static str> {
        let names_it =
            |modifier: &Modifier| matches!(modifier, Modifier::Uses(all) if all.contains(&self));
        let users = TABLE.iter().filter(|group| group.modifiers.iter().any(names_it));
        users.map(|group| group.name).collect()
    }
}

/// A set of inputs. For a fixed personality it is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inputs(pub u32);

impl Inputs {
    pub const NONE: Self = Self(0);

    #[must_use]
    pub const fn with(self, input: Input) -> Self {
        Self(self.0 | 1 << input as u32)
    }

    #[inline(always)]
    pub const fn contains(self, input: Input) -> bool {
        self.0 & 1 << input as u32 != 0
    }
}
