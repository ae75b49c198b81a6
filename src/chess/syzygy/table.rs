//! One file: its parts, and which of them holds a position.
//!
//! With pawns there is a part for each file of the lead pawn, from a to d. A WDL table has one for
//! each side to move as well, while a DTZ table stores only one side.

use super::file::{Header, TableFile, check};
use super::index::{Numbering, PieceSquares, Pieces, twist};
use super::material::MaterialKey;
use super::values::CompressedValues;
use super::{TableError, Wdl};
use crate::chess::{Bitboard, Color, Piece, PieceKind, Position};
use std::fs::File;

// The flags of a part.
const BLACK_MOVES: u8 = 1;
const HAS_LISTS: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const WIDE_LISTS: u8 = 16;
const IS_CONSTANT: u8 = 128;

const BLOCK_ALIGNMENT: u64 = 64;
const CHECKSUM_BYTES: u64 = 16;
const BAD_PIECES: &str = "its pieces are not those of its name";
const BAD_VALUE: &str = "it holds an impossible value";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    Wdl,
    Dtz,
}

impl TableKind {
    pub const ALL: [Self; 2] = [Self::Wdl, Self::Dtz];

    pub fn extension(self) -> &'static str {
        ["rtbw", "rtbz"][self as usize]
    }

    fn magic(self) -> [u8; 4] {
        [[0x71, 0xe8, 0x23, 0x5d], [0xd7, 0x66, 0x0c, 0xa5]][self as usize]
    }
}

enum Contents {
    Constant(u16),
    Compressed(CompressedValues),
}

struct Part {
    numbering: Numbering,
    flags: u8,
    contents: Contents,
    /// The distances for which the values of wins, losses, cursed wins and blessed losses stand.
    lists: [Vec<u16>; 4],
}

pub struct SyzygyTable {
    /// With the colours of the header, which need not be those of the name.
    material: MaterialKey,
    sides: usize,
    parts: Vec<Part>,
}

impl SyzygyTable {
    pub fn read(
        file: &File,
        named: MaterialKey,
        table_kind: TableKind,
    ) -> Result<Self, TableError> {
        let header = &mut Header::new(file);
        check(header.bytes()? == table_kind.magic(), "it does not begin as such a table does")?;
        check(usize::from(header.u8()? >> 4) == named.pieces(), BAD_PIECES)?;
        let sides = if table_kind == TableKind::Wdl && !named.is_symmetric() { 2 } else { 1 };
        let numberings = read_numberings(header, named, sides)?;
        let material = MaterialKey::from_pieces(&numberings[0].pieces);
        let agree = numberings
            .iter()
            .all(|numbering| MaterialKey::from_pieces(&numbering.pieces) == material);
        check(agree, BAD_PIECES)?;

        let parts =
            numberings.into_iter().map(|numbering| Part::read(header, numbering, table_kind));
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        if table_kind == TableKind::Dtz {
            parts.iter_mut().try_for_each(|part| part.read_lists(header))?;
            header.align_to_two()?;
        }
        let expected = place_sections(&mut parts, header.offset);
        let length = file.metadata()?.len();
        check(length >= expected, "it is cut short")?;
        check(length == expected, "it is longer than its header says")?;
        Ok(Self { material, sides, parts })
    }

    /// What is stored, which may be worse than the truth if a capture is best.
    pub fn wdl(&self, file: &TableFile, position: &Position) -> Result<Wdl, TableError> {
        let (part, swaps) = self.part(position);
        let value = part.value(file, position, swaps)?;
        Wdl::ALL.get(usize::from(value)).copied().ok_or(TableError::Damaged(BAD_VALUE))
    }

    /// The plies to a zeroing move, from a position that is no draw. `None` if only the other side
    /// to move is stored.
    pub fn dtz(
        &self,
        file: &TableFile,
        position: &Position,
        wdl: Wdl,
    ) -> Result<Option<i32>, TableError> {
        let (part, swaps) = self.part(position);
        let black_moves = (position.side_to_move() == Color::Black) != swaps;
        let has_both = self.material.is_symmetric() && self.material.sides_with_pawns() == 0;
        if black_moves != (part.flags & BLACK_MOVES != 0) && !has_both {
            return Ok(None);
        }
        let (list, in_plies) = match wdl {
            Wdl::Win => (0, WINS_IN_PLIES),
            Wdl::Loss => (1, LOSSES_IN_PLIES),
            Wdl::CursedWin => (2, 0),
            Wdl::BlessedLoss | Wdl::Draw => (3, 0),
        };
        let mut value = part.value(file, position, swaps)?;
        if part.flags & HAS_LISTS != 0 {
            value =
                *part.lists[list].get(usize::from(value)).ok_or(TableError::Damaged(BAD_VALUE))?;
        }
        let plies = i32::from(value) * if part.flags & in_plies != 0 { 1 } else { 2 };
        Ok(Some(wdl.dtz_of_zeroing() + wdl.sign() * plies))
    }

