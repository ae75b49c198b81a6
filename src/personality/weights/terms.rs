//! The terms of the classical evaluation: name, size, meaning and built-in weights.
//!
//! Stored files and the DarkThought personalities rest on these rows, so a row never changes, and
//! a term that joins an existing family has built-in weights of zero.

/// What a term's weights measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Centipawns,
    /// Summed for each king, and then squared.
    Danger,
    /// Summed, to scale the endgame half of the score. The middlegame weight is not used.
    Chances,
}

/// The declaration of one term.
struct Declaration {
    name: &'static str,
    columns: usize,
    rows: usize,
    meaning: &'static str,
    /// The middlegame and endgame weight at a row and column.
    built_in: fn(i32, i32) -> (i32, i32),
}

macro_rules! terms {
    ($(#[doc = $meaning:literal] $term:ident $name:literal [$rows:literal, $columns:literal] = $built_in:expr;)*) => {
        /// One weight, or a table of them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Term { $(#[doc = $meaning] $term),* }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$term),*];
        }

        const DECLARATIONS: &[Declaration] = &[$(Declaration {
            name: $name, columns: $columns, rows: $rows, meaning: $meaning, built_in: $built_in,
        }),*];
    };
}

terms! {
    /// Pawn, knight, bishop, rook, queen.
    Material "material" [1, 5] = |_, kind| {
        [(85, 115), (335, 325), (345, 340), (460, 570), (1000, 1040)][kind as usize]
    };
    /// Two bishops.
    BishopPair "bishop_pair" [1, 1] = |_, _| (25, 55);
    /// Having the move.
    Tempo "tempo" [1, 1] = |_, _| (15, 10);

    /// Ranks 2 to 7, by file from the edge to the centre.
    PawnSquares "pawn_squares" [6, 4] = |step, file| {
        let centre = (file - 1).max(0) * (5 * step.min(2) - 2);
        (bump(file) + centre + 12 * (step - 3).max(0) - 8, step * step - file)
    };
    /// Ranks 1 to 8, by file from the edge to the centre.
    KnightSquares "knight_squares" [8, 4] = |rank, file| {
        (4 * bump(file) + 3 * bump(rank) + 3 * rank.min(5) - 42, 4 * centrality(rank, file) - 32)
    };
    /// Ranks 1 to 8, by file from the edge to the centre.
    BishopSquares "bishop_squares" [8, 4] = |rank, file| {
        let long_diagonal = 8 * i32::from(rank == file);
        (bump(file) + 3 * bump(rank) + long_diagonal - 15, 2 * centrality(rank, file) - 14)
    };
    /// Ranks 1 to 8, by file from the edge to the centre.
    RookSquares "rook_squares" [8, 4] = |rank, file| {
        let seventh = i32::from(rank == 6);
        let lifted = i32::from((1..=3).contains(&rank));
        (2 * bump(file) + 18 * seventh - 10 * lifted - 6, 2 * rank + 6 * seventh - 6)
    };
    /// Ranks 1 to 8, by file from the edge to the centre.
    QueenSquares "queen_squares" [8, 4] = |rank, file| {
        (centrality(rank, file) - 2 * rank - 2, 3 * centrality(rank, file) + 3 * rank - 30)
    };
    /// Ranks 1 to 8, by file from the edge to the centre.
    KingSquares "king_squares" [8, 4] = |rank, file| {
        let wing = 30 - 18 * (file - 1).abs();
        (wing - 16 * rank.min(4), 5 * centrality(rank, file) + 4 * rank.min(5) - 50)
    };

    /// A pawn with another of its own ahead of it.
    Doubled "doubled" [1, 1] = |_, _| (-8, -22);
    /// A pawn with none of its own on a neighbouring file: on a closed file, on a half-open one.
    Isolated "isolated" [1, 2] = |_, open| (-5 - 8 * open, -8 - 5 * open);
    /// A pawn that can be neither defended nor safely pushed: on a closed file, on a half-open one.
    Backward "backward" [1, 2] = |_, open| (-3 - 10 * open, -4 - 8 * open);
    /// Two pawns side by side, on ranks 2 to 7.
    Phalanx "phalanx" [1, 6] = |_, step| (4 + 2 * step * step, step * step * step);
    /// A pawn that a pawn defends, on ranks 2 to 7.
    Defended "defended" [1, 6] = |_, step| (9 + step * step / 2, 3 + step * step);

    /// A passed pawn on ranks 2 to 7.
    Passed "passed" [1, 6] = |_, step| (3 * step * step - 5, 8 + 4 * step * step);
    /// A passed pawn, by file from the edge to the centre.
    PassedFile "passed_file" [1, 4] = |_, file| (3 - 2 * file, 6 - 4 * file);
    /// A passed pawn beside or defended by a pawn, on ranks 2 to 7.
    PassedConnected "passed_connected" [1, 6] = |_, step| (2 * step, step * step);
    /// A pawn on ranks 2 to 7 that an exchange of pawns can turn into a passed one.
    Candidate "candidate" [1, 6] = |_, step| (2 * step, 3 + 5 * step);
    /// Own king 0 to 7 moves from the square before a passed pawn, per rank beyond the third.
    PassedOwnKing "passed_own_king" [1, 8] = |_, moves| (0, 18 - 6 * moves.min(5));
    /// The same for the enemy king.
    PassedEnemyKing "passed_enemy_king" [1, 8] = |_, moves| (0, 10 * moves.min(5) - 26);
    /// A piece stands directly before a passed pawn on ranks 4 to 7.
    PassedBlocked "passed_blocked" [1, 4] = |_, step| (-3 * step, -8 - 5 * step * step);
    /// A passed pawn on rank 4 or beyond that the enemy, with king and pawns only, cannot catch.
    PassedUnstoppable "passed_unstoppable" [1, 1] = |_, _| (0, 250);

    /// The three files round the king, from edge to centre, by nearest own pawn: none, ranks 2 to 7.
    Shelter "shelter" [4, 7] = |file, rank| {
        let worth = if rank == 0 { -16 } else { (26 - 11 * rank).max(-12) };
        (if file == 3 { worth / 2 } else { worth }, 0)
    };
    /// Added for the king's own file: no pawn, ranks 2 to 7.
    ShelterKingFile "shelter_king_file" [1, 7] = |_, rank| (if rank == 0 { -12 } else { 0 }, 0);
    /// The same files by nearest enemy pawn, unless it is blocked: none, the king's ranks 2 to 7.
    Storm "storm" [4, 7] = |_, rank| (if rank == 0 { -6 } else { -8 * (5 - rank.max(2)).max(0) }, 0);
    /// An enemy pawn there that a pawn blocks: the king's ranks 2 to 7.
    StormBlocked "storm_blocked" [1, 6] = |_, step| if step == 1 { (-20, -15) } else { (0, 0) };
    /// No pawn of either side on the king's wing.
    PawnlessWing "pawnless_wing" [1, 1] = |_, _| (-10, -35);

    /// A knight that reaches 0 to 8 squares.
    KnightMobility "knight_mobility" [1, 9] = |_, n| (rising(n, 4, 28), rising(n, 4, 36));
    /// A bishop that reaches 0 to 13 squares.
    BishopMobility "bishop_mobility" [2, 7] = |row, column| {
        (rising(7 * row + column, 5, 24), rising(7 * row + column, 5, 36))
    };
    /// A rook that reaches 0 to 14 squares.
    RookMobility "rook_mobility" [3, 5] = |row, column| {
        (rising(5 * row + column, 6, 14), rising(5 * row + column, 6, 30))
    };
    /// A queen that reaches 0 to 27 squares.
    QueenMobility "queen_mobility" [4, 7] = |row, column| {
        (rising(7 * row + column, 10, 10), rising(7 * row + column, 10, 28))
    };
    /// Each own pawn on a bishop's colour; added if that pawn is blocked.
    BishopPawns "bishop_pawns" [1, 2] = |_, _| (-2, -4);
    /// Each own pawn, for each knight; for each rook.
    PawnsPerPiece "pawns_per_piece" [1, 2] = |_, rook| (1 - 2 * rook, 2 - 2 * rook);
    /// Each safe square behind own pawns on the four central files.
    Space "space" [1, 1] = |_, _| (3, 0);
    /// Each square that both sides attack and that the enemy does not firmly hold.
    Restriction "restriction" [1, 1] = |_, _| (3, 2);

    /// A knight on an outpost; a bishop. Then what a pawn's defence adds to each.
    Outpost "outpost" [2, 2] = |defended, bishop| (12 + 8 * defended, 6 + 8 * defended - 6 * bishop);
    /// A defended outpost that a knight can move to.
    OutpostInReach "outpost_in_reach" [1, 1] = |_, _| (12, 8);
    /// A knight directly behind a pawn; a bishop.
    BehindPawn "behind_pawn" [1, 2] = |_, _| (6, 6);

    /// A rook on a file with no own pawn; added if it has no enemy pawn either.
    RookFile "rook_file" [1, 2] = |_, open| (12 + 8 * open, 6 - 2 * open);
    /// A rook on the file of an own pawn that is blocked.
    RookBlockedFile "rook_blocked_file" [1, 1] = |_, _| (-6, -3);
    /// A rook behind an own passed pawn.
    RookBehindPassed "rook_behind_passed" [1, 1] = |_, _| (4, 12);
    /// A rook shut in its corner by a king that cannot castle.
    RookShutIn "rook_shut_in" [1, 1] = |_, _| (-25, -5);

    /// A safe pawn attacks a minor piece, rook, queen.
    PawnThreat "pawn_threat" [1, 3] = |_, _| (55, 35);
    /// A safe pawn push would attack a piece.
    PushThreat "push_threat" [1, 1] = |_, _| (16, 14);
    /// A minor piece attacks a weak pawn, a minor piece, a rook, a queen.
    MinorThreat "minor_threat" [1, 4] = |_, victim| (5 + 18 * victim.min(2), 15 + 8 * victim.min(2));
    /// A rook attacks a weak pawn, a weak minor piece, a queen.
    RookThreat "rook_threat" [1, 3] = |_, victim| (2 + 22 * victim, 18);
    /// The king attacks a weak pawn; a weak piece.
    KingThreat "king_threat" [1, 2] = |_, _| (15, 30);
    /// An attacked and undefended pawn; such a piece.
    Hanging "hanging" [1, 2] = |_, piece| (6 + 14 * piece, 14);
    /// A safe square from which a knight could attack the queen; a bishop or rook.
    QueenHarassment "queen_harassment" [1, 2] = |_, slider| (8 + 6 * slider, 4);
    /// A passed pawn on ranks 4 to 7 whose next square is empty and not attacked.
    PassedSafeStep "passed_safe_step" [1, 4] = |_, step| (2 * step, 4 + 5 * step * step);
    /// Added if that holds all the way to promotion.
    PassedFreePath "passed_free_path" [1, 4] = |_, step| (0, 8 + 6 * step * step);
    /// A passed pawn on ranks 4 to 7 whose next square is defended.
    PassedEscort "passed_escort" [1, 4] = |_, step| (3 + 3 * step, 3 + 3 * step * step);

    /// A knight three moves from its own king, twice over if further; a bishop.
    KingGuard "king_guard" [1, 2] = |_, _| (-6, -2);
    /// Danger units: to start with.
    DangerBase "danger_base" [1, 1] = |_, _| (10, 0);
    /// Danger units: a knight, bishop, rook, queen that attacks the king's zone.
    DangerAttacker "danger_attacker" [1, 4] = |_, _| (22, 8);
    /// Danger units: each attack on a square of that zone.
    DangerAttack "danger_attack" [1, 1] = |_, _| (10, 3);
    /// Danger units: each attacked square there that at most the king or queen defends.
    DangerWeakSquare "danger_weak_square" [1, 1] = |_, _| (22, 8);
    /// Danger units: each safe check by a knight, bishop, rook, queen.
    DangerSafeCheck "danger_safe_check" [1, 4] = |_, kind| (if kind % 2 == 0 { 85 } else { 50 }, 30);
    /// Danger units: each other check by a knight, bishop or rook.
    DangerOtherCheck "danger_other_check" [1, 1] = |_, _| (14, 4);
    /// Danger units: the attacker has no queen.
    DangerNoQueen "danger_no_queen" [1, 1] = |_, _| (-110, -60);
    /// Danger units: each square of the zone that holds a defending pawn; that a minor piece defends.
    DangerDefender "danger_defender" [1, 2] = |_, minor| (-12 + 8 * minor, -2);
    /// Danger units: each square of the king's wing that is attacked; attacked twice; defended.
    DangerWing "danger_wing" [1, 3] = |_, kind| if kind < 2 { (4, 1) } else { (-2, 0) };

    /// Each enemy slider's only obstacle to the king: an own pawn, an own piece, an enemy piece.
    Pin "pin" [1, 3] = |_, piece| [(-5, -5), (-20, -25), (-50, -30)][piece as usize];
    /// Each empty square on a diagonal from the king, while the enemy has a queen; on a rank or file.
    KingExposure "king_exposure" [1, 2] = |_, _| (-2, 0);
    /// A king with 0 to 8 safe moves.
    KingFlights "king_flights" [1, 9] = |_, n| (0, rising(n, 4, 6));
    /// The side to move can take a piece with a lesser piece; an undefended piece; such a pawn.
    MoverThreat "mover_threat" [1, 3] = |_, _| (5, 5);
    /// The side that waits has two such threats against pieces.
    DoubleThreat "double_threat" [1, 1] = |_, _| (30, 30);

    /// A pawn from 4 ranks behind its own king to 6 ahead of it, and 0 to 5 files away.
    PawnFromOwnKing "pawn_from_own_king" [11, 6] = |_, _| (0, 0);
    /// A pawn from 4 ranks behind the enemy king to 6 ahead of it, as that king faces.
    PawnFromEnemyKing "pawn_from_enemy_king" [11, 6] = |_, _| (0, 0);
    /// A knight, likewise from its own king.
    KnightFromOwnKing "knight_from_own_king" [11, 6] = |_, _| (0, 0);
    /// A knight, likewise from the enemy king.
    KnightFromEnemyKing "knight_from_enemy_king" [11, 6] = |row, file| (nearness(row, file), 0);
    /// A bishop, likewise from its own king.
    BishopFromOwnKing "bishop_from_own_king" [11, 6] = |_, _| (0, 0);
    /// A bishop, likewise from the enemy king.
    BishopFromEnemyKing "bishop_from_enemy_king" [11, 6] = |row, file| (nearness(row, file), 0);
    /// A rook, likewise from its own king.
    RookFromOwnKing "rook_from_own_king" [11, 6] = |_, _| (0, 0);
    /// A rook, likewise from the enemy king.
    RookFromEnemyKing "rook_from_enemy_king" [11, 6] = |row, file| (nearness(row, file), 0);
    /// A queen, likewise from its own king.
    QueenFromOwnKing "queen_from_own_king" [11, 6] = |_, _| (0, 0);
    /// A queen, likewise from the enemy king.
    QueenFromEnemyKing "queen_from_enemy_king" [11, 6] = |row, file| (nearness(row, file), 0);

    /// Chances: the leader has 0 to 8 pawns.
    ChancesPawns "chances_pawns" [1, 9] = |_, _| (0, 0);
    /// Chances: each file with pawns of the leader alone; each pawn of the leader that a pawn blocks.
    ChancesStructure "chances_structure" [1, 2] = |_, blocked| (0, 2 - 4 * blocked);
    /// Chances: the files from the leftmost pawn to the rightmost, less five.
    ChancesSpan "chances_span" [1, 1] = |_, _| (0, 2);
    /// Chances: the pieces are none, one rook each, one queen each, one minor each, opposite bishops.
    ChancesEnding "chances_ending" [1, 5] = |_, ending| (0, [24, -12, -8, 0, 0][ending as usize]);
}

