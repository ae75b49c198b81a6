//! Numbering the positions of a table, so that mirror images share a number.
//!
//! The pieces are cut into groups. Each group's squares give one digit of a mixed-radix number.

use super::material::MaterialKey;
use super::{MAX_PIECES, TableError, file::check};
use crate::chess::{Piece, PieceKind, Square, attacks};
use arrayvec::ArrayVec;

pub type Pieces = ArrayVec<Piece, MAX_PIECES>;
pub type PieceSquares = ArrayVec<Square, MAX_PIECES>;

/// The corner into which symmetry brings the first piece: off the diagonal, then on it.
const TRIANGLE: [usize; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];
const KING_PAIRS: u64 = 462;
const TRIPLES: u64 = 31_332;

#[derive(Clone, Copy)]
struct PieceGroup {
    pieces: usize,
    multiplier: u64,
}

/// How one part of a table numbers its positions.
pub struct Numbering {
    pub pieces: Pieces,
    /// The lead group first; then, if both sides have pawns, the other side's.
    groups: ArrayVec<PieceGroup, MAX_PIECES>,
    sides_with_pawns: usize,
    pub positions: u64,
}

impl Numbering {
    /// `digits` places the lead group, and the other pawns if there are any. `file` is the lead pawn's.
    pub fn new(pieces: Pieces, digits: &[usize], file: u8) -> Result<Self, TableError> {
        let material = MaterialKey::from_pieces(&pieces);
        let sides_with_pawns = material.sides_with_pawns();
        let (lead, lead_size) = if sides_with_pawns > 0 {
            let pawns = pieces.iter().take_while(|&&piece| piece == pieces[0]).count();
            (pawns, pawn_sets_below(pawns, file, 7))
        } else if material.unique_pieces() >= 3 {
            (3, TRIPLES)
        } else {
            (2, KING_PAIRS)
        };
        let mut groups = ArrayVec::from_iter([PieceGroup { pieces: lead, multiplier: 0 }]);
        let mut sizes = vec![lead_size];
        let mut placed = lead;
        for run in pieces[lead..].chunk_by(PartialEq::eq) {
            let squares = if groups.len() < sides_with_pawns { 48 } else { 64 };
            sizes.push(binomial(squares - placed, run.len()));
            groups.push(PieceGroup { pieces: run.len(), multiplier: 0 });
            placed += run.len();
        }
        let pawn_groups = groups.iter().take(sides_with_pawns);
        let leading_pawns: usize = pawn_groups.map(|group| group.pieces).sum();
        let is_in_place = |(place, piece): (usize, &Piece)| {
            (piece.kind() == PieceKind::Pawn) == (place < leading_pawns)
        };
        check(pieces.iter().enumerate().all(is_in_place), "its pawns do not come first")?;

        let mut free = digits.len()..groups.len();
        let mut positions = 1;
        for digit in 0..groups.len() {
            let group = digits.iter().position(|&other| other == digit).or_else(|| free.next());
            let group = group.ok_or(TableError::Damaged("its groups are out of order"))?;
            groups[group].multiplier = positions;
            positions *= sizes[group];
        }
        Ok(Self { pieces, groups, sides_with_pawns, positions })
    }

    /// `squares` are in the order of `pieces`.
    pub fn index(&self, mut squares: PieceSquares) -> Option<u64> {
        let lead = self.groups[0];
        let mut index = lead.multiplier
            * if self.sides_with_pawns > 0 {
                pawns_digit(&mut squares, lead.pieces)
            } else {
                bring_to_triangle(&mut squares, lead.pieces);
                match squares[..lead.pieces] {
                    [a, b, c] => triple_digit(a, b, c),
                    _ => kings_digit(squares[0], squares[1])?,
                }
            };
        let mut placed = lead.pieces;
        for (number, group) in self.groups.iter().enumerate().skip(1) {
            let (earlier, rest) = squares.split_at_mut(placed);
            let own = &mut rest[..group.pieces];
            own.sort_unstable_by_key(|square| square.index());
            let first_rank = if number < self.sides_with_pawns { 8 } else { 0 };
            let free_below = |square: &Square| {
                let taken = earlier.iter().filter(|other| other.index() < square.index());
                square.index() - taken.count() - first_rank
            };
            index += group.multiplier * combination(own.iter().map(free_below));
            placed += group.pieces;
        }
        Some(index)
    }
}