    /// Also says whether the colours must be swapped to match the table's.
    fn part(&self, position: &Position) -> (&Part, bool) {
        let black_moves = position.side_to_move() == Color::Black;
        let swaps = if self.material.is_symmetric() {
            black_moves
        } else {
            MaterialKey::of(position) != self.material
        };
        let first = self.parts[0].numbering.pieces[0];
        let file = if first.kind() == PieceKind::Pawn {
            let lead =
                squares_of(position, first, swaps).into_iter().max_by_key(|&pawn| twist(pawn));
            lead.map_or(0, |pawn| usize::from(pawn.file().min(7 - pawn.file())))
        } else {
            0
        };
        (&self.parts[file * self.sides + usize::from(black_moves != swaps) % self.sides], swaps)
    }
}

impl Part {
    fn read(
        header: &mut Header,
        numbering: Numbering,
        table_kind: TableKind,
    ) -> Result<Self, TableError> {
        let flags = header.u8()?;
        let contents = if flags & IS_CONSTANT != 0 {
            let value = header.u8()?;
            Contents::Constant(if table_kind == TableKind::Wdl { value.into() } else { 0 })
        } else {
            Contents::Compressed(CompressedValues::read(header, numbering.positions)?)
        };
        Ok(Self { numbering, flags, contents, lists: Default::default() })
    }

    fn read_lists(&mut self, header: &mut Header) -> Result<(), TableError> {
        if self.flags & HAS_LISTS == 0 {
            return Ok(());
        }
        let is_wide = self.flags & WIDE_LISTS != 0;
        if is_wide {
            header.align_to_two()?;
        }
        let mut number = || if is_wide { header.u16() } else { header.u8().map(u16::from) };
        for list in &mut self.lists {
            *list = (0..number()?).map(|_| number()).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    fn value(&self, file: &TableFile, position: &Position, swaps: bool) -> Result<u16, TableError> {
        let values = match &self.contents {
            Contents::Constant(value) => return Ok(*value),
            Contents::Compressed(values) => values,
        };
        let mut squares = PieceSquares::new();
        let mut taken = Bitboard::EMPTY;
        for &piece in &self.numbering.pieces {
            let square = (squares_of(position, piece, swaps) & !taken).lowest();
            taken |= square.bitboard();
            squares.push(square);
        }
        values.get(file, self.numbering.index(squares).ok_or(TableError::Damaged(BAD_PIECES))?)
    }
}

/// Where a piece of the table stands, on the table's board.
fn squares_of(position: &Position, piece: Piece, swaps: bool) -> Bitboard {
    if swaps {
        Bitboard(position.pieces(!piece.color(), piece.kind()).0.swap_bytes())
    } else {
        position.pieces(piece.color(), piece.kind())
    }
}

fn read_numberings(
    header: &mut Header,
    named: MaterialKey,
    sides: usize,
) -> Result<Vec<Numbering>, TableError> {
    let mut numberings = Vec::new();
    let digits = named.sides_with_pawns().max(1);
    let files = if named.sides_with_pawns() > 0 { 0..4 } else { 0..1 };
    for file in files {
        let bytes = (0..digits + named.pieces()).map(|_| header.u8());
        let bytes = bytes.collect::<Result<Vec<_>, _>>()?;
        for side in 0..sides {
            let nibbles: Vec<_> =
                bytes.iter().map(|byte| usize::from(byte >> (4 * side) & 15)).collect();
            let piece = |&code: &usize| {
                let kind = PieceKind::ALL.get((code % 8).wrapping_sub(1))?;
                Some(Piece::new(Color::from_white(code < 8), *kind))
            };
            let pieces = nibbles[digits..].iter().map(piece).collect::<Option<Pieces>>();
            let pieces =
                pieces.filter(|pieces| MaterialKey::from_pieces(pieces).stronger_first() == named);
            let pieces = pieces.ok_or(TableError::Damaged(BAD_PIECES))?;
            numberings.push(Numbering::new(pieces, &nibbles[..digits], file)?);
        }
    }
    header.align_to_two()?;
    Ok(numberings)
}

/// After the header come all sparse indexes, then all block lengths, then all blocks. Returns the
/// length that the file should have.
fn place_sections(parts: &mut [Part], mut offset: u64) -> u64 {
    for (section, alignment) in [1, 1, BLOCK_ALIGNMENT].into_iter().enumerate() {
        for part in parts.iter_mut() {
            if let Contents::Compressed(values) = &mut part.contents {
                values.section_starts[section] = offset.next_multiple_of(alignment);
                offset = values.section_starts[section] + values.section_bytes[section];
            }
        }
    }
    offset.next_multiple_of(BLOCK_ALIGNMENT) + CHECKSUM_BYTES
}