/// Rises from 0 on the edge to 6 in the centre, most steeply at first.
fn bump(line: i32) -> i32 {
    line * (7 - line) / 2
}

fn centrality(rank: i32, file: i32) -> i32 {
    bump(rank) + bump(file)
}

/// From 9 on the king's square down to -3, for an entry of a table round a king.
fn nearness(row: i32, file: i32) -> i32 {
    3 * (3 - (row - 4).abs().max(file)).max(-1)
}

/// Diminishing returns: a square root that is zero at the `usual` count.
fn rising(count: i32, usual: i32, slope: i32) -> i32 {
    let root = |n| f64::from(n + 1).sqrt();
    (f64::from(slope) * (root(count) - root(usual))).round() as i32
}

/// Where each term starts in the flat list of weights; the last entry is the length of that list.
const OFFSETS: [usize; DECLARATIONS.len() + 1] = {
    let mut offsets = [0; DECLARATIONS.len() + 1];
    let mut term = 0;
    while term < DECLARATIONS.len() {
        offsets[term + 1] = offsets[term] + DECLARATIONS[term].rows * DECLARATIONS[term].columns;
        term += 1;
    }
    offsets
};

/// The number of weights in all terms together.
pub const WEIGHT_COUNT: usize = OFFSETS[DECLARATIONS.len()];

impl Term {
    pub fn name(self) -> &'static str {
        DECLARATIONS[self as usize].name
    }

    pub fn meaning(self) -> &'static str {
        DECLARATIONS[self as usize].meaning.trim()
    }

    pub fn columns(self) -> usize {
        DECLARATIONS[self as usize].columns
    }

    /// The term's place in the flat list of weights.
    #[inline(always)]
    pub const fn range(self) -> std::ops::Range<usize> {
        OFFSETS[self as usize]..OFFSETS[self as usize + 1]
    }

    pub fn unit(self) -> Unit {
        if (Self::DangerBase..=Self::DangerWing).contains(&self) {
            Unit::Danger
        } else if (Self::ChancesPawns..=Self::ChancesEnding).contains(&self) {
            Unit::Chances
        } else {
            Unit::Centipawns
        }
    }

    pub(super) fn built_in(self) -> impl Iterator<Item = (i32, i32)> {
        let Declaration { rows, columns, built_in, .. } = DECLARATIONS[self as usize];
        (0..rows * columns).map(move |at| built_in((at / columns) as i32, (at % columns) as i32))
    }
}
