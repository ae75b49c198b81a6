//! Writing standard algebraic notation.

use crate::chess::{Move, PieceKind, Position};

/// The name of a legal move, with its check or mate sign.
pub fn san(position: &Position, mv: Move) -> String {
    let mut text = if mv.is_castle() { castling(mv).to_string() } else { ordinary(position, mv) };
    let after = position.after(mv);
    if after.in_check() {
        text.push(if after.has_legal_move() { '+' } else { '#' });
    }
    text
}

pub(super) fn castling(mv: Move) -> &'static str {
    if mv.to().file() > mv.from().file() { "O-O" } else { "O-O-O" }
}

fn ordinary(position: &Position, mv: Move) -> String {
    let mut text = match position.moved_piece(mv).kind() {
        PieceKind::Pawn if mv.is_capture() => mv.from().file_letter().to_string(),
        PieceKind::Pawn => String::new(),
        kind => format!("{}{}", kind.letter(), disambiguation(position, mv)),
    };
    if mv.is_capture() {
        text.push('x');
    }
    text += &mv.to().to_string();
    text.extend(mv.promotion().into_iter().flat_map(|kind| ['=', kind.letter()]));
    text
}

/// As little of the origin as tells the move from others of the same kind of piece.
fn disambiguation(position: &Position, mv: Move) -> String {
    let mut rivals = position.legal_moves();
    rivals.retain(|other| {
        *other != mv
            && other.to() == mv.to()
            && position.moved_piece(*other) == position.moved_piece(mv)
    });
    let from = mv.from();
    if rivals.is_empty() {
        String::new()
    } else if rivals.iter().all(|rival| rival.from().file() != from.file()) {
        from.file_letter().to_string()
    } else if rivals.iter().all(|rival| rival.from().rank() != from.rank()) {
        (from.rank() + 1).to_string()
    } else {
        from.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::position;

    #[test]
    fn moves_get_their_shortest_unique_name() {
        for (fen, mv, name) in [
            ("6k1/8/8/8/Q6Q/8/8/K6Q w - -", "h4e4", "Qh4e4"),
            ("6k1/8/8/8/Q6Q/8/8/K6Q w - -", "a4e4", "Qae4"),
            ("6k1/8/8/8/Q6Q/8/8/K6Q w - -", "h1e4", "Q1e4"),
            ("4r1k1/8/8/8/8/8/N3N3/4K3 w - -", "a2c3", "Nc3"),
            ("3r2k1/4Pppp/8/8/8/8/8/K7 w - -", "e7d8r", "exd8=R#"),
            ("3k4/8/8/8/8/8/8/R3K3 w Q -", "e1c1", "O-O-O+"),
            ("6k1/8/8/8/8/8/8/5K1R w H -", "f1h1", "O-O"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", "exd6"),
            ("5k/P5/6/6/6/K5 w - -", "a5a6q", "a6=Q+"),
        ] {
            let position = position(fen);
            assert_eq!(san(&position, position.parse_uci(mv).unwrap()), name);
        }
    }
}
