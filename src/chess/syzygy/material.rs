//! The pieces of an ending, which name its table.

use super::MAX_PIECES;
use crate::chess::{Color, Piece, PieceKind, Position};
use std::fmt;

/// For each side, how many pieces it has of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialKey([[u8; 6]; 2]);

impl MaterialKey {
    pub fn of(position: &Position) -> Self {
        Self(
            Color::ALL
                .map(|color| PieceKind::ALL.map(|kind| position.pieces(color, kind).count() as u8)),
        )
    }

    pub fn from_pieces(pieces: &[Piece]) -> Self {
        pieces.iter().fold(Self::default(), |material, &piece| material.with(piece))
    }

    /// Every ending that has a table, once.
    pub fn all() -> impl Iterator<Item = Self> {
        let mut all = vec![Self::from_pieces(&[Piece::WhiteKing, Piece::BlackKing])];
        for color in Color::ALL {
            for &kind in &PieceKind::ALL[..5] {
                let one_more = |material: &Self| {
                    (material.pieces() < MAX_PIECES).then(|| material.with(Piece::new(color, kind)))
                };
                all = all
                    .iter()
                    .flat_map(|&material| std::iter::successors(Some(material), one_more))
                    .collect();
            }
        }
        all.into_iter().skip(1).filter(|material| *material == material.stronger_first())
    }

    fn with(mut self, piece: Piece) -> Self {
        self.0[piece.color().index()][piece.kind().index()] += 1;
        self
    }

    /// As in a file's name: more pieces first, or else stronger ones.
    pub fn stronger_first(self) -> Self {
        let [white, black] = self.0.map(|counts @ [pawns, knights, bishops, rooks, queens, _]| {
            (counts.iter().sum::<u8>(), [queens, rooks, bishops, knights, pawns])
        });
        if white >= black { self } else { Self([self.0[1], self.0[0]]) }
    }

    pub fn pieces(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    pub fn is_symmetric(self) -> bool {
        self.0[0] == self.0[1]
    }

    pub fn sides_with_pawns(self) -> usize {
        self.0.iter().filter(|counts| counts[PieceKind::Pawn.index()] > 0).count()
    }

    /// The pieces that are the only one of their kind and colour, kings included.
    pub fn unique_pieces(self) -> usize {
        self.0.as_flattened().iter().filter(|&&count| count == 1).count()
    }
}

/// Such as `KRPvKR`.
impl fmt::Display for MaterialKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [white, black] = self.0.map(|counts| {
            let letters = |kind: &PieceKind| {
                std::iter::repeat_n(kind.letter().to_ascii_uppercase(), counts[kind.index()].into())
            };
            PieceKind::ALL.iter().rev().flat_map(letters).collect::<String>()
        });
        write!(f, "{white}v{black}")
    }
}