/// Orders pawns from the edge inwards, and from the second rank up. The highest is the lead pawn.
pub fn twist(square: Square) -> usize {
    let file = usize::from(square.file());
    let rank = usize::from(square.rank());
    47 - 12 * file.min(7 - file) - 2 * (rank - 1) - usize::from(file > 3)
}

fn binomial(n: usize, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways, taken| ways * (n as u64).saturating_sub(taken) / (taken + 1))
}

/// The number of a set among all sets of its size, from its members in rising order.
fn combination(members: impl Iterator<Item = usize>) -> u64 {
    members.zip(1..).map(|(member, place)| binomial(member, place)).sum()
}

/// How many sets of pawns have their lead pawn on this file, and below this rank.
fn pawn_sets_below(pawns: usize, file: u8, rank: u8) -> u64 {
    (1..rank).map(|rank| binomial(twist(Square::new(file, rank)), pawns - 1)).sum()
}

fn transform(squares: &mut [Square], image: impl Fn(usize) -> usize) {
    squares.iter_mut().for_each(|square| *square = Square::from_index(image(square.index())));
}

fn pawns_digit(squares: &mut [Square], pawns: usize) -> u64 {
    squares[..pawns].sort_unstable_by_key(|&square| twist(square));
    if squares[pawns - 1].file() > 3 {
        transform(squares, |square| square ^ 7);
        squares[..pawns].sort_unstable_by_key(|&square| twist(square));
    }
    let lead = squares[pawns - 1];
    let others = &squares[..pawns - 1];
    pawn_sets_below(pawns, lead.file(), lead.rank())
        + combination(others.iter().copied().map(twist))
}

fn is_on_diagonal(square: Square) -> bool {
    square.file() == square.rank()
}

fn bring_to_triangle(squares: &mut [Square], lead: usize) {
    let flip = 7 * usize::from(squares[0].file() > 3) + 56 * usize::from(squares[0].rank() > 3);
    transform(squares, |square| square ^ flip);
    let off_diagonal = squares[..lead].iter().find(|&&square| !is_on_diagonal(square));
    if off_diagonal.is_some_and(|square| square.rank() > square.file()) {
        transform(squares, |square| square / 8 + square % 8 * 8);
    }
}

fn triangle(square: Square) -> u64 {
    TRIANGLE.iter().take_while(|&&other| other != square.index()).count() as u64
}

/// Numbers the 28 squares below the diagonal.
fn below_diagonal(square: Square) -> u64 {
    let rank = u64::from(square.rank());
    square.index() as u64 - (rank + 1) * (rank + 2) / 2
}

fn triple_digit(a: Square, b: Square, c: Square) -> u64 {
    let is_past = |square: Square, other: Square| u64::from(square.index() > other.index());
    let before_b = is_past(b, a);
    let before_c = is_past(c, a) + is_past(c, b);
    let [rank_a, rank_b, rank_c] = [a, b, c].map(|square| u64::from(square.rank()));
    if !is_on_diagonal(a) {
        (triangle(a) * 63 + b.index() as u64 - before_b) * 62 + c.index() as u64 - before_c
    } else if !is_on_diagonal(b) {
        23_436 + (rank_a * 28 + below_diagonal(b)) * 62 + c.index() as u64 - before_c
    } else if !is_on_diagonal(c) {
        30_380 + (rank_a * 7 + rank_b - before_b) * 28 + below_diagonal(c)
    } else {
        31_164 + (rank_a * 7 + rank_b - before_b) * 6 + rank_c - before_c
    }
}

/// The number of a pair of kings; `None` if they stand side by side.
pub(super) fn kings_digit(a: Square, b: Square) -> Option<u64> {
    /// Pairs that are both on the diagonal are numbered in a second pass.
    static DIGITS: [[Option<u16>; 64]; 10] = {
        let mut digits = [[None; 64]; 10];
        let mut next = 0;
        let mut step = 0;
        while step < 2 * 640 {
            let pass = step / 640;
            let place = step / 64 % 10;
            let b = Square::from_index(step % 64);
            let a = Square::from_index(TRIANGLE[place]);
            let touch = a.index() == b.index() || attacks::king(a).contains(b);
            let is_mirrored = a.file() == a.rank() && b.rank() > b.file();
            let both_on_diagonal = a.file() == a.rank() && b.file() == b.rank();
            if !touch && !is_mirrored && both_on_diagonal as usize == pass {
                digits[place][b.index()] = Some(next);
                next += 1;
            }
            step += 1;
        }
        digits
    };
    DIGITS[triangle(a) as usize][b.index()].map(u64::from)
}
