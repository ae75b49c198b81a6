//! Interior-node recognizers: endings whose result follows from the material and a few squares.

mod kpk;
#[cfg(test)]
mod tests;

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn};
use crate::chess::{Bitboard, Color, Position, Score, Square, attacks};
use crate::personality::Recognizers;

/// Every won ending scores at least this.
const KNOWN_WIN: Score = Score(1000);
const EDGES: Bitboard = Bitboard(0xff81_8181_8181_81ff);

/// What is known of a position, for the side to move. No score here is a mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recognition {
    Draw,
    /// The score grows as the win comes nearer.
    Win(Score),
    Loss(Score),
    /// The usual outcome of this material, with exceptions that only a search can find.
    Guess(Score),
}

impl Recognition {
    /// Takes the place of the static evaluation.
    #[inline(always)]
    pub fn score(self) -> Score {
        match self {
            Self::Draw => Score::DRAW,
            Self::Win(score) | Self::Loss(score) | Self::Guess(score) => score,
        }
    }

    /// The least and the most that a search can return. A win's bound leaves out its progress:
    /// a side that could rest on the progress made so far would never have to make more.
    #[inline(always)]
    pub fn bounds(self) -> (Score, Score) {
        match self {
            Self::Draw => (Score::DRAW, Score::DRAW),
            Self::Win(_) => (KNOWN_WIN, Score::INFINITE),
            Self::Loss(_) => (-Score::INFINITE, -KNOWN_WIN),
            Self::Guess(_) => (-Score::INFINITE, Score::INFINITE),
        }
    }

    /// An ending that `strong` should win, `progress` centipawns along the way.
    fn won(position: &Position, strong: Color, progress: i32, certain: bool) -> Self {
        let sign = strong.sign() * position.side_to_move().sign();
        let score = Score(sign * (KNOWN_WIN.0 + progress) + position.material_balance());
        match (certain, sign > 0) {
            (false, _) => Self::Guess(score),
            (true, true) => Self::Win(score),
            (true, false) => Self::Loss(score),
        }
    }
}

/// False for nearly all positions that `recognize` has nothing to say about.
#[inline(always)]
pub fn might_apply(position: &Position) -> bool {
    let white = position.by_color(Color::White);
    let black = position.by_color(Color::Black);
    !white.several() | !black.several() | position.by_kind(Pawn).is_empty()
}

pub fn recognize(settings: Recognizers, position: &Position) -> Option<Recognition> {
    if settings.draws
        && let Some(verdict) = minor_pieces(position)
    {
        return Some(verdict);
    }
    let lone = Color::ALL.into_iter().find(|&color| !position.by_color(color).several())?;
    if settings.kpk && position.occupied().count() == 3 && position.by_kind(Pawn).any() {
        Some(king_and_pawn(position, !lone))
    } else if settings.draws && holds_the_corner(position, lone) {
        Some(Recognition::Draw)
    } else if settings.lone_king {
        lone_king(position, lone)
    } else {
        None
    }
}

/// Endings of minor pieces in which neither side can force mate from an ordinary position.
fn minor_pieces(position: &Position) -> Option<Recognition> {
    if (position.by_kind(Pawn) | position.straight_sliders()).any() {
        return None;
    }
    if position.has_insufficient_material() {
        return Some(Recognition::Draw);
    }
    let harmless = |color| {
        let minors = position.non_pawn_pieces(color);
        !minors.several() || minors.count() == 2 && minors == position.pieces(color, Knight)
    };
    // With two minor pieces on the board, the only wins are mates in one, on the edge.
    let certain = position.occupied().count() == 4 && (position.by_kind(King) & EDGES).is_empty();
    let verdict = if certain { Recognition::Draw } else { Recognition::Guess(Score::DRAW) };
    (position.occupied().count() <= 5 && Color::ALL.into_iter().all(harmless)).then_some(verdict)
}

fn king_and_pawn(position: &Position, strong: Color) -> Recognition {
    if !kpk::wins(position, strong) {
        return Recognition::Draw;
    }
    let pawn = position.by_kind(Pawn).lowest();
    let escort = 7 - position.king(strong).distance(pawn.forward(strong));
    let progress = 30 * pawn.relative_to(strong).rank() + 2 * escort;
    Recognition::won(position, strong, progress.into(), true)
}

/// Whether a lone king has reached the corner before rook's pawns, and no bishop can drive it out.
fn holds_the_corner(position: &Position, lone: Color) -> bool {
    let pawns = position.by_kind(Pawn);
    [0, 7].into_iter().any(|file| {
        let corner = Square::new(file, 0).relative_to(lone);
        let useless = pawns & Bitboard::file(file) | position.by_kind(Bishop) & !colour_of(corner);
        position.occupied() == position.by_kind(King) | useless
            && position.king(lone).distance(corner) <= 1
    })
}

fn colour_of(square: Square) -> Bitboard {
    let light = Bitboard::LIGHT_SQUARES;
    if light.contains(square) { light } else { !light }
}

fn lone_king(position: &Position, lone: Color) -> Option<Recognition> {
    let strong = !lone;
    let king = position.king(lone);
    let bishops = position.by_kind(Bishop);
    let has_major = position.straight_sliders().any();
    let both_colours = bishops.any() && (bishops & !colour_of(bishops.lowest())).any();
    let with_knight = bishops.any() && position.by_kind(Knight).any();
    if !(has_major || both_colours || with_knight) {
        return None;
    }
    let guarded = position.attacked_by(strong, position.occupied() ^ king.bitboard());
    let flights = attacks::king(king) & !guarded;
    if flights.is_empty() && position.side_to_move() == lone {
        return (!position.in_check()).then_some(Recognition::Draw);
    }
    let cornering = if has_major || both_colours {
        20 * from_centre(king)
    } else {
        let knight = position.by_kind(Knight).lowest();
        50 * towards_corner(king, bishops.lowest())
            + 8 * from_centre(king)
            + 2 * nearness(king, knight)
    };
    let progress =
        cornering + 8 * nearness(king, position.king(strong)) + 3 * (8 - flights.count());
    // Minor pieces can be trapped or forked, and a king with no move may end in stalemate.
    let certain = has_major && flights.any() && (flights & position.occupied()).is_empty();
    Some(Recognition::won(position, strong, progress, certain))
}

/// 0 in the centre, up to 6 in a corner.
fn from_centre(square: Square) -> i32 {
    let outwards = |line: u8| i32::from(line.max(7 - line)) - 4;
    outwards(square.file()) + outwards(square.rank())
}

/// 14 less the files and ranks between two squares.
fn nearness(a: Square, b: Square) -> i32 {
    14 - i32::from(a.file().abs_diff(b.file()) + a.rank().abs_diff(b.rank()))
}

/// 0 on the long diagonal between the safe corners, up to 7 in a corner of the bishop's colour.
fn towards_corner(king: Square, bishop: Square) -> i32 {
    let mates_on_a1 = colour_of(bishop).contains(Square::A1);
    let file = if mates_on_a1 { king.file() } else { 7 - king.file() };
    (file + king.rank()).abs_diff(7).into()
}
