//! The statistics of a survey, which know nothing of chess: who plays whom, and what that shows.

mod design;
mod fit;
mod forfeits;
mod matrix;
mod pairs;
mod race;
mod rehearsal;
mod scaling;
mod selection;
#[cfg(test)]
mod simulation;

pub use design::{Aim, Design, stage_of};
pub use fit::{Effect, Fit, Interaction, NoFigure};
pub use forfeits::{Culprit, Forfeit, culprits};
pub use pairs::{Pairs, Players, RowIndex};
pub use race::{Race, Standing};
pub use rehearsal::pairs_needed;
pub use scaling::per_doubling;
pub use selection::{discoveries, least_discovery, median, shrink};

/// What the statistics must know of the rows.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub rows: Vec<RowTraits>,
    /// The pairs of rows whose interaction was asked for.
    pub interactions: Vec<[RowIndex; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct RowTraits {
    /// Rows of one family are the likeliest to interact. A row with none, such as a placebo,
    /// interacts with nothing.
    pub family: Option<usize>,
    /// The rows that one player cannot have together with this one.
    pub conflicts: Vec<RowIndex>,
    /// Whether no more players are to have it.
    pub is_withdrawn: bool,
}
