//! Training data as the trainer bullet reads it. The manual gives the layout of the bytes.

use std::fmt;

use arrayvec::ArrayVec;

use super::{Bitboard, Color, Move, MoveKind, Piece, PieceKind, Position, Score, Square};

/// The size of a packed position, with which every game begins.
pub const POSITION_BYTES: usize = 32;
/// The size of a move with its score. As many zeros end a game.
pub const PLY_BYTES: usize = 4;

const CASTLING_ROOK: u8 = 6;
const BLACK: u8 = 8;
const NO_EN_PASSANT: u8 = 64;
const BLACK_TO_MOVE: u8 = 128;

/// Why some bytes are no game, or no position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormatError {
    /// The bytes end before the game does, and are sound so far.
    CutShort,
    Invalid(String),
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::CutShort => "the game is cut short",
            Self::Invalid(why) => why,
        })
    }
}

impl From<FormatError> for String {
    fn from(error: FormatError) -> Self {
        error.to_string()
    }
}

/// A game with the score of the search that chose each move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredGame {
    pub start: Position,
    /// The scores are White's.
    pub plies: Vec<(Move, Score)>,
    pub winner: Option<Color>,
}

impl ScoredGame {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = pack(&self.start, Score::DRAW, self.winner).to_vec();
        for &(mv, score) in &self.plies {
            bytes.extend(pack_move(mv).to_le_bytes());
            bytes.extend((score.0 as i16).to_le_bytes());
        }
        bytes.extend([0; PLY_BYTES]);
        bytes
    }

    /// The length of the game with which `bytes` begin, unless they end before it does.
    pub fn length(bytes: &[u8]) -> Option<usize> {
        let plies = bytes.get(POSITION_BYTES..)?.as_chunks::<PLY_BYTES>().0;
        let end = plies.iter().position(|ply| *ply == [0; PLY_BYTES])?;
        Some(POSITION_BYTES + PLY_BYTES * (end + 1))
    }

    /// Reads the game with which `bytes` begin, and checks its position and every move.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::replay(bytes, |_, _, _| ())
    }

    /// As [`Self::from_bytes`], and shows `visit` the [quiet positions](Self::quiet_positions) on the
    /// way, which spares making each move again.
    #[inline(always)]
    pub fn replay(
        bytes: &[u8],
        mut visit: impl FnMut(usize, &Position, Score),
    ) -> Result<Self, FormatError> {
        let length = Self::length(bytes);
        let body = &bytes[..length.map_or(bytes.len(), |length| length - PLY_BYTES)];
        let (packed, records) = body.split_first_chunk().ok_or(FormatError::CutShort)?;
        let (start, _, winner) = unpack(packed)?;
        let mut position = start;
        let mut plies = Vec::with_capacity(records.len() / PLY_BYTES);
        for &[move_low, move_high, score_low, score_high] in records.as_chunks().0 {
            let mv = unpack_move(&position, u16::from_le_bytes([move_low, move_high]))
                .ok_or_else(|| invalid(format!("a move is not legal in {}", position.fen())))?;
            let score = Score(i16::from_le_bytes([score_low, score_high]).into());
            if is_quiet(&position, mv, score) {
                visit(plies.len(), &position, score);
            }
            position.make(mv);
            plies.push((mv, score));
        }
        length.map(|_| Self { start, plies, winner }).ok_or(FormatError::CutShort)
    }

    /// The positions that a static evaluation can learn from, each with its ply and White's score:
    /// those out of check whose best move is quiet and leads to no known mate.
    pub fn quiet_positions(&self) -> impl Iterator<Item = (usize, Position, Score)> {
        let mut next = self.start;
        self.plies.iter().enumerate().filter_map(move |(ply, &(mv, score))| {
            let position = next;
            next.make(mv);
            is_quiet(&position, mv, score).then_some((ply, position, score))
        })
    }
}

#[inline(always)]
fn is_quiet(position: &Position, best: Move, score: Score) -> bool {
    !position.in_check() && !best.is_noisy() && !score.is_decisive()
}

/// A position with White's score and the game's result, in marlinformat.
pub fn pack(position: &Position, score: Score, winner: Option<Color>) -> [u8; POSITION_BYTES] {
    let mut bytes = [0; POSITION_BYTES];
    bytes[..8].copy_from_slice(&position.occupied().0.to_le_bytes());
    for (index, (piece, square)) in position.placement().enumerate() {
        let may_castle = position.castling_rooks().contains(square);
        let kind = if may_castle { CASTLING_ROOK } else { piece.kind() as u8 };
        bytes[8 + index / 2] |= (kind + BLACK * piece.color() as u8) << (4 * (index % 2));
    }
    bytes[24] = position.en_passant().map_or(NO_EN_PASSANT, |square| square as u8)
        + BLACK_TO_MOVE * position.side_to_move() as u8;
    bytes[25] = position.halfmove_clock().min(u8::MAX.into()) as u8;
    bytes[26..28].copy_from_slice(&position.fullmove_number().to_le_bytes());
    bytes[28..30].copy_from_slice(&(score.0 as i16).to_le_bytes());
    bytes[30] = winner.map_or(1, |winner| (1 + winner.sign()) as u8);
    bytes
}

