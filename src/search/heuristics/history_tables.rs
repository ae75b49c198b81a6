//! The tables that remember which moves caused cutoffs. One that is switched off is not allocated.

use super::attacked_squares::{AttackedAtPly, AttackedSquares};
use crate::chess::{Color, Move, Piece, PieceKind, Ply, Position, cpu};
use crate::personality::{HistoryVariant, Personality};
use crate::search::stack::Stack;
use crate::search::state::State;

/// No entry grows beyond this, either way.
pub const HISTORY_LIMIT: i32 = 16_384;

/// How far back the moves lie that `continuation_history.moves` counts.
pub const CONTINUATION_PLIES: [u8; 3] = [1, 2, 4];

/// Adds `bonus`, less in proportion as the entry nears the limit.
#[inline(always)]
pub fn gravitate(entry: &mut i16, bonus: i32) {
    let old = i32::from(*entry);
    debug_assert!(old.abs() <= HISTORY_LIMIT && bonus.abs() <= HISTORY_LIMIT);
    *entry = (old + bonus - old * bonus.abs() / HISTORY_LIMIT) as i16;
}

/// An array of zeros, made on the heap without passing through the stack.
pub fn zeroed<const A: usize, const B: usize, const C: usize>() -> Box<[[[i16; C]; B]; A]> {
    vec![[[0; C]; B]; A].try_into().expect("the length is A")
}

/// A layout of the main history table: a row for each way of telling movers apart.
pub trait QuietHistory: Send + 'static {
    type Rows: AsRef<[[i16; 64]]> + AsMut<[[i16; 64]]> + Send;
    const EMPTY: Self::Rows;

    fn row(variant: HistoryVariant, piece: Piece, mv: Move) -> usize;
}

