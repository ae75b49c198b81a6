family! { $evaluation "Terms of the evaluation"

    /// Doubled, isolated, backward, connected and defended pawns.
    ///
    /// Pawns move slowly and never back, so their weaknesses outlast the horizon.
    ///
    /// Known as: pawn structure.
    heuristic pawn_structure: PawnStructure, when("eval.kind", ["classical"]), uses(PawnTerms) {}

    /// Passed pawns, by rank, blockade and the distance of each king.
    ///
    /// A pawn that no enemy pawn can stop may become a queen long after the horizon.
    ///
    /// Known as: passed pawns.
    heuristic passed_pawns: PassedPawns, when("eval.kind", ["classical"]), uses(PawnTerms) {}

    /// The pawns in front of each king, own and enemy.
    ///
    /// Open files near a king allow attacks that take too many moves for the search to see.
    ///
    /// Known as: pawn shield and pawn storm.
    heuristic king_shelter: KingShelter, when("eval.kind", ["classical"]), uses(PawnTerms) {}

    /// Cache the terms that depend on pawns and kings alone.
    ///
    /// Most moves leave the pawns and kings where they were, so nearly every look-up hits.
    ///
    /// Known as: pawn hash table.
    heuristic pawn_hash: PawnHash,
        when("eval.kind", ["classical"]), speed_only(),
        serves(PawnTerms)
    {}

    /// Stop evaluating when the partial sum is far outside the window.
    ///
    /// If material alone puts the score far outside the window, the costly terms cannot bring it
    /// back.
    ///
    /// Known as: lazy evaluation.
    heuristic lazy_eval: LazyEval, when("eval.kind", ["classical"]) {
        /// The bound on everything but material and piece squares.
        margin: i32 = 250, range(0, 2000), step(100), tune(50);
        /// The bound on what is left once the pawn and shelter terms are in too.
        positional_margin: i32 = 150, range(0, 2000), tune(40);
    }

    /// The squares that each piece can safely reach.
    ///
    /// A piece with more moves takes part in more plans, and one with none may be trapped.
    ///
    /// Known as: mobility.
    heuristic mobility: Mobility, when("eval.kind", ["classical"]), uses(AttackMaps) {}

    /// Attackers, weak squares and safe checks round each king.
    ///
    /// Several attackers together are far more dangerous than the sum of each alone, so the penalty
    /// grows faster than their number.
    ///
    /// Known as: king safety, attack units.
    heuristic king_danger: KingDanger, when("eval.kind", ["classical"]), uses(AttackMaps) {}

    /// Attacks on pieces by pawns, pawn pushes and other pieces.
    ///
    /// A threat often wins material or time just beyond the horizon.
    ///
    /// Known as: threats.
    heuristic threats: Threats, when("eval.kind", ["classical"]), uses(AttackMaps) {}

    /// Minor pieces on outposts or behind pawns.
    ///
    /// A knight or bishop that no pawn can drive away keeps its good square.
    ///
    /// Known as: outposts.
    heuristic outposts: Outposts, when("eval.kind", ["classical"]) {}

    /// Rooks on open and half-open files.
    ///
    /// A rook needs a file without its own pawns to enter the game.
    ///
    /// Known as: rooks on open files.
    heuristic rook_files: RookFiles, when("eval.kind", ["classical"]) {}

    /// Shrink the score in endings that are hard to win.
    ///
    /// An extra pawn with opposite-coloured bishops, or an extra minor piece without pawns, is
    /// usually only a draw.
    ///
    /// Known as: scale factors.
    heuristic endgame_scaling: EndgameScaling, when("eval.kind", ["classical"]) {}

    /// Each pawn and piece by where it stands from each king.
    ///
    /// The worth of a square depends on where the kings are, which a plain piece-square table
    /// cannot express.
    ///
    /// Known as: king-relative piece-square tables.
    heuristic king_relative: KingRelative,
        when("eval.kind", ["classical"]),
        uses(AttackMaps, PawnTerms)
    {}

    /// Pins, discovered checks, open lines to the king, and threats by who is to move.
    ///
    /// These patterns foretell tactics that quiescence, which follows only captures, does not see.
    ///
    /// Known as: pins and discovered attacks.
    heuristic tactics: Tactics, when("eval.kind", ["classical"]), uses(AttackMaps) {}

    /// Scale the endgame score by the leader's pawns and the kind of ending.
    ///
    /// The same lead is easier to convert with more pawns, and with pawns on both wings.
    ///
    /// Known as: endgame scaling, complexity.
    heuristic winning_chances: WinningChances, when("eval.kind", ["classical"]) {}
}
