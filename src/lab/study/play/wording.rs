//! What the terminal says of a move or a game.

use super::game::Verdict;
use crate::lab::games::process::thought::Thought;
use crate::lab::study::phrases::{ending, expectation};
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, PieceKind, Position};

const MOVES_PER_ROW: usize = 10;

/// The score, depth and line behind a move.
pub fn analysis(position: &Position, thought: &Thought) -> String {
    let (Some(score), Some(depth @ 1..)) = (thought.score, thought.depth) else {
        return "  without a search".to_owned();
    };
    format!("  {}", expectation(position, score, depth, &thought.line))
}

/// One row for each kind of man that can move.
pub fn legal_moves(position: &Position) -> String {
    let mut text = "Legal moves:".to_owned();
    for kind in PieceKind::ALL {
        let moves = position.legal_moves().into_iter();
        let own = moves.filter(|&mv| position.moved_piece(mv).kind() == kind);
        let mut names: Vec<String> = own.map(|mv| san(position, mv)).collect();
        names.sort();
        for row in names.chunks(MOVES_PER_ROW) {
            text += &format!("\n  {}", row.join(" "));
        }
    }
    text
}

pub(super) fn verdict(verdict: Verdict, human: Color) -> &'static str {
    match verdict {
        Verdict::Resigned => "You resign.",
        Verdict::Rules(by_rules) => ending(by_rules, human),
    }
}