macro_rules! layout {
    ($(#[$doc:meta])* $name:ident, $rows:expr, |$piece:pat_param, $mv:pat_param| $row:expr) => {
        $(#[$doc])*
        pub struct $name;

        impl QuietHistory for $name {
            type Rows = [[i16; 64]; $rows];
            const EMPTY: Self::Rows = [[0; 64]; $rows];

            #[inline(always)]
            fn row(_: HistoryVariant, $piece: Piece, $mv: Move) -> usize {
                $row
            }
        }
    };
}

layout!(NoHistory, 0, |_, _| 0);
layout!(
    /// DarkThought's: by piece and target square.
    PieceTo, Piece::COUNT, |piece, _| piece.index()
);
layout!(
    /// The butterfly table: by side, origin and target.
    FromTo, 2 * 64, |piece, mv| piece.color().index() * 64 + mv.from().index()
);
layout!(
    /// By piece, origin and target.
    PieceFromTo, Piece::COUNT * 64, |piece, mv| piece.index() * 64 + mv.from().index()
);

/// The live twin's layout, which has room for any variant.
pub struct AnyHistory;

impl QuietHistory for AnyHistory {
    type Rows = <PieceFromTo as QuietHistory>::Rows;
    const EMPTY: Self::Rows = PieceFromTo::EMPTY;

    #[inline(always)]
    fn row(variant: HistoryVariant, piece: Piece, mv: Move) -> usize {
        match variant {
            HistoryVariant::PieceTo => PieceTo::row(variant, piece, mv),
            HistoryVariant::FromTo => FromTo::row(variant, piece, mv),
            HistoryVariant::PieceFromTo => PieceFromTo::row(variant, piece, mv),
        }
    }
}

type ByPieceTo = [[i16; 64]; Piece::COUNT];

static NO_CONTINUATION: ByPieceTo = [[0; 64]; Piece::COUNT];

pub struct Histories<H: QuietHistory> {
    quiet: H::Rows,
    /// By an earlier move's piece and target, then by this move's.
    continuation: Option<Box<[ByPieceTo; Piece::COUNT * 64]>>,
    /// By which of the move's squares are attacked, then by piece and target.
    attack: Option<Box<[ByPieceTo; AttackedSquares::CLASSES]>>,
    /// By victim, then by piece and target.
    capture: Option<Box<[ByPieceTo; PieceKind::ALL.len()]>>,
    /// By a hash of the pawns, then by piece and target.
    pawn: Option<Box<[ByPieceTo; PAWN_ROWS]>>,
}

const PAWN_ROWS: usize = 512;

#[inline(always)]
fn pawn_row(position: &Position) -> usize {
    let hash = position.by_kind(PieceKind::Pawn).0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> (64 - PAWN_ROWS.ilog2())) as usize
}

#[inline(always)]
fn continuation_row((piece, mv): (Piece, Move)) -> usize {
    piece.index() * 64 + mv.to().index()
}

/// A promotion that takes nothing is filed under the king, who is never a victim.
#[inline(always)]
fn victim_row(position: &Position, mv: Move) -> usize {
    position.captured_kind(mv).unwrap_or(PieceKind::King).index()
}

impl<H: QuietHistory> State for Histories<H> {
    fn new(p: &impl Personality) -> Self {
        Self {
            quiet: H::EMPTY,
            continuation: p.continuation_history().enabled.then(zeroed),
            attack: p.attack_history().enabled.then(zeroed),
            capture: p.capture_history().enabled.then(zeroed),
            pawn: p.pawn_history().enabled.then(zeroed),
        }
    }

    /// Without gravity, old counts would swamp new ones, so each search starts from none.
    fn clear(&mut self, p: &impl Personality, _: &Position) {
        if p.history().enabled && !(p.history_gravity().enabled && p.history_gravity().persist) {
            self.quiet.as_mut().fill([0; 64]);
        }
    }
}

impl<H: QuietHistory> Histories<H> {
    #[cold]
    pub fn halve_main(&mut self) {
        self.quiet.as_mut().as_flattened_mut().iter_mut().for_each(|entry| *entry /= 2);
    }

    /// The summed history of quiet moves at `ply`, with the tables looked up once.
    #[inline(always)]
    pub fn of_quiets(
        &self,
        p: &impl Personality,
        position: &Position,
        stack: &Stack,
        attacked: &AttackedAtPly,
        ply: Ply,
    ) -> impl Fn(Piece, Move) -> i32 {
        let main = p.history();
        let continuation = p.continuation_history();
        let count = if continuation.enabled { continuation.moves as usize } else { 0 };
        let mut tables = [&NO_CONTINUATION; CONTINUATION_PLIES.len()];
        for (table, &plies) in tables.iter_mut().zip(&CONTINUATION_PLIES[..count]) {
            if let Some((all, earlier)) =
                self.continuation.as_ref().zip(stack.prev_move(p, ply, plies).real())
            {
                *table = &all[continuation_row(earlier)];
            }
        }
        let attack = self.attack.as_ref().filter(|_| p.attack_history().enabled);
        let attack = attack.map(|table| (table, attacked.at(p, ply)));
        let pawn = self.pawn.as_ref().filter(|_| p.pawn_history().enabled);
        let pawn = pawn.map(|table| &table[pawn_row(position)]);
        #[inline(always)]
        move |piece, mv| {
            let row =
                self.quiet.as_ref().get(H::row(main.variant, piece, mv)).filter(|_| main.enabled);
            let mut sum = row.map_or(0, |row| i32::from(row[mv.to().index()]));
            for table in &tables[..count] {
                sum += i32::from(table[piece.index()][mv.to().index()]);
            }
            if let Some((attack, attacked)) = attack {
                sum += i32::from(attack[attacked.class(mv)][piece.index()][mv.to().index()]);
            }
            sum + pawn.map_or(0, |table| i32::from(table[piece.index()][mv.to().index()]))
        }
    }

    /// The rows for the last two moves are seldom in the cache, so they load while moves are generated.
    #[inline(always)]
    pub fn prefetch_continuations(&self, p: &impl Personality, us: Color, stack: &Stack, ply: Ply) {
        let continuation = p.continuation_history();
        let Some(all) = self.continuation.as_ref().filter(|_| continuation.enabled) else { return };
        for &plies in &CONTINUATION_PLIES[..continuation.moves.min(2) as usize] {
            let Some(earlier) = stack.prev_move(p, ply, plies).real() else { continue };
            for kind in PieceKind::ALL {
                let row = &all[continuation_row(earlier)][Piece::new(us, kind).index()];
                cpu::prefetch(&row[16]);
                cpu::prefetch(&row[48]);
            }
        }
    }

    #[inline(always)]
    pub fn of_capture(&self, p: &impl Personality, position: &Position, mv: Move) -> i32 {
        let Some(table) = self.capture.as_ref().filter(|_| p.capture_history().enabled) else {
            return 0;
        };
        table[victim_row(position, mv)][position.moved_piece(mv).index()][mv.to().index()].into()
    }

    #[inline(always)]
    pub fn main_entry(&mut self, p: &impl Personality, piece: Piece, mv: Move) -> Option<&mut i16> {
        let row = H::row(p.history().variant, piece, mv);
        Some(&mut self.quiet.as_mut().get_mut(row)?[mv.to().index()])
    }

    #[inline(always)]
    pub fn continuation_entry(
        &mut self,
        earlier: (Piece, Move),
        piece: Piece,
        mv: Move,
    ) -> Option<&mut i16> {
        Some(
            &mut self.continuation.as_mut()?[continuation_row(earlier)][piece.index()]
                [mv.to().index()],
        )
    }

    #[inline(always)]
    pub fn attack_entry(&mut self, class: usize, piece: Piece, mv: Move) -> Option<&mut i16> {
        Some(&mut self.attack.as_mut()?[class][piece.index()][mv.to().index()])
    }

    #[inline(always)]
    pub fn pawn_entry(&mut self, position: &Position, piece: Piece, mv: Move) -> Option<&mut i16> {
        Some(&mut self.pawn.as_mut()?[pawn_row(position)][piece.index()][mv.to().index()])
    }

    #[inline(always)]
    pub fn capture_entry(&mut self, position: &Position, mv: Move) -> Option<&mut i16> {
        let by_piece = &mut self.capture.as_mut()?[victim_row(position, mv)];
        Some(&mut by_piece[position.moved_piece(mv).index()][mv.to().index()])
    }
}
