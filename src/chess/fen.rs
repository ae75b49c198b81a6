//! Forsyth-Edwards notation, with X-FEN and Shredder castling. Positions are validated here, once.

use super::position::PositionState;
use super::{Bitboard, Color, Piece, PieceKind, Position, Square, Variant, zobrist};
use PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use std::fmt::{self, Write};

/// The largest move counter: far above any real game's, and too low to overflow in one.
const MAX_COUNTER: u16 = 20_000;
const HALFMOVES: &str = "halfmove clock";
const MOVES: &str = "move number";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FenError {
    FieldCount(usize),
    RankCount(usize),
    RankLength { rank: u8, files: u8 },
    UnknownPiece(char),
    Field { name: &'static str, text: String },
    KingCount(Color),
    PawnOnBackRank,
    TooMuchMaterial(Color),
    BishopInLosAlamos,
    WaitingSideInCheck,
}

impl fmt::Display for FenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FieldCount(count) => write!(f, "a FEN has 4 to 6 fields, not {count}"),
            Self::RankCount(count) => write!(f, "the board has {count} ranks, not 8 (or 6)"),
            Self::RankLength { rank, files } => {
                write!(f, "rank {rank} does not have {files} squares")
            }
            Self::UnknownPiece(letter) => write!(f, "{letter:?} is not a piece"),
            Self::Field { name, text } => write!(f, "{text:?} is not a valid {name}"),
            Self::KingCount(color) => write!(f, "{} needs exactly one king", color.name()),
            Self::PawnOnBackRank => write!(f, "a pawn stands on the first or last rank"),
            Self::TooMuchMaterial(color) => {
                write!(f, "{} has more pieces than promotions could give", color.name())
            }
            Self::BishopInLosAlamos => write!(f, "Los Alamos chess has no bishops"),
            Self::WaitingSideInCheck => write!(f, "the side that is not to move is in check"),
        }
    }
}

impl std::error::Error for FenError {}

fn bad_field(name: &'static str, text: &str) -> FenError {
    FenError::Field { name, text: text.chars().take(24).collect() }
}

fn counter(name: &'static str, field: Option<&&str>) -> Result<u16, FenError> {
    field.map_or(Ok(0), |text| {
        text.parse().ok().filter(|&n| n <= MAX_COUNTER).ok_or_else(|| bad_field(name, text))
    })
}

impl Position {
    pub fn start(variant: Variant) -> Self {
        Self::from_fen(variant.start_fen()).expect("the start position is valid")
    }

    /// The Chess960 start position with this number, modulo 960; 518 is classical chess.
    pub fn chess960(number: usize) -> Self {
        let mut rank = [' '; 8];
        rank[number % 4 * 2 + 1] = 'b';
        rank[number / 4 % 4 * 2] = 'b';
        let knights = (0..4).flat_map(|a| (a..4).map(move |b| (a, b))).nth(number / 96 % 10);
        let (first, second) = knights.expect("two knights have ten placements");
        let rest =
            [('q', number / 16 % 6), ('n', first), ('n', second), ('r', 0), ('k', 0), ('r', 0)];
        for (letter, skip) in rest {
            if let Some(square) = rank.iter_mut().filter(|square| **square == ' ').nth(skip) {
                *square = letter;
            }
        }
        let black = String::from_iter(rank);
        let fen = format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq -", black.to_uppercase());
        Self::from_fen(&fen).expect("every Chess960 start position is valid")
    }

