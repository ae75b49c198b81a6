//! Correction history: the static score's usual error, learnt per feature of the position.

use super::history_tables::{gravitate, zeroed};
use crate::chess::cpu::prefetch;
use crate::chess::{Color, PieceKind, Ply, Position, Score};
use crate::personality::Personality;
use crate::search::node::Node;
use crate::search::stack::Stack;
use crate::search::state::State;
use crate::search::stats::count;
use crate::search::worker::Worker;
use crate::search::{Board, Bound, Config};

const SLOTS: usize = 1 << 14;
/// Entries per centipawn; a full entry is worth about a pawn and a quarter.
const GRAIN: i32 = 128;
const MAX_UPDATE: i32 = 4096;

/// Pawns, White's pieces, Black's pieces, the material count, the last two moves, the major pieces,
/// the last move, and the opponent's last two moves.
const FEATURES: usize = 8;

/// Indexed by feature, slot and side to move.
pub struct Corrections(Option<Box<[[[i16; 2]; SLOTS]; FEATURES]>>);

impl State for Corrections {
    fn new(p: &impl Personality) -> Self {
        Self(p.correction_history().enabled.then(zeroed))
    }
}

/// Hashing the bitboards when asked is cheaper than keeping more keys up to date.
#[inline(always)]
fn slots(p: &impl Personality, position: &Position, stack: &Stack, ply: Ply) -> [usize; FEATURES] {
    let white = position.by_color(Color::White);
    let pawns = position.by_kind(PieceKind::Pawn);
    let pieces = |color| {
        let set = position.by_color(color) & !pawns;
        mix(set.0, (set & position.straight_sliders()).0)
    };
    // With the balance, these counts tell nearly all endings apart.
    let census = pawns.count() << 16
        | position.occupied().count() << 8
        | position.straight_sliders().count();
    let prev_move = |plies| {
        let prev_move = stack.prev_move(p, ply, plies).real();
        prev_move.map_or(0, |(piece, mv)| (64 * piece.index() + mv.to().index() + 1) as u64)
    };
    let majors = position.straight_sliders() | position.by_kind(PieceKind::King);
    let last_move = stack.prev_move(p, ply, 1).real();
    let origin =
        last_move.map_or(0, |(_, mv)| 2 * mv.from().index() + usize::from(mv.is_capture()));
    [
        mix((pawns & white).0, (pawns & !white).0),
        pieces(Color::White),
        pieces(Color::Black),
        mix(position.material_balance() as u64, census as u64),
        mix(prev_move(1), prev_move(2)),
        mix((majors & white).0, (majors & !white).0),
        mix(prev_move(1), origin as u64),
        mix(prev_move(1), prev_move(3)),
    ]
}

/// The weight of each feature. One without weight is neither fetched nor learnt.
#[inline(always)]
fn percents(p: &impl Personality) -> [i32; FEATURES] {
    let settings = p.correction_history();
    [
        settings.pawn_percent,
        settings.piece_percent,
        settings.piece_percent,
        settings.material_percent,
        settings.continuation_percent,
        settings.major_percent,
        settings.last_move_percent,
        settings.opponent_moves_percent,
    ]
}

#[inline(always)]
fn mix(a: u64, b: u64) -> usize {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xbf58_476d_1ce4_e5b9);
    (((product >> 64) as u64 ^ product as u64) >> 24) as usize & (SLOTS - 1)
}

impl<P: Config> Worker<P> {
    /// Prefetching lets the corrections and the table's entry wait for memory together.
    #[inline(always)]
    pub fn prefetch_corrections(&self) {
        if self.p.correction_history().enabled
            && let Some(tables) = &self.state.correction.0
        {
            let slots = slots(&self.p, self.position(), &self.stack, self.ply);
            for feature in 0..FEATURES {
                if percents(&self.p)[feature] != 0 {
                    prefetch(&tables[feature][slots[feature]]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn corrected(&self, raw: Score) -> Score {
        let settings = self.p.correction_history();
        let Some(tables) = self.state.correction.0.as_ref().filter(|_| settings.enabled) else {
            return raw;
        };
        let slots = slots(&self.p, self.position(), &self.stack, self.ply);
        let side = self.position().side_to_move().index();
        let percents = percents(&self.p);
        let mut weighted = 0;
        for feature in 0..FEATURES {
            weighted += percents[feature] * i32::from(tables[feature][slots[feature]][side]);
        }
        (raw + weighted / (100 * GRAIN)).clamp_to_eval()
    }

    /// Learns from a finished node, unless a capture or a bound explains the difference.
    #[inline(always)]
    pub fn update_correction_history(&mut self, node: &Node) {
        if !self.p.correction_history().enabled || node.excluded.is_some() {
            return;
        }
        let Some(eval) = self.eval_before(0) else { return };
        let error = node.best_score.0 - eval.0;
        let is_informative = match Bound::of(node.best_score, node.original_alpha, node.window.beta)
        {
            Bound::Exact => true,
            Bound::Lower => error > 0,
            Bound::Upper => error < 0,
        };
        if !is_informative || node.best_move.is_some_and(|mv| mv.is_noisy()) {
            return;
        }
        let nearer = |raw: Score| error.abs() < (node.best_score.0 - raw.0).abs();
        count!(self, "correction_history", "it brought the score nearer",
            node.raw_eval.is_some_and(nearer);
            "the score {} lies {} from the corrected static score {}, and the error is learnt",
            node.best_score, error.abs(), eval);
        let position = self.board.position();
        let rate = self.p.correction_history().rate_percent;
        // The product saturates, for a mate score at a great depth.
        let update = (2 * error * node.depth.0).saturating_mul(rate) / 100;
        let update = update.clamp(-MAX_UPDATE, MAX_UPDATE);
        let slots = slots(&self.p, position, &self.stack, self.ply);
        let Some(tables) = &mut self.state.correction.0 else { return };
        let side = position.side_to_move().index();
        for feature in 0..FEATURES {
            if percents(&self.p)[feature] != 0 {
                gravitate(&mut tables[feature][slots[feature]][side], update);
            }
        }
    }
}
