//! One pass over the pieces: what each side attacks, and the mobility that falls out of it.

use super::geometry::{ahead, ranks};
use super::packed_score::PackedScore;
use super::relative::Bearings;
use super::tally::{TermTally, WeightSource};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Rules, Square, attacks};
use crate::personality::Personality;
use crate::personality::weights::Term;

/// The squares that one side attacks.
pub struct AttackInfo {
    by_kind: [Bitboard; 6],
    pub any: Bitboard,
    pub twice: Bitboard,
    /// The nine squares round the enemy king, moved in from the edge.
    pub zone: Bitboard,
    /// For each kind, the pieces that attack the zone.
    pub zone_attackers: [i32; 6],
    /// Attacks on the zone, counted for each piece and square.
    pub zone_attacks: i32,
    /// What the pieces add to the `mobility` and `king_relative` families, if those are on.
    pub mobility: PackedScore,
    pub from_kings: PackedScore,
}

#[inline(always)]
fn zone<R: Rules>(king: Square) -> Bitboard {
    let inner = |line: u8| line.clamp(1, R::VARIANT.size() - 2);
    let corner = Square::new(inner(king.file()) - 1, inner(king.rank()) - 1);
    Bitboard(0x07_0707 << corner as u8)
}

/// Pawns that a piece stands directly in front of.
#[inline(always)]
pub fn blocked_pawns(position: &Position, us: Color) -> Bitboard {
    position.pieces(us, Pawn) & position.occupied().forward(!us)
}

impl AttackInfo {
    #[inline(always)]
    pub fn of<R: Rules>(
        p: &impl Personality,
        weights: &impl WeightSource,
        position: &Position,
        us: Color,
    ) -> Self {
        let mut mobility = TermTally::new(weights, us);
        let mut from_kings = TermTally::new(weights, us);
        let bearings = Bearings::new(us, position.king(us), position.king(!us));
        let mut attack_info = Self::of_pawns_and_king::<R>(position, us);
        let open = !(position.pieces(!us, Pawn).pawn_attacks(!us)
            | blocked_pawns(position, us)
            | position.pieces(us, Pawn) & ranks::<R>(us, 1, 1)
            | position.pieces(us, King));
        // A slider sees through its own queen, and a rook through its twin: they act as a battery.
        let without_queens = position.occupied() ^ position.pieces(us, Queen);
        let for_queens = position.blockers(position.occupied());
        let for_bishops = position.blockers(without_queens);
        let for_rooks = position.blockers(without_queens ^ position.pieces(us, Rook));
        macro_rules! survey {
            ($kind:ident, $term:ident, $own:ident, $enemy:ident, |$from:ident| $attacks:expr) => {
                for $from in position.pieces(us, $kind) {
                    let attacked = $attacks & R::BOARD;
                    attack_info.add($kind, attacked);
                    if p.mobility().enabled {
                        mobility.once(Term::$term, (attacked & open).count() as usize);
                    }
                    if p.king_relative().enabled {
                        bearings.count([Term::$own, Term::$enemy], $from, &mut from_kings);
                    }
                }
            };
        }
        survey!(Knight, KnightMobility, KnightFromOwnKing, KnightFromEnemyKing, |from| {
            attacks::knight(from)
        });
        survey!(Bishop, BishopMobility, BishopFromOwnKing, BishopFromEnemyKing, |from| {
            attacks::bishop(from, for_bishops)
        });
        survey!(Rook, RookMobility, RookFromOwnKing, RookFromEnemyKing, |from| attacks::rook(
            from, for_rooks
        ));
        survey!(Queen, QueenMobility, QueenFromOwnKing, QueenFromEnemyKing, |from| attacks::queen(
            from, for_queens
        ));
        Self { mobility: mobility.sum, from_kings: from_kings.sum, ..attack_info }
    }

    #[inline(always)]
    fn of_pawns_and_king<R: Rules>(position: &Position, us: Color) -> Self {
        let stepped = position.pieces(us, Pawn).forward(us);
        let east = stepped.east() & R::BOARD;
        let west = stepped.west();
        let king = attacks::king(position.king(us)) & R::BOARD;
        let mut by_kind = [Bitboard::EMPTY; 6];
        by_kind[Pawn.index()] = east | west;
        by_kind[King.index()] = king;
        Self {
            by_kind,
            any: east | west | king,
            twice: east & west | (east | west) & king,
            zone: zone::<R>(position.king(!us)),
            zone_attackers: [0; 6],
            zone_attacks: 0,
            mobility: PackedScore::ZERO,
            from_kings: PackedScore::ZERO,
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: PieceKind, attacked: Bitboard) {
        self.by_kind[kind.index()] |= attacked;
        self.twice |= self.any & attacked;
        self.any |= attacked;
        self.zone_attackers[kind.index()] += i32::from((attacked & self.zone).any());
        self.zone_attacks += (attacked & self.zone).count();
    }

    #[inline(always)]
    pub fn by(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    #[inline(always)]
    pub fn by_minors(&self) -> Bitboard {
        self.by(Knight) | self.by(Bishop)
    }

    /// The squares held by a pawn, or by two pieces against at most one of `other`'s.
    #[inline(always)]
    pub fn firmly_against(&self, other: &Self) -> Bitboard {
        self.by(Pawn) | self.twice & !other.twice
    }
}

/// Both sides' attacks, from the point of view of one.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub ours: &'a AttackInfo,
    pub theirs: &'a AttackInfo,
}

impl<'a> Contest<'a> {
    #[inline(always)]
    pub fn new(attack_info: &'a [AttackInfo; 2], us: Color) -> Self {
        Self { ours: &attack_info[us.index()], theirs: &attack_info[(!us).index()] }
    }
}

/// The rest of the mobility family: how pawns and enemy attacks leave room for the pieces.
#[inline(always)]
pub fn room<R: Rules>(
    position: &Position,
    Contest { ours, theirs }: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    const CENTRAL_FILES: Bitboard = Bitboard(0x3c3c_3c3c_3c3c_3c3c);
    let us = tally.us;
    let pawns = position.pieces(us, Pawn);
    let bishops = position.pieces(us, Bishop);
    let colour =
        |squares: Bitboard| if (bishops & squares).any() { squares } else { Bitboard::EMPTY };
    let hampering = pawns & (colour(Bitboard::LIGHT_SQUARES) | colour(!Bitboard::LIGHT_SQUARES));
    tally.each(Term::BishopPawns, 0, hampering);
    tally.each(Term::BishopPawns, 1, hampering & blocked_pawns(position, us));
    tally.times(Term::PawnsPerPiece, 0, pawns.count() * position.pieces(us, Knight).count());
    tally.times(Term::PawnsPerPiece, 1, pawns.count() * position.pieces(us, Rook).count());
    let sheltered = ahead(!us, pawns) & CENTRAL_FILES & ranks::<R>(us, 1, 3);
    tally.each(Term::Space, 0, sheltered & !theirs.any);
    tally.each(Term::Restriction, 0, ours.any & theirs.any & !theirs.firmly_against(ours));
}
