family! { $null_move "The null move"

    /// Pass; if the opponent still cannot reach beta in a reduced search, cut.
    ///
    /// Some move is nearly always better than passing, so a pass that fails high is good evidence
    /// for a cutoff, at the cost of one shallow search. It goes wrong in zugzwang, where every move
    /// is worse than a pass.
    ///
    /// Known as: null-move pruning (NMP).
    heuristic null_move: NullMove, uses(PrevMove) {
        /// R: the extra plies by which the null search is reduced.
        reduction: i32 = 2, range(0, 8), step(1), tune(1);
        /// Allow more than one null move on a path.
        recursive: bool = true;
        /// The least depth at which it is tried.
        min_depth: i32 = 2, range(1, 127), step(1);
        /// The greatest depth at which it is tried.
        max_depth: i32 = 127, range(1, 127);
        /// Reduce one ply more high in the tree.
        adaptive: bool = false;
        /// Adaptive R applies above this depth.
        adaptive_depth: i32 = 6, range(1, 127), step(1), when("null_move.adaptive", ["true"]);
        /// Takes the place of `adaptive_depth` once both sides have fewer than three pieces.
        adaptive_endgame_depth: i32 = 8, range(1, 127), when("null_move.adaptive", ["true"]);
        /// Each side needs this many pieces, pawns and kings aside; guards against zugzwang.
        min_pieces: i32 = 1, range(0, 7), step(1);
        /// Cut when the null move fails high; otherwise it only looks for threats.
        prune: bool = true;
        /// `min_pieces` applies to both sides, as Heinz had it; otherwise to the side to move.
        both_sides: bool = true;
    }

    /// Today's null move: only off the PV with the static score at beta, and with a growing R.
    ///
    /// A pass seldom fails high when the static score is below beta, so trying it there is wasted.
    /// The further above beta the score is, the less depth is needed to confirm it.
    ///
    /// Known as: NMP with an eval-based reduction.
    heuristic dynamic_null_move: DynamicNullMove, needs("null_move"), uses(StaticEval) {
        /// R grows by one for this many plies of depth.
        depth_divisor: i32 = 4, range(1, 16), tune(1);
        /// R grows by one for this many centipawns of static score above beta.
        eval_divisor: i32 = 200, range(25, 1000), tune(50);
        /// The most plies that the static score adds.
        eval_cap: i32 = 3, range(0, 8), tune(1);
        /// Store null-move cutoffs in the table, as the plain null move does.
        store_cutoffs: bool = false;
    }

    /// Confirm a deep null-move cutoff by a reduced search with null moves off.
    ///
    /// In zugzwang the pass fails high but no real move does. The check is costly, so it is kept
    /// for deep nodes, where an error matters most.
    ///
    /// Known as: verified null-move pruning.
    heuristic null_verification: NullVerification,
        needs("null_move"),
        acts_with("null_move.prune=true")
    {
        /// The least depth at which it applies.
        min_depth: i32 = 12, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Donninger's extension: the position looks good, yet passing would lose material.
    ///
    /// A threat that the side to move has only delayed beyond the horizon makes a lost position
    /// look good. A pass that fails far low reveals the threat.
    ///
    /// Known as: deep-search extension.
    heuristic deep_search: DeepSearch, needs("null_move") {
        /// Applies at this depth and below, wherever a null move is tried.
        depth: i32 = 2, range(1, 127), step(1);
        /// How far below alpha the null move must fail.
        margin: i32 = 300, range(0, 2000), step(100), tune(75);
        /// Search the null move with the whole window, its floor lowered by the margin.
        full_window: bool = true;
        /// Extend only in the first 2 x iteration plies of a path.
        limit_plies: bool = true;
    }

    /// Extend when passing would get the side to move mated. Only `static` works without null moves.
    ///
    /// A side that is threatened with mate has few sensible replies, and the outcome decides the
    /// game, so one more ply is well spent.
    ///
    /// Known as: mate-threat extension.
    heuristic mate_threat: MateThreat,
        needs_unless("null_move", "mate_threat.detection", ["static"])
    {
        /// How the threat is found.
        detection: Detection = FailSoft;
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend when passing would lose a margin of material, at any static score.
    ///
    /// A large threat makes the position forcing, and static scores near it unreliable.
    ///
    /// Known as: threat extension.
    heuristic threat_extension: ThreatExtension, needs("null_move") {
        /// How far below both alpha and the static score the null move must fail.
        margin: i32 = 300, range(0, 2000), step(100), tune(75);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }
}