/// The reverse of [`pack`]. The position is validated as any FEN is.
pub fn unpack(
    bytes: &[u8; POSITION_BYTES],
) -> Result<(Position, Score, Option<Color>), FormatError> {
    let occupied = Bitboard(u64::from_le_bytes(*bytes.first_chunk().expect("eight bytes")));
    if occupied.count() > 32 {
        return Err(invalid(format!("a position has {} pieces", occupied.count())));
    }
    let (mut pieces, mut castling) = (ArrayVec::<_, 32>::new(), String::new());
    for (index, square) in occupied.into_iter().enumerate() {
        let code = bytes[8 + index / 2] >> (4 * (index % 2)) & 15;
        let color = Color::from_white(code < BLACK);
        let kind = match code % BLACK {
            CASTLING_ROOK => {
                let file = square.file_letter();
                castling.push(if color == Color::White { file.to_ascii_uppercase() } else { file });
                PieceKind::Rook
            }
            kind => *PieceKind::ALL
                .get(usize::from(kind))
                .ok_or_else(|| invalid("a piece is of no known kind"))?,
        };
        pieces.push((Piece::new(color, kind), square));
    }
    let side = Color::from_white(bytes[24] < BLACK_TO_MOVE);
    let en_passant = Square::all().nth((bytes[24] % BLACK_TO_MOVE).into());
    let counters = [bytes[25].into(), u16::from_le_bytes([bytes[26], bytes[27]])];
    let position =
        Position::from_parts(&pieces, side, &castling, en_passant, counters).map_err(invalid)?;
    let winners = [Some(Color::Black), None, Some(Color::White)];
    let winner =
        *winners.get(usize::from(bytes[30])).ok_or_else(|| invalid("a result is not 0, 1 or 2"))?;
    Ok((position, Score(i16::from_le_bytes([bytes[28], bytes[29]]).into()), winner))
}

fn invalid(why: impl fmt::Display) -> FormatError {
    FormatError::Invalid(why.to_string())
}

fn pack_move(mv: Move) -> u16 {
    let special = match mv.promotion() {
        Some(kind) => 3 << 2 | (kind as u16 - 1),
        None => (u16::from(mv.is_en_passant()) + 2 * u16::from(mv.is_castle())) << 2,
    };
    mv.from() as u16 | (mv.to() as u16) << 6 | special << 12
}

#[inline(always)]
fn unpack_move(position: &Position, bits: u16) -> Option<Move> {
    let bits = usize::from(bits);
    let (from, to) = (Square::from_index(bits), Square::from_index(bits >> 6));
    let plain = MoveKind::plain(position.piece_on(to).is_some());
    let is_pawn = position.by_kind(PieceKind::Pawn).contains(from);
    let kind = match bits >> 14 {
        0 if is_pawn && from.distance(to) == 2 => MoveKind::DOUBLE_STEP,
        0 => plain,
        1 => MoveKind::EN_PASSANT,
        2 => MoveKind::CASTLE,
        _ => plain.promoting(PieceKind::ALL[1 + (bits >> 12 & 3)]),
    };
    Some(Move::new(from, to, kind)).filter(|&mv| position.is_legal::<super::Standard>(mv))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Rng, Variant};

    #[test]
    fn the_bytes_are_those_that_bullet_reads() {
        let start = Position::start(Variant::Chess);
        let plies = vec![(start.parse_uci("e2e4").unwrap(), Score(10))];
        let bytes = ScoredGame { start, plies, winner: Some(Color::White) }.to_bytes();
        assert_eq!(bytes[..12], [0xff, 0xff, 0, 0, 0, 0, 0xff, 0xff, 0x16, 0x42, 0x25, 0x61]);
        assert_eq!(bytes[24..], [64, 0, 1, 0, 0, 0, 2, 0, 0x0c, 0x07, 10, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn random_games_read_back_and_damage_never_panics() {
        let mut rng = Rng::new(1);
        for number in 0..200 {
            let (mut position, mut plies) = (Position::chess960(7 * number), Vec::new());
            let mut start = position;
            for ply in 0..200 {
                let Some(mv) = rng.pick(&position.legal_moves()) else { break };
                if ply == number % 20 {
                    (start, plies) = (Position::from_fen(&position.fen()).unwrap(), Vec::new());
                }
                plies.push((mv, Score(ply as i32 - 100)));
                position.make(mv);
            }
            let game = ScoredGame { start, plies, winner: rng.pick(&Color::ALL) };
            let mut bytes = game.to_bytes();
            let mut quiet = Vec::new();
            let note = |ply, position: &Position, score| quiet.push((ply, *position, score));
            let read = ScoredGame::replay(&bytes, note).unwrap();
            assert!(read.quiet_positions().eq(quiet));
            assert_eq!(read.start.key(), game.start.key());
            assert_eq!((read.start.fen(), &read.plies), (game.start.fen(), &game.plies));
            assert_eq!(read.winner, game.winner);
            assert_eq!(ScoredGame::length(&bytes[..bytes.len() - 1]), None);
            bytes[number % 40] = rng.next_u64() as u8;
            let _ = ScoredGame::from_bytes(&bytes);
        }
    }
}
