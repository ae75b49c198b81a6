//! Moves, scores and results as a person reads them, in the terminal or on a page.

use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Ending, Move, Position, Score};

/// This much of the engine's line fits on one row.
const LINE_PLIES: usize = 8;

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

/// The score, the depth and the line of a search.
pub fn expectation(position: &Position, score: Score, depth: u32, moves: &[Move]) -> String {
    let shown = line(position, &moves[..moves.len().min(LINE_PLIES)]);
    format!("{}, depth {depth}: {shown}", advantage(score, position.side_to_move()))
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

pub fn ending(ending: Ending, human: Color) -> &'static str {
    match ending {
        Ending::Checkmate { winner } if winner == human => "Checkmate: you win.",
        Ending::Checkmate { .. } => "Checkmate: you lose.",
        Ending::Stalemate => "Stalemate: a draw.",
        Ending::Repetition => "The same position for the third time: a draw.",
        Ending::FiftyMoves => "Fifty moves with no capture or pawn move: a draw.",
        Ending::InsufficientMaterial => "Neither side can mate: a draw.",
    }
}
