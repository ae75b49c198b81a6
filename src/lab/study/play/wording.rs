//! Moves, scores and results as a person reads them.

use super::game::Verdict;
use crate::lab::games::process::thought::Thought;
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Ending, Move, PieceKind, Position, Score};

/// This much of the engine's line fits on one row.
const LINE_PLIES: usize = 8;
const MOVES_PER_ROW: usize = 10;

/// `12.` for White, `12...` for Black.
pub fn move_number(position: &Position) -> String {
    let dots = if position.side_to_move() == Color::White { "." } else { "..." };
    format!("{}{dots}", position.fullmove_number())
}

/// Numbered moves, such as `3...a6 4.Ba4 Nf6`.
pub fn line(start: &Position, moves: &[Move]) -> String {
    let mut position = *start;
    let words = moves.iter().enumerate().map(|(ply, &mv)| {
        let numbered = ply == 0 || position.side_to_move() == Color::White;
        let number = if numbered { move_number(&position) } else { String::new() };
        let word = number + &san(&position, mv);
        position = position.after(mv);
        word
    });
    words.collect::<Vec<_>>().join(" ")
}

/// The score, depth and line behind a move.
pub fn analysis(position: &Position, thought: &Thought) -> String {
    let (Some(score), Some(depth @ 1..)) = (thought.score, thought.depth) else {
        return "  without a search".to_owned();
    };
    let shown = &thought.line[..thought.line.len().min(LINE_PLIES)];
    let score = advantage(score, position.side_to_move());
    format!("  {score}, depth {depth}: {}", line(position, shown))
}

/// Names the side that a score favours, so that nobody has to know whose score it is.
fn advantage(score: Score, mover: Color) -> String {
    let leader = if score < Score::DRAW { !mover } else { mover }.name();
    match score.mate_moves() {
        Some(moves) => format!("{leader} mates in {}", moves.abs()),
        None if score == Score::DRAW => "level".to_owned(),
        None => format!("{leader} +{:.2}", f64::from(score.0.abs()) / 100.0),
    }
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
        Verdict::Rules(Ending::Checkmate { winner }) if winner == human => "Checkmate: you win.",
        Verdict::Rules(Ending::Checkmate { .. }) => "Checkmate: you lose.",
        Verdict::Rules(Ending::Stalemate) => "Stalemate: a draw.",
        Verdict::Rules(Ending::Repetition) => "The same position for the third time: a draw.",
        Verdict::Rules(Ending::FiftyMoves) => "Fifty moves with no capture or pawn move: a draw.",
        Verdict::Rules(Ending::InsufficientMaterial) => "Neither side can mate: a draw.",
    }
}