    /// Reads four to six fields. A board of six ranks is Los Alamos chess. Castling and en passant
    /// rights that the board contradicts are dropped.
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        let fields: Vec<&str> = fen.split_whitespace().collect();
        if !(4..=6).contains(&fields.len()) {
            return Err(FenError::FieldCount(fields.len()));
        }
        let mut position = Self::read_board(fields[0])?;
        position.side = match fields[1] {
            "w" => Color::White,
            "b" => Color::Black,
            other => return Err(bad_field("side to move", other)),
        };
        position.validate()?;
        position.read_castling(fields[2])?;
        let en_passant = match fields[3] {
            "-" => None,
            text => Some(Square::parse(text).ok_or_else(|| bad_field("en passant square", text))?),
        };
        let counters = [counter(HALFMOVES, fields.get(4))?, counter(MOVES, fields.get(5))?];
        Ok(position.completed(en_passant, counters))
    }

    /// As [`Self::from_fen`] for a board of chess, without the time that its text would take.
    /// `pieces` stand on different squares, and `counters` are a FEN's last two fields.
    pub(super) fn from_parts(
        pieces: &[(Piece, Square)],
        side: Color,
        castling: &str,
        en_passant: Option<Square>,
        counters: [u16; 2],
    ) -> Result<Self, FenError> {
        let mut position = Self { side, ..Self::empty(Variant::Chess) };
        pieces.iter().for_each(|&(piece, square)| position.add(piece, square));
        position.validate()?;
        position.read_castling(castling)?;
        match counters.into_iter().zip([HALFMOVES, MOVES]).find(|&(count, _)| count > MAX_COUNTER) {
            Some((count, name)) => Err(bad_field(name, &count.to_string())),
            None => Ok(position.completed(en_passant, counters)),
        }
    }

    fn completed(mut self, en_passant: Option<Square>, [halfmoves, number]: [u16; 2]) -> Self {
        if let Some(target) = en_passant.filter(|&target| self.was_just_crossed(target)) {
            self.allow_en_passant(target);
        }
        self.state.halfmove_clock = halfmoves;
        self.state.game_ply = 2 * number.saturating_sub(1) + self.side as u16;
        if self.side == Color::Black {
            self.state.key ^= zobrist::BLACK_TO_MOVE;
        }
        self.find_checks_and_pins();
        self
    }

    fn empty(variant: Variant) -> Self {
        Self {
            kinds: Default::default(),
            colors: Default::default(),
            mailbox: [None; 64],
            #[cfg(feature = "rotated-sliders")]
            rotated: Default::default(),
            state: PositionState::default(),
            side: Color::White,
            variant,
        }
    }

    fn read_board(text: &str) -> Result<Self, FenError> {
        let variant = match text.split('/').count() {
            8 => Variant::Chess,
            6 => Variant::LosAlamos,
            count => return Err(FenError::RankCount(count)),
        };
        let mut position = Self::empty(variant);
        let files = variant.size();
        for (row, rank) in text.rsplit('/').zip(0..) {
            let mut file = 0;
            for letter in row.chars() {
                if file >= files {
                    return Err(FenError::RankLength { rank: rank + 1, files });
                } else if let '1'..='8' = letter {
                    file += letter as u8 - b'0';
                } else {
                    let piece = Piece::from_letter(letter).ok_or(FenError::UnknownPiece(letter))?;
                    position.add(piece, Square::new(file, rank));
                    file += 1;
                }
            }
            if file != files {
                return Err(FenError::RankLength { rank: rank + 1, files });
            }
        }
        Ok(position)
    }

    fn validate(&self) -> Result<(), FenError> {
        for color in Color::ALL {
            let beyond = |kind, initial: i32| (self.pieces(color, kind).count() - initial).max(0);
            if self.pieces(color, King).count() != 1 {
                return Err(FenError::KingCount(color));
            }
            let promoted =
                beyond(Queen, 1) + beyond(Rook, 2) + beyond(Bishop, 2) + beyond(Knight, 2);
            if beyond(Pawn, 0) + promoted > i32::from(self.variant.size()) {
                return Err(FenError::TooMuchMaterial(color));
            }
            if (self.by_kind(Pawn) & self.variant.back_rank(color)).any() {
                return Err(FenError::PawnOnBackRank);
            }
        }
        if self.variant == Variant::LosAlamos && self.by_kind(Bishop).any() {
            return Err(FenError::BishopInLosAlamos);
        }
        if self.attacked_by(self.side, self.occupied()).contains(self.king(!self.side)) {
            return Err(FenError::WaitingSideInCheck);
        }
        Ok(())
    }

    fn read_castling(&mut self, text: &str) -> Result<(), FenError> {
        for letter in text.chars().filter(|_| text != "-") {
            let color = Color::from_white(letter.is_ascii_uppercase());
            let (west, east) = self.rooks_beside_king(color);
            let rook = match letter.to_ascii_lowercase() {
                'k' => east.last(),
                'q' => west.first(),
                file @ 'a'..='h' => ((west | east) & Bitboard::file(file as u8 - b'a')).first(),
                _ => return Err(bad_field("castling field", text)),
            };
            let Some(rook) = rook else { continue };
            let wing = if east.contains(rook) { east } else { west };
            if (self.state.castling & wing).is_empty() {
                self.state.castling |= rook.bitboard();
                self.state.key ^= zobrist::right(rook);
            }
        }
        Ok(())
    }

    /// The rooks that could hold a castling right, on the a-side and the h-side of the king.
    fn rooks_beside_king(&self, color: Color) -> (Bitboard, Bitboard) {
        let king = self.pieces(color, King);
        let home = self.variant.back_rank(color);
        let may_castle = self.variant == Variant::Chess && (king & home).any();
        let rooks = if may_castle { self.pieces(color, Rook) & home } else { Bitboard::EMPTY };
        let below = Bitboard(king.0 - 1);
        (rooks & below, rooks & !below)
    }

    /// Whether the board allows that a pawn has just stepped over `target`.
    fn was_just_crossed(&self, target: Square) -> bool {
        let crossed = target.bitboard() | target.bitboard().forward(self.side);
        self.variant == Variant::Chess
            && target.relative_to(self.side).rank() == 5
            && (crossed & self.occupied()).is_empty()
            && self.pieces(!self.side, Pawn).contains(target.forward(!self.side))
    }

    /// The FEN's six fields. Castling is X-FEN, and en passant is named only where it is legal.
    pub fn fen(&self) -> String {
        let rows: Vec<String> = (0..self.variant.size()).rev().map(|rank| self.row(rank)).collect();
        let side = if self.side == Color::White { 'w' } else { 'b' };
        let castling = self.castling_letters();
        format!(
            "{} {side} {} {} {} {}",
            rows.join("/"),
            if castling.is_empty() { "-" } else { &castling },
            self.en_passant().map_or("-".into(), |square| square.to_string()),
            self.halfmove_clock(),
            self.fullmove_number(),
        )
    }

    fn row(&self, rank: u8) -> String {
        let squares: Vec<_> =
            (0..self.variant.size()).map(|file| self.piece_on(Square::new(file, rank))).collect();
        let mut row = String::new();
        for run in squares.chunk_by(|a, b| a.is_none() && b.is_none()) {
            match run[0] {
                Some(piece) => row.push(piece.letter()),
                None => write!(row, "{}", run.len()).expect("a string takes any text"),
            }
        }
        row
    }

    fn castling_letters(&self) -> String {
        let mut letters = String::new();
        for color in Color::ALL {
            let (west, east) = self.rooks_beside_king(color);
            for (wing, outermost, name) in [(east, east.last(), 'k'), (west, west.first(), 'q')] {
                for rook in wing & self.castling_rooks() {
                    let letter = if Some(rook) == outermost { name } else { rook.file_letter() };
                    letters.push(match color {
                        Color::White => letter.to_ascii_uppercase(),
                        Color::Black => letter,
                    });
                }
            }
        }
        letters
    }
}
